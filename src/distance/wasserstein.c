/* Chooses the scale of the costs and the way to an optimal Wasserstein matching. */
#include "distance/hungarian.h"

#include <float.h>

enum { MOST_WITHOUT_INDEX = 600 };

/* No optimal matching comes near this cost, and sums of it stay finite. */
static const double PROHIBITIVE = 1e100;

static pd_side new_side(pd_work *work, const pd_points *points, const pd_cost *cost, int options) {
  const pd_side side = pd_new_side(work, points, cost, options);
  for (int k = 0; k < side.count; k++)
    side.diagonal[k] = side.diagonal[k] < PROHIBITIVE ? side.diagonal[k] : PROHIBITIVE;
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
    y->weight[j] = -(y->diagonal[j] < level ? y->diagonal[j] : level);
  for (int i = 0; i < x->count; i++)
    x->weight[i] = level;
}

static void solve(pd_work *work, const pd_points *x, const pd_points *y, const pd_cost *cost,
                  int *partner) {
  const size_t mark = pd_mark(work);
  const int options = PD_MERGE_REPEATS | (y->count > MOST_WITHOUT_INDEX ? PD_INDEXED : 0);
  pd_side rows = new_side(work, x, cost, options), columns = new_side(work, y, cost, options);
  start_weights(&rows, &columns, x->count);
  pd_hungarian(work, cost, &rows, &columns, INFINITY, partner);
  pd_release(work, mark);
}

void pd_wasserstein(pd_work *work, const pd_points *x, const pd_points *y, double p, double norm,
                    int *partner) {
  if (x->count == 0)
    return;
  const double scale = pd_bottleneck(work, x, y, norm, partner);
  if (scale == 0 || isinf(scale))
    return;
  const pd_cost cost = pd_new_cost(p, norm, scale);
  solve(work, x, y, &cost, partner);
}
