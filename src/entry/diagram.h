/* The .Call entries of diagram.c. */
#ifndef PD_ENTRY_DIAGRAM_H
#define PD_ENTRY_DIAGRAM_H

#include "entry/entry.h"

/* Turns a named list of columns into a pd_diagram, in place. `superlevel` is an R logical. */
void pd_make_diagram(SEXP columns, int superlevel);

/* The columns of a diagram that read_diagram() has passed, after a check of their shapes. */
typedef struct {
  size_t count;
  const int *dimension, *essential;
  const double *birth, *death;
} pd_columns;

pd_columns pd_read_columns(SEXP diagram);

/* Whether a row is of this dimension and, unless the `essential` classes count, is not one. */
bool pd_row_counts(const pd_columns *columns, size_t row, int dimension, bool essential);

SEXP new_diagram_call(SEXP columns, SEXP superlevel);
SEXP diagram_direction_call(SEXP diagram);
SEXP bare_diagram_call(SEXP x);
SEXP ready_diagrams_call(SEXP list);
SEXP dimensions_call(SEXP diagrams);
#define PD_DIAGRAM_CALLS                                                                           \
  PD_CALL(new_diagram, 2), PD_CALL(diagram_direction, 1), PD_CALL(bare_diagram, 1),                \
      PD_CALL(ready_diagrams, 1), PD_CALL(dimensions, 1),

#endif
