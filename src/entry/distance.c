/* Distances and matchings for R. Diagrams come from read_diagram(), metrics from read_metric(). */
#include "entry/distance.h"

#include "distance/table.h"

#include <math.h>
#include <string.h>

typedef struct {
  double p, norm;
  const int *dimension;
  R_xlen_t dimension_count;
  bool essential;
} metric;

static metric read_metric(SEXP list) {
  SEXP dimension = pd_field(list, "dimension");
  return (metric){Rf_asReal(pd_field(list, "p")), Rf_asReal(pd_field(list, "norm")),
                  INTEGER(dimension), XLENGTH(dimension),
                  Rf_asLogical(pd_field(list, "essential"))};
}

/* The pairs that do not count are put on the diagonal, so positions stay row numbers. */
static const pd_prepared *prepare(pd_work *work, SEXP diagram, int dimension, bool essential) {
  SEXP births = pd_field(diagram, "birth");
  const size_t count = (size_t)XLENGTH(births);
  const int *const dimensions = INTEGER(pd_field(diagram, "dimension"));
  const int *const marked = LOGICAL(pd_field(diagram, "essential"));
  const double *const birth = REAL(births), *const death = REAL(pd_field(diagram, "death"));
  double *masked = NULL;
  for (size_t i = 0; i < count; i++) {
    if (dimensions[i] == dimension &&
        (essential || !(marked[i] || isinf(birth[i]) || isinf(death[i]))))
      continue;
    if (!masked)
      masked = memcpy(PD_NEW(work, double, count), death, count * sizeof *death);
    masked[i] = birth[i];
  }
  return pd_prepare(work, birth, masked ? masked : death, count);
}

static SEXP distance_body(pd_work *work, const SEXP *args) {
  const metric how = read_metric(args[2]);
  double *const distances = PD_NEW(work, double, (size_t)how.dimension_count);
  const size_t mark = pd_mark(work);
  for (R_xlen_t k = 0; k < how.dimension_count; k++) {
    const pd_prepared *const x = prepare(work, args[0], how.dimension[k], how.essential);
    distances[k] = pd_distance(work, x, prepare(work, args[1], how.dimension[k], how.essential),
                               how.p, how.norm);
    pd_release(work, mark);
  }
  return pd_doubles(distances, (size_t)how.dimension_count);
}

SEXP distance_call(SEXP x, SEXP y, SEXP how) {
  return pd_with_work(distance_body, (SEXP[]){x, y, how});
}

typedef struct {
  SEXP xs, ys;
  metric how;
} lists;

static const pd_prepared *prepare_listed(pd_work *work, size_t index, const void *context) {
  const lists *const from = context;
  const R_xlen_t at = (R_xlen_t)index, rows = XLENGTH(from->xs);
  return prepare(work, at < rows ? VECTOR_ELT(from->xs, at) : VECTOR_ELT(from->ys, at - rows),
                 from->how.dimension[0], from->how.essential);
}

/* `range` is the first cell, counted from 1, and the number of cells. `seconds` is for one cell. */
static SEXP distance_pairs_body(pd_work *work, const SEXP *args) {
  const lists from = {args[0], args[1], read_metric(args[2])};
  const pd_table table = {.p = from.how.p,
                          .norm = from.how.norm,
                          .rows = (size_t)Rf_xlength(from.xs),
                          .columns = (size_t)Rf_xlength(from.ys),
                          .prepare = prepare_listed,
                          .context = &from,
                          .cell_seconds = Rf_asReal(args[4])};
  const size_t first = (size_t)INTEGER(args[3])[0] - 1, count = (size_t)INTEGER(args[3])[1];
  double *const distances = PD_NEW(work, double, count);
  pd_fill_table(work, &table, first, count, distances);
  return pd_doubles(distances, count);
}

SEXP distance_pairs_call(SEXP xs, SEXP ys, SEXP how, SEXP range, SEXP seconds) {
  return pd_with_work(distance_pairs_body, (SEXP[]){xs, ys, how, range, seconds});
}

static int row_number(int position) {
  return position == PD_UNMATCHED ? NA_INTEGER : position + 1;
}

static double budget_or(SEXP given, const char *name, double usual) {
  SEXP value = pd_field(given, name);
  return Rf_isNull(value) ? usual : Rf_asReal(value);
}

/* `given` is NULL, or a list of the budgets that are not as usual. */
static pd_budgets read_budgets(SEXP given) {
  const pd_budgets usual = pd_usual_budgets;
  return (pd_budgets){budget_or(given, "most_on_a_line", usual.most_on_a_line),
                      budget_or(given, "most_without_index", usual.most_without_index),
                      budget_or(given, "cold", usual.cold),
                      budget_or(given, "sampled", usual.sampled),
                      budget_or(given, "warm", usual.warm),
                      budget_or(given, "paths", usual.paths),
                      budget_or(given, "nearby", usual.nearby)};
}

/* The pairs, costliest first, with the distance and the bits of the solvers that found them. */
static SEXP matching_body(pd_work *work, const SEXP *args) {
  const metric how = read_metric(args[2]);
  const R_xlen_t room = XLENGTH(pd_field(args[0], "birth")) + XLENGTH(pd_field(args[1], "birth"));
  pd_matching matching = {PD_NEW(work, pd_edge, (size_t)room), 0};
  pd_strategy strategy = {read_budgets(args[3]), 0};
  const pd_prepared *const x = prepare(work, args[0], how.dimension[0], how.essential);
  const pd_prepared *const y = prepare(work, args[1], how.dimension[0], how.essential);
  const double distance = pd_match(work, x, y, how.p, how.norm, &strategy, &matching);
  pd_sort_edges(work, &matching);

  const R_xlen_t count = (R_xlen_t)matching.count;
  SEXP result =
      PROTECT(Rf_mkNamed(VECSXP, (const char *[]){"x", "y", "cost", "distance", "solvers", ""}));
  int *const x_row = INTEGER(SET_VECTOR_ELT(result, 0, Rf_allocVector(INTSXP, count)));
  int *const y_row = INTEGER(SET_VECTOR_ELT(result, 1, Rf_allocVector(INTSXP, count)));
  double *const cost = REAL(SET_VECTOR_ELT(result, 2, Rf_allocVector(REALSXP, count)));
  SET_VECTOR_ELT(result, 3, Rf_ScalarReal(distance));
  SET_VECTOR_ELT(result, 4, Rf_ScalarInteger((int)strategy.used));
  for (R_xlen_t k = 0; k < count; k++) {
    const pd_edge pair = matching.edges[k];
    x_row[k] = row_number(pair.x);
    y_row[k] = row_number(pair.y);
    cost[k] = pair.length;
  }
  UNPROTECT(1);
  return result;
}

SEXP matching_call(SEXP x, SEXP y, SEXP how, SEXP budgets) {
  return pd_with_work(matching_body, (SEXP[]){x, y, how, budgets});
}
