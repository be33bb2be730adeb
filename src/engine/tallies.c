/* Shuffles a design of tallies without visiting its rows.
 *
 * A shuffle matters to a support only through how many rows of each cell each group gets. Cell
 * after cell, those counts are hypergeometric in the labels that the stratum has left, so drawing
 * them gives the very law of a shuffle. A count takes about 0.1 us, however large it is. */
#include "engine/tallies.h"

#include <math.h>

/* Less log(2 pi) / 2, which cancels. From 16 on, Stirling's series is right to 2e-12. */
static double log_factorial(double n) {
  double below = 1;
  while (n < 16)
    below *= ++n;
  const double inverse = 1 / n, square = inverse * inverse;
  const double series = (1. / 12 - (1. / 360 - square / 1260) * square) * inverse;
  return (n + 0.5) * log(n) - n + series - (below > 1 ? log(below) : 0);
}

typedef struct {
  double marked, others, drawn;
} urn;

/* The logarithm of the chance that `k` of those drawn are marked, up to a constant. */
static double log_chance(urn from, double k) {
  return -log_factorial(k) - log_factorial(from.marked - k) - log_factorial(from.drawn - k) -
         log_factorial(from.others - from.drawn + k);
}

/* By a ratio of uniforms, with the hat of Stadlober, "The ratio of uniforms approach for generating
 * discrete random variates" (1990). Its constants are sqrt(2 / e) and 3 / 2 - sqrt(3 / e). */
static double count_marked(pd_stream *stream, urn from) {
  const double least = fmax(0, from.drawn - from.others), most = fmin(from.drawn, from.marked);
  if (least == most)
    return least;
  const double total = from.marked + from.others, mean = from.drawn * from.marked / total;
  const double variance = mean * from.others * (total - from.drawn) / (total * (total - 1));
  const double half_width = 0.857763884960707 * sqrt(variance + 0.5) + 0.449458081029450;
  const double peak = log_chance(from, floor((from.drawn + 1) * (from.marked + 1) / (total + 2)));
  for (;;) {
    const double u = pd_uniform(stream);
    const double k = floor(mean + 0.5 + half_width * (2 * pd_uniform(stream) - 1) / u);
    if (k >= least && k <= most && 2 * log(u) <= log_chance(from, k) - peak)
      return k;
  }
}

/* Deals tallies `first` to `end` - 1, which are one stratum. `left` is scratch for each group. */
static void deal_lane(pd_round *round, int lane, size_t first, size_t end, double *left) {
  const pd_design *const design = round->design;
  const int *const cell = round->pool->cell;
  double rows = 0;
  for (int g = 0; g < design->groups; g++)
    left[g] = 0;
  for (size_t u = first; u < end; u++) {
    left[design->group[u]] += design->tally[u];
    rows += design->tally[u];
  }
  for (size_t u = first; u < end;) {
    const int own = cell[u];
    urn from = {.others = rows};
    while (u < end && cell[u] == own)
      from.drawn += design->tally[u++];
    rows -= from.drawn;
    for (int g = 0; g < design->groups; g++) {
      from.marked = left[g];
      from.others -= left[g];
      const double count = count_marked(&round->pack.stream[lane], from);
      round->mass[(size_t)g * round->pool->cells + (size_t)own][lane] += (float)count;
      left[g] -= count;
      from.drawn -= count;
    }
  }
}

void pd_deal_tallies(pd_work *work, pd_round *round, int lane) {
  const pd_design *const design = round->design;
  const size_t mark = pd_mark(work);
  double *const left = PD_NEW(work, double, design->groups);
  for (size_t i = 0; i < (size_t)design->groups * round->pool->cells; i++)
    round->mass[i][lane] = 0;
  for (size_t s = 0, first = 0; s < design->strata; first += (size_t)design->stratum_size[s++]) {
    deal_lane(round, lane, first, first + (size_t)design->stratum_size[s], left);
    pd_poll(work);
  }
  pd_release(work, mark);
}
