/* The least radius that covers a large diagram, by bisection over the lengths of matched pairs.
 *
 * Each radius is tested by push-relabel matching, with the index in place of edge lists. A target's
 * label is at most the number of steps from it to a free target. A breadth-first search
 * makes the labels exact from time to time, and a free source that it does not find proves the
 * radius too small. The matching is kept from one test to the next. Linear memory. */
#include "distance/threshold.h"

#include "core/sort.h"
#include "distance/shortlist.h"

#include <string.h>

enum { ROUND_OVERHEAD = 4, PIVOT_SAMPLE = 64 };

typedef struct {
  pd_work *work;
  const pd_cost *cost;
  pd_side *sources, *targets;
  pd_link *links;
  int *source_of;
  double *label; /* the targets' weights, so that the index finds the lowest */
  double
      *hidden;   /* the sources' weights: infinite once a breadth-first search has no use for one */
  double *floor; /* at most the least label within the radius of each source */
  int *waiting, waiting_count;
  int *queue, *taken;
  double radius;
  unsigned steps;
} matcher;

static void unlink_source(matcher *self, int i) {
  self->links[i] = (pd_link){PD_UNMATCHED, self->sources->diagonal[i]};
}

/* Drops the pairs that are too long or not needed, and labels the targets free or taken. */
static void start_test(matcher *self) {
  memset(self->source_of, PD_UNMATCHED, (size_t)self->targets->count * sizeof(int));
  memset(self->label, 0, (size_t)self->targets->count * sizeof(double));
  self->waiting_count = 0;
  for (int i = 0; i < self->sources->count; i++) {
    const bool needed = self->sources->diagonal[i] > self->radius;
    self->floor[i] = 0;
    if (needed && self->links[i].length <= self->radius) {
      self->source_of[self->links[i].target] = i;
      self->label[self->links[i].target] = 1;
      continue;
    }
    unlink_source(self, i);
    self->waiting[self->waiting_count] = i;
    self->waiting_count += needed;
  }
  pd_weigh_boxes(self->targets);
}

/* Returns false if some waiting source has no path to a free target. Stops once all are found. */
static bool relabel(matcher *self) {
  pd_side *const sources = self->sources, *const targets = self->targets;
  for (int i = 0; i < sources->count; i++)
    self->hidden[i] = sources->diagonal[i] > self->radius ? 0 : INFINITY;
  pd_weigh_boxes(sources);
  int queued = 0, unfound = self->waiting_count;
  for (int j = 0; j < targets->count; j++) {
    self->queue[queued] = j;
    queued += self->source_of[j] == PD_UNMATCHED;
  }
  double level = 0;
  for (int next = 0, level_end = queued; next < queued && unfound; next++) {
    if (next == level_end) {
      level++;
      level_end = queued;
    }
    const int count = PD_DISPATCH(pd_take_within)(self->cost, targets, self->queue[next], sources,
                                                  self->radius, self->taken);
    pd_tick(self->work, &self->steps);
    for (int k = 0; k < count; k++) {
      const int i = self->taken[k], j = self->links[i].target;
      self->floor[i] = level;
      if (j == PD_UNMATCHED) {
        unfound--;
      } else {
        self->label[j] = level + 1;
        self->queue[queued++] = j;
      }
    }
  }
  for (int j = 0; j < targets->count; j++) {
    const int i = self->source_of[j];
    if (i != PD_UNMATCHED && self->hidden[i] == 0 && self->label[j] <= level)
      self->label[j] = level + 1;
  }
  pd_weigh_boxes(targets);
  return unfound == 0;
}

/* Each waiting source takes the lowest target within the radius. Returns false if one has none. */
static bool push_all(matcher *self) {
  int losers = 0;
  for (int k = 0; k < self->waiting_count; k++) {
    const int i = self->waiting[k];
    const pd_link link = PD_DISPATCH(pd_lightest_within)(
        self->cost, self->sources, i, self->targets, self->radius, self->floor[i]);
    pd_tick(self->work, &self->steps);
    if (link.target == PD_UNMATCHED)
      return false;
    const int loser = self->source_of[link.target];
    self->links[i] = link;
    self->source_of[link.target] = i;
    self->floor[i] = self->label[link.target];
    pd_raise_weight(self->targets, link.target, self->floor[i] + 1);
    if (loser != PD_UNMATCHED) {
      unlink_source(self, loser);
      self->waiting[losers++] = loser;
    }
  }
  self->waiting_count = losers;
  return true;
}

static bool covers(matcher *self, double radius) {
  self->radius = radius;
  start_test(self);
  for (double pushes = 0; self->waiting_count;) {
    if (!push_all(self))
      return false;
    pushes += self->waiting_count + ROUND_OVERHEAD;
    if (self->waiting_count && pushes > 0.5 * self->sources->count) {
      pushes = 0;
      if (!relabel(self))
        return false;
    }
  }
  return true;
}

/* No source can do better than its nearest target. */
static double nearest_bound(matcher *self, double radius) {
  memset(self->label, 0, (size_t)self->targets->count * sizeof(double));
  pd_weigh_boxes(self->targets);
  for (int i = 0; i < self->sources->count; i++) {
    if (self->links[i].length <= radius)
      continue;
    pd_tick(self->work, &self->steps);
    if (PD_DISPATCH(pd_lightest_within)(self->cost, self->sources, i, self->targets, radius, 0)
            .target != PD_UNMATCHED)
      continue;
    radius = pd_larger(pd_least_value(self->cost, self->sources, i, self->targets), radius);
  }
  return radius;
}

/* About the median of the lengths above `low`, or `low` if there are none. */
static double pivot(matcher *self, const pd_link *links, double low) {
  int count = 0;
  for (int i = 0; i < self->sources->count; i++) {
    self->taken[count] = i;
    count += links[i].length > low;
  }
  if (!count)
    return low;
  pd_keyed sample[PIVOT_SAMPLE];
  size_t size = 0;
  for (int k = 0; k < count; k += count / PIVOT_SAMPLE + 1)
    sample[size++] = (pd_keyed){pd_key(links[self->taken[k]].length), (uint64_t)self->taken[k]};
  pd_sort(self->work, sample, size);
  return links[sample[size / 2].item].length;
}

double pd_search_threshold(pd_work *work, const pd_cost *cost, pd_side *sources, pd_side *targets,
                           double radius, pd_link *links) {
  const size_t mark = pd_mark(work), count = (size_t)sources->count;
  matcher self = {.work = work, .cost = cost, .sources = sources, .targets = targets};
  self.links = memcpy(PD_NEW(work, pd_link, count), links, count * sizeof *links);
  self.label = targets->weight;
  self.hidden = sources->weight;
  self.source_of = PD_NEW(work, int, targets->count);
  self.floor = PD_NEW(work, double, count);
  self.waiting = PD_NEW(work, int, count);
  self.queue = PD_NEW(work, int, targets->count);
  self.taken = PD_NEW(work, int, count);
  /* The answer is at least `low`, and at most the longest of `links`. */
  double low = nearest_bound(&self, radius);
  for (double trial = low, next = low;; trial = nextafter(next, 0)) {
    if (covers(&self, trial))
      memcpy(links, self.links, count * sizeof *links);
    else
      low = next;
    next = pivot(&self, links, low);
    if (next == low)
      break;
  }
  pd_release(work, mark);
  return low;
}
