/* Each cell sorts all the cells by their distance from it, and reads every scale off that order.
 * The time is quadratic in the cells, of which there are a thousand or two. */
#include "core/parallel.h"
#include "core/sort.h"
#include "pool/cells.h"

#include <math.h>

/* In square bandwidths: there the Gaussian kernel is below 0.1% of its peak. */
static const double GAUSSIAN_CUTOFF = 14;

typedef struct {
  const pd_neighbour_search *search;
  pd_neighbourhood *found;
  double *distances;
} job;

/* The cells by their square distance, which each key holds. The centre itself comes first. */
static const pd_keyed *nearest_first(pd_work *work, const pd_matrix *centres, size_t centre) {
  const size_t cells = centres->rows;
  double *restrict const squares = PD_NEW_ZERO(work, double, cells);
  for (size_t j = 0; j < centres->columns; j++) {
    const double *restrict const column = pd_column(centres, j), own = column[centre];
    for (size_t c = 0; c < cells; c++)
      squares[c] += (column[c] - own) * (column[c] - own);
  }
  pd_keyed *const order = PD_NEW(work, pd_keyed, cells);
  /* Single precision makes ties of distances that differ only by rounding error. */
  for (size_t c = 0; c < cells; c++)
    order[c] = (pd_keyed){pd_key((float)squares[c]), c};
  const pd_keyed own = order[centre];
  order[centre] = order[0];
  order[0] = own;
  pd_sort(work, order + 1, cells - 1);
  return order;
}

/* Returns the number of cells that have a weight. */
static size_t weigh_neighbours(const pd_neighbour_search *search, const pd_keyed *order,
                               const pd_scale *scale, double *weight) {
  const double span = scale->span;
  const size_t cells = search->centres.rows;
  size_t size = 0;
  for (double passed = 0; size < cells; passed += search->rows[order[size++].item]) {
    const double square = scale->gaussian ? pd_key_value(order[size].key) / (span * span) : 0;
    if (scale->gaussian ? square > GAUSSIAN_CUTOFF : passed >= span)
      break;
    weight[size] = scale->gaussian ? exp(-square / 2) : 1 - passed / span;
  }
  return size;
}

/* All the scales about one centre share one list of cells, and one block of weights. */
static void keep_neighbourhoods(pd_work *work, const job *self, size_t centre,
                                const pd_keyed *order) {
  const pd_neighbour_search *const search = self->search;
  const size_t cells = search->centres.rows;
  double *const weights = PD_NEW(work, double, cells * search->scale_count);
  size_t total = 0, longest = 0;
  for (size_t s = 0; s < search->scale_count; s++) {
    const pd_scale *const scale = &search->scales[s];
    const bool is_centre = centre % scale->stride == scale->stride / 2;
    const size_t size = is_centre ? weigh_neighbours(search, order, scale, weights + total) : 0;
    self->found[s * cells + centre].size = size;
    total += size;
    longest = size > longest ? size : longest;
  }
  int *const nearest = PD_NEW(work, int, longest);
  for (size_t i = 0; i < longest; i++)
    nearest[i] = (int)order[i].item;
  const int *const cell = pd_keep(work, nearest, longest, sizeof *cell);
  const double *weight = pd_keep(work, weights, total, sizeof *weight);
  for (size_t s = 0; s < search->scale_count; s++) {
    pd_neighbourhood *const own = &self->found[s * cells + centre];
    *own = (pd_neighbourhood){own->size, cell, weight};
    weight += own->size;
  }
}

static double mean_square_distance(const pd_neighbour_search *search, const pd_keyed *order,
                                   double crowd) {
  double sum = 0, passed = 0;
  for (size_t i = 1; i < search->centres.rows && passed < crowd; i++) {
    const double own = search->rows[order[i].item],
                 rows = own < crowd - passed ? own : crowd - passed;
    sum += rows * pd_key_value(order[i].key);
    passed += rows;
  }
  return passed > 0 ? sum / passed : 0;
}

static void search_about(pd_work *work, size_t centre, void *context) {
  const job *const self = context;
  const pd_neighbour_search *const search = self->search;
  const size_t cells = search->centres.rows;
  const pd_keyed *const order = nearest_first(work, &search->centres, centre);
  keep_neighbourhoods(work, self, centre, order);
  for (size_t k = 0; k < search->crowd_count; k++)
    self->distances[k * cells + centre] = mean_square_distance(search, order, search->crowds[k]);
}

const pd_neighbourhood *pd_find_neighbourhoods(pd_work *work, const pd_neighbour_search *search,
                                               double *distances) {
  const size_t cells = search->centres.rows;
  job self = {search, PD_NEW(work, pd_neighbourhood, search->scale_count * cells), NULL};
  self.distances = distances;
  const double seconds =
      (1.5e-8 + 5e-10 * (double)search->centres.columns) * (double)(cells * cells);
  pd_parallel_for(work, cells, seconds, search_about, &self);
  return self.found;
}
