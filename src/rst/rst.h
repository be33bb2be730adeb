/* The RST model of a diagram, fitted by maximum pseudolikelihood. */
#ifndef PD_RST_H
#define PD_RST_H

#include "core/work.h"

enum { RST_MAX_K = 20 };

/* Why no fit exists. `rst_reasons` in R has a short text for each value after RST_FITTED. */
typedef enum {
  RST_FITTED,
  RST_TOO_FEW,
  RST_COLLINEAR,
  RST_UNBOUNDED,
  RST_REPEATED,
  RST_UNIDENTIFIED,
  RST_UNRESOLVED,
  RST_NARROW_BANDWIDTH,
  RST_OUT_OF_RANGE
} rst_outcome;

typedef struct {
  int k;
  double alpha_low, alpha_high;
  double bandwidth[2]; /* of the diagram's own density; 0 asks for the default */
} rst_options;

/* The coefficients are alpha, then theta 1 to k. `vcov` is (k + 1) by (k + 1), packed; alpha's row
 * and column are 0 when it lies on a bound. */
typedef struct {
  double coef[RST_MAX_K + 1];
  double vcov[(RST_MAX_K + 1) * (RST_MAX_K + 1)];
  double loglik;
  double bandwidth[2];
} rst_estimate;

/* Fits fewer than 2^31 finite pairs, without the essential class. Releases all that it allocates.
 */
rst_outcome rst_fit(pd_work *work, const double *birth, const double *death, size_t count,
                    const rst_options *options, rst_estimate *estimate);

#endif
