/* The .Call entries of rst.c. */
#ifndef PD_ENTRY_RST_H
#define PD_ENTRY_RST_H

#include "entry/entry.h"

SEXP rst_fit_call(SEXP birth, SEXP death, SEXP k, SEXP alpha, SEXP bandwidth);
#define PD_RST_CALLS PD_CALL(rst_fit, 5),

#endif
