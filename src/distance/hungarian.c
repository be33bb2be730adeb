/* The Hungarian method, as shortest augmenting paths with duals, for points with multiplicities.
 *
 * The diagonal is no row or column: it takes any number of points, and its dual is 0. Each point of
 * x is sent, by Dijkstra's search over the slacks, either to a point of y that has a spare copy or
 * to the diagonal. The points of y that are left over, but whose duals do not yet pay for the
 * diagonal, are then sent in the same way. Duals thus grow only as far as the answer does, which
 * keeps it exact beside costs that are far larger. Costs are computed when needed, and with an
 * index only in the boxes that could shorten the path. Linear memory; cubic time at worst. */
#include "distance/hungarian.h"

#include "distance/flows.h"
#include "distance/frontier.h"

#include <float.h>
#include <string.h>

/* GROWTH is the factor by which a search's radius or patience grows when it was too small. */
enum { NONE = -1, GROWTH = 16 };

/* A search's radius follows the longest of the recent paths. Its floor is a share of the largest
 * dual, and a small one: where mass moves far, the slacks that matter are tiny beside the duals. */
static const double RADIUS_MARGIN = 4, RADIUS_DECAY = 0.95, LEAST_RADIUS = 1e-9;

/* The share of its budget that a pass may use from the start. The rest comes as it gets on. */
static const double EARLY_SHARE = 0.05;

/* Path lengths that differ by less than this share of the largest dual are tied. */
static const double TIE = 0x1p-50;

typedef struct {
  int point;
  double length, weight;
} visit;

/* One pass, from the sources to the targets. */
typedef struct {
  pd_work *work;
  const pd_cost *cost;
  pd_side *sources, *targets;
  int *source_spare, *target_spare; /* copies that are not matched to a point */
  pd_flows flows;
  int *via_target, *via_flow; /* how the search came to each source; via_target is NONE if not */
  visit *scanned, *settled;   /* sources and targets */
  int scanned_count, settled_count;
  int leaving; /* the source that goes to the diagonal at the end of the path, if one does */
  pd_frontier frontier;
  double radius; /* how far a search with an index looks at first */
  double largest_dual, scans;
  pd_effort *effort;
  unsigned steps;
} pass;

static void scan_source(pass *self, int source, double length) {
  const pd_side *const sources = self->sources;
  pd_frontier *const frontier = &self->frontier;
  const double weight = sources->weight[source];
  self->scanned[self->scanned_count++] = (visit){source, length, weight};
  const double to_diagonal = length + (sources->diagonal[source] + weight);
  if (to_diagonal < frontier->limit) {
    frontier->limit = to_diagonal;
    frontier->end = NONE;
    self->leaving = source;
  }
  PD_DISPATCH(pd_relax)(self->cost, sources, source, length + weight, self->targets, frontier);
  pd_tick(self->work, &self->steps);
}

/* A settled target gets an infinite weight, which hides it from the rest of the search. Gives
 * up, and returns false, on scanning more than `patience` sources.
 *
 * Rounding leaves some slacks just below 0. They count as 0, so lengths never fall: repeated points
 * make long chains of tight pairs, along which such errors would add up and grow at every search.
 */
static bool search(pass *self, int root, double patience) {
  pd_frontier *const frontier = &self->frontier;
  pd_side *const targets = self->targets;
  const double tie = TIE * self->largest_dual;
  frontier->limit = targets->groups ? self->radius : INFINITY;
  frontier->end = self->leaving = NONE;
  self->scanned_count = self->settled_count = 0;
  self->via_target[root] = 0;
  scan_source(self, root, 0);
  double length = -INFINITY;
  for (int j; (j = frontier->nearest) != NONE && frontier->key[j] + tie < frontier->limit;) {
    length = pd_larger(frontier->key[j], length);
    if (self->scanned_count > patience) {
      frontier->limit = self->settled->length;
      return false;
    }
    const int scanned_before = self->scanned_count;
    self->settled[self->settled_count++] = (visit){j, length, targets->weight[j]};
    targets->weight[j] = INFINITY;
    PD_DISPATCH(pd_settle)(targets, frontier, j);
    for (int f = self->flows.first[j]; f != PD_NO_FLOW; f = self->flows.all[f].next) {
      const int source = self->flows.all[f].source;
      if (self->via_target[source] != NONE)
        continue;
      self->via_target[source] = j;
      self->via_flow[source] = f;
      scan_source(self, source, length);
    }
    if (self->scanned_count == scanned_before)
      PD_DISPATCH(pd_find_nearest)(targets, frontier);
  }
  return true;
}

/* Moves as many copies as the path can carry. */
static void augment(pass *self, int root) {
  pd_frontier *const frontier = &self->frontier;
  const int end = frontier->end, last = end == NONE ? self->leaving : (int)frontier->from[end];
  int amount = self->source_spare[root];
  if (end != NONE && self->target_spare[end] < amount)
    amount = self->target_spare[end];
  for (int i = last; i != root && amount > 1; i = (int)frontier->from[self->via_target[i]])
    if (self->flows.all[self->via_flow[i]].amount < amount)
      amount = self->flows.all[self->via_flow[i]].amount;
  for (int i = last; i != root;) {
    const int j = self->via_target[i];
    pd_reduce_flow(&self->flows, self->via_flow[i], j, amount);
    i = (int)frontier->from[j];
    pd_add_flow(&self->flows, i, j, amount);
  }
  self->source_spare[root] -= amount;
  if (end == NONE) {
    self->source_spare[last] += amount;
    self->sources->weight[last] = -self->sources->diagonal[last];
    return;
  }
  pd_add_flow(&self->flows, last, end, amount);
  self->target_spare[end] -= amount;
  if (!self->target_spare[end])
    frontier->has_spare[end / PD_FAN] &= ~((uint32_t)1 << end % PD_FAN);
}

/* Makes the paths found tight. The root's weight may have started anywhere. */
static void update_weights(pass *self) {
  const double limit = self->frontier.limit;
  for (const visit *v = self->settled; v < self->settled + self->settled_count; v++)
    self->targets->weight[v->point] = v->weight + pd_larger(limit - v->length, 0);
  for (const visit *v = self->scanned + 1; v < self->scanned + self->scanned_count; v++)
    self->sources->weight[v->point] = v->weight - pd_larger(limit - v->length, 0);
  const double dual = limit - self->scanned->weight;
  self->sources->weight[self->scanned->point] = -dual;
  self->largest_dual = pd_larger(fabs(dual), self->largest_dual);
}

/* Returns false if the search lost patience. One that finds no path within its radius still moves
 * the duals that far, and the next looks farther. */
static bool send(pass *self, int root, double patience) {
  const bool finished = search(self, root, patience);
  update_weights(self);
  if (finished && (self->frontier.end != NONE || self->leaving != NONE)) {
    augment(self, root);
    const double recent = isinf(self->radius) ? 0 : RADIUS_DECAY * self->radius;
    const double least = LEAST_RADIUS * self->largest_dual + DBL_MIN;
    self->radius = pd_larger(pd_larger(RADIUS_MARGIN * self->frontier.limit, recent), least);
  } else if (finished) {
    self->radius *= GROWTH;
  }
  for (int k = 0; k < self->scanned_count; k++)
    self->via_target[self->scanned[k].point] = NONE;
  pd_clear_frontier(&self->frontier, self->targets);
  self->scans += self->scanned_count;
  return finished;
}

static bool is_waiting(const pass *self, int source) {
  return self->source_spare[source] &&
         self->sources->diagonal[source] + self->sources->weight[source] > 0;
}

/* Lists the waiting sources in a fixed, scrambled order. In the order of their places they would
 * push each other along. */
static int list_waiting(const pass *self, int *queue) {
  int count = 0;
  for (int i = 0; i < self->sources->count; i++) {
    if (!is_waiting(self, i))
      continue;
    const uint32_t hash = (uint32_t)i * 2654435761U;
    const uint64_t place = (uint64_t)(hash ^ hash << 13) * (uint64_t)(count + 1) >> 32;
    queue[count] = i;
    queue[count++] = queue[place];
    queue[place] = i;
  }
  return count;
}

/* Sends the waiting sources, and returns how many of them lost patience, or NONE past the budget.
 * Without an index, the cost of the first pass grows so steeply that its start tells whether it
 * will keep within the budget. */
static int send_waiting(pass *self, double patience, bool is_first) {
  const size_t mark = pd_mark(self->work);
  int *const queue = PD_NEW(self->work, int, self->sources->count);
  const int waiting = list_waiting(self, queue);
  if (waiting) {
    self->frontier = pd_new_frontier(self->work, self->targets, self->target_spare);
    pd_weigh_boxes(self->targets);
  }
  int deferred = 0;
  for (int k = 0; k < waiting; k++) {
    const double done = is_first && !self->targets->groups ? (k + 1.0) / waiting : 1;
    const double share = EARLY_SHARE + (1 - EARLY_SHARE) * done * done * done * done;
    for (bool patient = true; patient && is_waiting(self, queue[k]);) {
      if (self->scans > self->effort->budget * share)
        return NONE;
      patient = send(self, queue[k], patience);
    }
    deferred += is_waiting(self, queue[k]);
    if (is_first)
      self->effort->long_share = deferred / (k + 1.0);
  }
  pd_release(self->work, mark);
  return deferred;
}

/* Sources become targets and targets sources. */
static void turn_round(pass *self) {
  const pass old = *self;
  self->sources = old.targets;
  self->targets = old.sources;
  self->source_spare = old.target_spare;
  self->target_spare = old.source_spare;
  self->via_flow = old.flows.first;
  pd_reverse_flows(&self->flows, old.sources->count, old.targets->count, old.via_flow);
}

/* A long search leaves a large tight tree that later ones must cross, so with an index long
 * searches are put off until the short ones are done. With `take_turns` the other side searches in
 * between, since a path that is long to find from one end is often short from the other. Ends with
 * x as the targets. */
static bool send_all(pass *self, bool take_turns) {
  const pd_side *const x = self->sources;
  const double least = self->targets->groups ? GROWTH : INFINITY;
  double patience[2] = {least, least};
  bool is_done[2] = {false, false};
  for (bool is_first = true;; is_first = false) {
    const int side = self->sources != x;
    const int deferred = send_waiting(self, patience[side], is_first);
    if (deferred == NONE)
      return false;
    patience[side] *= GROWTH;
    is_done[side] = deferred == 0;
    if (side == 1 && is_done[0] && is_done[1])
      return true;
    if (take_turns || is_done[side])
      turn_round(self);
  }
}

/* The targets are x by now. Spends the sources' counts of spare copies. */
static void list_partners(pass *self, int *partner) {
  const pd_side *const x = self->targets, *const y = self->sources;
  for (int i = 0; i < x->count; i++) {
    int *next = partner + x->first[i];
    for (int f = self->flows.first[i]; f != PD_NO_FLOW; f = self->flows.all[f].next)
      for (int copy = 0, j = self->flows.all[f].source; copy < self->flows.all[f].amount; copy++)
        *next++ = y->first[j] + self->source_spare[j]++;
    for (int copy = 0; copy < self->target_spare[i]; copy++)
      *next++ = PD_UNMATCHED;
  }
}

bool pd_hungarian(pd_work *work, const pd_cost *cost, pd_side *x, pd_side *y, const int *mate,
                  pd_effort *effort, int *partner) {
  const size_t mark = pd_mark(work), size = (size_t)(x->count > y->count ? x->count : y->count);
  int *const integers = PD_NEW(work, int, 5 * size);
  pass self = {.work = work, .cost = cost, .sources = x, .targets = y, .effort = effort};
  self.source_spare = memcpy(integers, x->copies, (size_t)x->count * sizeof(int));
  self.target_spare = memcpy(integers + size, y->copies, (size_t)y->count * sizeof(int));
  self.via_flow = integers + 2 * size;
  self.flows.first = memset(integers + 3 * size, PD_NO_FLOW, size * sizeof(int));
  self.via_target = memset(integers + 4 * size, NONE, size * sizeof(int));
  self.flows.unused = PD_NO_FLOW;
  self.scanned = PD_NEW(work, visit, 2 * size);
  self.settled = self.scanned + size;
  size_t copies = 0;
  for (int i = 0; i < x->count; i++)
    copies += (size_t)x->copies[i];
  self.flows.all = PD_NEW(work, pd_flow, copies);
  for (int i = 0; mate && i < x->count; i++) {
    self.largest_dual = pd_larger(fabs(x->weight[i]), self.largest_dual);
    if (mate[i] == PD_UNMATCHED)
      continue;
    pd_add_flow(&self.flows, i, mate[i], 1);
    self.source_spare[i] = self.target_spare[mate[i]] = 0;
  }

  self.radius = INFINITY;
  /* Given pairs leave too few long searches for turns to pay. */
  const bool solved = send_all(&self, !mate);
  if (solved)
    list_partners(&self, partner);
  pd_release(work, mark);
  return solved;
}
