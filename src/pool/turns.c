/* Each rotation is one parallel task, and takes one pass over the points. */
#include "pool/turns.h"

#include "core/parallel.h"

static const double SECONDS_PER_POINT = 5e-9;

typedef struct {
  const pd_matrix *points, *turns;
  const kde_lattice *lattice;
  const double *density;
  double *fits;
} job;

static size_t nearest_index(const kde_lattice *lattice, size_t axis, double place) {
  const double index = (place - lattice->origin[axis]) / lattice->spacing[axis] + 0.5;
  const size_t last = lattice->shape.size[axis] - 1;
  return index >= (double)last ? last : index > 0 ? (size_t)(long)index : 0;
}

static void fit_turn(pd_work *work, size_t item, void *context) {
  (void)work;
  const job *const self = context;
  const size_t rank = self->points->columns;
  const double *const turn = pd_column(self->turns, item);
  double fit = 0;
  for (size_t i = 0; i < self->points->rows; i++) {
    size_t node = 0;
    for (size_t axis = rank; axis-- > 0;) {
      double place = 0;
      for (size_t j = 0; j < rank; j++)
        place += pd_column(self->points, j)[i] * turn[axis * rank + j];
      node = node * self->lattice->shape.size[axis] + nearest_index(self->lattice, axis, place);
    }
    fit += self->density[node];
  }
  self->fits[item] = fit;
}

void pd_fit_turns(pd_work *work, const pd_matrix *points, const pd_matrix *turns,
                  const kde_lattice *lattice, const double *density, double *fits) {
  job self = {points, turns, lattice, density, NULL};
  self.fits = fits;
  pd_parallel_for(work, turns->columns, SECONDS_PER_POINT * (double)(points->rows * turns->columns),
                  fit_turn, &self);
}
