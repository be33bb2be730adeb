/* Both are linear in the entries. */
#include "pool/sparse.h"

pd_moves pd_sparse_moves(pd_work *work, const pd_sparse *matrix, bool transposed) {
  size_t count = 0;
  for (size_t i = 0; i < matrix->nodes; i++)
    count += (size_t)matrix->size[i];
  int *const node = PD_NEW(work, int, count), *next = node;
  for (size_t i = 0; i < matrix->nodes; i++)
    for (int k = matrix->size[i]; k > 0; k--)
      *next++ = (int)i;
  return transposed ? (pd_moves){count, node, matrix->cell, matrix->weight}
                    : (pd_moves){count, matrix->cell, node, matrix->weight};
}

const int *pd_heaviest_nodes(pd_work *work, const pd_sparse *matrix, size_t cells) {
  int *const node = PD_NEW(work, int, cells);
  double *const most = PD_NEW_ZERO(work, double, cells);
  for (size_t cell = 0; cell < cells; cell++)
    node[cell] = -1;
  for (size_t i = 0, entry = 0; i < matrix->nodes; i++)
    for (int k = matrix->size[i]; k > 0; k--, entry++) {
      const int cell = matrix->cell[entry];
      if (matrix->weight[entry] >= most[cell]) {
        most[cell] = matrix->weight[entry];
        node[cell] = (int)i;
      }
    }
  return node;
}
