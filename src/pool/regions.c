/* A significant neighbourhood settles the cells of its core whose own contrasts agree with it.
 * Those that it settles for the group are one region, and regions that touch are joined.
 *
 * Scales go from fine to coarse. The cells that finer scales have settled, for the group or against
 * it, are left out of a coarser contrast, or a tight cluster would claim all that lies around it.
 * The time is linear in the entries. */
#include "pool/regions.h"

#include "core/forest.h"

#include <math.h>

enum { NONE = -1 };

typedef struct {
  const pd_contrast_map *map;
  double *open;    /* for each cell, 1 until it is settled and then 0 */
  int32_t *region; /* a forest, with NONE for a cell outside it */
  double *p;
} outline;

static void join(int32_t *region, int32_t a, int32_t b) {
  a = pd_find_root(region, a);
  b = pd_find_root(region, b);
  region[a < b ? b : a] = a < b ? a : b;
}

/* What is left of each node's `z` without the settled cells. */
static const double *open_contrasts(pd_work *work, const outline *self, const pd_sparse *scale,
                                    const double *z) {
  const size_t cells = self->map->cells;
  double *const excess = PD_NEW(work, double, 2 * cells);
  double *const sums = PD_NEW(work, double, 2 * scale->nodes);
  for (size_t cell = 0; cell < cells; cell++) {
    excess[cell] = self->map->excess[cell] * self->open[cell];
    excess[cells + cell] = self->map->excess[cell];
  }
  pd_sparse_product(work, scale, false, &(pd_matrix){cells, 2, excess}, scale->nodes, sums);
  for (size_t node = 0; node < scale->nodes; node++) {
    const double left = z[node] * sums[node] / sums[scale->nodes + node];
    sums[node] = isfinite(left) ? left : 0;
  }
  return sums;
}

/* A cell's own contrast is that of the last neighbourhood in which it weighs most. */
static const double *own_contrasts(pd_work *work, const outline *self, const pd_sparse *scale,
                                   const double *contrast) {
  double *const own = PD_NEW_ZERO(work, double, self->map->cells);
  double *const most = PD_NEW_ZERO(work, double, self->map->cells);
  for (size_t node = 0, entry = 0; node < scale->nodes; node++)
    for (int k = scale->size[node]; k > 0; k--, entry++) {
      const size_t cell = pd_entry_cell(scale, entry);
      if (scale->weight[entry] >= most[cell]) {
        most[cell] = scale->weight[entry];
        own[cell] = contrast[node] * self->open[cell];
      }
    }
  return own;
}

static void claim_cells(pd_work *work, const outline *self, const pd_sparse *scale, const double *z,
                        const double *p) {
  const pd_contrast_map *const map = self->map;
  const double *const contrast = open_contrasts(work, self, scale, z);
  const double *const own = own_contrasts(work, self, scale, contrast);
  for (size_t node = 0, start = 0; node < scale->nodes; start += (size_t)scale->size[node++]) {
    const double sign = z[node] > 0 ? 1 : -1;
    if (p[node] > map->level || contrast[node] * sign < map->least_score)
      continue;
    int32_t first = NONE;
    for (size_t entry = start; entry < start + (size_t)scale->size[node]; entry++) {
      const int32_t cell = (int32_t)pd_entry_cell(scale, entry);
      if (scale->weight[entry] < map->core_weight || own[cell] * sign < map->least_score)
        continue;
      self->open[cell] = 0;
      if (sign < 0)
        continue;
      self->p[cell] = p[node] < self->p[cell] ? p[node] : self->p[cell];
      if (self->region[cell] == NONE)
        self->region[cell] = cell;
      first = first == NONE ? cell : first;
      join(self->region, first, cell);
    }
  }
}

static void join_touching(const pd_contrast_map *map, int32_t *region) {
  const pd_sparse *const scale = &map->scales[map->touching];
  for (size_t node = 0, entry = 0; node < scale->nodes; node++)
    for (int k = scale->size[node]; k > 0; k--, entry++) {
      const int32_t cell = (int32_t)pd_entry_cell(scale, entry);
      if (region[cell] != NONE && region[map->centre[node]] != NONE)
        join(region, cell, map->centre[node]);
    }
}

const int *pd_outline_regions(pd_work *work, const pd_contrast_map *map, double *p) {
  const outline self = {map, PD_NEW(work, double, map->cells), PD_NEW(work, int32_t, map->cells),
                        p};
  for (size_t cell = 0; cell < map->cells; cell++) {
    self.open[cell] = p[cell] = 1;
    self.region[cell] = NONE;
  }
  const size_t mark = pd_mark(work);
  for (size_t s = 0, first = 0; s < map->scale_count; first += map->scales[s++].nodes) {
    claim_cells(work, &self, &map->scales[s], map->z + first, map->p + first);
    pd_release(work, mark);
    pd_poll(work);
  }
  join_touching(map, self.region);
  for (int32_t cell = 0; (size_t)cell < map->cells; cell++)
    if (self.region[cell] != NONE)
      self.region[cell] = pd_find_root(self.region, cell);
  return self.region;
}
