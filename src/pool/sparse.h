/* Passes over a sparse matrix, whose rows are nodes and whose columns are cells. */
#ifndef PD_POOL_SPARSE_H
#define PD_POOL_SPARSE_H

#include "pool/table.h"

/* Node i has the next `size[i]` entries, each a cell and its weight. */
typedef struct {
  size_t nodes;
  const int *size, *cell;
  const double *weight;
} pd_sparse;

/* The moves of a product with the matrix, from cells to nodes, or with its transpose. */
pd_moves pd_sparse_moves(pd_work *work, const pd_sparse *matrix, bool transposed);

/* For each of the `cells`, the last node in which it weighs most, or -1 if it is in none. */
const int *pd_heaviest_nodes(pd_work *work, const pd_sparse *matrix, size_t cells);

#endif
