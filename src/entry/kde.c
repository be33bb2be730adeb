/* Entries for point clouds and their density. */
#include "entry/kde.h"

#include "core/parallel.h"
#include "entry/persistence.h"
#include "kde/bandwidth.h"
#include "kde/diagrams.h"
#include "kde/islands.h"
#include "kde/scan.h"

pd_cloud pd_read_cloud(SEXP points, SEXP weights) {
  pd_require(Rf_isReal(points) && Rf_ncols(points) >= 1 && Rf_ncols(points) <= PD_MAX_RANK);
  pd_cloud cloud = {.count = (size_t)Rf_nrows(points)};
  for (int a = 0; a < Rf_ncols(points); a++)
    cloud.coordinate[a] = REAL_RO(points) + (size_t)a * cloud.count;
  cloud.weight = pd_optional_counted(weights, cloud.count);
  return cloud;
}

pd_cloud pd_read_cloud_on(SEXP points, SEXP weights, const kde_lattice *lattice) {
  pd_require(Rf_ncols(points) == lattice->shape.rank);
  return pd_read_cloud(points, weights);
}

static kde_lattice read_lattice(SEXP lattice, bool unsized) {
  const size_t rank = (size_t)Rf_xlength(pd_field(lattice, "size"));
  pd_require(rank >= 1 && rank <= PD_MAX_RANK);
  kde_lattice read = {.shape = {(int)rank, {1, 1, 1}}};
  read.crops = Rf_asLogical(pd_field(lattice, "crops"));
  read.holds_peak = Rf_asLogical(pd_field(lattice, "holds_peak")) == TRUE;
  read.automatic = Rf_asLogical(pd_field(lattice, "automatic")) == TRUE;
  for (size_t a = 0; a < rank; a++) {
    const double size = pd_counted_doubles(pd_field(lattice, "size"), rank)[a];
    pd_require(unsized ? size == 0 : size >= 1 && size <= INT_MAX);
    read.shape.size[a] = (size_t)size;
    read.origin[a] = pd_counted_doubles(pd_field(lattice, "origin"), rank)[a];
    read.spacing[a] = pd_counted_doubles(pd_field(lattice, "spacing"), rank)[a];
    read.bandwidth[a] = pd_counted_doubles(pd_field(lattice, "bandwidth"), rank)[a];
  }
  read.correction =
      pd_optional_counted(pd_field(lattice, "correction"), pd_node_count(&read.shape));
  return read;
}

kde_lattice pd_read_lattice(SEXP lattice) {
  return read_lattice(lattice, false);
}

kde_lattice pd_read_drawn_lattice(SEXP lattice) {
  return read_lattice(lattice, Rf_asReal(pd_field(lattice, "size")) == 0);
}

static SEXP column_ranges(pd_work *work, const SEXP *args) {
  const size_t rows = (size_t)Rf_nrows(args[0]);
  const int columns = Rf_ncols(args[0]);
  double *const ranges = PD_NEW(work, double, 2 * (size_t)columns);
  for (int a = 0; a < columns; a++) {
    const pd_range range = pd_scan(work, REAL_RO(args[0]) + (size_t)a * rows, rows);
    if (!range.finite)
      return R_NilValue;
    ranges[2 * a] = range.low;
    ranges[2 * a + 1] = range.high;
  }
  return pd_double_matrix(ranges, 2, columns);
}

/* A 2 x d matrix, or NULL if a value is not finite. */
SEXP column_ranges_call(SEXP points) {
  return pd_with_work(column_ranges, (const SEXP[]){points});
}

typedef struct {
  const double *points, *weight;
  size_t rows;
  double *measures;
} spreads;

static void measure_column(pd_work *work, size_t a, void *context) {
  spreads *const job = context;
  const pd_spread spread =
      pd_measure_spread(work, job->points + a * job->rows, job->weight, job->rows);
  double *const to = job->measures + 4 * a;
  to[0] = spread.scale;
  to[1] = spread.step;
  to[2] = spread.low;
  to[3] = spread.high;
}

static SEXP column_spreads(pd_work *work, const SEXP *args) {
  const int columns = Rf_ncols(args[0]);
  const size_t rows = (size_t)Rf_nrows(args[0]);
  spreads job = {REAL_RO(args[0]), pd_optional_counted(args[1], rows), rows,
                 PD_NEW(work, double, 4 * (size_t)columns)};
  pd_parallel_for(work, (size_t)columns, 3e-8 * (double)job.rows, measure_column, &job);
  return pd_double_matrix(job.measures, 4, columns);
}

/* A column for each axis: scale, step, low, high. */
SEXP column_spreads_call(SEXP points, SEXP weights) {
  return pd_with_work(column_spreads, (const SEXP[]){points, weights});
}

/* A column for each axis: origin, size. */
SEXP cover_call(SEXP ranges, SEXP bandwidth, SEXP spacing) {
  double extents[2 * PD_MAX_RANK];
  pd_require(Rf_length(bandwidth) <= PD_MAX_RANK && Rf_length(spacing) == Rf_length(bandwidth));
  const double *const range = pd_counted_doubles(ranges, 2 * (size_t)Rf_length(bandwidth));
  for (int a = 0; a < Rf_length(bandwidth); a++) {
    const pd_extent extent =
        pd_cover(range[2 * a], range[2 * a + 1], REAL_RO(bandwidth)[a], REAL_RO(spacing)[a]);
    extents[2 * a] = extent.origin;
    extents[2 * a + 1] = extent.size;
  }
  return pd_double_matrix(extents, 2, Rf_length(bandwidth));
}

static SEXP allocate_values(void *count) {
  return Rf_allocVector(REALSXP, (R_xlen_t)(*(const size_t *)count));
}

static SEXP allocation_failed(SEXP condition, void *unused) {
  (void)condition;
  (void)unused;
  return R_NilValue;
}

static SEXP kde_grid(pd_work *work, const SEXP *args) {
  const kde_lattice lattice = pd_read_lattice(args[2]);
  const pd_cloud cloud = pd_read_cloud_on(args[0], args[1], &lattice);
  size_t nodes = pd_node_count(&lattice.shape);
  /* Catching R's own failure is slow, so only large grids pay for it. */
  SEXP values =
      PROTECT(nodes < 1 << 20 ? allocate_values(&nodes)
                              : R_tryCatchError(allocate_values, &nodes, allocation_failed, NULL));
  if (Rf_isNull(values))
    pd_fail(work, PD_NO_MEMORY);
  Rf_setAttrib(values, R_DimSymbol, pd_field(args[2], "size"));
  pd_ask_for_huge_pages(REAL(values), nodes * sizeof(double));
  pd_kde_by_islands(work, &cloud, &lattice, REAL(values));
  UNPROTECT(1);
  return values;
}

SEXP kde_grid_call(SEXP points, SEXP weights, SEXP lattice) {
  return pd_with_work(kde_grid, (const SEXP[]){points, weights, lattice});
}

/* The clouds lie one after another in `points`, with `sizes` rows each. */
static SEXP kde_diagrams(pd_work *work, const SEXP *args) {
  const kde_lattice lattice = pd_read_lattice(args[3]);
  const pd_cloud pooled = pd_read_cloud_on(args[0], args[1], &lattice);
  pd_require(pd_total_size(args[2]) == pooled.count);
  const pd_filtration filtration = pd_read_filtration(args[4]);
  const size_t count = (size_t)XLENGTH(args[2]);
  pd_cloud *const clouds = PD_NEW(work, pd_cloud, count);
  for (size_t i = 0, first = 0; i < count; first += clouds[i++].count)
    clouds[i] = pd_cloud_rows(&pooled, first, (size_t)INTEGER_RO(args[2])[i]);
  const pd_diagram *const diagrams =
      pd_kde_diagrams(work, clouds, count, &lattice, &filtration, Rf_asReal(args[5]));
  SEXP result = PROTECT(Rf_allocVector(VECSXP, (R_xlen_t)count));
  for (size_t i = 0; i < count; i++)
    SET_VECTOR_ELT(result, (R_xlen_t)i,
                   pd_diagram_to_r(&diagrams[i], pd_field(args[3], "axes"), &filtration));
  UNPROTECT(1);
  return result;
}

SEXP kde_diagrams_call(SEXP points, SEXP weights, SEXP sizes, SEXP lattice, SEXP filtration,
                       SEXP seconds) {
  return pd_with_work(kde_diagrams,
                      (const SEXP[]){points, weights, sizes, lattice, filtration, seconds});
}
