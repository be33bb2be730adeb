/* The .Call entries of group.c. */
#ifndef PD_ENTRY_GROUP_H
#define PD_ENTRY_GROUP_H

#include "entry/entry.h"

#define PD_GROUP_CALLS

#endif
