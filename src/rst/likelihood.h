/* The log pseudolikelihood with its score and information, and the control of its accuracy. */
#ifndef PD_RST_LIKELIHOOD_H
#define PD_RST_LIKELIHOOD_H

#include "rst/conditional.h"

typedef struct {
  const rst_model *model;
  unsigned char *level; /* of each site's coarse rule; its fine rule is one level higher */
  double *latest;       /* each site's score and log likelihood in the latest pass */
} rst_likelihood;

/* The Cholesky factor of an information matrix, as far as its pivots are clearly positive. */
typedef struct {
  int rank;
  double lower[RST_MAX_PAIRS];
} rst_factor;

/* How far the coarse rules fall from the fine ones, in standard errors. */
typedef struct {
  double bias;    /* of all sites together */
  double scatter; /* the root sum of squares over the sites */
} rst_discrepancy;

rst_likelihood rst_likelihood_of(pd_work *work, const rst_model *model);

/* Sums over the points, by their coarse or their fine rules. */
void rst_evaluate(pd_work *work, const rst_likelihood *likelihood, const rst_setting *setting,
                  bool fine, rst_moments *total);

/* Follows a coarse pass at the same setting. Raises each site's level until its two rules agree to
 * its share of `tolerance`, in the metric of `factor`, and sums by the fine rules. */
rst_discrepancy rst_refine(pd_work *work, const rst_likelihood *likelihood,
                           const rst_setting *setting, const rst_factor *factor, double tolerance,
                           rst_moments *total);

void rst_factorise(const double *information, int terms, rst_factor *factor);

/* Solves L x = v, or its transpose, in place, for the first `terms` rows of the factor. */
void rst_forward_solve(const rst_factor *factor, int terms, double *v);
void rst_back_solve(const rst_factor *factor, int terms, double *v);

#endif
