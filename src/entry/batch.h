/* The .Call entries of batch.c. */
#ifndef PD_ENTRY_BATCH_H
#define PD_ENTRY_BATCH_H

#include "entry/entry.h"

#define PD_BATCH_CALLS

#endif
