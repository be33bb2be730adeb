/* The time is linear in the entries. */
#include "pool/sparse.h"

void pd_sparse_product(pd_work *work, const pd_sparse *matrix, const pd_matrix *table,
                       double *product) {
  for (size_t j = 0; j < table->columns; j++) {
    const double *const column = pd_column(table, j);
    for (size_t node = 0, entry = 0; node < matrix->nodes; node++) {
      double sum = 0;
      for (const size_t end = entry + (size_t)matrix->size[node]; entry < end; entry++)
        sum += matrix->weight[entry] * column[pd_entry_cell(matrix, entry)];
      *product++ = sum;
    }
    pd_poll(work);
  }
}
