/* grid_diagram(), and the data frame of any diagram that comes from a grid. */
#include "entry/persistence.h"

#include "kde/scan.h"

#include <stdio.h>
#include <string.h>

enum { DIMENSION, BIRTH, DEATH, ESSENTIAL, FIRST_PLACE };
enum { POLLED_ROWS = 1 << 20 };

pd_filtration pd_read_filtration(SEXP filtration) {
  return (pd_filtration){.superlevel = Rf_asLogical(pd_field(filtration, "superlevel")),
                         .cubical = Rf_asLogical(pd_field(filtration, "cubical")),
                         .max_dimension = Rf_asInteger(pd_field(filtration, "max_dimension")),
                         .dust = Rf_asReal(pd_field(filtration, "dust"))};
}

static pd_shape shape_of(SEXP axes) {
  pd_shape shape = {.rank = Rf_length(axes), .size = {1, 1, 1}};
  for (int i = 0; i < shape.rank; i++) {
    SEXP axis = VECTOR_ELT(axes, i);
    shape.size[i] = (size_t)(Rf_isReal(axis) ? Rf_xlength(axis) : Rf_asInteger(axis));
  }
  return shape;
}

static SEXP add_column(SEXP frame, int column, SEXPTYPE type, size_t rows) {
  if (rows > POLLED_ROWS)
    R_CheckUserInterrupt();
  return SET_VECTOR_ELT(frame, column, Rf_allocVector(type, (R_xlen_t)rows));
}

static void add_values(SEXP frame, const pd_diagram *diagram, size_t rows) {
  int *dimension = INTEGER(add_column(frame, DIMENSION, INTSXP, rows));
  double *birth = REAL(add_column(frame, BIRTH, REALSXP, rows));
  double *death = REAL(add_column(frame, DEATH, REALSXP, rows));
  int *const essential = LOGICAL(add_column(frame, ESSENTIAL, LGLSXP, rows));
  memset(essential, 0, rows * sizeof *essential);
  essential[0] = TRUE;
  for (int d = 0; d < PD_MAX_RANK; d++) {
    const pd_pairs pairs = diagram->dimension[d];
    for (size_t i = 0; i < pairs.count; i++) {
      *dimension++ = d;
      *birth++ = pairs.birth[i];
      *death++ = pairs.death[i];
    }
  }
}

/* One column of places, which are indices if the axis is only a count. */
static void add_places(SEXP frame, int column, const pd_diagram *diagram, size_t rows, SEXP axes) {
  const pd_shape shape = shape_of(axes);
  const int along = (column - FIRST_PLACE) % shape.rank;
  const bool deaths = column - FIRST_PLACE >= shape.rank;
  uint32_t stride = 1;
  for (int i = 0; i < along; i++)
    stride *= (uint32_t)shape.size[i];
  SEXP axis = VECTOR_ELT(axes, along), places = add_column(frame, column, TYPEOF(axis), rows);
  const double *const coordinates = Rf_isReal(axis) ? REAL_RO(axis) : NULL;
  double *place = coordinates ? REAL(places) : NULL;
  int *place_index = coordinates ? NULL : INTEGER(places);
  for (int d = 0; d < PD_MAX_RANK; d++) {
    const pd_pairs pairs = diagram->dimension[d];
    const int32_t *const nodes = deaths ? pairs.death_node : pairs.birth_node;
    for (size_t i = 0; i < pairs.count; i++) {
      uint32_t index = along > 0 ? (uint32_t)nodes[i] / stride : (uint32_t)nodes[i];
      if (along < shape.rank - 1)
        index %= (uint32_t)shape.size[along];
      if (coordinates)
        *place++ = coordinates[index];
      else
        *place_index++ = (int)index + 1;
    }
  }
}

static SEXP prefixed(const char *prefix, SEXP name) {
  const void *const mark = vmaxget();
  const char *const text = Rf_translateCharUTF8(name);
  const size_t size = strlen(prefix) + strlen(text) + 1;
  char *const joined = R_alloc(size, 1);
  snprintf(joined, size, "%s%s", prefix, text);
  SEXP result = Rf_mkCharCE(joined, CE_UTF8);
  vmaxset(mark);
  return result;
}

static void add_attributes(SEXP frame, size_t rows, SEXP axes, const pd_filtration *filtration) {
  static const char *const fixed[] = {"dimension", "birth", "death", "essential"};
  const int rank = Rf_length(axes);
  SEXP axis_names = PROTECT(Rf_getAttrib(axes, R_NamesSymbol));
  SEXP names = PROTECT(Rf_allocVector(STRSXP, Rf_length(frame)));
  for (int i = 0; i < FIRST_PLACE; i++)
    SET_STRING_ELT(names, i, Rf_mkChar(fixed[i]));
  for (int i = 0; i < 2 * rank; i++)
    SET_STRING_ELT(names, FIRST_PLACE + i,
                   prefixed(i < rank ? "birth_" : "death_", STRING_ELT(axis_names, i % rank)));
  Rf_setAttrib(frame, R_NamesSymbol, names);
  SEXP classes = PROTECT(Rf_allocVector(STRSXP, 2));
  SET_STRING_ELT(classes, 0, Rf_mkChar("pd_diagram"));
  SET_STRING_ELT(classes, 1, Rf_mkChar("data.frame"));
  Rf_setAttrib(frame, R_ClassSymbol, classes);
  SEXP compact_rows = PROTECT(Rf_allocVector(INTSXP, 2));
  INTEGER(compact_rows)[0] = NA_INTEGER;
  INTEGER(compact_rows)[1] = -(int)rows;
  Rf_setAttrib(frame, R_RowNamesSymbol, compact_rows);
  SEXP direction = Rf_install("superlevel");
  Rf_setAttrib(frame, direction, PROTECT(Rf_ScalarLogical(filtration->superlevel)));
  SEXP cut = Rf_install("max_dimension"),
       highest = PROTECT(Rf_ScalarInteger(filtration->max_dimension));
  if (filtration->max_dimension < rank - 1)
    Rf_setAttrib(frame, cut, highest);
  UNPROTECT(6);
}

SEXP pd_diagram_to_r(const pd_diagram *diagram, SEXP axes, const pd_filtration *filtration) {
  size_t rows = 0;
  for (int d = 0; d < PD_MAX_RANK; d++)
    rows += diagram->dimension[d].count;
  SEXP frame = PROTECT(Rf_allocVector(VECSXP, FIRST_PLACE + 2 * Rf_length(axes)));
  add_values(frame, diagram, rows);
  for (int column = FIRST_PLACE; column < Rf_length(frame); column++)
    add_places(frame, column, diagram, rows, axes);
  add_attributes(frame, rows, axes, filtration);
  UNPROTECT(1);
  return frame;
}

static SEXP grid_diagram_body(pd_work *work, const SEXP *args) {
  const double *const values = REAL_RO(args[0]);
  const pd_shape shape = shape_of(args[1]);
  const pd_filtration filtration = pd_read_filtration(args[2]);
  if (!pd_scan(work, values, pd_node_count(&shape)).finite)
    return R_NilValue;
  const pd_diagram diagram = pd_persistence(work, values, &shape, &filtration);
  return pd_diagram_to_r(&diagram, args[1], &filtration);
}

/* NULL if a value is not finite. */
SEXP grid_diagram_call(SEXP values, SEXP axes, SEXP filtration) {
  return pd_with_work(grid_diagram_body, (SEXP[]){values, axes, filtration});
}
