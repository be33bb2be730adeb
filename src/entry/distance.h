/* The .Call entries of distance.c. */
#ifndef PD_ENTRY_DISTANCE_H
#define PD_ENTRY_DISTANCE_H

#include "entry/entry.h"

#define PD_DISTANCE_CALLS

#endif
