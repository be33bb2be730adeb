/* The .Call entries of rst.c. */
#ifndef PD_ENTRY_RST_H
#define PD_ENTRY_RST_H

#include "entry/entry.h"

#define PD_RST_CALLS

#endif
