/* The .Call entries of cycles.c. */
#ifndef PD_ENTRY_CYCLES_H
#define PD_ENTRY_CYCLES_H

#include "entry/entry.h"

SEXP cycles_call(SEXP images, SEXP filtration);
#define PD_CYCLES_CALLS PD_CALL(cycles, 2),

#endif
