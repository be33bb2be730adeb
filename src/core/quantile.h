/* The weighted quantile that the whole package uses. */
#ifndef PD_QUANTILE_H
#define PD_QUANTILE_H

#include "core/work.h"

/* A share counts as reached at this fraction of it, so that rounding cannot decide an even
 * split. */
#define PD_SHARE_REACHED (1 - 1e-9)

/* The least of `count` values, at least one, up to which `share` of the total weight lies. `weight`
 * may be NULL. */
double pd_weighted_quantile(pd_work *work, const double *values, const double *weight, size_t count,
                            double share);

#endif
