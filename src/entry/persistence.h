/* The .Call entries of persistence.c. */
#ifndef PD_ENTRY_PERSISTENCE_H
#define PD_ENTRY_PERSISTENCE_H

#include "entry/entry.h"

#define PD_PERSISTENCE_CALLS

#endif
