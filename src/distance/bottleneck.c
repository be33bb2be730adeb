/* The bottleneck distance.
 *
 * By the Mendelsohn-Dulmage theorem a radius suffices if it does for each diagram alone, so the
 * distance is the larger answer of two one-sided problems. Sources are added from the longest
 * down, each by a search for an augmenting path that raises the radius only when it is stuck, and
 * the rest are left to the diagonal once the radius covers them. */
#include "distance/bottleneck.h"

#include <string.h>

typedef struct {
  pd_work *work;
  const pd_cost *cost;
  const pd_side *sources, *targets;
  int *target_of, *source_of;
  pd_reach reach;
  double radius;
  unsigned scans;
} cover;

static void flip_path(cover *self, int target) {
  while (target != PD_UNMATCHED) {
    const int source = (int)self->reach.from[target], next = self->target_of[source];
    self->target_of[source] = target;
    self->source_of[target] = source;
    target = next;
  }
}

static void add_source(cover *self, int root) {
  pd_reach *const reach = &self->reach;
  const double *const diagonal = self->sources->diagonal;
  const int count = self->targets->count;
  for (int k = 0; k < pd_fans(count) * PD_FAN; k++)
    reach->key[k] = INFINITY;
  memcpy(reach->seen, self->targets->weight, (size_t)pd_fans(count) * PD_FAN * sizeof(double));
  for (int source = root;;) {
    PD_DISPATCH(pd_widen)(self->cost, self->sources, source, self->targets, count, reach);
    if (++self->scans % 64 == 0)
      pd_poll(self->work);
    /* No source in the search is nearer the diagonal than the root. */
    if (reach->nearest >= diagonal[root]) {
      self->radius = diagonal[root];
      return;
    }
    self->radius = reach->nearest > self->radius ? reach->nearest : self->radius;
    if (reach->nearest_free <= self->radius) {
      const int target = PD_DISPATCH(pd_locate)(reach->key, reach->busy, reach->nearest_free);
      reach->busy[target] = INFINITY;
      flip_path(self, target);
      return;
    }
    const int target = PD_DISPATCH(pd_locate)(reach->key, reach->seen, reach->nearest);
    reach->seen[target] = INFINITY;
    source = self->source_of[target];
  }
}

static double cover_sources(pd_work *work, const pd_cost *cost, const pd_side *sources,
                            const pd_side *targets, double radius, int *target_of) {
  const size_t size = (size_t)pd_fans(targets->count) * PD_FAN;
  double *const values = PD_NEW_ZERO(work, double, 4 * size);
  cover self = {work,
                cost,
                sources,
                targets,
                target_of,
                PD_NEW(work, int, targets->count),
                .reach = {values, values + size, values + 2 * size, values + 3 * size, 0, 0},
                .radius = radius};
  memset(target_of, PD_UNMATCHED, (size_t)sources->count * sizeof *target_of);
  for (int i = 0; i < sources->count && sources->diagonal[i] > self.radius; i++)
    add_source(&self, i);
  return self.radius;
}

/* Changes `partner`, which covers the long points of x, so that it also covers all that `back`
 * covers in y. */
static void merge_covers(pd_work *work, int *partner, int x_count, const int *back, int y_count) {
  bool *const covered = PD_NEW_ZERO(work, bool, y_count);
  for (int i = 0; i < x_count; i++)
    if (partner[i] != PD_UNMATCHED)
      covered[partner[i]] = true;
  for (int start = 0; start < y_count; start++)
    for (int j = start; !covered[start] && j != PD_UNMATCHED && back[j] != PD_UNMATCHED;) {
      const int displaced = partner[back[j]];
      partner[back[j]] = j;
      j = displaced;
    }
}

double pd_bottleneck(pd_work *work, const pd_points *x, const pd_points *y, double norm,
                     int *partner) {
  const size_t mark = pd_mark(work);
  const pd_cost cost = pd_new_cost(1, norm, 1);
  const pd_side a = pd_new_side(work, x, &cost, 0), b = pd_new_side(work, y, &cost, 0);
  int *const forth = partner ? partner : PD_NEW(work, int, x->count);
  int *const back = PD_NEW(work, int, y->count);
  double radius = cover_sources(work, &cost, &b, &a, 0, back);
  radius = cover_sources(work, &cost, &a, &b, radius, forth);
  if (partner)
    merge_covers(work, partner, x->count, back, y->count);
  pd_release(work, mark);
  return radius;
}
