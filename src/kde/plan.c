/* Lays out the axes of an estimate, and compares the cost of adding points one by one with that of
 * using moments. The choice depends on the input alone, never on the processor or the threads. */
#include "kde/plan.h"

#include <math.h>

static const double WIDEST_CELL = 0.5 * (1 + 1e-9); /* bandwidths */
static const double LONGEST_TABLE = 1 << 16, LARGEST_MOMENTS = 1 << 24;

static double stencil_width(const kde_axis *axis) {
  return 2 * axis->reach + axis->cell_nodes - 1;
}

kde_axis kde_lay_out_axis(const kde_lattice *lattice, int a, double cutoff) {
  const size_t size = lattice->shape.size[a];
  const double step = lattice->spacing[a] / lattice->bandwidth[a];
  kde_axis axis = {.size = (long)size, .step = step, .crowd = INFINITY};
  axis.cell_nodes = fmax(1, floor(WIDEST_CELL / step));
  axis.reach = fmax(1, ceil(cutoff / step - 1e-9));
  axis.margin = ceil(axis.reach / axis.cell_nodes) + 1;
  axis.cells = (long)(ceil((double)size / axis.cell_nodes) + 2 * axis.margin);
  return axis;
}

/* The Taylor coefficients of exp(-(u - t * width)^2 / 2) in t, by Hermite's recurrence. */
static void fill_table(pd_work *work, kde_axis *axis) {
  const size_t nodes = (size_t)stencil_width(axis), stride = nodes + 2 * LINE;
  const double width = axis->cell_nodes * axis->step;
  double *const table = PD_NEW_ZERO(work, double, TERMS *stride) + LINE;
  for (size_t node = 0; node < nodes; node++) {
    const double u = ((double)node + 1 - axis->reach - axis->cell_nodes / 2) * axis->step;
    double before = 0, term = exp(-u * u / 2);
    for (size_t k = 0; k < TERMS; k++) {
      table[k * stride + node] = term;
      const double next = (u * term - width * before) * (width / (double)(k + 1));
      before = term;
      term = next;
    }
  }
  axis->table = table;
  axis->table_stride = stride;
}

kde_plan kde_make_plan(pd_work *work, const pd_cloud *cloud, const kde_lattice *lattice,
                       double cutoff, bool moments) {
  const int rank = lattice->shape.rank;
  kde_plan plan = {.rank = rank, .record = (size_t)rank + (cloud->weight != NULL)};
  size_t stride = 1;
  double lines = 1, exponentials = 0;
  for (int a = 0; a < rank; a++) {
    kde_axis *const axis = &plan.axis[a];
    *axis = kde_lay_out_axis(lattice, a, cutoff);
    axis->planes = a == rank - 1 ? 1 : a == rank - 2 ? TERMS : TERMS * TERMS;
    axis->stride = stride;
    stride *= (size_t)(a ? axis->size : kde_padded(axis->size));

    const double planes = (double)axis->planes;
    const double width = fmin(stencil_width(axis), (double)axis->size);
    lines *= a ? width : width / LINE + 1;
    exponentials += width / LINE + 1;
    axis->point_cost = 1.5 * planes * lines + 12 * exponentials + 20;
    axis->cell_cost =
        planes * TERMS * (a ? (width / 3 + 1) * (double)axis->stride / LINE : 0.7 * lines + 2) + 40;
    const double saving = axis->point_cost - (a ? plan.axis[a - 1].point_cost : planes) - 10;
    if (moments && saving > 0 && axis->cell_nodes * axis->step <= WIDEST_CELL &&
        stencil_width(axis) <= LONGEST_TABLE &&
        planes * TERMS * (double)axis->stride <= LARGEST_MOMENTS &&
        axis->cell_cost / saving <= (double)cloud->count) {
      axis->crowd = axis->cell_cost / saving;
      fill_table(work, axis);
    }
  }
  return plan;
}
