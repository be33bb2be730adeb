/* The .Call entries of persistence.c. */
#ifndef PD_ENTRY_PERSISTENCE_H
#define PD_ENTRY_PERSISTENCE_H

#include "entry/entry.h"
#include "persistence/image.h"

/* Reads the list that new_filtration() makes in R. */
pd_filtration pd_read_filtration(SEXP filtration);

/* Reads the list that read_image() makes in R. The filtration keeps to the dimensions that the
 * image can have. */
pd_image pd_read_image(SEXP image, pd_filtration filtration);

/* The pd_diagram data frame, with where each pair is born and dies. `axes` is a named list with
 * the grid's double coordinates along each axis, or an integer n for the integers 1 to n. */
SEXP pd_diagram_to_r(const pd_diagram *diagram, SEXP axes, const pd_filtration *filtration);

SEXP grid_diagram_call(SEXP image, SEXP filtration);
SEXP grid_diagrams_call(SEXP images, SEXP filtration);
#define PD_PERSISTENCE_CALLS PD_CALL(grid_diagram, 2), PD_CALL(grid_diagrams, 2),

#endif
