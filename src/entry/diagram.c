/* The check that stands between a diagram object, which users can edit, and the kernels. */
#include "entry/diagram.h"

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
