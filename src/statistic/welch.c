/* For each feature, the squared distances of the groups' means from their common one, each over its
 * sandwich variance. For two groups that is the square of Welch's t. */
#include "statistic/welch.h"

#include <math.h>

/* These keep a group of one unit, or of equal values, from dividing by 0. */
static const double LEAST_VARIANCE = 1e-12, LEAST_SIZE = 1e-6;

typedef struct {
  pd_statistic base;
  pd_unit_table table;
} welch;

/* `sums` has `stride` for each group, the constant's last. */
static double welch_of(const pd_welch_sums *sums, size_t stride, int groups, size_t feature,
                       bool sized, int lane) {
  double precision = 0, centre = 0, statistic = 0;
  for (int g = 0; g < groups; g++, sums += stride) {
    const double total = sums[stride - 1].first[lane], squares = sums[stride - 1].second[lane];
    const double mean = sums[feature].first[lane] / total;
    const double scatter =
        sums[feature].second[lane] - 2 * mean * sums[feature].mixed[lane] + mean * mean * squares;
    const double freedom = total * total - squares;
    const double size = sized ? fmax(sums[stride - 2].first[lane] / total, LEAST_SIZE) : 1;
    const double own = freedom > 0 ? size * size / fmax(scatter / freedom, LEAST_VARIANCE) : 1;
    statistic += (mean - centre) * (mean - centre) * own * precision / (precision + own);
    precision += own;
    centre += (mean - centre) * own / precision;
  }
  return statistic;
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
  const int kinds = 1 + table->sized;
  for (int lane = 0; lane < round->pack.lanes; lane++, results += 2 * kinds)
    for (int kind = 0; kind < kinds; kind++) {
      double sum = 0, most = 0;
      for (size_t feature = 0; feature < table->features - table->sized; feature++) {
        const double value = welch_of(sums, stride, groups, feature, kind, lane);
        sum += value;
        most = fmax(most, value);
      }
      results[kind] = sum;
      results[kinds + kind] = most;
    }
}

const pd_statistic *pd_welch_statistic(pd_work *work, const pd_unit_table *table) {
  welch *const self = PD_NEW(work, welch, 1);
  const size_t kinds = 1 + (size_t)table->sized;
  *self = (welch){{.parts = {{"sum", kinds}, {"max", kinds}}, .of_round = compare_means}, *table};
  return &self->base;
}
