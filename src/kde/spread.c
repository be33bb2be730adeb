/* Adds the points of one cell to a target. A few points are added one by one. A crowd is sorted
 * along the next lower axis and spread, by the same rule, into planes of moments, which are then
 * expanded once. A crowded cell therefore costs a few nanoseconds a point. */
#include "kde/plan.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

static const double CYCLES_PER_POLL = 1e7;

static void add_directly(pd_work *work, const kde_plan *plan, int level,
                         const double *const *points, size_t count, const kde_target *target) {
  size_t room = 0;
  for (int a = 0; a <= level; a++)
    room += kde_window_room(&plan->axis[a]);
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

static void add_moments(pd_work *work, const kde_plan *plan, int level, long cell,
                        const double *const *points, size_t count, const kde_target *target) {
  const int below = level - 1;
  const kde_axis *const axis = &plan->axis[level], *const lower = &plan->axis[below];
  uint32_t *const end = PD_NEW_ZERO(work, uint32_t, (size_t)lower->cells + 1);
  const double **const sorted = PD_NEW(work, const double *, count);
  for (size_t i = 0; i < count; i++)
    end[(long)points[i][below] + 1]++;
  for (long c = 1; c < lower->cells; c++)
    end[c] += end[c - 1];
  for (size_t i = 0; i < count; i++)
    sorted[end[(long)points[i][below]]++] = points[i];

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
  const kde_window window = kde_window_of(axis, cell);
  if (window.low >= window.high)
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
