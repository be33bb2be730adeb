/* The inner loops of the Hungarian method's searches. */
#include "distance/frontier.h"

/* Relaxes the targets from `start` on, at most a leaf of them, and returns their least keys. */
PD_INLINE vd distance_relax(const distance_probe *probe, int source, double offset,
                            const pd_side *targets, int start, int count, pd_frontier *frontier) {
  const double *const birth = targets->birth + start, *const death = targets->death + start;
  const double *const weight = targets->weight + start;
  double *const key = frontier->key + start, *const from = frontier->from + start;
  const vd limit = vd_set(frontier->limit);
  vd least = vd_set(INFINITY);
  uint32_t shorter = 0;
  PD_UNROLL_VECTORS
  for (int k = 0; k < PD_FAN; k += VD) {
    if (k >= count)
      break;
    const vd length =
        distance_to_points(probe, birth + k, death + k) + vd_load(weight + k) + offset;
    const vd old = vd_load(key + k), best = vd_min(length, old);
    vd_store(from + k, distance_if_less(length, old, vd_set(source), vd_load(from + k)));
    vd_store(key + k, best);
    least = vd_min(least, best);
    shorter |= vd_less_bits(length, limit) << k;
  }
  shorter &= frontier->has_spare[start / PD_FAN];
  if (shorter) {
    double shortest = frontier->limit;
    int end = 0;
    for (; shorter; shorter &= shorter - 1) {
      const int k = __builtin_ctz(shorter);
      end = key[k] < shortest ? k : end;
      shortest = key[k] < shortest ? key[k] : shortest;
    }
    frontier->limit = shortest;
    frontier->end = start + end;
  }
  return least;
}

PD_INLINE void distance_scan_all(const distance_probe *probe, int source, double offset,
                                 const pd_side *targets, pd_frontier *frontier) {
  vd least = vd_set(INFINITY);
  for (int start = 0; start < targets->count; start += PD_FAN)
    least = vd_min(least, distance_relax(probe, source, offset, targets, start,
                                         targets->count - start, frontier));
  const double key = distance_least_lane(least);
  frontier->nearest = key < frontier->limit ? distance_position(frontier->key, key) : -1;
}

/* Whether a path to some target of the leaf is shorter than `limit`. Planes let through many leaves
 * that have none, and this costs less than relaxing them. */
PD_INLINE bool distance_any_below(const distance_probe *probe, const pd_side *targets, int leaf,
                                  double offset, double limit) {
  vd least = vd_set(INFINITY);
  PD_UNROLL_VECTORS
  for (int k = 0; k < PD_FAN; k += VD) {
    const int at = leaf * PD_FAN + k;
    least = vd_min(least, distance_to_points(probe, targets->birth + at, targets->death + at) +
                              vd_load(targets->weight + at));
  }
  return vd_less_bits(least + offset, vd_set(limit));
}

PD_INLINE void distance_scan_group(const distance_probe *probe, int source, double offset,
                                   const pd_side *targets, int group, pd_frontier *frontier) {
  double bounds[PD_FAN], least = frontier->group_key[group];
  distance_bounds(probe, &targets->leaf, group * PD_FAN, bounds);
  for (uint32_t near = distance_below(bounds, frontier->limit - offset); near; near &= near - 1) {
    const int leaf = group * PD_FAN + __builtin_ctz(near);
    if (targets->leaf.base && !distance_any_below(probe, targets, leaf, offset, frontier->limit))
      continue;
    const double key = distance_least_lane(
        distance_relax(probe, source, offset, targets, leaf * PD_FAN, PD_FAN, frontier));
    frontier->leaf_key[leaf] = key;
    least = key < least ? key : least;
    frontier->touched[frontier->touched_count] = leaf;
    frontier->touched_count += !frontier->is_touched[leaf];
    frontier->is_touched[leaf] = true;
  }
  frontier->group_key[group] = least;
}

PD_INLINE void distance_find_nearest(const pd_side *targets, pd_frontier *frontier) {
  const int size = pd_fans(targets->groups ? targets->groups : targets->count) * PD_FAN;
  const double *const top = targets->groups ? frontier->group_key : frontier->key;
  const double key = distance_least(top, size);
  int at = key < frontier->limit ? distance_position(top, key) : -1;
  if (targets->groups && at >= 0) {
    at = at * PD_FAN + distance_position(frontier->leaf_key + at * PD_FAN, key);
    at = at * PD_FAN + distance_position(frontier->key + at * PD_FAN, key);
  }
  frontier->nearest = at;
}

PD_INLINE void distance_scan(pd_cost_form form, const pd_cost *cost, const pd_side *sources,
                             int source, double offset, const pd_side *targets,
                             pd_frontier *frontier) {
  const distance_probe probe =
      distance_probe_at(form, cost, sources->birth[source], sources->death[source]);
  if (!targets->groups) {
    distance_scan_all(&probe, source, offset, targets, frontier);
    return;
  }
  for (int start = 0; start < targets->groups; start += PD_FAN) {
    double bounds[PD_FAN];
    distance_bounds(&probe, &targets->group, start, bounds);
    for (uint32_t near = distance_below(bounds, frontier->limit - offset); near; near &= near - 1)
      distance_scan_group(&probe, source, offset, targets, start + __builtin_ctz(near), frontier);
  }
  distance_find_nearest(targets, frontier);
}

PD_KERNEL(void, pd_relax)
(const pd_cost *cost, const pd_side *sources, int source, double offset, const pd_side *targets,
 pd_frontier *frontier) {
  DISTANCE_BY_FORM(cost, distance_scan, cost, sources, source, offset, targets, frontier);
}

PD_KERNEL(void, pd_settle)(const pd_side *targets, pd_frontier *frontier, int target) {
  const int leaf = target / PD_FAN, group = leaf / PD_FAN;
  frontier->key[target] = INFINITY;
  if (!targets->groups)
    return;
  frontier->leaf_key[leaf] = distance_least(frontier->key + leaf * PD_FAN, PD_FAN);
  frontier->group_key[group] = distance_least(frontier->leaf_key + group * PD_FAN, PD_FAN);
}

PD_KERNEL(void, pd_find_nearest)(const pd_side *targets, pd_frontier *frontier) {
  distance_find_nearest(targets, frontier);
}
