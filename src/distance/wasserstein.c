/* Chooses the scale of the costs and the way to an optimal Wasserstein matching.
 *
 * Points on a line are aligned. Otherwise the Hungarian method starts cold, which is quickest for
 * small diagrams and for those whose points have obvious partners. If that takes long, an auction
 * finds duals from which the Hungarian method has little left to do. */
#include "distance/auction.h"
#include "distance/hungarian.h"
#include "distance/line.h"

#include <float.h>

/* An alignment takes quadratic time and merges no repeats, so it has a limit on both. */
enum { MOST_WITHOUT_INDEX = 600, MOST_ON_A_LINE = 400000, MOST_COPIES = 32 };

/* The Hungarian method's budgets, for each point: about what an auction would cost instead. */
enum { PLAIN_SCANS = 16, INDEXED_SCANS = 2, WARM_SCANS = 400, FREE_SCANS = 4000 };

/* No optimal matching comes near this cost, and sums of it stay finite. */
static const double PROHIBITIVE = 1e100;

/* A total above this owes nothing to costs that underflow. */
static const double SMALLEST_TOTAL = 1e-200;

/* Past this order the costs span so much that only the bottleneck will do as their scale. */
static const double LARGEST_PLAIN_ORDER = 8;

static pd_side new_side(pd_work *work, const pd_points *points, const pd_cost *cost, int options) {
  const pd_side side = pd_new_side(work, points, cost, options);
  for (int k = 0; k < side.count; k++)
    side.diagonal[k] = pd_smaller(side.diagonal[k], PROHIBITIVE);
  return side;
}

/* The surplus of y must go to the diagonal, so its duals can start at what the last point of the
 * cheapest such surplus pays. */
static void start_weights(pd_side *x, pd_side *y, int x_count) {
  double level = 0;
  for (int j = 0; j < y->count; j++)
    if (y->first[j] + y->copies[j] > x_count && y->diagonal[j] > level)
      level = y->diagonal[j];
  for (int j = 0; j < y->count; j++)
    y->weight[j] = -pd_smaller(y->diagonal[j], level);
  for (int i = 0; i < x->count; i++)
    x->weight[i] = level;
}

/* Tries the Hungarian method each time that the increment has fallen by a large factor. */
static void solve_warm(pd_work *work, const pd_cost *cost, pd_side *x, pd_side *y,
                       double least_total, int *partner) {
  pd_auction *const auction = pd_new_auction(work, cost, x, y, least_total);
  int *const mate = PD_NEW(work, int, x->count);
  for (bool solved = false; !solved;) {
    const double budget = pd_run_auction(auction) ? INFINITY : (double)WARM_SCANS * y->count;
    pd_read_auction(auction, x, y, mate);
    solved = pd_hungarian(work, cost, x, y, mate, budget, partner);
  }
}

static int distinct_points(const pd_points *points) {
  int count = 1;
  for (int i = 1; i < points->count; i++)
    count += !pd_repeats_previous(points, i);
  return count;
}

/* `least_total` is a lower bound on the total cost. */
static void solve(pd_work *work, const pd_points *x, const pd_points *y, const pd_cost *cost,
                  double least_total, int *partner) {
  const int distinct = distinct_points(y);
  if (y->count <= MOST_ON_A_LINE && distinct > y->count / MOST_COPIES && pd_on_one_line(x, y)) {
    const pd_side a = new_side(work, x, cost, 0), b = new_side(work, y, cost, 0);
    pd_align(work, cost, &a, &b, partner);
    return;
  }
  const int options = PD_MERGE_REPEATS | (distinct > MOST_WITHOUT_INDEX ? PD_INDEXED : 0);
  pd_side a = new_side(work, x, cost, options), b = new_side(work, y, cost, options);
  start_weights(&a, &b, x->count);
  const double budget =
      FREE_SCANS + ((double)x->count + y->count) * (a.groups ? INDEXED_SCANS : PLAIN_SCANS);
  if (pd_hungarian(work, cost, &a, &b, NULL, budget, partner))
    return;
  for (int i = 0; i < a.count; i++)
    least_total = fmax(-a.weight[i], least_total);
  if (!a.groups || a.count < x->count || b.count < y->count) {
    a = new_side(work, x, cost, PD_INDEXED);
    b = new_side(work, y, cost, PD_INDEXED);
  }
  start_weights(&a, &b, x->count);
  solve_warm(work, cost, &a, &b, least_total, partner);
}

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
                               double norm, int *partner) {
  if (x->count == 0)
    return;
  if (p <= LARGEST_PLAIN_ORDER) {
    const pd_cost cost = pd_new_cost(p, norm, fmax(fmax(x->gap[0], y->gap[0]), DBL_MIN));
    solve(work, x, y, &cost, 0, partner);
    if (clears_underflow(x, y, partner, &cost))
      return;
  }
  const double bottleneck = pd_bottleneck(work, x, y, norm, partner);
  if (bottleneck > 0 && isfinite(bottleneck)) {
    const pd_cost cost = pd_new_cost(p, norm, bottleneck);
    solve(work, x, y, &cost, 1, partner);
  }
}

/* Appends point i of `points`, with that position as its origin. */
static void keep_point(pd_points *kept, const pd_points *points, int i) {
  kept->birth[kept->count] = points->birth[i];
  kept->death[kept->count] = points->death[i];
  kept->gap[kept->count] = points->gap[i];
  kept->origin[kept->count++] = i;
}

/* At order 1 the triangle inequality lets every common point match itself. */
static void match_uncommon(pd_work *work, const pd_points *x, const pd_points *y, double norm,
                           int *partner) {
  pd_points a = pd_new_points(work, x->count), b = pd_new_points(work, y->count);
  for (int i = 0, j = 0; i < x->count || j < y->count;) {
    const int order = i == x->count ? 1 : j == y->count ? -1 : pd_compare_points(x, i, y, j);
    if (order < 0)
      keep_point(&a, x, i++);
    else if (order > 0)
      keep_point(&b, y, j++);
    else
      partner[i++] = j++;
  }
  int *const rest = PD_NEW(work, int, a.count);
  match_at_any_scale(work, &a, &b, 1, norm, rest);
  for (int i = 0; i < a.count; i++)
    partner[a.origin[i]] = rest[i] == PD_UNMATCHED ? PD_UNMATCHED : b.origin[rest[i]];
}

void pd_wasserstein(pd_work *work, const pd_points *x, const pd_points *y, double p, double norm,
                    int *partner) {
  const size_t mark = pd_mark(work);
  if (p == 1)
    match_uncommon(work, x, y, norm, partner);
  else
    match_at_any_scale(work, x, y, p, norm, partner);
  pd_release(work, mark);
}
