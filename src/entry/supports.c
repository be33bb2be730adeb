/* Reads each kind of support from its list in R. */
#include "entry/engine.h"
#include "entry/graph.h"
#include "entry/kde.h"
#include "entry/persistence.h"
#include "entry/pool.h"
#include "support/binned.h"
#include "support/exact.h"
#include "support/linear.h"
#include "support/samples.h"

#include <string.h>

static const pd_support *read_exact(pd_work *work, SEXP support, const pd_pool *pool) {
  const kde_lattice lattice = pd_read_lattice(pd_field(support, "lattice"));
  const pd_cloud points = pd_read_cloud_on(pd_field(support, "points"), R_NilValue, &lattice);
  const pd_filtration filtration = pd_read_filtration(pd_field(support, "filtration"));
  pd_require(points.count == pool->rows);
  return pd_exact_support(work, &points, &lattice, &filtration);
}

static const pd_support *read_binned(pd_work *work, SEXP support, const pd_pool *pool) {
  const kde_lattice lattice = pd_read_lattice(pd_field(support, "lattice"));
  const pd_cloud points = pd_read_cloud_on(pd_field(support, "points"), R_NilValue, &lattice);
  const pd_filtration filtration = pd_read_filtration(pd_field(support, "filtration"));
  pd_require(points.count == pool->cells);
  return pd_binned_support(work, &points, Rf_asReal(pd_field(support, "whitening_limit")), &lattice,
                           &filtration);
}

static const pd_support *read_graph(pd_work *work, SEXP support, const pd_pool *pool) {
  pd_require((size_t)Rf_nrows(pd_field(support, "points")) == pool->rows);
  return pd_read_graph_support(work, support);
}

static const pd_support *read_sparse(pd_work *work, SEXP support, const pd_pool *pool) {
  const pd_sparse matrix = pd_read_sparse(support, pool->cells);
  pd_require(matrix.cell);
  return pd_sparse_support(work, &matrix);
}

static const pd_support *read_dense(pd_work *work, SEXP support, const pd_pool *pool) {
  const pd_matrix values = pd_read_matrix(pd_field(support, "weight"));
  pd_require(values.rows == pool->cells);
  return pd_dense_support(work, &values);
}

static const pd_support *read_energy(pd_work *work, SEXP support, const pd_pool *pool) {
  const pd_matrix distances = pd_read_matrix(pd_field(support, "distances"));
  pd_require(distances.rows == pool->cells && distances.columns == pool->cells);
  return pd_energy_support(work, &distances);
}

static pd_circles read_circles(SEXP circles) {
  SEXP size = pd_field(circles, "size");
  const size_t count = (size_t)XLENGTH(size);
  const double *const centre = pd_counted_doubles(pd_field(circles, "center"), 2 * count);
  return (pd_circles){count, INTEGER_RO(size),
                      pd_counted_doubles(pd_field(circles, "radius"), count), centre,
                      centre + count};
}

SEXP place_on_circles_call(SEXP circles, SEXP uniforms) {
  const pd_circles read = read_circles(circles);
  const int count = Rf_length(uniforms);
  pd_require(pd_total_size(pd_field(circles, "size")) == (size_t)count);
  SEXP points = PROTECT(Rf_allocMatrix(REALSXP, count, 2));
  memcpy(REAL(points), REAL_RO(uniforms), (size_t)count * sizeof(double));
  pd_place_on_circles(&read, REAL(points), REAL(points) + count);
  UNPROTECT(1);
  return points;
}

static const pd_support *read_samples(pd_work *work, SEXP support, const pd_pool *pool) {
  SEXP list = pd_field(support, "samples");
  pd_require(pool->rows == 0);
  const bool drawn = Rf_asLogical(pd_field(support, "drawn"));
  pd_sample *const samples = PD_NEW_ZERO(work, pd_sample, XLENGTH(list));
  for (R_xlen_t i = 0; i < XLENGTH(list); i++) {
    SEXP sample = VECTOR_ELT(list, i);
    SEXP lattice = pd_field(sample, "lattice");
    samples[i].lattice = drawn ? pd_read_drawn_lattice(lattice) : pd_read_lattice(lattice);
    if (drawn)
      samples[i].circles = read_circles(sample);
    else
      samples[i].cloud =
          pd_read_cloud_on(pd_field(sample, "points"), R_NilValue, &samples[i].lattice);
  }
  const pd_filtration filtration = pd_read_filtration(pd_field(support, "filtration"));
  return pd_sample_support(work, samples, drawn, &filtration);
}

static const struct {
  const char *kind;
  const pd_support *(*read)(pd_work *work, SEXP support, const pd_pool *pool);
} readers[] = {
    {"binned", read_binned},   {"exact", read_exact},   {"graph", read_graph},
    {"dense", read_dense},     {"energy", read_energy}, {"sparse", read_sparse},
    {"samples", read_samples},
};

const pd_support *pd_read_support(pd_work *work, SEXP support, const pd_pool *pool) {
  for (size_t i = 0; i < sizeof readers / sizeof *readers; i++)
    if (pd_is_kind(support, readers[i].kind))
      return readers[i].read(work, support, pool);
  Rf_error("unknown kind of support");
}
