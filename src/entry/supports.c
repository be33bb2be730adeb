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

static const pd_support *read_exact(pd_work *work, SEXP support) {
  const pd_cloud points = pd_read_cloud(pd_field(support, "points"), R_NilValue);
  const kde_lattice lattice = pd_read_lattice(pd_field(support, "lattice"));
  const pd_filtration filtration = pd_read_filtration(pd_field(support, "filtration"));
  return pd_exact_support(work, &points, &lattice, &filtration);
}

static const pd_support *read_binned(pd_work *work, SEXP support) {
  const pd_cloud points = pd_read_cloud(pd_field(support, "points"), R_NilValue);
  const kde_lattice lattice = pd_read_lattice(pd_field(support, "lattice"));
  const pd_filtration filtration = pd_read_filtration(pd_field(support, "filtration"));
  return pd_binned_support(work, &points, Rf_asReal(pd_field(support, "whitening_limit")), &lattice,
                           &filtration);
}

static const pd_support *read_sparse(pd_work *work, SEXP support) {
  SEXP list = pd_field(support, "blocks");
  return pd_sparse_support(work, pd_read_blocks(work, list), (size_t)XLENGTH(list));
}

static const pd_support *read_products(pd_work *work, SEXP support) {
  SEXP values = pd_field(support, "values");
  return pd_product_support(work, REAL_RO(values), (size_t)Rf_nrows(values),
                            (size_t)Rf_ncols(values),
                            (size_t)Rf_asInteger(pd_field(support, "crossed")));
}

static pd_circles read_circles(SEXP circles) {
  SEXP size = pd_field(circles, "size");
  const double *const centre = REAL_RO(pd_field(circles, "center"));
  return (pd_circles){(size_t)XLENGTH(size), INTEGER_RO(size), REAL_RO(pd_field(circles, "radius")),
                      centre, centre + XLENGTH(size)};
}

SEXP place_on_circles_call(SEXP circles, SEXP uniforms) {
  const pd_circles read = read_circles(circles);
  const int count = Rf_length(uniforms);
  SEXP points = PROTECT(Rf_allocMatrix(REALSXP, count, 2));
  memcpy(REAL(points), REAL_RO(uniforms), (size_t)count * sizeof(double));
  pd_place_on_circles(&read, REAL(points), REAL(points) + count);
  UNPROTECT(1);
  return points;
}

static const pd_support *read_samples(pd_work *work, SEXP support) {
  SEXP list = pd_field(support, "samples");
  const bool drawn = Rf_asLogical(pd_field(support, "drawn"));
  pd_sample *const samples = PD_NEW_ZERO(work, pd_sample, XLENGTH(list));
  for (R_xlen_t i = 0; i < XLENGTH(list); i++) {
    SEXP sample = VECTOR_ELT(list, i);
    samples[i].lattice = pd_read_lattice(pd_field(sample, "lattice"));
    if (drawn)
      samples[i].circles = read_circles(sample);
    else
      samples[i].cloud = pd_read_cloud(pd_field(sample, "points"), R_NilValue);
  }
  const pd_filtration filtration = pd_read_filtration(pd_field(support, "filtration"));
  return pd_sample_support(work, samples, drawn, &filtration);
}

static const struct {
  const char *kind;
  const pd_support *(*read)(pd_work *work, SEXP support);
} readers[] = {
    {"binned", read_binned},     {"exact", read_exact},   {"graph", pd_read_graph_support},
    {"products", read_products}, {"sparse", read_sparse}, {"samples", read_samples},
};

const pd_support *pd_read_support(pd_work *work, SEXP support) {
  for (size_t i = 0; i < sizeof readers / sizeof *readers; i++)
    if (pd_is_kind(support, readers[i].kind))
      return readers[i].read(work, support);
  Rf_error("unknown kind of support");
}
