/* Entries for the engine. R counts from 1 where C counts from 0. */
#include "entry/engine.h"

#include "entry/pool.h"
#include "statistic/variances.h"

#include <string.h>

bool pd_is_kind(SEXP list, const char *kind) {
  return strcmp(CHAR(Rf_asChar(pd_field(list, "kind"))), kind) == 0;
}

static pd_design read_design(pd_work *work, SEXP design) {
  SEXP sizes = pd_field(design, "stratum_size");
  const size_t units = pd_total_size(sizes);
  const int groups = Rf_asInteger(pd_field(design, "groups"));
  pd_require(groups > 0 && groups <= UINT16_MAX);
  return (pd_design){units, (size_t)XLENGTH(sizes), groups,
                     pd_indices(work, pd_field(design, "group"), units, (size_t)groups),
                     INTEGER_RO(sizes)};
}

static pd_pool read_pool(pd_work *work, SEXP design, size_t units, SEXP cells) {
  SEXP unit = pd_field(design, "unit"), cell = pd_field(cells, "cell");
  pd_pool pool = {.rows = (size_t)Rf_xlength(unit)};
  pool.unit = pd_indices(work, unit, pool.rows, units);
  pool.weight = pd_optional_counted(pd_field(design, "weights"), pool.rows);
  if (!Rf_isNull(cell)) {
    pool.cells = (size_t)Rf_asInteger(pd_field(cells, "count"));
    pool.cell = pd_indices(work, cell, pool.rows, pool.cells);
  }
  return pool;
}

static pd_draws read_draws(pd_work *work, SEXP draws, const pd_design *design) {
  SEXP columns = pd_field(draws, "columns");
  pd_draws read = {.count = (size_t)Rf_ncols(columns),
                   .observed_first = Rf_asLogical(pd_field(draws, "observed_first")) == TRUE};
  read.kind = pd_is_kind(draws, "shuffle")     ? PD_SHUFFLE
              : pd_is_kind(draws, "listed")    ? PD_LISTED
              : pd_is_kind(draws, "bootstrap") ? PD_BOOTSTRAP
                                               : PD_FRESH;
  if (read.kind == PD_LISTED) {
    read.labels = pd_indices(work, columns, read.count * design->units, (size_t)design->groups);
  } else {
    pd_require(Rf_nrows(columns) == PD_STREAM_LENGTH);
    read.streams = INTEGER_RO(columns);
  }
  pd_require(read.kind != PD_BOOTSTRAP || design->groups == 1);
  return read;
}

/* A named list with a matrix for each part, which `results` gets too. */
static SEXP new_parts(const pd_statistic *statistic, size_t rows, double **results) {
  int count = 0;
  while (count < PD_MAX_PARTS && statistic->parts[count].name)
    count++;
  SEXP parts = PROTECT(Rf_allocVector(VECSXP, count));
  SEXP names = PROTECT(Rf_allocVector(STRSXP, count));
  for (int i = 0; i < count; i++) {
    const pd_part part = statistic->parts[i];
    SET_STRING_ELT(names, i, Rf_mkChar(part.name));
    results[i] =
        REAL(SET_VECTOR_ELT(parts, i, Rf_allocMatrix(REALSXP, (int)rows, (int)part.width)));
  }
  Rf_setAttrib(parts, R_NamesSymbol, names);
  UNPROTECT(2);
  return parts;
}

static SEXP run_experiment(pd_work *work, const SEXP *args) {
  SEXP design = pd_field(args[0], "design"), supports = pd_field(args[0], "supports");
  SEXP specifications = pd_field(args[0], "statistics");
  pd_experiment experiment = {.design = read_design(work, design),
                              .count = (size_t)XLENGTH(specifications),
                              .seconds = Rf_asReal(pd_field(args[0], "seconds"))};
  experiment.pool = read_pool(work, design, experiment.design.units, pd_field(args[0], "cells"));
  experiment.draws = read_draws(work, args[1], &experiment.design);
  const pd_support **const support = PD_NEW(work, const pd_support *, XLENGTH(supports));
  for (R_xlen_t i = 0; i < XLENGTH(supports); i++)
    support[i] = pd_read_support(work, VECTOR_ELT(supports, i), &experiment.pool);
  const pd_statistic **const statistics = PD_NEW(work, const pd_statistic *, experiment.count);
  experiment.statistics = statistics;
  experiment.results = pd_alloc(work, experiment.count, sizeof *experiment.results);
  /* A statistic with no support is on the one after the last. */
  const int *const on =
      pd_indices(work, pd_field(args[0], "on"), experiment.count, (size_t)XLENGTH(supports) + 1);
  SEXP result = PROTECT(Rf_allocVector(VECSXP, (R_xlen_t)experiment.count));
  for (size_t s = 0; s < experiment.count; s++) {
    statistics[s] =
        pd_read_statistic(work, VECTOR_ELT(specifications, (R_xlen_t)s),
                          on[s] < XLENGTH(supports) ? support[on[s]] : NULL, &experiment);
    SET_VECTOR_ELT(result, (R_xlen_t)s,
                   new_parts(statistics[s], experiment.draws.count, experiment.results[s]));
  }
  Rf_setAttrib(result, R_NamesSymbol, Rf_getAttrib(specifications, R_NamesSymbol));
  pd_run_experiment(work, &experiment);
  UNPROTECT(1);
  return result;
}

SEXP run_experiment_call(SEXP experiment, SEXP draws) {
  return pd_with_work(run_experiment, (const SEXP[]){experiment, draws});
}

static SEXP node_variances(pd_work *work, const SEXP *args) {
  const pd_design design = read_design(work, args[1]);
  const pd_pool pool = read_pool(work, args[1], design.units, args[2]);
  const pd_sparse matrix = pd_read_sparse(args[0], pool.cells);
  SEXP variances = PROTECT(Rf_allocVector(REALSXP, (R_xlen_t)matrix.nodes));
  pd_node_variances(work, &matrix, &design, &pool, REAL(variances));
  UNPROTECT(1);
  return variances;
}

SEXP node_variances_call(SEXP matrix, SEXP design, SEXP cells) {
  return pd_with_work(node_variances, (const SEXP[]){matrix, design, cells});
}

static SEXP enumerate(pd_work *work, const SEXP *args) {
  const pd_design design = read_design(work, args[0]);
  const size_t room = (size_t)Rf_asReal(args[2]);
  int *const labels = PD_NEW(work, int, room *design.units);
  int *const twin = PD_NEW(work, int, design.groups);
  pd_require(Rf_length(args[1]) == design.groups);
  for (int g = 0; g < design.groups; g++) {
    twin[g] = INTEGER_RO(args[1])[g] - 1;
    pd_require(twin[g] < g);
  }
  const size_t count = pd_enumerate(work, &design, twin, labels, room);
  SEXP result = PROTECT(Rf_allocMatrix(INTSXP, (int)design.units, (int)count));
  pd_store_indices(result, labels);
  UNPROTECT(1);
  return result;
}

/* A matrix with a column of labels for each labelling. */
SEXP enumerate_call(SEXP design, SEXP twins, SEXP count) {
  return pd_with_work(enumerate, (const SEXP[]){design, twins, count});
}
