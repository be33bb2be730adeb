/* A group's excess is its mass in each cell less what a shuffle gives it on average, and less its
 * share of any excess in the total. Its image has mean 0 under every design, and without strata it
 * is proportional to the difference between the densities of the group and the rest. */
#include "statistic/contrast.h"

#include <math.h>
#include <string.h>

typedef struct {
  pd_statistic base;
  pd_contrast_options options;
  size_t contrasts;
  double *expected; /* [contrast][cell] */
  double *share;    /* of each cell in all the mass */
  double *variance; /* each contrast's share of the energy */
} contrast;

static void find_excess(const contrast *self, const pd_round *round, size_t g,
                        float *restrict excess) {
  const size_t cells = round->pool->cells;
  const float *restrict const mass = round->mass[g * cells];
  double total[PD_LANES] = {0};
  for (size_t c = 0; c < cells; c++) {
    const float expected = (float)self->expected[g * cells + c];
    for (size_t lane = 0; lane < PD_LANES; lane++)
      total[lane] += excess[c * PD_LANES + lane] = mass[c * PD_LANES + lane] - expected;
  }
  for (size_t c = 0; c < cells; c++)
    for (size_t lane = 0; lane < PD_LANES; lane++)
      excess[c * PD_LANES + lane] -= (float)(self->share[c] * total[lane]);
}

static double score_factor(const contrast *self, size_t g, size_t node) {
  return self->variance[g] > 0 ? self->options.scale[node] / sqrt(self->variance[g]) : 0;
}

static void add_totals(const contrast *self, size_t g, const float *image, double *results) {
  const size_t families = (size_t)self->options.families, nodes = self->base.support->nodes;
  for (size_t node = 0; node < nodes;) {
    const size_t family = (size_t)self->options.family[node];
    pd_lanes sum = {0}, largest = {0};
    for (; node < nodes && (size_t)self->options.family[node] == family; node++) {
      const float factor = (float)score_factor(self, g, node);
      for (size_t lane = 0; lane < PD_LANES; lane++) {
        const float z = factor * image[node * PD_LANES + lane];
        sum[lane] += z * z;
        largest[lane] = z * z > largest[lane] ? z * z : largest[lane];
      }
    }
    for (size_t lane = 0; lane < PD_LANES; lane++) {
      double *const totals = results + 2 * families * lane + family;
      totals[0] += sum[lane];
      totals[families] = fmax(totals[families], largest[lane]);
    }
  }
}

static void add_energy(const contrast *self, const float *image, int lanes, double *results) {
  for (size_t node = 0; node < self->base.support->nodes; node++)
    for (size_t lane = 0; lane < (size_t)lanes; lane++)
      results[node] += (double)image[node * PD_LANES + lane] * image[node * PD_LANES + lane];
}

static void write_scores(const contrast *self, size_t g, const float *image, int lanes,
                         double *results) {
  const size_t nodes = self->base.support->nodes, width = pd_statistic_width(&self->base);
  for (size_t lane = 0; lane < (size_t)lanes; lane++)
    for (size_t node = 0; node < nodes; node++)
      results[lane * width + g * nodes + node] =
          image[node * PD_LANES + lane] * score_factor(self, g, node);
}

static void contrast_groups(pd_work *work, const pd_statistic *statistic, const pd_round *round,
                            double *results) {
  const contrast *const self = (const contrast *)statistic;
  const pd_support *const support = statistic->support;
  float *const excess = PD_NEW(work, float, round->pool->cells *PD_LANES);
  float *const image = PD_NEW(work, float, support->nodes *PD_LANES);
  const size_t rows = statistic->per_pack ? 1 : PD_LANES;
  memset(results, 0, rows * pd_statistic_width(statistic) * sizeof *results);
  for (size_t g = 0; g < self->contrasts; g++) {
    find_excess(self, round, g, excess);
    support->contrast(work, support, excess, image);
    if (self->options.output == PD_TOTALS)
      add_totals(self, g, image, results);
    else if (self->options.output == PD_ENERGY)
      add_energy(self, image, round->pack.lanes, results);
    else
      write_scores(self, g, image, round->pack.lanes, results);
  }
}

static void normalise(double *values, size_t count) {
  double total = 0;
  for (size_t i = 0; i < count; i++)
    total += values[i];
  for (size_t i = 0; total > 0 && i < count; i++)
    values[i] /= total;
}

static void expect_masses(pd_work *work, contrast *self, const pd_design *design,
                          const pd_pool *pool) {
  const size_t mark = pd_mark(work);
  for (size_t g = 0; g < self->contrasts; g++) {
    const double *const chances = pd_chances(work, design, (int)g);
    for (size_t row = 0; row < pool->rows; row++) {
      const double weight = pool->weight ? pool->weight[row] : 1, chance = chances[pool->unit[row]];
      self->expected[g * pool->cells + (size_t)pool->cell[row]] += weight * chance;
      self->variance[g] += weight * chance * (1 - chance);
      self->share[pool->cell[row]] += weight;
    }
    pd_release(work, mark);
    pd_poll(work);
  }
  normalise(self->share, pool->cells);
  normalise(self->variance, self->contrasts);
}

const pd_statistic *pd_contrast_statistic(pd_work *work, const pd_support *support,
                                          const pd_design *design, const pd_pool *pool,
                                          const pd_contrast_options *options) {
  const size_t contrasts = design->groups == 2 ? 1 : (size_t)design->groups;
  contrast *const self = PD_NEW(work, contrast, 1);
  *self = (contrast){{.support = support, .of_round = contrast_groups},
                     *options,
                     contrasts,
                     PD_NEW_ZERO(work, double, contrasts * pool->cells),
                     PD_NEW_ZERO(work, double, pool->cells),
                     PD_NEW_ZERO(work, double, contrasts)};
  pd_part *const parts = self->base.parts;
  if (options->output == PD_ENERGY) {
    parts[0] = (pd_part){"energy", support->nodes};
    self->base.per_pack = true;
  } else if (options->output == PD_SCORES) {
    parts[0] = (pd_part){"z", contrasts * support->nodes};
  } else {
    parts[0] = (pd_part){"sum", (size_t)options->families};
    parts[1] = (pd_part){"max", (size_t)options->families};
  }
  expect_masses(work, self, design, pool);
  return &self->base;
}
