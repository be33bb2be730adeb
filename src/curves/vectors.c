/* Landscapes, Betti curves, silhouettes and persistence images at given levels.
 *
 * A bar (b, d) is alive from b until just before d, and has the tent max(0, min(t - b, d - t)). A
 * Betti curve is the running sum of births less deaths. A landscape is read off the layers of
 * landscape.c in one pass each. A silhouette is the weighted mean of the tents, each of which
 * visits only the levels under it. An image is a weighted kernel density estimate, from kde.c. */
#include "curves/vectors.h"

#include "curves/landscape.h"
#include "kde/kde.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

enum { STEPS_PER_POLL = 1 << 22 }; /* some milliseconds */

/* How many levels lie below a value. Even spacing gives a guess, and a binary search follows only
 * if that is wrong. */
static inline size_t levels_below(pd_levels levels, double value) {
  const double guess = (value - levels.at[0]) *
                       ((double)(levels.count - 1) / (levels.at[levels.count - 1] - levels.at[0]));
  size_t first = guess >= 0 && guess < (double)levels.count - 1 ? (size_t)(int64_t)guess : 0;
  if (levels.at[first] < value && first + 1 < levels.count && value <= levels.at[first + 1])
    return first + 1;
  first = 0;
  for (size_t left = levels.count; left > 1; left -= left / 2)
    first += left / 2 * (levels.at[first + left / 2 - 1] < value);
  return first + (levels.at[first] < value);
}

static double tent(double birth, double death, double level) {
  const double rise = level - birth, fall = death - level;
  const double height = rise < fall ? rise : fall;
  return height > 0 ? height : 0;
}

static void fill_betti(pd_work *work, pd_levels levels, pd_bars bars, double *values) {
  int *const change = PD_NEW_ZERO(work, int, levels.count + 1);
  for (size_t i = 0; i < bars.count; i++) {
    pd_poll_at(work, i);
    change[levels_below(levels, bars.birth[i])]++;
    change[levels_below(levels, bars.death[i])]--;
  }
  int alive = 0;
  for (size_t j = 0; j < levels.count; j++)
    values[j] = alive += change[j];
}

/* Along a layer the births and deaths both increase, so once the next tent is as high as this one
 * and this one is falling, this one is never the highest again. */
static void fill_layer(pd_levels levels, const double *birth, const double *death, size_t count,
                       double *values) {
  for (size_t j = 0, i = 0; count && j < levels.count; j++) {
    const double level = levels.at[j];
    while (i + 1 < count && level - birth[i + 1] >= death[i] - level)
      i++;
    values[j] = tent(birth[i], death[i], level);
  }
}

static void fill_landscape(pd_work *work, const pd_summary *summary, pd_bars bars, double *values) {
  const pd_landscape found =
      pd_find_landscape(work, bars.birth, bars.death, bars.count, summary->layers);
  for (size_t k = 0, first = 0; k < (size_t)summary->layers; first += (size_t)found.sizes[k++])
    fill_layer(summary->levels, found.births + first, found.deaths + first, (size_t)found.sizes[k],
               values + k * summary->levels.count);
}

/* The weights are relative to that of the longest bar, so that no power overflows. */
typedef struct {
  double *weight, total, longest;
} weighting;

static weighting weigh(pd_work *work, pd_bars bars, double power) {
  weighting found = {.weight = PD_NEW(work, double, bars.count)};
  for (size_t i = 0; i < bars.count; i++) {
    found.weight[i] = bars.death[i] - bars.birth[i];
    found.longest = found.weight[i] > found.longest ? found.weight[i] : found.longest;
  }
  for (size_t i = 0; i < bars.count; i++) {
    pd_poll_at(work, i);
    const double share = found.weight[i] / found.longest;
    found.total += found.weight[i] = power == 1 ? share : pow(share, power);
  }
  return found;
}

static void fill_silhouette(pd_work *work, const pd_summary *summary, pd_bars bars,
                            double *values) {
  const pd_levels levels = summary->levels;
  const weighting weights = weigh(work, bars, summary->power);
  for (size_t i = 0, steps = 0; i < bars.count; i++) {
    const double birth = bars.birth[i], death = bars.death[i];
    const double share = weights.weight[i] / weights.total;
    const size_t first = levels_below(levels, birth), end = levels_below(levels, death);
    for (size_t j = first; j < end; j++)
      values[j] += share * tent(birth, death, levels.at[j]);
    if ((steps += end - first + 1) > STEPS_PER_POLL) {
      steps = 0;
      pd_poll(work);
    }
  }
}

static void fill_image(pd_work *work, const pd_summary *summary, pd_bars bars, double *values) {
  const weighting weights = weigh(work, bars, summary->power);
  for (size_t i = 0; i < bars.count; i++)
    bars.death[i] -= bars.birth[i];
  const pd_levels axes[2] = {summary->levels, summary->lifetimes};
  kde_lattice lattice = {.shape = {2, {axes[0].count, axes[1].count, 1}}, .crops = true};
  for (int a = 0; a < 2; a++) {
    lattice.origin[a] = axes[a].at[0];
    lattice.spacing[a] =
        (axes[a].at[axes[a].count - 1] - axes[a].at[0]) / (double)(axes[a].count - 1);
    lattice.bandwidth[a] = summary->bandwidth[a];
  }
  pd_kde(work, &(pd_cloud){bars.count, {bars.birth, bars.death}, weights.weight}, &lattice, values);
  const double mass = weights.total * pow(weights.longest, summary->power);
  for (size_t j = 0; j < pd_summary_length(summary); j++)
    values[j] *= mass;
}

size_t pd_summary_length(const pd_summary *summary) {
  return summary->levels.count * (summary->kind == PD_LANDSCAPE           ? (size_t)summary->layers
                                  : summary->kind == PD_PERSISTENCE_IMAGE ? summary->lifetimes.count
                                                                          : 1);
}

void pd_summarise(pd_work *work, const pd_summary *summary, pd_bars bars, double *values) {
  memset(values, 0, pd_summary_length(summary) * sizeof *values);
  if (bars.count == 0)
    return;
  if (summary->kind == PD_LANDSCAPE)
    fill_landscape(work, summary, bars, values);
  else if (summary->kind == PD_BETTI)
    fill_betti(work, summary->levels, bars, values);
  else if (summary->kind == PD_SILHOUETTE)
    fill_silhouette(work, summary, bars, values);
  else
    fill_image(work, summary, bars, values);
}
