/* One vector operation for each entry of a matrix serves a whole pack. */
#include "support/linear.h"

#include <string.h>

typedef struct {
  pd_support base;
  pd_sparse matrix;
} sparse;

static void sparse_contrast(pd_work *work, const pd_support *self, const float *mass,
                            float *image) {
  pd_poll(work);
  PD_DISPATCH(pd_apply_sparse)(&((const sparse *)self)->matrix, mass, image);
}

const pd_support *pd_sparse_support(pd_work *work, const pd_sparse *matrix) {
  sparse *const self = PD_NEW(work, sparse, 1);
  *self =
      (sparse){{.nodes = matrix->nodes, .reads_mass = true, .contrast = sparse_contrast}, *matrix};
  return &self->base;
}

typedef struct {
  pd_support base;
  pd_matrix values;
  bool triangular;
  pd_node_panel *panels;
} dense;

/* The nodes of the panel that starts at node `first`. */
static size_t panel_nodes(const dense *self, size_t first) {
  return self->base.nodes - first < PD_PANEL_NODES ? self->base.nodes - first : PD_PANEL_NODES;
}

static void dense_contrast(pd_work *work, const pd_support *support, const float *mass,
                           float *image) {
  const dense *const self = (const dense *)support;
  for (size_t first = 0, done = 0; first < support->nodes; first += PD_PANEL_NODES) {
    const pd_node_panel *const panel = &self->panels[first / PD_PANEL_NODES];
    pd_lanes sums[PD_PANEL_NODES];
    PD_DISPATCH(pd_apply_panel)(panel, mass, sums[0]);
    memcpy(image + first * PD_LANES, sums, panel_nodes(self, first) * sizeof(pd_lanes));
    if ((done += panel->cells) >= 1 << 16) {
      done = 0;
      pd_poll(work);
    }
  }
}

static void fill_panel(pd_work *work, size_t item, void *context) {
  const dense *const self = context;
  const pd_node_panel panel = self->panels[item];
  const size_t first = item * PD_PANEL_NODES;
  /* In a triangle, the cells before the panel's own stand for their mirror images too. */
  const size_t mirrored = self->triangular ? first : 0;
  const double sign = self->triangular ? -1 : 1;
  memset(panel.values, 0, panel.cells * PD_PANEL_NODES * sizeof(float));
  for (size_t node = 0; node < panel_nodes(self, first); node++) {
    const double *const column = pd_column(&self->values, first + node);
    for (size_t cell = 0; cell < panel.cells; cell++)
      panel.values[cell * PD_PANEL_NODES + node] =
          (float)((cell < mirrored ? 2 : 1) * sign * column[cell]);
    pd_poll(work);
  }
}

static const pd_support *new_dense(pd_work *work, const pd_matrix *values, bool triangular) {
  const size_t panels = (values->columns + PD_PANEL_NODES - 1) / PD_PANEL_NODES;
  dense *const self = PD_NEW(work, dense, 1);
  *self = (dense){{.nodes = values->columns, .reads_mass = true, .contrast = dense_contrast},
                  *values,
                  triangular,
                  PD_NEW(work, pd_node_panel, panels)};
  size_t room = 0;
  for (size_t p = 0; p < panels; p++) {
    const size_t first = p * PD_PANEL_NODES;
    self->panels[p].cells = triangular ? first + panel_nodes(self, first) : values->rows;
    room += self->panels[p].cells * PD_PANEL_NODES;
  }
  float *block = PD_NEW(work, float, room);
  for (size_t p = 0; p < panels; block += self->panels[p++].cells * PD_PANEL_NODES)
    self->panels[p].values = block;
  pd_parallel_for(work, panels, 2e-9 * (double)room, fill_panel, self);
  return &self->base;
}

const pd_support *pd_dense_support(pd_work *work, const pd_matrix *values) {
  return new_dense(work, values, false);
}

const pd_support *pd_energy_support(pd_work *work, const pd_matrix *distances) {
  return new_dense(work, distances, true);
}
