/* Entries for the window of a spatial pattern. */
#include "entry/window.h"

#include "kde/window.h"

static pd_nodes read_nodes(SEXP axes, SEXP bandwidth, int a) {
  SEXP axis = VECTOR_ELT(axes, a);
  return (pd_nodes){(size_t)XLENGTH(axis), REAL_RO(axis), pd_counted_doubles(bandwidth, 2)[a]};
}

static SEXP window_mass(pd_work *work, const SEXP *args) {
  const size_t count = (size_t)Rf_nrows(args[0]);
  const double *const ends = pd_counted_doubles(args[0], 4 * count);
  pd_require(Rf_length(args[1]) == 2);
  const pd_boundary boundary = {count, ends, ends + count, ends + 2 * count, ends + 3 * count};
  const pd_nodes x = read_nodes(args[1], args[2], 0), y = read_nodes(args[1], args[2], 1);
  SEXP mass = PROTECT(Rf_allocMatrix(REALSXP, (int)x.count, (int)y.count));
  pd_window_mass(work, &boundary, x, y, REAL(mass));
  UNPROTECT(1);
  return mass;
}

/* `edges` has the columns x0, y0, x1 and y1. */
SEXP window_mass_call(SEXP edges, SEXP axes, SEXP bandwidth) {
  return pd_with_work(window_mass, (const SEXP[]){edges, axes, bandwidth});
}

static SEXP fill_unobserved(pd_work *work, const SEXP *args) {
  const int rows = Rf_nrows(args[0]), columns = Rf_ncols(args[0]);
  const pd_shape shape = {2, {(size_t)rows, (size_t)columns, 1}};
  SEXP filled = PROTECT(pd_double_matrix(REAL_RO(args[0]), rows, columns));
  pd_fill_unobserved(work, &shape, REAL(filled));
  UNPROTECT(1);
  return filled;
}

SEXP fill_unobserved_call(SEXP values) {
  return pd_with_work(fill_unobserved, (const SEXP[]){values});
}
