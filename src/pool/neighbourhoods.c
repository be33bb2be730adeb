/* Each cell sorts the cells near it by their distance, and reads every span off that order. The
 * time is quadratic in the cells, of which there are a thousand or two. */
#include "core/parallel.h"
#include "core/sort.h"
#include "pool/cells.h"

#include <math.h>

typedef struct {
  const pd_matrix *centres;
  double *distances;
} measurement;

static void measure_from(pd_work *work, size_t from, void *context) {
  const measurement *const job = context;
  const size_t cells = job->centres->rows;
  double *const squares = PD_NEW(work, double, cells), *const to = job->distances + from * cells;
  PD_DISPATCH(pd_squares_from)(job->centres, from, squares);
  for (size_t c = 0; c < cells; c++)
    to[c] = (float)sqrt(squares[c]);
}

void pd_cell_distances(pd_work *work, const pd_matrix *centres, double *distances) {
  measurement job = {centres, NULL};
  job.distances = distances;
  const double pairs = (double)centres->rows * (double)centres->rows;
  pd_parallel_for(work, centres->rows, (2e-9 + 2e-10 * (double)centres->columns) * pairs,
                  measure_from, &job);
}

typedef struct {
  const pd_neighbour_search *search;
  pd_neighbourhood *found;
} job;

/* A distance within which `span` rows lie, or infinity. It is the upper edge of a histogram's bin,
 * which spares sorting the cells beyond. */
static double reach_of(const double *distance, const double *rows, size_t cells, double span) {
  enum { BINS = 64 };
  double farthest = 0, held[BINS + 1] = {0};
  for (size_t c = 0; c < cells; c++)
    farthest = distance[c] > farthest ? distance[c] : farthest;
  if (!(farthest > 0 && isfinite(farthest)))
    return INFINITY;
  const double per_bin = BINS / farthest;
  for (size_t c = 0; c < cells; c++)
    held[distance[c] > 0 ? (size_t)(distance[c] * per_bin) : 0] += rows[c];
  size_t bin = 0;
  for (double passed = held[0]; bin < BINS && passed < span;)
    passed += held[++bin];
  return (double)(bin + 1) / per_bin;
}

/* The cells within the widest span, and perhaps more, nearest first. The centre comes before its
 * ties. */
static const int *nearest_first(pd_work *work, const pd_neighbour_search *search, size_t centre,
                                size_t *count) {
  const size_t cells = search->distances.rows;
  const double *const distance = pd_column(&search->distances, centre);
  const double reach =
      reach_of(distance, search->rows, cells, search->spans[search->span_count - 1]);
  pd_keyed *const order = PD_NEW(work, pd_keyed, cells + 1);
  size_t near = 1;
  order[0].item = centre;
  for (size_t c = 0; c < cells; c++) {
    order[near] = (pd_keyed){pd_key(distance[c]), c};
    near += (distance[c] <= reach) & (c != centre);
  }
  pd_sort(work, order + 1, near - 1);
  int *const cell = PD_NEW(work, int, near);
  for (size_t i = 0; i < near; i++)
    cell[i] = (int)order[i].item;
  *count = near;
  return pd_keep(work, cell, near, sizeof *cell);
}

static void search_about(pd_work *work, size_t centre, void *context) {
  const job *const self = context;
  const pd_neighbour_search *const search = self->search;
  const double *const distance = pd_column(&search->distances, centre);
  size_t near;
  const int *const cell = nearest_first(work, search, centre, &near);
  double *const weight = PD_NEW(work, double, near);
  for (size_t s = 0; s < search->span_count; s++) {
    size_t size = 0;
    double passed = 0, squares = 0;
    for (; size < near && passed < search->spans[s]; passed += search->rows[cell[size++]]) {
      weight[size] = 1 - passed / search->spans[s];
      squares += search->rows[cell[size]] * distance[cell[size]] * distance[cell[size]];
    }
    self->found[s * search->distances.rows + centre] =
        (pd_neighbourhood){size, cell, pd_keep(work, weight, size, sizeof *weight),
                           size > 1 ? sqrt(squares / (passed - search->rows[centre])) : 0};
  }
}

const pd_neighbourhood *pd_find_neighbourhoods(pd_work *work, const pd_neighbour_search *search) {
  const size_t cells = search->distances.rows;
  job self = {search, PD_NEW(work, pd_neighbourhood, search->span_count * cells)};
  pd_parallel_for(work, cells, 8e-9 * (double)(cells * cells), search_about, &self);
  return self.found;
}
