/* A persistence diagram, whichever support it came from. */
#ifndef PD_DIAGRAM_H
#define PD_DIAGRAM_H

#include "core/work.h"

#include <stdint.h>

/* The pairs of one homology dimension. The first `essential` of them never die, and their death is
 * recorded as the last value and node of the filtration. The rest follow, longest first. A pair's
 * places are the nodes that hold its two values: those of a grid, or the points of a graph, counted
 * from 0. */
typedef struct {
  size_t count, essential;
  double *birth, *death;
  int32_t *birth_node, *death_node;
} pd_pairs;

/* Homology dimensions 0 to `dimensions - 1`. Higher ones are unknown, which is not empty. */
typedef struct {
  int dimensions;
  pd_pairs *dimension;
} pd_diagram;

/* Returns an empty diagram. Make it before any scratch that it must outlive. It keeps its place on
 * the workspace's stack when pd_reserve_pairs() later makes room for `count` pairs in all. */
pd_diagram pd_new_diagram(pd_work *work, int dimensions);
void pd_reserve_pairs(pd_work *work, pd_pairs *pairs, size_t count);

/* `values` has one for each node. */
static inline void pd_append_pair(pd_pairs *pairs, const double *values, int32_t birth,
                                  int32_t death) {
  const size_t at = pairs->count++;
  pairs->birth[at] = values[birth];
  pairs->death[at] = values[death];
  pairs->birth_node[at] = birth;
  pairs->death_node[at] = death;
}

/* Returns a copy that pd_release() does not free, for the result of a parallel loop's task. */
pd_diagram pd_keep_diagram(pd_work *work, const pd_diagram *diagram);

size_t pd_pair_count(const pd_diagram *diagram);

#endif
