/* R's way into the RST model. R has checked every argument. */
#include "entry/rst.h"

#include "rst/rst.h"

/* The estimate as a list, or the outcome as an integer if no fit exists. */
static SEXP fit_body(pd_work *work, const SEXP *args) {
  const double *const alpha = REAL(args[3]), *const bandwidth = REAL(args[4]);
  const rst_options options = {
      Rf_asInteger(args[2]), alpha[0], alpha[1], {bandwidth[0], bandwidth[1]}};
  rst_estimate estimate;
  const rst_outcome outcome =
      rst_fit(work, REAL(args[0]), REAL(args[1]), (size_t)XLENGTH(args[0]), &options, &estimate);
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

SEXP rst_fit_call(SEXP birth, SEXP death, SEXP k, SEXP alpha, SEXP bandwidth) {
  return pd_with_work(fit_body, (const SEXP[]){birth, death, k, alpha, bandwidth});
}
