/* The .Call entries of distance.c. */
#ifndef PD_ENTRY_DISTANCE_H
#define PD_ENTRY_DISTANCE_H

#include "entry/entry.h"

SEXP distance_call(SEXP x, SEXP y, SEXP how);
SEXP distance_pairs_call(SEXP xs, SEXP ys, SEXP how, SEXP range, SEXP seconds);
SEXP matching_call(SEXP x, SEXP y, SEXP how, SEXP budgets);
SEXP partners_call(SEXP centre, SEXP diagrams, SEXP how, SEXP seconds);
#define PD_DISTANCE_CALLS                                                                          \
  PD_CALL(distance, 3), PD_CALL(distance_pairs, 5), PD_CALL(matching, 4), PD_CALL(partners, 4),

#endif
