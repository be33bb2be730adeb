/* Exact bottleneck and Wasserstein distances between diagrams of one homology dimension. */
#ifndef PD_DISTANCE_H
#define PD_DISTANCE_H

#include "core/work.h"

/* A diagram made ready for any number of distances. Threads may share one. */
typedef struct pd_prepared pd_prepared;

/* Ends may be infinite but not NaN. The result lives in `work` until the caller releases it. */
const pd_prepared *pd_prepare(pd_work *work, const double *birth, const double *death,
                              size_t count);

/* The order-p distance, root taken, under the ground norm `norm`. Both are at least 1 and may be
 * infinite; an infinite p is the bottleneck. Releases all that it allocates. */
double pd_distance(pd_work *work, const pd_prepared *x, const pd_prepared *y, double p,
                   double norm);

#endif
