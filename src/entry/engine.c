/* Entries for the engine. R has checked every argument, and counts from 1 where C counts from 0. */
#include "entry/engine.h"

#include <string.h>

bool pd_is_kind(SEXP list, const char *kind) {
  return strcmp(CHAR(Rf_asChar(pd_field(list, "kind"))), kind) == 0;
}

static pd_design read_design(pd_work *work, SEXP design) {
  SEXP group = pd_field(design, "group"), sizes = pd_field(design, "stratum_size");
  return (pd_design){(size_t)XLENGTH(group),
                     (size_t)XLENGTH(sizes),
                     Rf_asInteger(pd_field(design, "groups")),
                     pd_indices(work, group),
                     INTEGER_RO(sizes),
                     pd_optional_doubles(pd_field(design, "tally"))};
}

static pd_pool read_pool(pd_work *work, SEXP design, SEXP cells) {
  SEXP unit = pd_field(design, "unit");
  return (pd_pool){(size_t)XLENGTH(unit), (size_t)Rf_asInteger(pd_field(cells, "count")),
                   pd_indices(work, unit), pd_indices(work, pd_field(cells, "cell")),
                   pd_optional_doubles(pd_field(design, "weights"))};
}

static pd_draws read_draws(pd_work *work, SEXP draws) {
  SEXP columns = pd_field(draws, "columns");
  pd_draws read = {.count = (size_t)Rf_ncols(columns),
                   .observed_first = Rf_asLogical(pd_field(draws, "observed_first")) == TRUE};
  read.kind = pd_is_kind(draws, "shuffle")     ? PD_SHUFFLE
              : pd_is_kind(draws, "listed")    ? PD_LISTED
              : pd_is_kind(draws, "bootstrap") ? PD_BOOTSTRAP
                                               : PD_FRESH;
  if (read.kind == PD_LISTED)
    read.labels = pd_indices(work, columns);
  else
    read.streams = INTEGER_RO(columns);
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
                              .pool = read_pool(work, design, pd_field(args[0], "cells")),
                              .draws = read_draws(work, args[1]),
                              .count = (size_t)XLENGTH(specifications),
                              .seconds = Rf_asReal(pd_field(args[0], "seconds"))};
  const pd_support **const support = PD_NEW(work, const pd_support *, XLENGTH(supports));
  for (R_xlen_t i = 0; i < XLENGTH(supports); i++)
    support[i] = pd_read_support(work, VECTOR_ELT(supports, i));
  const pd_statistic **const statistics = PD_NEW(work, const pd_statistic *, experiment.count);
  experiment.statistics = statistics;
  experiment.results = pd_alloc(work, experiment.count, sizeof *experiment.results);
  const int *const on = pd_indices(work, pd_field(args[0], "on"));
  SEXP result = PROTECT(Rf_allocVector(VECSXP, (R_xlen_t)experiment.count));
  for (size_t s = 0; s < experiment.count; s++) {
    statistics[s] = pd_read_statistic(work, VECTOR_ELT(specifications, (R_xlen_t)s),
                                      on[s] < 0 ? NULL : support[on[s]], &experiment);
    SET_VECTOR_ELT(result, (R_xlen_t)s,
                   new_parts(statistics[s], pd_result_rows(&experiment, statistics[s]),
                             experiment.results[s]));
  }
  Rf_setAttrib(result, R_NamesSymbol, Rf_getAttrib(specifications, R_NamesSymbol));
  pd_run_experiment(work, &experiment, pd_read_errand(args[2]));
  UNPROTECT(1);
  return result;
}

SEXP run_experiment_call(SEXP experiment, SEXP draws, SEXP meanwhile) {
  return pd_with_work(run_experiment, (const SEXP[]){experiment, draws, meanwhile});
}

static SEXP enumerate(pd_work *work, const SEXP *args) {
  const pd_design design = read_design(work, args[0]);
  const size_t room = (size_t)Rf_asReal(args[2]);
  int *const labels = PD_NEW(work, int, room *design.units);
  const size_t count = pd_enumerate(work, &design, pd_indices(work, args[1]), labels, room);
  SEXP result = PROTECT(Rf_allocMatrix(INTSXP, (int)design.units, (int)count));
  pd_store_indices(result, labels);
  UNPROTECT(1);
  return result;
}

/* A matrix with a column of labels for each labelling. */
SEXP enumerate_call(SEXP design, SEXP twins, SEXP count) {
  return pd_with_work(enumerate, (const SEXP[]){design, twins, count});
}
