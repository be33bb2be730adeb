/* Welch's statistic for equal means. Each group's mean is judged by its own variance, so that a
 * permutation test keeps its level when the groups differ in other ways. */
#ifndef PD_STATISTIC_WELCH_H
#define PD_STATISTIC_WELCH_H

#include "engine/engine.h"

/* `values` has a column for each feature and a row for each unit, and is of about unit spread. */
typedef struct {
  size_t features;
  const double *values;
  const double *weight; /* of each unit */
} pd_unit_table;

/* The `sum` and the `max` of the statistic over the features. */
const pd_statistic *pd_welch_statistic(pd_work *work, const pd_unit_table *table);

/* One group's sums, in each lane, of w x, w^2 x and w^2 x^2 for weights w. */
typedef struct {
  double first[PD_LANES], mixed[PD_LANES], second[PD_LANES];
} pd_welch_sums;

/* Adds units `first` to `end` - 1, at most PD_WELCH_BLOCK of them, to the sums of each feature and
 * then of the constant 1. */
enum { PD_WELCH_BLOCK = 128 };
PD_DECLARE_KERNEL(void, pd_add_welch_sums,
                  (const pd_unit_table *table, const pd_round *round, int group, size_t first,
                   size_t end, pd_welch_sums *sums));

#endif
