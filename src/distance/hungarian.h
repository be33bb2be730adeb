/* The Hungarian method.
 *
 * A point's weight is minus its dual variable. The slack of a pair is its cost plus both weights,
 * and the slack of a point with the diagonal is its diagonal cost plus its weight. A matching is
 * optimal when no slack is negative and those that it uses are zero. */
#ifndef PD_HUNGARIAN_H
#define PD_HUNGARIAN_H

#include "distance/side.h"

typedef struct {
  double budget;     /* in scans */
  double long_share; /* set with an index: the share of x's points whose first search was long */
} pd_effort;

/* Minimises the total cost, starting from the weights of both sides, under which no pair has a
 * negative slack. `mate` is NULL or gives tight pairs to start from, as pd_read_auction() does.
 * Sets `partner` as pd_wasserstein() does, or gives up and returns false if it needs more than
 * about its budget. The weights are changed either way. */
bool pd_hungarian(pd_work *work, const pd_cost *cost, pd_side *x, pd_side *y, const int *mate,
                  pd_effort *effort, int *partner);

#endif
