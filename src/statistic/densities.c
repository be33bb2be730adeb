/* The densities themselves, and the deviation behind a confidence band. */
#include "statistic/densities.h"

#include <string.h>

static void copy_densities(pd_work *work, const pd_statistic *self, const pd_replicate *replicate,
                           double *results) {
  (void)work;
  const size_t nodes = self->support->nodes;
  for (int g = 0; g < replicate->groups; g++)
    memcpy(results + (size_t)g * nodes, replicate->density[g].values, nodes * sizeof *results);
}

const pd_statistic *pd_density_statistic(pd_work *work, const pd_support *support, int groups) {
  pd_statistic *const self = PD_NEW(work, pd_statistic, 1);
  *self = (pd_statistic){.parts = {{"values", (size_t)groups * support->nodes}},
                         .support = support,
                         .of_replicate = copy_densities};
  return self;
}

typedef struct {
  pd_statistic base;
  const double *reference;
  bool roots;
} deviation;

static void range_of_deviations(pd_work *work, const pd_statistic *self,
                                const pd_replicate *replicate, double *results) {
  (void)work;
  const deviation *const from = (const deviation *)self;
  PD_DISPATCH(pd_largest_differences)
  (replicate->density[0].values, from->reference, self->support->nodes, from->roots, results);
}

static const pd_statistic *new_deviation(pd_work *work, const pd_support *support,
                                         const double *reference, bool roots) {
  deviation *const self = PD_NEW(work, deviation, 1);
  *self = (deviation){{.parts = {{"above", 1}, {"below", 1}},
                       .support = support,
                       .of_replicate = range_of_deviations},
                      reference,
                      roots};
  return &self->base;
}

const pd_statistic *pd_deviation_statistic(pd_work *work, const pd_support *support,
                                           const double *reference) {
  return new_deviation(work, support, reference, false);
}

const pd_statistic *pd_root_deviation_statistic(pd_work *work, const pd_support *support,
                                                const double *reference) {
  return new_deviation(work, support, reference, true);
}
