/* The .Call entries of tails.c. */
#ifndef PD_ENTRY_TAILS_H
#define PD_ENTRY_TAILS_H

#include "entry/entry.h"

SEXP outline_columns_call(SEXP points, SEXP widths);
SEXP weighted_quantile_call(SEXP values, SEXP weights, SEXP share);
SEXP central_box_call(SEXP points, SEXP weights, SEXP bandwidth, SEXP share);
SEXP move_runs_call(SEXP points, SEXP runs);
SEXP lies_outside_call(SEXP points, SEXP lattice);
#define PD_TAILS_CALLS                                                                             \
  PD_CALL(outline_columns, 2), PD_CALL(weighted_quantile, 3), PD_CALL(central_box, 4),             \
      PD_CALL(move_runs, 2), PD_CALL(lies_outside, 2),

#endif
