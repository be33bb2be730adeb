/* The .Call entries of rst.c. */
#ifndef PD_ENTRY_RST_H
#define PD_ENTRY_RST_H

#include "entry/entry.h"

SEXP rst_fit_call(SEXP setup, SEXP k);
SEXP rst_simulate_call(SEXP fit, SEXP streams, SEXP steps, SEXP rounds);
SEXP rst_neighbour_distances_call(SEXP birth, SEXP death, SEXP k);
#define PD_RST_CALLS                                                                               \
  PD_CALL(rst_fit, 2), PD_CALL(rst_simulate, 4), PD_CALL(rst_neighbour_distances, 3),

#endif
