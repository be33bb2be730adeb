/* Distances and matchings for R. Diagrams come from read_diagram(), metrics from read_metric(). */
#include "entry/distance.h"

#include "distance/partners.h"
#include "distance/table.h"
#include "entry/diagram.h"
#include "entry/shapes.h"

#include <math.h>
#include <string.h>

typedef struct {
  double p, norm;
  const int *dimension;
  R_xlen_t dimension_count;
  bool essential;
} metric;

static metric read_metric(SEXP list) {
  SEXP dimension = pd_require_field(list, "dimension", INTSXP, PD_ANY_LENGTH);
  const metric how = {Rf_asReal(pd_field(list, "p")), Rf_asReal(pd_field(list, "norm")),
                      INTEGER_RO(dimension), XLENGTH(dimension),
                      Rf_asLogical(pd_field(list, "essential"))};
  pd_require(how.p >= 1 && how.norm >= 1 && how.dimension_count >= 1);
  return how;
}

/* The pairs that do not count are put on the diagonal, so positions stay row numbers. */
static const pd_prepared *prepare(pd_work *work, SEXP diagram, int dimension, bool essential) {
  const pd_columns rows = pd_read_columns(diagram);
  double *masked = NULL;
  for (size_t i = 0; i < rows.count; i++) {
    if (pd_row_counts(&rows, i, dimension, essential))
      continue;
    if (!masked)
      masked = memcpy(PD_NEW(work, double, rows.count), rows.death, rows.count * sizeof *masked);
    masked[i] = rows.birth[i];
  }
  return pd_prepare(work, rows.birth, masked ? masked : rows.death, rows.count);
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
  pd_require(TYPEOF(from.xs) == VECSXP && (Rf_isNull(from.ys) || TYPEOF(from.ys) == VECSXP));
  const pd_table table = {.p = from.how.p,
                          .norm = from.how.norm,
                          .rows = (size_t)Rf_xlength(from.xs),
                          .columns = (size_t)Rf_xlength(from.ys),
                          .prepare = prepare_listed,
                          .context = &from,
                          .cell_seconds = Rf_asReal(args[4])};
  const int *const range = INTEGER_RO(pd_require_vector(args[3], INTSXP, 2));
  const size_t first = (size_t)range[0] - 1, count = (size_t)range[1];
  const size_t cells =
      Rf_isNull(from.ys) ? table.rows * (table.rows - 1) / 2 : table.rows * table.columns;
  pd_require(range[0] >= 1 && range[1] >= 1 && first + count <= cells);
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
  pd_require(Rf_isNull(given) || TYPEOF(given) == VECSXP);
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
  const size_t room = pd_read_columns(args[0]).count + pd_read_columns(args[1]).count;
  pd_matching matching = {PD_NEW(work, pd_edge, room), 0};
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

static pd_spoke read_spoke(pd_work *work, SEXP diagram, const metric *how) {
  return (pd_spoke){.points = prepare(work, diagram, how->dimension[0], how->essential),
                    .count = pd_read_columns(diagram).count};
}

/* For the rows of all the diagrams in turn, their `partner` in the centre; and each `distance`. */
static SEXP partners_body(pd_work *work, const SEXP *args) {
  const metric how = read_metric(args[2]);
  const R_xlen_t count = XLENGTH(pd_require_vector(args[1], VECSXP, PD_ANY_LENGTH));
  const pd_spoke centre = read_spoke(work, args[0], &how);
  pd_spoke *const spokes = PD_NEW(work, pd_spoke, (size_t)count);
  size_t rows = 0;
  for (R_xlen_t i = 0; i < count; rows += spokes[i++].count) {
    pd_poll(work);
    spokes[i] = read_spoke(work, VECTOR_ELT(args[1], i), &how);
  }
  SEXP result = PROTECT(Rf_mkNamed(VECSXP, (const char *[]){"partner", "distance", ""}));
  int *const partner = INTEGER(SET_VECTOR_ELT(result, 0, Rf_allocVector(INTSXP, (R_xlen_t)rows)));
  double *const distance = REAL(SET_VECTOR_ELT(result, 1, Rf_allocVector(REALSXP, count)));
  for (size_t i = 0, first = 0; i < (size_t)count; first += spokes[i++].count)
    spokes[i].partner = partner + first;
  pd_match_to_centre(work, &centre, spokes, (size_t)count, how.p, how.norm, Rf_asReal(args[3]));
  for (R_xlen_t i = 0; i < count; i++)
    distance[i] = spokes[i].distance;
  for (size_t i = 0; i < rows; i++)
    partner[i] = row_number(partner[i]);
  UNPROTECT(1);
  return result;
}

SEXP partners_call(SEXP centre, SEXP diagrams, SEXP how, SEXP seconds) {
  return pd_with_work(partners_body, (SEXP[]){centre, diagrams, how, seconds});
}
