/* One vector operation for each entry, or each product of each cell, serves a whole pack. */
#include "support/linear.h"

#include <string.h>

enum { POLLED_CELLS = 1024 };

typedef struct {
  pd_support base;
  const pd_sparse *blocks;
  size_t count;
} sparse;

static void sparse_contrast(pd_work *work, const pd_support *support, const float *mass,
                            float *image) {
  const sparse *const self = (const sparse *)support;
  pd_poll(work);
  for (size_t b = 0; b < self->count; image += self->blocks[b++].nodes * PD_LANES)
    PD_DISPATCH(pd_apply_sparse)(&self->blocks[b], mass, image);
}

const pd_support *pd_sparse_support(pd_work *work, const pd_sparse *blocks, size_t count) {
  sparse *const self = PD_NEW(work, sparse, 1);
  *self = (sparse){{.reads_mass = true, .contrast = sparse_contrast}, blocks, count};
  for (size_t b = 0; b < count; b++)
    self->base.nodes += blocks[b].nodes;
  return &self->base;
}

typedef struct {
  pd_support base;
  pd_products products;
} polynomial;

static void product_contrast(pd_work *work, const pd_support *self, const float *mass,
                             float *image) {
  const pd_products *const products = &((const polynomial *)self)->products;
  memset(image, 0, self->nodes * sizeof(pd_lanes));
  for (size_t first = 0; first < products->cells; first += POLLED_CELLS) {
    const size_t end =
        first + POLLED_CELLS < products->cells ? first + POLLED_CELLS : products->cells;
    PD_DISPATCH(pd_add_products)(products, first, end, mass, image);
    pd_poll(work);
  }
}

const pd_support *pd_product_support(pd_work *work, const double *values, size_t cells,
                                     size_t columns, size_t crossed) {
  float *const by_cell = PD_NEW(work, float, cells *columns);
  for (size_t c = 0; c < cells; c++) {
    for (size_t j = 0; j < columns; j++)
      by_cell[c * columns + j] = (float)values[j * cells + c];
    if (c % POLLED_CELLS == 0)
      pd_poll(work);
  }
  polynomial *const self = PD_NEW(work, polynomial, 1);
  *self = (polynomial){{.nodes = 2 * columns + (crossed * crossed - crossed) / 2,
                        .reads_mass = true,
                        .contrast = product_contrast},
                       {cells, columns, crossed, by_cell}};
  return &self->base;
}
