/* Landscapes and the other summaries of diagrams, for R. */
#include "entry/curves.h"

#include "curves/landscape.h"
#include "curves/vectors.h"
#include "entry/diagram.h"
#include "entry/shapes.h"

#include <limits.h>
#include <math.h>
#include <string.h>

/* A list of `birth`, `death` and `sizes`, which landscape.h describes. */
static SEXP landscape_body(pd_work *work, const SEXP *args) {
  const int layers = Rf_asInteger(args[2]);
  pd_require(layers >= 1);
  pd_require_vector(args[0], REALSXP, PD_ANY_LENGTH);
  pd_require_vector(args[1], REALSXP, XLENGTH(args[0]));
  const pd_landscape landscape =
      pd_find_landscape(work, REAL_RO(args[0]), REAL_RO(args[1]), (size_t)XLENGTH(args[0]), layers);
  SEXP result = PROTECT(Rf_mkNamed(VECSXP, (const char *[]){"birth", "death", "sizes", ""}));
  SET_VECTOR_ELT(result, 0, pd_doubles(landscape.births, landscape.count));
  SET_VECTOR_ELT(result, 1, pd_doubles(landscape.deaths, landscape.count));
  SEXP sizes = SET_VECTOR_ELT(result, 2, Rf_allocVector(INTSXP, layers));
  memcpy(INTEGER(sizes), landscape.sizes, (size_t)layers * sizeof(int));
  UNPROTECT(1);
  return result;
}

SEXP landscape_call(SEXP births, SEXP deaths, SEXP layers) {
  return pd_with_work(landscape_body, (SEXP[]){births, deaths, layers});
}

/* Which pairs of a diagram count, and the sign that makes their levels rise. */
typedef struct {
  int dimension;
  bool essential;
  double sign;
} choice;

static choice read_choice(SEXP list) {
  return (choice){INTEGER_RO(pd_require_field(list, "dimension", INTSXP, 1))[0],
                  LOGICAL_RO(pd_require_field(list, "essential", LGLSXP, 1))[0],
                  REAL_RO(pd_require_field(list, "sign", REALSXP, 1))[0]};
}

static pd_bars chosen_bars(pd_work *work, const pd_columns *rows, choice chosen) {
  pd_bars bars = {0, PD_NEW(work, double, rows->count), PD_NEW(work, double, rows->count)};
  for (size_t i = 0; i < rows->count; i++) {
    const double birth = chosen.sign * rows->birth[i], death = chosen.sign * rows->death[i];
    bars.birth[bars.count] = birth;
    bars.death[bars.count] = death;
    bars.count += birth < death && pd_row_counts(rows, i, chosen.dimension, chosen.essential);
  }
  return bars;
}

static void widen(double *range, double value) {
  range[0] = value < range[0] && value > -INFINITY ? value : range[0];
  range[1] = value > range[1] && value < INFINITY ? value : range[1];
}

/* A column each for the finite births, deaths and lifetimes of the chosen bars, with the least and
 * the greatest. The attribute `infinite` is the first diagram with an infinite lifetime, or 0. */
static SEXP bar_ranges_body(pd_work *work, const SEXP *args) {
  const choice chosen = read_choice(args[1]);
  double ranges[6] = {INFINITY, -INFINITY, INFINITY, -INFINITY, INFINITY, -INFINITY};
  int infinite = 0;
  const size_t mark = pd_mark(work);
  for (int k = Rf_length(pd_require_vector(args[0], VECSXP, PD_ANY_LENGTH)); k > 0; k--) {
    pd_poll(work);
    const pd_columns rows = pd_read_columns(VECTOR_ELT(args[0], k - 1));
    const pd_bars bars = chosen_bars(work, &rows, chosen);
    for (size_t i = 0; i < bars.count; i++) {
      widen(ranges, bars.birth[i]);
      widen(ranges + 2, bars.death[i]);
      widen(ranges + 4, bars.death[i] - bars.birth[i]);
      infinite = bars.death[i] - bars.birth[i] == INFINITY ? k : infinite;
    }
    pd_release(work, mark);
  }
  SEXP name = Rf_install("infinite"), result = PROTECT(pd_double_matrix(ranges, 2, 3));
  Rf_setAttrib(result, name, PROTECT(Rf_ScalarInteger(infinite)));
  UNPROTECT(2);
  return result;
}

SEXP bar_ranges_call(SEXP diagrams, SEXP chosen) {
  return pd_with_work(bar_ranges_body, (SEXP[]){diagrams, chosen});
}

static pd_levels read_levels(SEXP list, const char *name, size_t fewest) {
  SEXP at = pd_require_field(list, name, REALSXP, PD_ANY_LENGTH);
  const pd_levels levels = {(size_t)XLENGTH(at), REAL_RO(at)};
  pd_require(levels.count >= fewest);
  for (size_t j = 0; j < levels.count; j++)
    pd_require(isfinite(levels.at[j]) && (j == 0 || levels.at[j - 1] <= levels.at[j]));
  return levels;
}

static pd_summary read_summary(SEXP list) {
  const int kind = INTEGER_RO(pd_require_field(list, "kind", INTSXP, 1))[0] - 1;
  const bool image = kind == PD_PERSISTENCE_IMAGE;
  pd_summary summary = {.kind = (pd_summary_kind)kind,
                        .levels = read_levels(list, "levels", 1 + image),
                        .layers = Rf_asInteger(pd_field(list, "layers")),
                        .power = Rf_asReal(pd_field(list, "power"))};
  pd_require(kind >= 0 && kind <= PD_PERSISTENCE_IMAGE && summary.layers >= 1 &&
             summary.power >= 0);
  if (image) {
    summary.lifetimes = read_levels(list, "lifetimes", 2);
    memcpy(summary.bandwidth, REAL_RO(pd_require_field(list, "bandwidth", REALSXP, 2)),
           sizeof summary.bandwidth);
    for (int a = 0; a < 2; a++) {
      const double *const at = a ? summary.lifetimes.at : summary.levels.at;
      pd_require(summary.bandwidth[a] > 0 && isfinite(summary.bandwidth[a]) && at[0] < at[1]);
    }
  }
  pd_require(pd_summary_length(&summary) <= INT_MAX);
  return summary;
}

/* A task takes as many diagrams as share a cache line in each column of the result. */
enum { DIAGRAMS_PER_TASK = 8 };

typedef struct {
  pd_summary summary;
  choice chosen;
  size_t count;
  pd_columns *diagrams;
  double *matrix;
} table;

static void summarise_rows(pd_work *work, size_t task, void *context) {
  const table *const job = context;
  const size_t first = task * DIAGRAMS_PER_TASK, length = pd_summary_length(&job->summary);
  const size_t rows =
      job->count - first < DIAGRAMS_PER_TASK ? job->count - first : DIAGRAMS_PER_TASK;
  double *const values = PD_NEW(work, double, rows *length);
  for (size_t i = 0, mark = pd_mark(work); i < rows; i++, pd_release(work, mark))
    pd_summarise(work, &job->summary, chosen_bars(work, &job->diagrams[first + i], job->chosen),
                 values + i * length);
  for (size_t j = 0; j < length; j++)
    for (size_t i = 0; i < rows; i++)
      job->matrix[first + i + j * job->count] = values[i * length + j];
}

/* A matrix with a row for each diagram. `seconds` is a rough time for one of them. */
static SEXP summaries_body(pd_work *work, const SEXP *args) {
  table job = {.summary = read_summary(args[1]), .chosen = read_choice(args[1])};
  job.count = (size_t)Rf_length(pd_require_vector(args[0], VECSXP, PD_ANY_LENGTH));
  job.diagrams = PD_NEW(work, pd_columns, job.count);
  for (size_t i = 0; i < job.count; i++)
    job.diagrams[i] = pd_read_columns(VECTOR_ELT(args[0], (R_xlen_t)i));
  SEXP matrix =
      PROTECT(Rf_allocMatrix(REALSXP, (int)job.count, (int)pd_summary_length(&job.summary)));
  job.matrix = REAL(matrix);
  pd_parallel_for(work, (job.count + DIAGRAMS_PER_TASK - 1) / DIAGRAMS_PER_TASK,
                  Rf_asReal(args[2]) * (double)job.count, summarise_rows, &job);
  UNPROTECT(1);
  return matrix;
}

SEXP summaries_call(SEXP diagrams, SEXP summary, SEXP seconds) {
  return pd_with_work(summaries_body, (SEXP[]){diagrams, summary, seconds});
}
