/* pd_require() for the type and length of a vector. */
#ifndef PD_ENTRY_SHAPES_H
#define PD_ENTRY_SHAPES_H

#include "entry/entry.h"

enum { PD_ANY_LENGTH = -1 };

/* Returns `x`. */
static inline SEXP pd_require_vector(SEXP x, int type, R_xlen_t length) {
  pd_require(TYPEOF(x) == type && (length == PD_ANY_LENGTH || XLENGTH(x) == length));
  return x;
}

/* Returns the element of a list. */
static inline SEXP pd_require_field(SEXP list, const char *name, int type, R_xlen_t length) {
  pd_require_vector(list, VECSXP, PD_ANY_LENGTH);
  return pd_require_vector(pd_field(list, name), type, length);
}

#endif
