/* The .Call entries of signal.c. */
#ifndef PD_ENTRY_SIGNAL_H
#define PD_ENTRY_SIGNAL_H

#include "entry/entry.h"

SEXP surrogates_call(SEXP image, SEXP filtration, SEXP streams, SEXP seconds);
#define PD_SIGNAL_CALLS PD_CALL(surrogates, 4),

#endif
