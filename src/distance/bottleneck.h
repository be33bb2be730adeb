/* The one-sided bottleneck problem: the least radius at which every source that is farther than
 * that from the diagonal can have a target of its own within it. */
#ifndef PD_BOTTLENECK_H
#define PD_BOTTLENECK_H

#include "distance/side.h"

/* The alternating tree that a search has grown: targets within the radius, and the nearest one
 * beyond it. */
typedef struct {
  double *key;  /* the least length from a source in the tree to each target */
  double *from; /* that source */
  double *seen; /* infinite for targets that the search has passed, and otherwise 0 */
  double *busy; /* infinite for targets that are matched, and otherwise 0 */
  double nearest, nearest_free;
} pd_tree;

/* Adds a source to the search. A root starts the keys afresh. */
PD_DECLARE_KERNEL(void, pd_widen,
                  (const pd_cost *cost, const pd_side *sources, int source, bool is_root,
                   const pd_side *targets, pd_tree *tree));

/* The first target whose key plus `barrier` is `least`. */
PD_DECLARE_KERNEL(int, pd_locate, (const double *key, const double *barrier, double least));

#endif
