/* The .Call entries of curves.c. */
#ifndef PD_ENTRY_CURVES_H
#define PD_ENTRY_CURVES_H

#include "entry/entry.h"

SEXP landscape_call(SEXP births, SEXP deaths, SEXP layers);
SEXP bar_ranges_call(SEXP diagrams, SEXP chosen);
SEXP summaries_call(SEXP diagrams, SEXP summary, SEXP seconds);
#define PD_CURVES_CALLS PD_CALL(landscape, 3), PD_CALL(bar_ranges, 2), PD_CALL(summaries, 3),

#endif
