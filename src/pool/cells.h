/* Groups pooled rows into cells, and finds each cell's neighbourhoods. Both ignore the labels. */
#ifndef PD_POOL_CELLS_H
#define PD_POOL_CELLS_H

#include "pool/table.h"
#include "simd/dispatch.h"

/* Assigns each row to a cell of at most `most` rows, except that equal rows always share a cell.
 * Cells are numbered from 0, and those with close numbers lie close together. */
const int *pd_find_cells(pd_work *work, const pd_matrix *points, size_t most);

/* The Euclidean distances between all the rows of `centres`, as a square matrix. They are rounded
 * to single precision, which makes ties of those that differ only by rounding error. */
void pd_cell_distances(pd_work *work, const pd_matrix *centres, double *distances);

/* The square distances from row `from` to every row. */
PD_DECLARE_KERNEL(void, pd_squares_from, (const pd_matrix *centres, size_t from, double *squares));

/* A cell's neighbourhood of span k holds the k nearest rows, starting with its own. A cell with r
 * nearer rows has the weight 1 - r / k. In the plane that is close to Epanechnikov's kernel. */
typedef struct {
  pd_matrix distances;
  const double *rows; /* in each cell */
  size_t span_count;
  const double *spans; /* ascending */
} pd_neighbour_search;

typedef struct {
  size_t size;
  const int *cell;
  const double *weight;
  double radius; /* the root mean square distance to the rows of its other cells, or 0 */
} pd_neighbourhood;

/* Returns them as [span][cell]. */
const pd_neighbourhood *pd_find_neighbourhoods(pd_work *work, const pd_neighbour_search *search);

#endif
