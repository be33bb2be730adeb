/* The RST model, for R. R has checked the arguments' values, and their shapes are checked here. */
#include "entry/rst.h"

#include "entry/shapes.h"
#include "rst/simulate.h"

static const double *doubles_of(SEXP list, const char *name, R_xlen_t length) {
  return REAL_RO(pd_require_field(list, name, REALSXP, length));
}

static int read_k(SEXP k) {
  const int neighbours = Rf_asInteger(k);
  pd_require(neighbours >= 1 && neighbours <= RST_MAX_K);
  return neighbours;
}

/* The estimate as a list, or the outcome as an integer if no fit exists. */
static SEXP fit_body(pd_work *work, const SEXP *args) {
  SEXP setup = args[0], birth = pd_require_field(setup, "birth", REALSXP, PD_ANY_LENGTH);
  const double *const alpha = doubles_of(setup, "alpha_bounds", 2);
  const double *const bandwidth = doubles_of(setup, "given_bandwidth", 2);
  const rst_options options = {.k = read_k(args[1]),
                               .alpha_low = alpha[0],
                               .alpha_high = alpha[1],
                               .bandwidth = {bandwidth[0], bandwidth[1]}};
  rst_estimate estimate;
  const rst_outcome outcome = rst_fit(work, REAL(birth), doubles_of(setup, "death", XLENGTH(birth)),
                                      (size_t)XLENGTH(birth), &options, &estimate);
  if (outcome != RST_FITTED)
    return Rf_ScalarInteger((int)outcome);
  const size_t terms = (size_t)options.k + 1;
  SEXP result = PROTECT(
      Rf_mkNamed(VECSXP, (const char *[]){"coefficients", "vcov", "loglik", "bandwidth", ""}));
  SET_VECTOR_ELT(result, 0, pd_doubles(estimate.coef, terms));
  SET_VECTOR_ELT(result, 1, pd_doubles(estimate.vcov, terms * terms));
  SET_VECTOR_ELT(result, 2, Rf_ScalarReal(estimate.loglik));
  SET_VECTOR_ELT(result, 3, pd_doubles(estimate.bandwidth, 2));
  UNPROTECT(1);
  return result;
}

SEXP rst_fit_call(SEXP setup, SEXP k) {
  return pd_with_work(fit_body, (const SEXP[]){setup, k});
}

static double *new_column(SEXP list, size_t index, size_t count) {
  return REAL(SET_VECTOR_ELT(list, (R_xlen_t)index, Rf_allocVector(REALSXP, (R_xlen_t)count)));
}

/* The lower and higher ends of each replicate's pairs, and the acceptance rates. NULL if the fit's
 * laws cannot be sampled. */
static SEXP simulate_body(pd_work *work, const SEXP *args) {
  SEXP fit = args[0], birth = pd_require_field(fit, "birth", REALSXP, PD_ANY_LENGTH);
  SEXP streams = pd_require_vector(args[1], INTSXP, PD_ANY_LENGTH);
  const size_t count = (size_t)XLENGTH(birth), total = (size_t)XLENGTH(streams) / PD_STREAM_LENGTH;
  const double *const bandwidth = doubles_of(fit, "bandwidth", 2);
  const rst_options options = {.k = read_k(pd_field(fit, "k")),
                               .bandwidth = {bandwidth[0], bandwidth[1]}};
  rst_model model;
  if (rst_model_of(work, REAL(birth), doubles_of(fit, "death", XLENGTH(birth)), count, &options,
                   &model) != RST_FITTED)
    return R_NilValue;

  SEXP result = PROTECT(Rf_mkNamed(VECSXP, (const char *[]){"lower", "higher", "acceptance", ""}));
  SEXP lower = SET_VECTOR_ELT(result, 0, Rf_allocVector(VECSXP, (R_xlen_t)total));
  SEXP higher = SET_VECTOR_ELT(result, 1, Rf_allocVector(VECSXP, (R_xlen_t)total));
  double *const acceptance = new_column(result, 2, total);
  rst_replicate *const replicates = PD_NEW(work, rst_replicate, total);
  for (size_t i = 0; i < total; i++)
    replicates[i] =
        (rst_replicate){.stream = pd_stream_from(INTEGER(streams) + i * PD_STREAM_LENGTH),
                        .lower = new_column(lower, i, count),
                        .higher = new_column(higher, i, count)};
  const rst_chain chain = {doubles_of(fit, "coefficients", options.k + 1), Rf_asInteger(args[2]),
                           Rf_asInteger(args[3])};
  const bool drawn = rst_simulate(work, &model, &chain, replicates, total);
  for (size_t i = 0; i < total; i++)
    acceptance[i] = replicates[i].acceptance;
  UNPROTECT(1);
  return drawn ? result : R_NilValue;
}

SEXP rst_simulate_call(SEXP fit, SEXP streams, SEXP steps, SEXP rounds) {
  return pd_with_work(simulate_body, (const SEXP[]){fit, streams, steps, rounds});
}

static SEXP distances_body(pd_work *work, const SEXP *args) {
  const int count = Rf_length(pd_require_vector(args[0], REALSXP, PD_ANY_LENGTH));
  const int k = read_k(args[2]);
  pd_require_vector(args[1], REALSXP, count);
  pd_require(count > k);
  SEXP result = PROTECT(Rf_allocMatrix(REALSXP, count, k));
  const rst_sites sites = rst_sites_of(work, REAL(args[0]), REAL(args[1]), (size_t)count);
  rst_neighbour_distances(work, &sites, k, REAL(result));
  UNPROTECT(1);
  return result;
}

SEXP rst_neighbour_distances_call(SEXP birth, SEXP death, SEXP k) {
  return pd_with_work(distances_body, (const SEXP[]){birth, death, k});
}
