/* Makes and clears a frontier. With an index, clearing costs only what the search touched. */
#include "distance/frontier.h"

static void fill(double *values, int count, double value) {
  for (int k = 0; k < count; k++)
    values[k] = value;
}

pd_frontier pd_new_frontier(pd_work *work, const pd_side *targets, const int *spare) {
  const int leaves = pd_fans(targets->count), size = leaves * PD_FAN;
  pd_frontier frontier = {.key = PD_NEW_ZERO(work, double, 2 * (size_t)size),
                          .has_spare = PD_NEW_ZERO(work, uint32_t, leaves)};
  frontier.from = frontier.key + size;
  fill(frontier.key, size, INFINITY);
  for (int j = 0; j < targets->count; j++)
    frontier.has_spare[j / PD_FAN] |= (uint32_t)(spare[j] > 0) << j % PD_FAN;
  if (targets->groups) {
    const int boxes = (targets->groups + pd_fans(targets->groups)) * PD_FAN;
    frontier.leaf_key = PD_NEW(work, double, boxes);
    frontier.group_key = frontier.leaf_key + targets->groups * PD_FAN;
    fill(frontier.leaf_key, boxes, INFINITY);
    frontier.touched = PD_NEW(work, int, leaves + 1);
    frontier.is_touched = PD_NEW_ZERO(work, bool, leaves);
  }
  return frontier;
}

static inline void clear_leaf(double *keys) {
  PD_UNROLL
  for (int k = 0; k < PD_FAN; k++)
    keys[k] = INFINITY;
}

void pd_clear_frontier(pd_frontier *frontier, const pd_side *targets) {
  for (int leaf = 0; !targets->groups && leaf < pd_fans(targets->count); leaf++)
    clear_leaf(frontier->key + leaf * PD_FAN);
  while (frontier->touched_count) {
    const int leaf = frontier->touched[--frontier->touched_count];
    clear_leaf(frontier->key + leaf * PD_FAN);
    frontier->leaf_key[leaf] = frontier->group_key[leaf / PD_FAN] = INFINITY;
    frontier->is_touched[leaf] = false;
  }
}
