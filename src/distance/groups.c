/* The joint loss is the sum over groups of half the mean cost between two of their members. One
 * loss takes a step for each pair within a group; an enumeration shares the steps of the items that
 * two divisions place alike. */
#include "distance/groups.h"

typedef struct {
  pd_work *work;
  const pd_grouping *grouping;
  size_t **members; /* of each group, from the last item down */
  int *filled;
  double *losses;
  size_t written, room;
} division;

static division empty_division(pd_work *work, const pd_grouping *grouping) {
  const division self = {work, grouping, PD_NEW(work, size_t *, grouping->groups),
                         .filled = PD_NEW_ZERO(work, int, grouping->groups)};
  size_t *next = PD_NEW(work, size_t, grouping->count);
  for (int g = 0; g < grouping->groups; next += grouping->sizes[g++])
    self.members[g] = next;
  return self;
}

/* Adds an item below all the members of a group, and returns what that adds to the loss. */
static double join(const division *self, size_t item, int group) {
  const size_t column = item * (2 * self->grouping->count - item - 1) / 2;
  const double *const costs = self->grouping->costs + column;
  size_t *const members = self->members[group];
  const int filled = self->filled[group]++;
  double sum = 0;
  for (int k = 0; k < filled; k++)
    sum += costs[members[k] - item - 1];
  members[filled] = item;
  const double size = self->grouping->sizes[group];
  return sum / (size * (size - 1));
}

double pd_joint_loss(pd_work *work, const pd_grouping *grouping, const int *labels) {
  const size_t mark = pd_mark(work);
  const division self = empty_division(work, grouping);
  double loss = 0;
  for (size_t item = grouping->count; item-- > 0;) {
    loss += join(&self, item, labels[item]);
    if (item % 1024 == 1023)
      pd_poll(work);
  }
  pd_release(work, mark);
  return loss;
}

static void place_items(division *self, size_t left, double loss) {
  const int *const sizes = self->grouping->sizes;
  if (left == 0) {
    if (self->written < self->room)
      self->losses[self->written++] = loss;
    if (self->written % 64 == 0)
      pd_poll(self->work);
    return;
  }
  for (int g = 0; g < self->grouping->groups; g++) {
    const bool waits_for_twin = g > 0 && sizes[g] == sizes[g - 1] && self->filled[g - 1] == 0;
    if (self->filled[g] == sizes[g] || waits_for_twin)
      continue;
    place_items(self, left - 1, loss + join(self, left - 1, g));
    self->filled[g]--;
  }
}

size_t pd_all_joint_losses(pd_work *work, const pd_grouping *grouping, double *losses,
                           size_t room) {
  const size_t mark = pd_mark(work);
  division self = empty_division(work, grouping);
  self.losses = losses;
  self.room = room;
  place_items(&self, grouping->count, 0);
  pd_release(work, mark);
  return self.written;
}
