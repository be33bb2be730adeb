/* The vector kernel of the pooled rows. */
#include "pool/cells.h"
#include "simd/vector.h"

PD_KERNEL(void, pd_squares_from)(const pd_matrix *centres, size_t from, double *squares) {
  const size_t rows = centres->rows;
  memset(squares, 0, rows * sizeof *squares);
  for (size_t j = 0; j < centres->columns; j++) {
    const double *const column = pd_column(centres, j), own = column[from];
    size_t i = 0;
    for (; i + VD <= rows; i += VD) {
      const vd step = vd_load(column + i) - own;
      vd_store(squares + i, vd_load(squares + i) + step * step);
    }
    for (; i < rows; i++)
      squares[i] += (column[i] - own) * (column[i] - own);
  }
}
