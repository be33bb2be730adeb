/* Measures a column from its sorted distinct values, so that the order of rows cannot matter.
 * Linear time. */
#include "kde/bandwidth.h"

#include "core/sort.h"

#include <math.h>

/* A distinct value, with its total weight. */
typedef struct {
  double value, mass;
} level;

typedef struct {
  const level *at;
  size_t count;
} levels;

static const double STRAY_GAP = 10, MAD_TO_SD = 1.482602218505602;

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
      found[distinct++] = (level){pd_key_value(key), 0};
    }
    found[distinct - 1].mass += weight ? weight[order[i].item] : 1;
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

/* Sets aside up to two values at each end that lie ten times further out than the rest spreads,
 * as codes for missing values do. What remains must be ten values or most of the data. */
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

/* In units of the range, so that no square overflows. */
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

/* The median distance from the median, among the values that differ from it. Leaving those out
 * keeps it positive in a column that is mostly one value. */
static double median_deviation(levels x) {
  const double mass = total_mass(x), half = 0.5 * (1 - 1e-9);
  size_t middle = 0;
  for (double below = x.at[0].mass; below < half * mass && middle + 1 < x.count;)
    below += x.at[++middle].mass;
  const double median = x.at[middle].value, others = mass - x.at[middle].mass;
  size_t left = middle, right = middle + 1;
  double deviation = 0, reached = 0;
  do {
    const double down = left ? median - x.at[left - 1].value : INFINITY;
    const double up = right < x.count ? x.at[right].value - median : INFINITY;
    const bool leftward = left && down <= up;
    deviation = leftward ? down : up;
    reached += x.at[leftward ? --left : right++].mass;
  } while (reached < half * others && right - left < x.count);
  return deviation;
}

/* The smallest gap between common values: the heaviest ones, at least ten and at least half of the
 * data, but none twenty times rarer than the third. Odd readings then do not hide the rounding. */
static double rounding_step(pd_work *work, levels x) {
  pd_keyed *const order = PD_NEW(work, pd_keyed, x.count);
  for (size_t i = 0; i < x.count; i++)
    order[i] = (pd_keyed){pd_key(-x.at[i].mass), i};
  pd_sort(work, order, x.count);
  const double half = total_mass(x) / 2, rare = x.at[order[x.count > 2 ? 2 : 1].item].mass / 20;
  double least = 0, covered = 0;
  for (size_t i = 0; i < x.count && (i < 10 || covered < half); i++) {
    least = x.at[order[i].item].mass;
    covered += least;
  }
  least = fmax(least, rare) * (1 - 1e-9);
  const double noise = 1e-10 * (x.at[x.count - 1].value - x.at[0].value);
  double step = INFINITY, previous = -INFINITY;
  for (size_t i = 0; i < x.count; i++)
    if (x.at[i].mass >= least) {
      const double gap = x.at[i].value - previous;
      step = gap > noise && gap < step ? gap : step;
      previous = x.at[i].value;
    }
  return isfinite(step) ? step : 0;
}

pd_spread pd_measure_spread(pd_work *work, const double *values, const double *weight,
                            size_t count) {
  const size_t mark = pd_mark(work);
  const levels x = without_strays(distinct_values(work, values, weight, count));
  pd_spread spread = {0, 0, x.at[0].value, x.at[x.count - 1].value};
  if (x.count > 1) {
    spread.scale = fmin(standard_deviation(x), MAD_TO_SD * median_deviation(x));
    spread.step = rounding_step(work, x);
  }
  pd_release(work, mark);
  return spread;
}
