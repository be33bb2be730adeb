/* Solves a sample of half of the points first, and that from a sample of its own. The sample's
 * duals know how the mass must move as a whole, so the searches that remain are mostly local. The
 * samples together have as many points as the diagrams. */
#include "distance/sampled.h"

#include "distance/hungarian.h"
#include "distance/planes.h"
#include "distance/shortlist.h"
#include "distance/thinning.h"

/* A sample above this size is sampled in its turn. */
enum { LARGEST_COLD_SAMPLE = 40 };

/* Duals of up to this many times the total cost take four of its bits. */
static const double LARGEST_DUAL = 16;

static bool finish(pd_problem *self, double budget, int *partner) {
  return pd_hungarian(self->work, self->cost, &self->a, &self->b, NULL,
                      &(pd_effort){.budget = budget}, partner);
}

/* Each point of y gets the least weight that leaves it no negative slack in the solved sample, but
 * no less than the sample's own have: a point far from it must not bring a huge dual. */
static void extend_weights(const pd_problem *self, pd_problem *sample) {
  double lightest = 0;
  for (int j = 0; j < sample->b.count; j++)
    lightest = pd_smaller(sample->b.weight[j], lightest);
  pd_weigh_boxes(&sample->a);
  unsigned steps = 0;
  for (int j = 0; j < self->b.count; j++) {
    self->b.weight[j] = pd_larger(-pd_least_value(self->cost, &self->b, j, &sample->a), lightest);
    pd_tick(self->work, &steps);
  }
  for (int i = 0; i < self->a.count; i++)
    self->a.weight[i] = -lightest;
}

/* The pairs of a solved sample stand for the moves of the points around them. */
static void estimate_leans(pd_problem *self, const pd_problem *sample, const int *partner) {
  const pd_points *const x = sample->x, *const y = sample->y;
  double *const x_lean = PD_NEW_ZERO(self->work, double, self->x->count);
  double *const y_lean = PD_NEW_ZERO(self->work, double, self->y->count);
  const double stands_for = (double)self->x->count / x->count;
  for (int i = 0; i < x->count; i++) {
    const int j = partner[i];
    if (j != PD_UNMATCHED)
      x_lean[x->origin[i]] = y_lean[y->origin[j]] =
          stands_for * (fabs(x->death[i] - y->death[j]) - fabs(x->birth[i] - y->birth[j]));
  }
  self->x_lean = x_lean;
  self->y_lean = y_lean;
}

/* Lays out the sides with their weights. False if some sample needs more than its share of
 * `budget`. */
static bool start_from_sample(pd_problem *self, bool is_far, double budget) {
  const pd_points x = pd_sample_points(self->work, self->x),
                  y = pd_sample_points(self->work, self->y);
  pd_problem sample = {self->work, self->cost, self->budgets, .x = &x, .y = &y};
  int *const partner = PD_NEW(self->work, int, x.count);
  if (x.count <= LARGEST_COLD_SAMPLE) {
    pd_lay_merged_sides(&sample);
    pd_start_cold(&sample);
  } else if (!start_from_sample(&sample, is_far, budget / 2)) {
    return false;
  }
  if (!finish(&sample, budget / 2, partner))
    return false;
  if (is_far && isinf(self->cost->norm))
    estimate_leans(self, &sample, partner);
  pd_lay_merged_sides(self);
  if (is_far) {
    pd_add_planes(self->work, &self->a);
    pd_add_planes(self->work, &self->b);
  }
  extend_weights(self, &sample);
  return true;
}

/* By duality, the total cost of a solved problem. */
static double dual_total(const pd_problem *self) {
  double total = 0;
  for (int i = 0; i < self->a.count; i++)
    total -= self->a.copies[i] * self->a.weight[i];
  for (int j = 0; j < self->b.count; j++)
    total -= self->b.copies[j] * self->b.weight[j];
  return total;
}

/* A sample can part two far points that belong together, and its duals then dwarf the answer. Their
 * rounding would blur it, so such a solution is not taken. */
bool pd_solve_from_sample(pd_problem *problem, bool is_far, double budget, int *partner) {
  if (!start_from_sample(problem, is_far, budget))
    return false;
  const double largest = pd_largest_weight(&problem->a, pd_largest_weight(&problem->b, 0));
  return finish(problem, budget, partner) && largest <= LARGEST_DUAL * dual_total(problem);
}
