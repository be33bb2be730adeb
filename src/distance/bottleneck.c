/* The bottleneck distance.
 *
 * By the Mendelsohn-Dulmage theorem a radius suffices if it does for each diagram alone, so the
 * distance is the larger answer of two one-sided problems. Sources are added from the longest
 * down, each by a search for an augmenting path that raises the radius only when it is stuck, and
 * the rest are left to the diagonal once the radius covers them. If that takes long,
 * threshold.c takes over. Linear memory. */
#include "distance/bottleneck.h"

#include "core/sort.h"
#include "distance/threshold.h"

#include <string.h>

/* Work is counted in lengths computed. The budget is about what the threshold search would cost. */
enum { SCAN_OVERHEAD = 200, WORK_PER_POINT = 300, FREE_WORK = 1500000 };

/* A source is stranded if its nearest target lies nearly as far off as the radius and as its
 * nearest free one, and many times farther than the source before it. */
static const double STRANDED_SHARE = 0.9, STRANDED_FACTOR = 8;

typedef struct {
  pd_work *work;
  const pd_cost *cost;
  const pd_side *sources, *targets;
  int *target_of, *source_of;
  pd_tree tree;
  double radius;
  double budget;
  unsigned steps;
} cover;

static void flip_path(cover *self, int target) {
  while (target != PD_UNMATCHED) {
    const int source = (int)self->tree.from[target], next = self->target_of[source];
    self->target_of[source] = target;
    self->source_of[target] = source;
    target = next;
  }
}

static bool is_stranded(const cover *self, int source) {
  const pd_side *const side = self->sources;
  const int other = source ? source - 1 : 0;
  const double apart = pd_larger(fabs(side->birth[source] - side->birth[other]),
                                 fabs(side->death[source] - side->death[other]));
  return self->tree.nearest > STRANDED_FACTOR * apart &&
         self->tree.nearest > STRANDED_SHARE * pd_larger(self->radius, self->tree.nearest_free);
}

/* The path ends at a free target, or at a source that gives way and goes to the diagonal. With
 * `may_defer`, returns false instead for a stranded root whose nearest target is taken. */
static bool add_source(cover *self, int root, bool may_defer) {
  pd_tree *const tree = &self->tree;
  const double *const diagonal = self->sources->diagonal;
  const int count = self->targets->count;
  memset(tree->seen, 0, (size_t)count * sizeof *tree->seen);
  for (int source = root, shortest = root; self->budget >= 0;) {
    PD_DISPATCH(pd_widen)(self->cost, self->sources, source, source == root, self->targets, tree);
    self->budget -= count + SCAN_OVERHEAD;
    pd_tick(self->work, &self->steps);
    shortest = source > shortest ? source : shortest;
    self->radius = pd_larger(self->radius, pd_smaller(tree->nearest, diagonal[shortest]));
    if (diagonal[shortest] <= self->radius) {
      const int target = self->target_of[shortest];
      self->target_of[shortest] = PD_UNMATCHED;
      flip_path(self, target);
      return true;
    }
    if (may_defer && source == root && tree->nearest_free > tree->nearest &&
        is_stranded(self, root))
      return false;
    if (tree->nearest_free <= self->radius) {
      const int target = PD_DISPATCH(pd_locate)(tree->key, tree->busy, tree->nearest_free);
      tree->busy[target] = INFINITY;
      flip_path(self, target);
      return true;
    }
    const int target = PD_DISPATCH(pd_locate)(tree->key, tree->seen, tree->nearest);
    tree->seen[target] = INFINITY;
    source = self->source_of[target];
  }
  return true;
}

/* Where a cluster has moved far, all its points are stranded and want the same few targets. Taken
 * as they come, each would have to displace most of those before it. So those with the least choice
 * go first. */
static void add_sources(cover *self) {
  const double *const diagonal = self->sources->diagonal;
  pd_keyed *const deferred = PD_NEW(self->work, pd_keyed, self->sources->count);
  size_t count = 0;
  for (int i = 0; i < self->sources->count && diagonal[i] > self->radius && self->budget >= 0; i++)
    if (self->target_of[i] == PD_UNMATCHED && !add_source(self, i, true))
      deferred[count++] = (pd_keyed){~pd_key(self->tree.nearest), (uint64_t)i};
  pd_sort(self->work, deferred, count);
  for (size_t k = 0; k < count && self->budget >= 0; k++)
    if (diagonal[deferred[k].item] > self->radius)
      add_source(self, (int)deferred[k].item, false);
}

/* Starts from the pairs in `source_of`, which it changes, and raises `radius` as far as is needed.
 * Returns false if that takes more work than `budget`. */
static bool cover_sources(pd_work *work, const pd_cost *cost, const pd_side *sources,
                          const pd_side *targets, double budget, double *radius, int *target_of,
                          int *source_of) {
  const size_t size = (size_t)pd_fans(targets->count) * PD_FAN;
  double *const values = PD_NEW_ZERO(work, double, 4 * size);
  cover self = {work, cost, sources, targets, .radius = *radius, .budget = budget};
  self.target_of = memset(target_of, PD_UNMATCHED, (size_t)sources->count * sizeof *target_of);
  self.source_of = source_of;
  self.tree = (pd_tree){values, values + size, values + 2 * size, values + 3 * size, 0, 0};
  for (size_t padding = (size_t)targets->count; padding < size; padding++)
    self.tree.seen[padding] = INFINITY;
  for (int j = 0; j < targets->count; j++)
    if (source_of[j] != PD_UNMATCHED) {
      target_of[source_of[j]] = j;
      self.tree.busy[j] = INFINITY;
    }
  add_sources(&self);
  *radius = self.radius;
  return self.budget >= 0;
}

static pd_link *diagonal_links(pd_work *work, const pd_side *side) {
  pd_link *const links = PD_NEW(work, pd_link, side->count);
  for (int i = 0; i < side->count; i++)
    links[i] = (pd_link){PD_UNMATCHED, side->diagonal[i]};
  return links;
}

static void read_links(const pd_link *links, const pd_side *sources, const pd_side *targets,
                       int *target_of) {
  for (int i = 0; i < sources->count; i++)
    target_of[sources->first[i]] =
        links[i].target == PD_UNMATCHED ? PD_UNMATCHED : targets->first[links[i].target];
}

/* Both covers by way of the index. The second starts from the pairs of the first. */
static double cover_large(pd_work *work, const pd_cost *cost, const pd_points *x,
                          const pd_points *y, double radius, int *forth, int *back) {
  pd_side a = pd_new_side(work, x, cost, PD_INDEXED, NULL),
          b = pd_new_side(work, y, cost, PD_INDEXED, NULL);
  pd_link *const from_a = diagonal_links(work, &a), *const from_b = diagonal_links(work, &b);
  radius = pd_search_threshold(work, cost, &b, &a, radius, from_b);
  for (int j = 0; j < b.count; j++)
    if (from_b[j].target != PD_UNMATCHED && from_b[j].length < a.diagonal[from_b[j].target])
      from_a[from_b[j].target] = (pd_link){j, from_b[j].length};
  radius = pd_search_threshold(work, cost, &a, &b, radius, from_a);
  read_links(from_a, &a, &b, forth);
  read_links(from_b, &b, &a, back);
  return radius;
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
                     pd_strategy *strategy, int *partner) {
  const size_t mark = pd_mark(work);
  pd_cost cost = pd_new_cost(1, norm, 1);
  cost.is_scaled = false;
  const pd_side a = pd_new_side(work, x, &cost, 0, NULL), b = pd_new_side(work, y, &cost, 0, NULL);
  int *const forth = partner ? partner : PD_NEW(work, int, x->count);
  int *const back = PD_NEW(work, int, y->count);
  int *const owner = PD_NEW(work, int, y->count);
  const double budget =
      strategy->budgets.paths * (FREE_WORK + WORK_PER_POINT * ((double)x->count + y->count));
  double radius = 0;
  memset(forth, PD_UNMATCHED, (size_t)x->count * sizeof *forth);
  const bool quick = cover_sources(work, &cost, &b, &a, budget, &radius, back, forth) &&
                     cover_sources(work, &cost, &a, &b, budget, &radius, forth,
                                   memcpy(owner, back, (size_t)y->count * sizeof *back));
  strategy->used |= quick ? PD_PATHS : PD_THRESHOLD;
  if (!quick)
    radius = cover_large(work, &cost, x, y, radius, forth, back);
  if (partner)
    merge_covers(work, partner, x->count, back, y->count);
  pd_release(work, mark);
  return radius;
}
