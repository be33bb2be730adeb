/* Chooses the scale of the costs for a Wasserstein matching, so that powers neither overflow nor
 * underflow where it matters. The longest bar serves at first; if the matching then shows that its
 * costs were too small to count, the bottleneck distance does. */
#include "distance/assignment.h"

#include <float.h>

/* Costs that underflow cannot change a total above this. */
static const double SMALLEST_TOTAL = 1e-200;

/* Past this order the costs span so much that only the bottleneck will do as their scale. */
static const double LARGEST_PLAIN_ORDER = 8;

/* Whether the matching has a pair so long that the costs lost to underflow cannot matter. */
static bool clears_underflow(const pd_points *x, const pd_points *y, const int *partner,
                             const pd_cost *cost) {
  const double enough =
      cost->scale * (cost->p <= 2 ? sqrt(SMALLEST_TOTAL) : pow(SMALLEST_TOTAL, 1 / cost->p));
  for (int i = 0; i < x->count; i++) {
    const int j = partner[i];
    if (j == PD_UNMATCHED
            ? x->gap[i] > enough
            : fabs(x->birth[i] - y->birth[j]) > enough || fabs(x->death[i] - y->death[j]) > enough)
      return true;
  }
  return y->count > x->count && y->gap[x->count] > enough;
}

static void match_at_any_scale(pd_work *work, const pd_points *x, const pd_points *y, double p,
                               double norm, pd_strategy *strategy, int *partner) {
  if (x->count == 0)
    return;
  if (p <= LARGEST_PLAIN_ORDER) {
    const pd_cost cost = pd_new_cost(p, norm, fmax(fmax(x->gap[0], y->gap[0]), DBL_MIN));
    pd_assign(work, x, y, &cost, 0, strategy, partner);
    if (clears_underflow(x, y, partner, &cost))
      return;
  }
  const double bottleneck = pd_bottleneck(work, x, y, norm, strategy, partner);
  if (bottleneck > 0 && isfinite(bottleneck)) {
    const pd_cost cost = pd_new_cost(p, norm, bottleneck);
    pd_assign(work, x, y, &cost, 1, strategy, partner);
  }
}

/* At order 1 the triangle inequality lets every common point match itself. */
static void match_uncommon(pd_work *work, const pd_points *x, const pd_points *y, double norm,
                           pd_strategy *strategy, int *partner) {
  pd_points a = pd_new_points(work, x->count), b = pd_new_points(work, y->count);
  for (int i = 0, j = 0; i < x->count || j < y->count;) {
    const int order = i == x->count ? 1 : j == y->count ? -1 : pd_compare_points(x, i, y, j);
    if (order < 0)
      pd_keep_point(&a, x, i++);
    else if (order > 0)
      pd_keep_point(&b, y, j++);
    else
      partner[i++] = j++;
  }
  int *const rest = PD_NEW(work, int, a.count);
  match_at_any_scale(work, &a, &b, 1, norm, strategy, rest);
  for (int i = 0; i < a.count; i++)
    partner[a.origin[i]] = rest[i] == PD_UNMATCHED ? PD_UNMATCHED : b.origin[rest[i]];
}

void pd_wasserstein(pd_work *work, const pd_points *x, const pd_points *y, double p, double norm,
                    pd_strategy *strategy, int *partner) {
  const size_t mark = pd_mark(work);
  if (p == 1)
    match_uncommon(work, x, y, norm, strategy, partner);
  else
    match_at_any_scale(work, x, y, p, norm, strategy, partner);
  pd_release(work, mark);
}
