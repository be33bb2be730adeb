/* The time is linear in the entries. */
#include "pool/sparse.h"

#include "core/parallel.h"

static const double SECONDS_PER_ENTRY = 1e-9;

/* Two columns of a table go through the matrix together, for the cost of one. */
typedef double two_columns __attribute__((vector_size(2 * sizeof(double))));

typedef struct {
  pd_sparse matrix;
  bool transposed;
  const pd_matrix *table;
  size_t rows;
  double *product;
} multiplication;

static void multiply_two(pd_work *work, size_t item, void *context) {
  const multiplication job = *(const multiplication *)context;
  const size_t first = 2 * item, second = first + 1 < job.table->columns ? first + 1 : first;
  two_columns *const from = PD_NEW(work, two_columns, job.table->rows);
  two_columns *const to = PD_NEW_ZERO(work, two_columns, job.rows);
  for (size_t i = 0; i < job.table->rows; i++)
    from[i] = (two_columns){pd_column(job.table, first)[i], pd_column(job.table, second)[i]};
  for (size_t node = 0, entry = 0; node < job.matrix.nodes; node++) {
    const size_t end = entry + (size_t)job.matrix.size[node];
    if (job.transposed) {
      const two_columns own = from[node];
      for (; entry < end; entry++)
        to[pd_entry_cell(&job.matrix, entry)] += job.matrix.weight[entry] * own;
    } else {
      two_columns sum = {0};
      for (; entry < end; entry++)
        sum += job.matrix.weight[entry] * from[pd_entry_cell(&job.matrix, entry)];
      to[node] = sum;
    }
  }
  for (size_t i = 0; i < job.rows; i++) {
    job.product[first * job.rows + i] = to[i][0];
    job.product[second * job.rows + i] = to[i][1];
  }
}

void pd_sparse_product(pd_work *work, const pd_sparse *matrix, bool transposed,
                       const pd_matrix *table, size_t rows, double *product) {
  multiplication job = {*matrix, transposed, table, rows, NULL};
  job.product = product;
  const size_t items = (table->columns + 1) / 2;
  double entries = 0;
  for (size_t node = 0; node < matrix->nodes; node++)
    entries += matrix->size[node];
  pd_parallel_for(work, items, SECONDS_PER_ENTRY * entries * (double)items, multiply_two, &job);
}
