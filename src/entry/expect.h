/* Checks of the shapes that an entry relies on. R's side has checked the user's input, so a failure
 * here is a fault of the package or of an edited object, and becomes a classed error. */
#ifndef PD_ENTRY_EXPECT_H
#define PD_ENTRY_EXPECT_H

#include "entry/entry.h"

/* Does not return unless `holds`. `what` names the argument. Not for a parallel loop's tasks. */
void pd_expect(bool holds, const char *what);

/* Returns `x`, which must have this type, and this length unless that is PD_ANY_LENGTH. */
enum { PD_ANY_LENGTH = -1 };
SEXP pd_expect_vector(SEXP x, int type, R_xlen_t length, const char *what);

/* The same for the element of a list. */
SEXP pd_expect_field(SEXP list, const char *name, int type, R_xlen_t length);

#endif
