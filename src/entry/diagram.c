/* The constructor of a diagram object, and the check that stands between one, which users can edit,
 * and the kernels. */
#include "entry/diagram.h"

#include "entry/shapes.h"

#include <math.h>
#include <string.h>

void pd_make_diagram(SEXP columns, int superlevel) {
  SEXP classes = PROTECT(Rf_allocVector(STRSXP, 2));
  SET_STRING_ELT(classes, 0, Rf_mkChar("pd_diagram"));
  SET_STRING_ELT(classes, 1, Rf_mkChar("data.frame"));
  Rf_setAttrib(columns, R_ClassSymbol, classes);
  const int rows = Rf_length(VECTOR_ELT(columns, 0));
  SEXP compact_rows = PROTECT(Rf_allocVector(INTSXP, rows ? 2 : 0));
  if (rows) {
    INTEGER(compact_rows)[0] = NA_INTEGER;
    INTEGER(compact_rows)[1] = -rows;
  }
  Rf_setAttrib(columns, R_RowNamesSymbol, compact_rows);
  SEXP direction = Rf_install("superlevel");
  Rf_setAttrib(columns, direction, PROTECT(Rf_ScalarLogical(superlevel)));
  UNPROTECT(3);
}

pd_columns pd_read_columns(SEXP diagram) {
  SEXP birth = pd_require_field(diagram, "birth", REALSXP, PD_ANY_LENGTH);
  const R_xlen_t rows = XLENGTH(birth);
  return (pd_columns){(size_t)rows,
                      INTEGER_RO(pd_require_field(diagram, "dimension", INTSXP, rows)),
                      LOGICAL_RO(pd_require_field(diagram, "essential", LGLSXP, rows)),
                      REAL_RO(birth), REAL_RO(pd_require_field(diagram, "death", REALSXP, rows))};
}

bool pd_row_counts(const pd_columns *columns, size_t row, int dimension, bool essential) {
  return columns->dimension[row] == dimension &&
         (essential ||
          !(columns->essential[row] || isinf(columns->birth[row]) || isinf(columns->death[row])));
}

SEXP new_diagram_call(SEXP columns, SEXP superlevel) {
  pd_require(TYPEOF(columns) == VECSXP && XLENGTH(columns) > 0);
  SEXP diagram = PROTECT(Rf_shallow_duplicate(columns));
  pd_make_diagram(diagram, Rf_asLogical(superlevel));
  UNPROTECT(1);
  return diagram;
}

static bool is_column(SEXP column, int type, R_xlen_t rows) {
  return TYPEOF(column) == type && !Rf_isObject(column) && XLENGTH(column) == rows;
}

/* TRUE if some pair falls and none rises, FALSE for the reverse, and NA if all lie on the diagonal.
 * NULL unless the four columns are sound and the pairs run one way. */
SEXP diagram_direction_call(SEXP diagram) {
  if (TYPEOF(diagram) != VECSXP)
    return R_NilValue;
  SEXP dimension = pd_field(diagram, "dimension"), essential = pd_field(diagram, "essential");
  SEXP birth = pd_field(diagram, "birth"), death = pd_field(diagram, "death");
  const R_xlen_t rows = Rf_xlength(birth);
  if (!is_column(dimension, INTSXP, rows) || !is_column(essential, LGLSXP, rows) ||
      !is_column(birth, REALSXP, rows) || !is_column(death, REALSXP, rows))
    return R_NilValue;
  const int *const dimensions = INTEGER_RO(dimension), *const essentials = LOGICAL_RO(essential);
  const double *const births = REAL_RO(birth), *const deaths = REAL_RO(death);
  bool falls = false, rises = false;
  for (R_xlen_t i = 0; i < rows; i++) {
    if (dimensions[i] < 0 || essentials[i] == NA_LOGICAL || ISNAN(births[i]) || ISNAN(deaths[i]))
      return R_NilValue;
    falls |= births[i] > deaths[i];
    rises |= births[i] < deaths[i];
  }
  if (falls && rises)
    return R_NilValue;
  return Rf_ScalarLogical(falls || rises ? falls : NA_LOGICAL);
}

/* For each element of a list, whether it is a sound pd_diagram whose attribute states its
 * direction. read_diagram() would return those as they are. */
SEXP ready_diagrams_call(SEXP list) {
  SEXP name = Rf_install("superlevel");
  const R_xlen_t count = XLENGTH(pd_require_vector(list, VECSXP, PD_ANY_LENGTH));
  SEXP ready = PROTECT(Rf_allocVector(LGLSXP, count));
  for (R_xlen_t i = 0; i < count; i++) {
    R_CheckUserInterrupt();
    SEXP x = VECTOR_ELT(list, i);
    SEXP direction = PROTECT(Rf_inherits(x, "pd_diagram") ? diagram_direction_call(x) : R_NilValue);
    LOGICAL(ready)
    [i] = !Rf_isNull(direction) && R_compute_identical(direction, Rf_getAttrib(x, name), 0);
    UNPROTECT(1);
  }
  UNPROTECT(1);
  return ready;
}

/* The dimensions of the rows of some diagrams, with each run of equal ones given once. */
static SEXP dimensions_body(pd_work *work, const SEXP *args) {
  size_t count = 0, room = 1;
  double *found = PD_NEW(work, double, room);
  for (R_xlen_t k = XLENGTH(pd_require_vector(args[0], VECSXP, PD_ANY_LENGTH)); k-- > 0;) {
    pd_poll(work);
    const pd_columns rows = pd_read_columns(VECTOR_ELT(args[0], k));
    for (size_t i = 0; i < rows.count; i++) {
      if (count && found[count - 1] == rows.dimension[i])
        continue;
      if (count == room)
        found = pd_grow(work, found, room *= 2, sizeof *found);
      found[count++] = rows.dimension[i];
    }
  }
  return pd_doubles(found, count);
}

SEXP dimensions_call(SEXP diagrams) {
  return pd_with_work(dimensions_body, &diagrams);
}

static bool is_bare_matrix(SEXP x) {
  if (TYPEOF(x) != REALSXP || Rf_isObject(x) || !Rf_isMatrix(x) || Rf_ncols(x) != 2)
    return false;
  SEXP names = Rf_getAttrib(x, R_DimNamesSymbol);
  if (Rf_isNull(names))
    return true;
  SEXP columns = VECTOR_ELT(names, 1);
  return Rf_isNull(VECTOR_ELT(names, 0)) && Rf_isString(columns) &&
         strcmp(CHAR(STRING_ELT(columns, 0)), "birth") == 0 &&
         strcmp(CHAR(STRING_ELT(columns, 1)), "death") == 0;
}

/* A bare matrix of births and deaths is what loops pass most, so it skips the general import. NULL
 * for anything else, and for values that the import must judge: those that are missing, run both
 * ways, or are so large that they may stand for infinity. */
SEXP bare_diagram_call(SEXP x) {
  const double largest_plain = 1e38;
  if (!is_bare_matrix(x))
    return R_NilValue;
  R_CheckUserInterrupt();
  const size_t rows = (size_t)Rf_nrows(x);
  const double *const birth = REAL_RO(x), *const death = birth + rows;
  for (size_t i = 0; i < 2 * rows; i++)
    if (fabs(birth[i]) > largest_plain && isfinite(birth[i]))
      return R_NilValue;
  SEXP diagram =
      PROTECT(Rf_mkNamed(VECSXP, (const char *[]){"dimension", "birth", "death", "essential", ""}));
  int *const dimension =
      INTEGER(SET_VECTOR_ELT(diagram, 0, Rf_allocVector(INTSXP, (R_xlen_t)rows)));
  SET_VECTOR_ELT(diagram, 1, pd_doubles(birth, rows));
  SET_VECTOR_ELT(diagram, 2, pd_doubles(death, rows));
  int *const essential =
      LOGICAL(SET_VECTOR_ELT(diagram, 3, Rf_allocVector(LGLSXP, (R_xlen_t)rows)));
  for (size_t i = 0; i < rows; i++) {
    dimension[i] = 0;
    essential[i] = isinf(birth[i]) || isinf(death[i]);
  }
  SEXP direction = diagram_direction_call(diagram);
  const bool is_sound = !Rf_isNull(direction);
  if (is_sound)
    pd_make_diagram(diagram, Rf_asLogical(direction));
  UNPROTECT(1);
  return is_sound ? diagram : R_NilValue;
}
