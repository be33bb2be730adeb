/* Chooses the way to a cheapest matching.
 *
 * The Hungarian method is exact from any feasible duals, and quick from nearly optimal ones. So it
 * is tried from three starts in turn, each within a budget of about what the next would cost:
 *
 *   cold      for small diagrams, and those whose points have obvious partners;
 *   sampled   from the duals of a sample, for repeated points and for mass that moves far;
 *   auction   from the duals of an auction, for many points that move little.
 *
 * The first two merge repeated points, which the auction cannot. Points on a line are aligned in
 * place of the auction, and at once unless they repeat a great deal. */
#include "distance/assignment.h"

#include "distance/auction.h"
#include "distance/hungarian.h"
#include "distance/line.h"
#include "distance/sampled.h"
#include "distance/shortlist.h"

#include <string.h>

/* The budgets, in scans for each point. A scan with an index looks at far more boxes than a plain
 * one does vectors. Each repeat of a point adds to the auction's time and not to a scan's. */
enum {
  PLAIN_SCANS = 16,
  INDEXED_SCANS = 2,
  SAMPLED_SCANS = 24,
  REPEAT_SCANS = 16,
  WARM_SCANS = 400
};

/* Scans that any start may take: the next one's fixed costs. */
enum { FREE_SCANS = 4000 };

/* With more copies than this of each point, searching among the distinct ones beats aligning all.
 */
enum { MOST_ALIGNED_COPIES = 32 };

/* From these shares of long searches on, a sample is the quicker start. */
static const double LONG_SHARE = 0.35, LONG_SHARE_AT_ORDER_1 = 0.25;

/* A point is stranded this many edges of its leaf from any target. The auction gets through about
 * STRANDED_PAIRS pairs of such points in the time that it saves on one other point. */
enum { STRANDED_EDGES = 4, STRANDED_PAIRS = 5 };

static double point_count(const pd_problem *self) {
  return (double)self->x->count + self->y->count;
}

static double longer_edge(const pd_boxes *boxes, int box) {
  return pd_larger(boxes->high_birth[box] - boxes->low_birth[box],
                   boxes->high_death[box] - boxes->low_death[box]);
}

/* The share of leaves that lie in a row within their group. A group is about PD_FAN leaves long if
 * they do, the root of that if they fill the plane, and far longer if it spans a gap. */
static double share_in_a_row(const pd_side *side) {
  const int leaves = side->count / PD_FAN;
  int in_a_row = 0;
  for (int leaf = 0; leaf < leaves; leaf++) {
    const double row = PD_FAN * longer_edge(&side->leaf, leaf);
    const double group = longer_edge(&side->group, leaf / PD_FAN);
    in_a_row += 2 * group > row && group < 2 * row;
  }
  return leaves ? (double)in_a_row / leaves : 0;
}

/* About how many points of x have no target for several leaves around, and yet prefer one to the
 * diagonal. Clears the weights of y. */
static double stranded_points(pd_problem *self) {
  const pd_side *const a = &self->a;
  memset(self->b.weight, 0, (size_t)self->b.count * sizeof *self->b.weight);
  pd_weigh_boxes(&self->b);
  int leaves = 0;
  unsigned steps = 0;
  for (int leaf = 0; leaf < a->count / PD_FAN; leaf++) {
    const double edge = longer_edge(&a->leaf, leaf);
    const double nearest = pd_least_value(self->cost, a, leaf * PD_FAN, &self->b);
    leaves += nearest < a->diagonal[leaf * PD_FAN] &&
              nearest > pow(STRANDED_EDGES * edge / self->cost->scale, self->cost->p);
    pd_tick(self->work, &steps);
  }
  return (double)leaves * PD_FAN;
}

/* Among many points a sample leaves longer searches than an auction does, unless mass moves far.
 * Then cost is nearly linear in place, so bids hardly tell the targets apart, and at order 1 not at
 * all. A move of the whole makes many of the cold start's searches long: about a tenth are long
 * without one. A move of a part strands its points, and the auction's time on them is quadratic.
 * Along a curve even chance moves points past many others. */
static bool moves_far(pd_problem *self, double long_share) {
  const double stranded = stranded_points(self), factor = self->budgets->nearby;
  return long_share >= factor * (self->cost->p == 1 ? LONG_SHARE_AT_ORDER_1 : LONG_SHARE) ||
         stranded * stranded >= factor * STRANDED_PAIRS * point_count(self) ||
         share_in_a_row(&self->a) > factor / 2;
}

/* Tries the starts that merge repeats, and returns the bits of the one that succeeds, or 0. Raises
 * `least_total` by what the cold one learns. */
static unsigned solve_merged(pd_problem *self, double copies, double *least_total, int *partner) {
  pd_lay_merged_sides(self);
  pd_start_cold(self);
  const bool indexed = self->a.groups;
  const unsigned index = indexed ? PD_INDEX : 0;
  const double cold = FREE_SCANS + point_count(self) * (indexed ? INDEXED_SCANS : PLAIN_SCANS);
  pd_effort effort = {.budget = self->budgets->cold * cold};
  if (effort.budget > 0 &&
      pd_hungarian(self->work, self->cost, &self->a, &self->b, NULL, &effort, partner))
    return PD_COLD_START | index;
  for (int i = 0; i < self->a.count; i++)
    *least_total = fmax(-self->a.weight[i], *least_total);
  const bool is_far = indexed && moves_far(self, effort.long_share);
  const double usual = indexed ? 0 : SAMPLED_SCANS;
  const double scans = (is_far ? WARM_SCANS : usual) + REPEAT_SCANS * (copies - 1);
  const double sampled = self->budgets->sampled * (FREE_SCANS + point_count(self) * scans);
  if (scans > INDEXED_SCANS && sampled > 0 && pd_solve_from_sample(self, is_far, sampled, partner))
    return PD_SAMPLED_START | index | (is_far ? PD_PLANES : 0);
  return 0;
}

/* Tries the Hungarian method each time that the increment has fallen by a large factor. */
static void solve_from_auction(pd_problem *self, double least_total, int *partner) {
  pd_side *const a = &self->a, *const b = &self->b;
  if (!a->groups || a->count < self->x->count || b->count < self->y->count)
    pd_lay_sides(self, PD_INDEXED);
  pd_start_cold(self);
  pd_auction *const auction = pd_new_auction(self->work, self->cost, a, b, least_total);
  int *const mate = PD_NEW(self->work, int, a->count);
  const double warm = self->budgets->warm * WARM_SCANS * b->count;
  for (bool solved = false; !solved;) {
    pd_effort effort = {.budget = pd_run_auction(auction) ? INFINITY : warm};
    pd_read_auction(auction, a, b, mate);
    solved = pd_hungarian(self->work, self->cost, a, b, mate, &effort, partner);
  }
}

void pd_assign(pd_work *work, const pd_points *x, const pd_points *y, const pd_cost *cost,
               double least_total, pd_strategy *strategy, int *partner) {
  pd_problem self = {work, cost, &strategy->budgets, .x = x, .y = y};
  const double copies = (double)y->count / pd_distinct_points(y);
  const bool can_align = y->count <= strategy->budgets.most_on_a_line && pd_on_one_line(x, y);
  const bool merge = !can_align || copies > MOST_ALIGNED_COPIES;
  const unsigned merged = merge ? solve_merged(&self, copies, &least_total, partner) : 0;
  strategy->used |= merged ? merged : can_align ? PD_ALIGNMENT : PD_AUCTION;
  if (merged)
    return;
  if (can_align) {
    pd_lay_sides(&self, 0);
    pd_align(work, cost, &self.a, &self.b, partner);
  } else {
    solve_from_auction(&self, least_total, partner);
  }
}
