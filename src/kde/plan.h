/* How one estimate is computed: the cells, stencils and tables of each axis.
 *
 * An axis is cut into cells of whole node steps, at most half a bandwidth wide where the spacing
 * allows. A point's position is kept in cell units, and it adds to the nodes of its cell's stencil.
 * On that stencil its kernel is a polynomial in its offset from the cell's centre, so the points of
 * a cell act through TERMS moments. The polynomial is within 1e-13 of the kernel's peak and within
 * a small share of its own value, so the far tails stay positive and free of ripples.
 *
 * This is the Hermite expansion of the fast Gauss transform (Greengard and Strain, "The fast Gauss
 * transform", 1991). That method goes on to a Taylor series about each box of targets. Here the
 * targets are a grid, so one table of Hermite functions serves every cell, an axis at a time.
 *
 *     nodes    o   o   o   o   o   o   o   o   o
 *     cell                 [-------)                  cell_nodes = 2
 *     reach    |<--------->|       |<--------->|      reach = 3
 *     stencil      *   *   *   *   *   *   *
 *
 * A "target" of level a is an array [plane][axis a]...[axis 0], with a plane for each combination
 * of powers of the offsets on the higher axes. Rows are padded to whole cache lines. */
#ifndef PD_KDE_PLAN_H
#define PD_KDE_PLAN_H

#include "kde/kde.h"
#include "simd/dispatch.h"

enum { TERMS = 14, PADDED_TERMS = 16, LINE = 8 };

typedef struct {
  long size;         /* nodes */
  long cells;        /* the first and the last add to no node, and take the points beyond them */
  double margin;     /* cells before node 0 */
  double cell_nodes; /* node steps in a cell */
  double reach;      /* node steps from a cell's edge to the first node left out */
  double step;       /* bandwidths in a node step */
  size_t planes;     /* of a target of this level */
  size_t stride;     /* doubles from one node of this axis to the next */
  double point_cost, cell_cost; /* cycles to add one point directly, and one cell's moments */
  double crowd;                 /* the count of points from which a cell goes through moments */
  size_t table_stride;
  const double *table; /* [term][node of the stencil], with LINE zeros on both sides */
} kde_axis;

/* A point is `record` doubles: its positions, then its weight if there are weights. */
typedef struct {
  int rank;
  size_t record;
  kde_axis axis[PD_MAX_RANK];
} kde_plan;

/* Holds `length` nodes of its level's axis, from node `first`, and all nodes of the lower axes. */
typedef struct {
  double *values;
  long first, length;
} kde_target;

/* Nodes `low` to `high` - 1 of the grid. The table's first entry is for node `start`. */
typedef struct {
  long low, high, start;
} kde_stencil;

static inline kde_stencil kde_stencil_of(const kde_axis *axis, long cell) {
  const double edge = ((double)cell - axis->margin) * axis->cell_nodes;
  const double start = edge - axis->reach + 1, end = edge + axis->cell_nodes + axis->reach;
  const double size = (double)axis->size;
  return (kde_stencil){(long)(start < 0      ? 0
                              : start < size ? start
                                             : size),
                       (long)(end < 0      ? 0
                              : end < size ? end
                                           : size),
                       (long)start};
}

static inline long kde_line_start(long node) {
  return node & -(long)LINE;
}

static inline long kde_padded(long nodes) {
  return kde_line_start(nodes + LINE - 1);
}

/* The doubles of scratch that the kernels need for one axis's weights. */
static inline size_t kde_stencil_room(const kde_axis *axis) {
  const double width = 2 * axis->reach + axis->cell_nodes;
  return (size_t)kde_padded(width < (double)axis->size ? (long)width : axis->size) + 2 * LINE;
}

/* The cells and reach of axis `a`, for a kernel that ends at `cutoff` bandwidths. */
kde_axis kde_lay_out_axis(const kde_lattice *lattice, int a, double cutoff);

/* Without `moments`, every point is added directly. */
kde_plan kde_make_plan(pd_work *work, const pd_cloud *cloud, const kde_lattice *lattice,
                       double cutoff, bool moments);

/* Adds the points of one cell of axis `level` to a target of that level. */
void kde_spread(pd_work *work, const kde_plan *plan, int level, long cell,
                const double *const *points, size_t count, const kde_target *target);

PD_DECLARE_KERNEL(void, kde_add_points,
                  (const kde_plan *plan, int level, const double *const *points, size_t count,
                   double *scratch, const kde_target *target));
PD_DECLARE_KERNEL(void, kde_gather_moments,
                  (const kde_plan *plan, const double *const *points, size_t count,
                   double *moments));
PD_DECLARE_KERNEL(void, kde_expand_first_axis,
                  (const kde_axis *axis, long cell, const double *moments,
                   const kde_target *target));
PD_DECLARE_KERNEL(void, kde_expand_axis,
                  (const kde_axis *axis, long cell, const double *moments,
                   const kde_target *target));
PD_DECLARE_KERNEL(void, kde_add_row,
                  (double *to, const double *from, size_t count, double factor, bool first));

/* Replaces each 0, at index i, with -DBL_MIN * (depth + |i - centre|). */
PD_DECLARE_KERNEL(void, kde_sink_zeros, (double *row, size_t count, double centre, double depth));

#endif
