/* Supports whose nodes are linear in the masses of the cells. They give contrasts, not diagrams. */
#ifndef PD_SUPPORT_LINEAR_H
#define PD_SUPPORT_LINEAR_H

#include "engine/engine.h"
#include "pool/sparse.h"

/* The nodes of each of `count` blocks in turn. */
const pd_support *pd_sparse_support(pd_work *work, const pd_sparse *blocks, size_t count);

/* The nodes are each column of `values`, then each square, then the products (1, 0), (2, 0),
 * (2, 1), ... of the first `crossed` columns. `values` holds cell after cell. */
typedef struct {
  size_t cells, columns, crossed;
  const float *values;
} pd_products;

/* `values` holds column after column, as R does. */
const pd_support *pd_product_support(pd_work *work, const double *values, size_t cells,
                                     size_t columns, size_t crossed);

PD_DECLARE_KERNEL(void, pd_apply_sparse,
                  (const pd_sparse *matrix, const float *mass, float *image));
PD_DECLARE_KERNEL(void, pd_add_products,
                  (const pd_products *products, size_t first, size_t end, const float *mass,
                   float *image));

#endif
