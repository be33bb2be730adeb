/* The .Call entries of kde.c. */
#ifndef PD_ENTRY_KDE_H
#define PD_ENTRY_KDE_H

#include "entry/entry.h"

#define PD_KDE_CALLS

#endif
