/* The one-sided bottleneck problem of bottleneck.h, for large diagrams. */
#ifndef PD_THRESHOLD_H
#define PD_THRESHOLD_H

#include "distance/side.h"

/* A source's partner and its length, or PD_UNMATCHED and its distance to the diagonal. */
typedef struct {
  int target;
  double length;
} pd_link;

/* Returns the least radius, not below `radius`, that covers the sources. `links` holds any matching
 * to start from, and gets one within that radius. Both sides have an index, and their weights are
 * used as scratch. */
double pd_search_threshold(pd_work *work, const pd_cost *cost, pd_side *sources, pd_side *targets,
                           double radius, pd_link *links);

/* The target of least weight within `radius`, if any has a finite weight. The search ends at the
 * first whose weight is at most `enough`. */
PD_DECLARE_KERNEL(pd_link, pd_lightest_within,
                  (const pd_cost *cost, const pd_side *sources, int source, const pd_side *targets,
                   double radius, double enough));

/* Lists the targets of finite weight within `radius`, makes their weights infinite, and returns how
 * many there were. */
PD_DECLARE_KERNEL(int, pd_take_within,
                  (const pd_cost *cost, const pd_side *sources, int source, pd_side *targets,
                   double radius, int *taken));

#endif
