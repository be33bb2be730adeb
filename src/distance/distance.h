/* Exact bottleneck and Wasserstein distances between diagrams of one homology dimension. */
#ifndef PD_DISTANCE_H
#define PD_DISTANCE_H

#include "core/work.h"

/* A diagram made ready for any number of distances. Threads may share one. */
typedef struct pd_prepared pd_prepared;

/* Ends may be infinite but not NaN. The result lives in `work` until the caller releases it.
 * Points are counted in an int, and more than 2^29 of them fail as an allocation does. */
const pd_prepared *pd_prepare(pd_work *work, const double *birth, const double *death,
                              size_t count);

/* The order-p distance, root taken, under the ground norm `norm`. Both are at least 1 and may be
 * infinite; an infinite p is the bottleneck. Releases all that it allocates. */
double pd_distance(pd_work *work, const pd_prepared *x, const pd_prepared *y, double p,
                   double norm);

enum { PD_UNMATCHED = -1 };

/* Two points, by their positions in what pd_prepare() was given. One may be PD_UNMATCHED. */
typedef struct {
  int x, y;
  double length;
} pd_pair;

typedef struct {
  pd_pair *pairs; /* the caller's, with room for the points of both diagrams together */
  size_t count;
} pd_matching;

/* As pd_distance(), and lists an optimal matching of all the points that are off the diagonal. */
double pd_match(pd_work *work, const pd_prepared *x, const pd_prepared *y, double p, double norm,
                pd_matching *matching);

#endif
