/* Entries for fitting a lattice to long tails. `points` is a double matrix of up to three columns.
 */
#include "entry/tails.h"

#include "core/quantile.h"
#include "entry/kde.h"
#include "kde/tails.h"

static SEXP outline_columns(pd_work *work, const SEXP *args) {
  const pd_cloud cloud = pd_read_cloud(args[0], R_NilValue);
  SEXP columns = PROTECT(Rf_allocVector(VECSXP, Rf_ncols(args[0])));
  const size_t mark = pd_mark(work);
  for (int a = 0; a < Rf_length(columns); a++) {
    const pd_outline outline =
        pd_outline_of(work, cloud.coordinate[a], cloud.count,
                      pd_counted_doubles(args[1], (size_t)Rf_length(columns))[a]);
    SET_VECTOR_ELT(columns, a, pd_doubles(outline.values, outline.count));
    pd_release(work, mark);
  }
  UNPROTECT(1);
  return columns;
}

/* A list of vectors. */
SEXP outline_columns_call(SEXP points, SEXP widths) {
  return pd_with_work(outline_columns, (const SEXP[]){points, widths});
}

static SEXP weighted_quantile(pd_work *work, const SEXP *args) {
  const size_t count = (size_t)XLENGTH(args[0]);
  pd_require(count > 0);
  return Rf_ScalarReal(pd_weighted_quantile(
      work, REAL_RO(args[0]), pd_counted_doubles(args[1], count), count, Rf_asReal(args[2])));
}

SEXP weighted_quantile_call(SEXP values, SEXP weights, SEXP share) {
  return pd_with_work(weighted_quantile, (const SEXP[]){values, weights, share});
}

static SEXP central_box(pd_work *work, const SEXP *args) {
  const pd_cloud cloud = pd_read_cloud(args[0], args[1]);
  const int rank = Rf_ncols(args[0]);
  double box[1 + PD_MAX_RANK];
  box[0] = pd_central_box(work, &cloud, rank, pd_counted_doubles(args[2], (size_t)rank),
                          Rf_asReal(args[3]), box + 1);
  return pd_doubles(box, 1 + (size_t)rank);
}

/* The half-width, and then the centre. */
SEXP central_box_call(SEXP points, SEXP weights, SEXP bandwidth, SEXP share) {
  return pd_with_work(central_box, (const SEXP[]){points, weights, bandwidth, share});
}

static SEXP move_runs(pd_work *work, const SEXP *args) {
  pd_require(Rf_length(args[1]) == Rf_ncols(args[0]));
  SEXP moved = PROTECT(Rf_duplicate(args[0]));
  const size_t rows = (size_t)Rf_nrows(moved);
  for (int a = 0; a < Rf_ncols(moved); a++) {
    SEXP axis = VECTOR_ELT(args[1], a);
    if (Rf_isNull(axis))
      continue;
    SEXP low = pd_field(axis, "low");
    const pd_runs runs = {(size_t)XLENGTH(low), REAL_RO(low),
                          pd_counted_doubles(pd_field(axis, "start"), (size_t)XLENGTH(low))};
    pd_move_runs(work, &runs, REAL(moved) + (size_t)a * rows, rows);
  }
  UNPROTECT(1);
  return moved;
}

/* `runs` has NULL or a result of find_runs() for each column. */
SEXP move_runs_call(SEXP points, SEXP runs) {
  return pd_with_work(move_runs, (const SEXP[]){points, runs});
}

static SEXP lies_outside(pd_work *work, const SEXP *args) {
  const kde_lattice lattice = pd_read_lattice(args[1]);
  const pd_cloud cloud = pd_read_cloud_on(args[0], R_NilValue, &lattice);
  SEXP outside = PROTECT(Rf_allocVector(LGLSXP, (R_xlen_t)cloud.count));
  pd_mark_outside(work, &cloud, &lattice, LOGICAL(outside));
  UNPROTECT(1);
  return outside;
}

SEXP lies_outside_call(SEXP points, SEXP lattice) {
  return pd_with_work(lies_outside, (const SEXP[]){points, lattice});
}
