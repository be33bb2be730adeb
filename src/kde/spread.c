/* Adds the points of one cell to a target. A few points are added one by one. Many points are
 * sorted along the next lower axis and added, recursively, to planes of moments, which are then
 * expanded once. A cell with many points therefore costs a few nanoseconds a point. */
#include "kde/plan.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

static const double CYCLES_PER_POLL = 1e7;

static void add_directly(pd_work *work, const kde_plan *plan, int level,
                         const double *const *points, size_t count, const kde_target *target) {
  size_t room = 0;
  for (int a = 0; a <= level; a++)
    room += kde_stencil_room(&plan->axis[a]);
  double *const scratch = PD_NEW(work, double, room);
  const size_t slice = (size_t)(CYCLES_PER_POLL / plan->axis[level].point_cost) + 1;
  for (size_t done = 0; done < count; done += slice) {
    const size_t now = count - done < slice ? count - done : slice;
    PD_DISPATCH(kde_add_points)(plan, level, points + done, now, scratch, target);
    if (now == slice)
      pd_poll(work);
  }
}

static void add_first_axis_moments(pd_work *work, const kde_plan *plan, long cell,
                                   const double *const *points, size_t count,
                                   const kde_target *target) {
  enum { SLICE = 1 << 14 };
  double *const moments = PD_NEW_ZERO(work, double, plan->axis[0].planes *PADDED_TERMS);
  for (size_t done = 0; done < count; done += SLICE) {
    const size_t now = count - done < SLICE ? count - done : SLICE;
    PD_DISPATCH(kde_gather_moments)(plan, points + done, now, moments);
    if (now == SLICE)
      pd_poll(work);
  }
  PD_DISPATCH(kde_expand_first_axis)(&plan->axis[0], cell, moments, target);
}

/* A stable counting sort by cell. Returns where each cell ends in `sorted`. The points go in LANES
 * runs with a counter each, side by side, since neighbours often share a cell and would otherwise
 * wait for one counter. */
enum { LANES = 4 };

static const uint32_t *sort_by_cell(pd_work *work, const double *const *points, size_t count,
                                    int axis, long cells, const double **sorted) {
  uint32_t *const next = PD_NEW_ZERO(work, uint32_t, LANES * (size_t)cells);
  uint32_t *const end = PD_NEW(work, uint32_t, (size_t)cells);
  uint32_t *const slots = PD_NEW(work, uint32_t, count);
  const size_t run = count / LANES;
  for (size_t step = 0; step < run; step++) {
    PD_UNROLL
    for (size_t lane = 0; lane < LANES; lane++) {
      const size_t i = lane * run + step;
      slots[i] = (uint32_t)((size_t)(long)points[i][axis] * LANES + lane);
      next[slots[i]]++;
    }
  }
  for (size_t i = LANES * run; i < count; i++) {
    slots[i] = (uint32_t)((long)points[i][axis] * LANES + LANES - 1);
    next[slots[i]]++;
  }
  uint32_t placed = 0;
  for (size_t slot = 0; slot < LANES * (size_t)cells; slot++) {
    const uint32_t here = next[slot];
    next[slot] = placed;
    placed += here;
    end[slot / LANES] = placed;
  }
  for (size_t step = 0; step < run; step++) {
    PD_UNROLL
    for (size_t lane = 0; lane < LANES; lane++)
      sorted[next[slots[lane * run + step]]++] = points[lane * run + step];
  }
  for (size_t i = LANES * run; i < count; i++)
    sorted[next[slots[i]]++] = points[i];
  return end;
}

static void add_moments(pd_work *work, const kde_plan *plan, int level, long cell,
                        const double *const *points, size_t count, const kde_target *target) {
  const int below = level - 1;
  const kde_axis *const axis = &plan->axis[level], *const lower = &plan->axis[below];
  const double **const sorted = PD_NEW(work, const double *, count);
  const uint32_t *const end = sort_by_cell(work, points, count, below, lower->cells, sorted);
  const kde_target moments = {PD_NEW_ZERO(work, double, lower->planes * axis->stride), 0,
                              (long)(axis->stride / lower->stride)};
  size_t start = 0;
  for (long c = 0; c < lower->cells; start = end[c++])
    if (end[c] > start)
      kde_spread(work, plan, below, c, sorted + start, end[c] - start, &moments);
  PD_DISPATCH(kde_expand_axis)(axis, cell, moments.values, target);
}

void kde_spread(pd_work *work, const kde_plan *plan, int level, long cell,
                const double *const *points, size_t count, const kde_target *target) {
  const kde_axis *const axis = &plan->axis[level];
  const kde_stencil stencil = kde_stencil_of(axis, cell);
  if (stencil.low >= stencil.high)
    return;
  const size_t mark = pd_mark(work);
  if ((double)count < axis->crowd)
    add_directly(work, plan, level, points, count, target);
  else if (level == 0)
    add_first_axis_moments(work, plan, cell, points, count, target);
  else
    add_moments(work, plan, level, cell, points, count, target);
  pd_release(work, mark);
  if ((double)count * axis->point_cost > CYCLES_PER_POLL / 100)
    pd_poll(work);
}
