/* A column's robust scale and rounding step, for Scott's rule (Scott, "Multivariate Density
 * Estimation", 1992). Both come from the sorted distinct values, so they do not depend on the order
 * of the rows, and both resist a small share of outliers. Time is linear, apart from the
 * logarithmic factor of gap_to_peer(). */
#include "kde/bandwidth.h"

#include "core/quantile.h"
#include "core/sort.h"

#include <math.h>

/* A distinct value, with the total weight and the count of its rows. */
typedef struct {
  double value, mass, rows;
} level;

typedef struct {
  const level *at;
  size_t count;
} levels;

static const double STRAY_GAP = 10, MAD_TO_SD = 1.482602218505602;

/* The limit for outliers, in scaled median absolute deviations from the median. A normal
 * distribution has 6e-5 of its mass beyond it. */
static const double OUTLYING = 4;

/* A value this many times rarer than another is ignored when the gap from that other is
 * measured. */
static const double RARER = 20;

/* The cap on one value's weight in the step, as a share of the rows that differ from the mode. */
static const double LARGEST_VOTE = 0.05;

/* Values closer than this share of the scale count as one reading that arithmetic or single
 * precision has perturbed. Scott's rule never gives under a hundredth of the scale, so no step that
 * matters is lost. */
static const double NOISE = 1e-3;

/* Values that differ only by rounding error, as 0.1 + 0.2 and 0.3 do, count as one. */
static levels distinct_values(pd_work *work, const double *values, const double *weight,
                              size_t count) {
  level *const found = PD_NEW(work, level, count);
  const size_t mark = pd_mark(work);
  pd_keyed *const order = PD_NEW(work, pd_keyed, count);
  for (size_t i = 0; i < count; i++)
    order[i] = (pd_keyed){pd_key(values[i]), i};
  pd_sort(work, order, count);
  size_t distinct = 0;
  uint64_t key = 0;
  for (size_t i = 0; i < count; i++) {
    pd_poll_at(work, i);
    if (!distinct || order[i].key - key > 4) {
      key = order[i].key;
      found[distinct++] = (level){pd_key_value(key), 0, 0};
    }
    found[distinct - 1].mass += weight ? weight[order[i].item] : 1;
    found[distinct - 1].rows++;
  }
  pd_release(work, mark);
  return (levels){found, distinct};
}

static double total_mass(levels x) {
  double mass = 0;
  for (size_t i = 0; i < x.count; i++)
    mass += x.at[i].mass;
  return mass;
}

/* Drops up to two values at each end whose gap from the rest is ten times the rest's range, as
 * codes for missing values have. What remains must be ten values or most of the data. */
static levels without_strays(levels x) {
  const double mass = total_mass(x);
  levels kept = x;
  for (size_t low = 0; low <= 2; low++)
    for (size_t high = 0; high <= 2 && low + high + 3 <= x.count; high++) {
      const levels rest = {x.at + low, x.count - low - high};
      const level *const first = rest.at, *const last = rest.at + rest.count - 1;
      const double gap = STRAY_GAP * (last->value - first->value);
      if (rest.count < kept.count && (!low || first->value - first[-1].value > gap) &&
          (!high || last[1].value - last->value > gap) &&
          (rest.count >= 10 || total_mass(rest) > 0.6 * mass))
        kept = rest;
    }
  return kept;
}

/* Works in units of the range, so that no square overflows. */
static double standard_deviation(levels x) {
  const double low = x.at[0].value, range = x.at[x.count - 1].value - low, mass = total_mass(x);
  double mean = 0, squares = 0;
  for (size_t i = 0; i < x.count; i++)
    mean += x.at[i].mass * ((x.at[i].value - low) / range);
  mean /= mass;
  for (size_t i = 0; i < x.count; i++) {
    const double deviation = (x.at[i].value - low) / range - mean;
    squares += x.at[i].mass * deviation * deviation;
  }
  return range * sqrt(squares / mass);
}

static const double HALF = 0.5 * PD_SHARE_REACHED;

static size_t median_level(levels x) {
  const double mass = total_mass(x);
  size_t middle = 0;
  for (double below = x.at[0].mass; below < HALF * mass && middle + 1 < x.count;)
    below += x.at[++middle].mass;
  return middle;
}

/* The median distance from the median, among the values that differ from it. Leaving those out
 * keeps it positive in a column that is mostly one value. */
static double median_deviation(levels x, size_t middle) {
  const double median = x.at[middle].value, others = total_mass(x) - x.at[middle].mass;
  size_t left = middle, right = middle + 1;
  double deviation = 0, covered = 0;
  do {
    const double down = left ? median - x.at[left - 1].value : INFINITY;
    const double up = right < x.count ? x.at[right].value - median : INFINITY;
    const bool leftward = left && down <= up;
    deviation = leftward ? down : up;
    covered += x.at[leftward ? --left : right++].mass;
  } while (covered < HALF * others && right - left < x.count);
  return deviation;
}

/* The median absolute deviation overstates the spread of a ring or of two clusters, and the
 * standard deviation overstates that of long tails, so the scale is the smaller of the two.
 * Outliers affect neither. */
static double robust_scale(levels x) {
  const size_t middle = median_level(x);
  const double median = x.at[middle].value, deviation = MAD_TO_SD * median_deviation(x, middle);
  while (median - x.at[0].value > OUTLYING * deviation)
    x = (levels){x.at + 1, x.count - 1};
  while (x.at[x.count - 1].value - median > OUTLYING * deviation)
    x.count--;
  return fmin(standard_deviation(x), deviation);
}

/* Merges each run of values within `distance` of its first into the run's most frequent value. */
static levels merge_within(pd_work *work, levels x, double distance) {
  level *const merged = PD_NEW(work, level, x.count);
  size_t count = 0;
  for (size_t i = 0; i < x.count;) {
    const double first = x.at[i].value;
    level commonest = x.at[i];
    double rows = 0;
    for (; i < x.count && x.at[i].value - first <= distance; i++) {
      rows += x.at[i].rows;
      commonest = x.at[i].rows > commonest.rows ? x.at[i] : commonest;
    }
    merged[count++] = (level){.value = commonest.value, .rows = rows};
  }
  return (levels){merged, count};
}

/* The distance to the nearest value that is not RARER times rarer, or infinity. Over all calls, a
 * value is skipped once from each side for each factor of RARER in the counts. */
static double gap_to_peer(levels x, size_t i) {
  const double least = x.at[i].rows / RARER;
  size_t left = i, right = i + 1;
  while (left && x.at[left - 1].rows < least)
    left--;
  while (right < x.count && x.at[right].rows < least)
    right++;
  return fmin(left ? x.at[i].value - x.at[left - 1].value : INFINITY,
              right < x.count ? x.at[right].value - x.at[i].value : INFINITY);
}

/* The median over the rows of gap_to_peer(). Rare readings between rounded values are skipped, so
 * they do not hide the step. Each value's weight is capped, so a few heaped values among finer ones
 * do not set it. Rounding is a property of the measurements, so case weights are ignored. */
static double rounding_step(pd_work *work, levels x) {
  double rows = 0, commonest = 0;
  double *const gaps = PD_NEW(work, double, x.count), *const votes = PD_NEW(work, double, x.count);
  for (size_t i = 0; i < x.count; i++) {
    pd_poll_at(work, i);
    gaps[i] = gap_to_peer(x, i);
    rows += x.at[i].rows;
    commonest = fmax(commonest, x.at[i].rows);
  }
  for (size_t i = 0; i < x.count; i++)
    votes[i] = fmin(x.at[i].rows, LARGEST_VOTE * (rows - commonest));
  const double step = pd_weighted_quantile(work, gaps, votes, x.count, 0.5);
  return isfinite(step) ? step : 0;
}

pd_spread pd_measure_spread(pd_work *work, const double *values, const double *weight,
                            size_t count) {
  const size_t mark = pd_mark(work);
  const levels x = without_strays(distinct_values(work, values, weight, count));
  pd_spread spread = {0, 0, x.at[0].value, x.at[x.count - 1].value};
  if (x.count > 1) {
    spread.scale = robust_scale(x);
    spread.step = rounding_step(work, merge_within(work, x, NOISE * spread.scale));
  }
  pd_release(work, mark);
  return spread;
}
