/* The .Call entries of diagram.c. */
#ifndef PD_ENTRY_DIAGRAM_H
#define PD_ENTRY_DIAGRAM_H

#include "entry/entry.h"

#define PD_DIAGRAM_CALLS

#endif
