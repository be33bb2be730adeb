/* For each feature, the squared distances of the groups' means from their common one, each over its
 * sandwich variance. For two groups that is the square of Welch's t. Its degrees of freedom change
 * with the labels, so Wallace's (1959) transformation brings it to the scale of a chi-squared. */
#include "statistic/welch.h"

#include <math.h>

/* This keeps a group of equal values from dividing by 0. */
static const double LEAST_VARIANCE = 1e-12;

typedef struct {
  pd_statistic base;
  pd_unit_table table;
} welch;

/* `sums` has `stride` for each group, the constant's last. */
static double welch_of(const pd_welch_sums *sums, size_t stride, int groups, size_t feature,
                       int lane) {
  double precision = 0, centre = 0, statistic = 0, variances = 0, unsteadiness = 0;
  for (int g = 0; g < groups; g++, sums += stride) {
    const double total = sums[stride - 1].first[lane], squares = sums[stride - 1].second[lane];
    const double mean = sums[feature].first[lane] / total;
    const double scatter =
        sums[feature].second[lane] - 2 * mean * sums[feature].mixed[lane] + mean * mean * squares;
    const double freedom = fmax(total * total / squares - 1, 1);
    const double variance = fmax(scatter / (freedom * squares), LEAST_VARIANCE);
    statistic += (mean - centre) * (mean - centre) * precision / (precision * variance + 1);
    precision += 1 / variance;
    centre += (mean - centre) / (variance * precision);
    variances += variance;
    unsteadiness += variance * variance / freedom;
  }
  const double satterthwaite = variances * variances / unsteadiness;
  return (satterthwaite - 0.5) * log1p(statistic / satterthwaite);
}

static void compare_means(pd_work *work, const pd_statistic *statistic, const pd_round *round,
                          double *results) {
  const pd_unit_table *const table = &((const welch *)statistic)->table;
  const size_t units = round->design->units, stride = table->features + 1;
  const int groups = round->design->groups;
  pd_welch_sums *const sums = PD_NEW_ZERO(work, pd_welch_sums, (size_t)groups * stride);
  for (size_t first = 0; first < units; first += PD_WELCH_BLOCK) {
    const size_t end = first + PD_WELCH_BLOCK < units ? first + PD_WELCH_BLOCK : units;
    for (int g = 0; g < groups; g++)
      PD_DISPATCH(pd_add_welch_sums)(table, round, g, first, end, sums + (size_t)g * stride);
    pd_poll(work);
  }
  for (int lane = 0; lane < round->pack.lanes; lane++, results += 2) {
    results[0] = results[1] = 0;
    for (size_t feature = 0; feature < table->features; feature++) {
      const double value = welch_of(sums, stride, groups, feature, lane);
      results[0] += value;
      results[1] = fmax(results[1], value);
    }
  }
}

const pd_statistic *pd_welch_statistic(pd_work *work, const pd_unit_table *table) {
  welch *const self = PD_NEW(work, welch, 1);
  *self = (welch){{.parts = {{"sum", 1}, {"max", 1}}, .of_round = compare_means}, *table};
  return &self->base;
}
