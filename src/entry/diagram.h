/* The .Call entries of diagram.c. */
#ifndef PD_ENTRY_DIAGRAM_H
#define PD_ENTRY_DIAGRAM_H

#include "entry/entry.h"

SEXP diagram_direction_call(SEXP diagram);
#define PD_DIAGRAM_CALLS PD_CALL(diagram_direction, 1),

#endif
