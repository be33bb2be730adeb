/* A group's excess is its mass in each cell less what a shuffle gives it on average, and less its
 * share of any excess in the total. Its image has mean 0 under every design, and without strata it
 * is proportional to the difference between the densities of the group and the rest. */
#include "statistic/contrast.h"

#include "statistic/variances.h"

#include <math.h>
#include <string.h>

typedef struct {
  pd_statistic base;
  pd_contrast_options options;
  size_t contrasts;
  float *expected;   /* [contrast][cell] */
  float *share;      /* of each cell in all the mass */
  double *inflation; /* of each contrast: one over its share of a node's variance, or 0 */
} contrast;

static void add_totals(const contrast *self, size_t g, const float *image, double *results) {
  double sums[PD_LANES];
  pd_lanes largest;
  PD_DISPATCH(pd_lane_squares)
  (image, self->options.scale, self->base.support->nodes, sums, largest);
  for (size_t lane = 0; lane < PD_LANES; lane++, results += 2) {
    results[0] += self->inflation[g] * sums[lane];
    results[1] = fmax(results[1], self->inflation[g] * largest[lane]);
  }
}

static void add_form(const contrast *self, size_t g, const float *image, const float *excess,
                     double *results) {
  double sums[PD_LANES];
  PD_DISPATCH(pd_lane_products)(image, excess, self->base.support->nodes, sums);
  for (size_t lane = 0; lane < PD_LANES; lane++)
    results[lane] += self->inflation[g] * sums[lane];
}

static void write_scores(const contrast *self, size_t g, const float *image, int lanes,
                         double *results) {
  const size_t nodes = self->base.support->nodes, width = pd_statistic_width(&self->base);
  for (size_t lane = 0; lane < (size_t)lanes; lane++)
    for (size_t node = 0; node < nodes; node++)
      results[lane * width + g * nodes + node] =
          image[node * PD_LANES + lane] * self->options.scale[node] * sqrt(self->inflation[g]);
}

static void contrast_groups(pd_work *work, const pd_statistic *statistic, const pd_round *round,
                            double *results) {
  const contrast *const self = (const contrast *)statistic;
  const pd_support *const support = statistic->support;
  const size_t cells = round->pool->cells;
  float *const excess = PD_NEW(work, float, cells *PD_LANES);
  float *const image = PD_NEW(work, float, support->nodes *PD_LANES);
  memset(results, 0, PD_LANES * pd_statistic_width(statistic) * sizeof *results);
  for (size_t g = 0; g < self->contrasts; g++) {
    const pd_group_masses group = {cells, round->mass[g * cells], self->expected + g * cells,
                                   self->share};
    PD_DISPATCH(pd_find_excess)(&group, excess);
    support->contrast(work, support, excess, image);
    if (self->options.output == PD_TOTALS)
      add_totals(self, g, image, results);
    else if (self->options.output == PD_FORM)
      add_form(self, g, image, excess, results);
    else
      write_scores(self, g, image, round->pack.lanes, results);
  }
}

/* Writes the mass in each cell if each unit counts `factor` times, or once, and returns the total.
 */
static double weigh_cells(pd_work *work, const pd_pool *pool, const double *factor, float *mass) {
  double *const sums = PD_NEW_ZERO(work, double, pool->cells), total = 0;
  for (size_t row = 0; row < pool->rows; row++)
    sums[pool->cell[row]] +=
        (pool->weight ? pool->weight[row] : 1) * (factor ? factor[pool->unit[row]] : 1);
  pd_poll(work);
  for (size_t c = 0; c < pool->cells; c++) {
    mass[c] = (float)sums[c];
    total += sums[c];
  }
  return total;
}

static void expect_masses(pd_work *work, contrast *self, const pd_design *design,
                          const pd_pool *pool) {
  const size_t mark = pd_mark(work);
  const double total = weigh_cells(work, pool, NULL, self->share);
  double variance = 0;
  for (size_t g = 0; g < self->contrasts; g++) {
    const double *const chance = pd_chances(work, design, (int)g);
    if (design->strata > 1)
      weigh_cells(work, pool, chance, self->expected + g * pool->cells);
    for (size_t c = 0; design->strata == 1 && c < pool->cells; c++)
      self->expected[g * pool->cells + c] = (float)(chance[0] * self->share[c]);
    for (size_t u = 0; u < design->units; u++)
      self->inflation[g] += chance[u] * (1 - chance[u]);
    variance += self->inflation[g];
    pd_release(work, mark);
  }
  for (size_t c = 0; c < pool->cells; c++)
    self->share[c] = (float)(self->share[c] / total);
  for (size_t g = 0; g < self->contrasts; g++)
    self->inflation[g] = self->inflation[g] > 0 ? variance / self->inflation[g] : 0;
}

const pd_statistic *pd_contrast_statistic(pd_work *work, const pd_support *support,
                                          const pd_design *design, const pd_pool *pool,
                                          const pd_contrast_options *options) {
  const size_t contrasts = pd_contrast_count(design);
  contrast *const self = PD_NEW(work, contrast, 1);
  *self = (contrast){{.support = support, .of_round = contrast_groups},
                     *options,
                     contrasts,
                     PD_NEW(work, float, contrasts * pool->cells),
                     PD_NEW(work, float, pool->cells),
                     PD_NEW_ZERO(work, double, contrasts)};
  pd_part *const parts = self->base.parts;
  if (options->output == PD_SCORES) {
    parts[0] = (pd_part){"z", contrasts * support->nodes};
  } else if (options->output == PD_FORM) {
    parts[0] = (pd_part){"form", 1};
  } else {
    parts[0] = (pd_part){"sum", 1};
    parts[1] = (pd_part){"max", 1};
  }
  expect_masses(work, self, design, pool);
  return &self->base;
}
