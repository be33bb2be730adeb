/* Lays out the two sides of an assignment problem, and gives them their plainest weights. */
#include "distance/problem.h"

static pd_side new_side(const pd_problem *problem, const pd_points *points, int options,
                        const double *lean) {
  const pd_side side =
      pd_new_side(problem->work, points, problem->cost, options | PD_TAILS_APART, lean);
  for (int k = 0; k < side.count; k++)
    side.diagonal[k] = pd_smaller(side.diagonal[k], PD_PROHIBITIVE);
  return side;
}

void pd_lay_sides(pd_problem *problem, int options) {
  problem->a = new_side(problem, problem->x, options, problem->x_lean);
  problem->b = new_side(problem, problem->y, options, problem->y_lean);
}

int pd_distinct_points(const pd_points *points) {
  int count = 1;
  for (int i = 1; i < points->count; i++)
    count += !pd_repeats_previous(points, i);
  return count;
}

void pd_lay_merged_sides(pd_problem *problem) {
  const bool indexed = pd_distinct_points(problem->y) > problem->budgets->most_without_index;
  pd_lay_sides(problem, PD_MERGE_REPEATS | (indexed ? PD_INDEXED : 0));
}

/* The surplus of y must go to the diagonal, so its duals can start at what the last point of the
 * cheapest such surplus pays. */
void pd_start_cold(const pd_problem *problem) {
  const pd_side *const a = &problem->a, *const b = &problem->b;
  double level = 0;
  for (int j = 0; j < b->count; j++)
    if (b->first[j] + b->copies[j] > problem->x->count && b->diagonal[j] > level)
      level = b->diagonal[j];
  for (int j = 0; j < b->count; j++)
    b->weight[j] = -pd_smaller(b->diagonal[j], level);
  for (int i = 0; i < a->count; i++)
    a->weight[i] = level;
}
