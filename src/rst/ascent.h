/* Maximises the log pseudolikelihood. */
#ifndef PD_RST_ASCENT_H
#define PD_RST_ASCENT_H

#include "rst/likelihood.h"

/* A value of the coefficients, with Newton's step from it. */
typedef struct {
  rst_setting setting;
  rst_totals sums;
  rst_step step;
} rst_iterate;

rst_setting rst_start(const rst_likelihood *likelihood, const rst_options *options);

/* Finds an iterate whose Newton step ends at the maximum. Returns false if none is found. */
bool rst_ascend(pd_work *work, const rst_model *model, const rst_options *options,
                rst_iterate *top);

#endif
