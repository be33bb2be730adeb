/* One side of a matching problem, laid out for vector code, with its costs and its index.
 *
 * Every point has a weight, which has one meaning here: a search prefers light points, and never
 * finds one of infinite weight. What a solver stores there is its own affair. */
#ifndef PD_SIDE_H
#define PD_SIDE_H

#include "distance/points.h"
#include "simd/dispatch.h"

#include <stdint.h>

/* Matching two points costs (length / scale)^p. The first two forms are under the sup norm. */
typedef enum { PD_SUP_LINEAR, PD_SUP_SQUARE, PD_ANY_COST } pd_cost_form;

typedef struct {
  pd_cost_form form;
  double p, norm, scale, inverse_scale;
  bool is_scaled; /* the lengths that matter can be multiplied by inverse_scale and squared */
} pd_cost;

/* No optimal matching comes near this cost, and sums of it stay finite. */
#define PD_PROHIBITIVE 1e100

pd_cost pd_new_cost(double p, double norm, double scale);

/* The index has two levels of boxes: PD_FAN points make a leaf and PD_FAN leaves a group. */
enum { PD_FAN = 32, PD_WIDEST_VECTOR = 8 };

typedef struct {
  double *low_birth, *high_birth, *low_death, *high_death;
  double *weight; /* at most the least weight inside */
  /* NULL, or a plane below the weights: its height at the low corner, and its rise along each edge.
   */
  double *base, *birth_rise, *death_rise;
} pd_boxes;

/* The arrays of doubles are padded to whole leaves, with infinite weights. */
typedef struct {
  int count;
  double *birth, *death, *weight;
  double *diagonal; /* the cost of going there */
  int *first;       /* the position among the pd_points */
  int *copies;      /* how many points, from that one on, this one stands for */
  int groups;       /* 0 if there is no index */
  pd_boxes leaf, group;
  double *group_bound; /* scratch for a search */
} pd_side;

static inline int pd_fans(int count) {
  return (count + PD_FAN - 1) / PD_FAN;
}

/* PD_TAILS_APART keeps far points out of the boxes of dense parts. As duals their weights are huge,
 * and every search would open those boxes. */
enum { PD_MERGE_REPEATS = 1, PD_INDEXED = 2, PD_TAILS_APART = 4 };

/* The weights start at 0. Without PD_INDEXED the points keep their order.
 *
 * `lean` is NULL, or estimates for each point how much farther it moves in death than in birth.
 * Under the sup norm its cost is flat over that width of births, so the index makes its boxes that
 * much wider than tall. Only the mean over a box matters. */
pd_side pd_new_side(pd_work *work, const pd_points *points, const pd_cost *cost, int options,
                    const double *lean);

/* The largest of `largest` and the absolute weights. */
double pd_largest_weight(const pd_side *side, double largest);

/* Brings the boxes' weights up to date, as is needed once any weight has fallen. */
void pd_weigh_boxes(pd_side *side);

/* The same for one leaf and its group. */
PD_DECLARE_KERNEL(void, pd_reweigh_leaf, (pd_side * side, int leaf));

static inline void pd_raise_weight(pd_side *side, int point, double weight) {
  const bool was_least = side->weight[point] <= side->leaf.weight[point / PD_FAN];
  side->weight[point] = weight;
  if (was_least)
    PD_DISPATCH(pd_reweigh_leaf)(side, point / PD_FAN);
}

/* Counts a step that looks at a side once, and polls after every few. */
static inline void pd_tick(pd_work *work, unsigned *steps) {
  if (++*steps % 32 == 0)
    pd_poll(work);
}

/* Turns lengths into costs, in place. The array is padded to whole vectors. */
PD_DECLARE_KERNEL(void, pd_length_costs, (const pd_cost *cost, double *values, int count));

#endif
