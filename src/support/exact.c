/* Each replicate's groups are estimated from their own points. The points stay in the pool's order,
 * so equal splits give equal statistics to the last bit. */
#include "support/exact.h"

typedef struct {
  pd_grid_support grid;
  pd_cloud points;
  kde_lattice lattice;
} exact;

pd_density pd_exact_density(pd_work *work, const pd_cloud *cloud, const kde_lattice *lattice) {
  double *const values = PD_NEW(work, double, pd_node_count(&lattice->shape));
  pd_kde(work, cloud, lattice, values);
  return (pd_density){values, lattice->shape};
}

/* A point that a bootstrap drew several times has its weight multiplied by that count. */
static pd_cloud members(pd_work *work, const exact *self, const pd_round *round, int lane,
                        int group) {
  const pd_pool *const pool = round->pool;
  int *const rows = PD_NEW(work, int, pool->rows);
  pd_cloud part = {0};
  for (size_t i = 0; i < pool->rows; i++) {
    pd_poll_at(work, i);
    rows[part.count] = (int)i;
    part.count += pd_times(&round->pack, (size_t)pool->unit[i], lane, group) > 0;
  }
  for (int a = 0; a < self->lattice.shape.rank; a++) {
    double *const coordinate = PD_NEW(work, double, part.count);
    for (size_t i = 0; i < part.count; i++)
      coordinate[i] = self->points.coordinate[a][rows[i]];
    part.coordinate[a] = coordinate;
    pd_poll(work);
  }
  if (round->pack.repeats || pool->weight) {
    double *const weight = PD_NEW(work, double, part.count);
    for (size_t i = 0; i < part.count; i++)
      weight[i] = pd_times(&round->pack, (size_t)pool->unit[rows[i]], lane, group) *
                  (pool->weight ? pool->weight[rows[i]] : 1);
    part.weight = weight;
  }
  return part;
}

static pd_density density(pd_work *work, const pd_support *support, const pd_round *round,
                          const void *shared, int lane, int group) {
  (void)shared;
  const exact *const self = (const exact *)support;
  const pd_cloud part = members(work, self, round, lane, group);
  return pd_exact_density(work, &part, &self->lattice);
}

const pd_support *pd_exact_support(pd_work *work, const pd_cloud *points,
                                   const kde_lattice *lattice, const pd_filtration *filtration) {
  exact *const self = PD_NEW(work, exact, 1);
  const pd_support base = {
      .nodes = pd_node_count(&lattice->shape), .density = density, .diagram = pd_grid_diagram};
  *self = (exact){{base, *filtration}, *points, *lattice};
  return &self->grid.base;
}
