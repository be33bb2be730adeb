/* The frontier of a search of the Hungarian method. Weights are as in hungarian.h. */
#ifndef PD_FRONTIER_H
#define PD_FRONTIER_H

#include "distance/side.h"

/* What a search knows of the side that it looks at, the targets. */
typedef struct {
  double *key;  /* the shortest path to each target so far; infinite once the target is settled */
  double *from; /* the source at the end of that path, as a double for the vector code's sake */
  double *leaf_key, *group_key; /* with an index, the least keys */
  uint32_t *has_spare;          /* a bit for each target at which a path may end */
  int *touched, touched_count;  /* with an index, the leaves that have finite keys */
  bool *is_touched;
  double limit; /* the shortest complete path so far */
  int end;      /* its last target, if it ends at one */
  int nearest;  /* the target with the least key, if that is below the limit; otherwise -1 */
} pd_frontier;

/* `spare` counts each target's copies that are not matched. */
pd_frontier pd_new_frontier(pd_work *work, const pd_side *targets, const int *spare);

/* Forgets the paths of a search. */
void pd_clear_frontier(pd_frontier *frontier, const pd_side *targets);

/* Extends the paths through one source. `offset` is the length up to it plus its weight. */
PD_DECLARE_KERNEL(void, pd_relax,
                  (const pd_cost *cost, const pd_side *sources, int source, double offset,
                   const pd_side *targets, pd_frontier *frontier));

/* Takes a target off the frontier. */
PD_DECLARE_KERNEL(void, pd_settle, (const pd_side *targets, pd_frontier *frontier, int target));

/* Sets `nearest`, as a scan does. */
PD_DECLARE_KERNEL(void, pd_find_nearest, (const pd_side *targets, pd_frontier *frontier));

#endif
