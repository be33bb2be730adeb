/* The default null of pd_signal(): a list of two short diagrams for each column of `streams`. */
#include "entry/signal.h"

#include "core/random.h"
#include "entry/persistence.h"
#include "entry/shapes.h"
#include "signal/surrogates.h"

static SEXP surrogates_body(pd_work *work, const SEXP *args) {
  const pd_image image = pd_read_image(args[0], pd_read_filtration(args[1]));
  const R_xlen_t words = XLENGTH(pd_require_vector(args[2], INTSXP, PD_ANY_LENGTH));
  const R_xlen_t count = words / PD_STREAM_LENGTH;
  const pd_diagram *const diagrams =
      pd_surrogate_diagrams(work, &image, INTEGER_RO(args[2]), (size_t)count, Rf_asReal(args[3]));
  SEXP result = PROTECT(Rf_allocVector(VECSXP, 2 * count));
  for (R_xlen_t i = 0; i < 2 * count; i++)
    SET_VECTOR_ELT(result, i,
                   pd_diagram_to_r(&diagrams[i], pd_field(args[0], "axes"), &image.filtration));
  UNPROTECT(1);
  return result;
}

SEXP surrogates_call(SEXP image, SEXP filtration, SEXP streams, SEXP seconds) {
  return pd_with_work(surrogates_body, (SEXP[]){image, filtration, streams, seconds});
}
