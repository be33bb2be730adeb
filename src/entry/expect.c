/* Raises the error for an argument of the wrong shape. */
#include "entry/expect.h"

void pd_expect(bool holds, const char *what) {
  if (holds)
    return;
  SEXP package = PROTECT(R_FindNamespace(PROTECT(Rf_mkString("pdcompare"))));
  SEXP function = Rf_install("abort_malformed");
  Rf_eval(PROTECT(Rf_lang2(function, PROTECT(Rf_mkString(what)))), package);
  UNPROTECT(4);
}

SEXP pd_expect_vector(SEXP x, int type, R_xlen_t length, const char *what) {
  pd_expect(TYPEOF(x) == type && (length == PD_ANY_LENGTH || XLENGTH(x) == length), what);
  return x;
}

SEXP pd_expect_field(SEXP list, const char *name, int type, R_xlen_t length) {
  pd_expect_vector(list, VECSXP, PD_ANY_LENGTH, name);
  return pd_expect_vector(pd_field(list, name), type, length, name);
}
