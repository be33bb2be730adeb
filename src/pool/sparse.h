/* Products with a sparse matrix, whose rows are nodes and whose columns are cells. */
#ifndef PD_POOL_SPARSE_H
#define PD_POOL_SPARSE_H

#include "pool/table.h"

/* Node i has the next `size[i]` entries, each a cell and its weight. R holds these matrices and
 * passes them often, so their cells count from 1 as R's do, which spares a copy. With no `cell`,
 * every node has all the cells in order. */
typedef struct {
  size_t nodes;
  const int *size, *cell;
  const double *weight;
} pd_sparse;

static inline size_t pd_entry_cell(const pd_sparse *matrix, size_t entry) {
  return (size_t)matrix->cell[entry] - 1;
}

/* The product of the matrix with `table`, which has a row for each cell. */
void pd_sparse_product(pd_work *work, const pd_sparse *matrix, const pd_matrix *table,
                       double *product);

#endif
