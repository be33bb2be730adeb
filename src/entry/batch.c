/* Entries for permutations, the bootstrap and simulation studies. R has checked every argument.
 * Statistics come back as a matrix with a column for each replicate. */
#include "entry/batch.h"

#include "batch/resample.h"
#include "batch/study.h"
#include "entry/kde.h"
#include "entry/persistence.h"

#include <string.h>

static pd_comparison read_comparison(SEXP comparison) {
  const double *const alpha = REAL_RO(pd_field(comparison, "alpha"));
  return (pd_comparison){pd_read_filtration(pd_field(comparison, "filtration")),
                         Rf_asInteger(pd_field(comparison, "first_dimension")),
                         {.k = Rf_asInteger(pd_field(comparison, "k")),
                          .alpha_low = alpha[0],
                          .alpha_high = alpha[1]}};
}

static pd_resampling read_pool(SEXP pool, SEXP streams) {
  pd_resampling read = {pd_read_cloud(pd_field(pool, "points"), pd_field(pool, "weights")),
                        pd_read_lattice(pd_field(pool, "lattice")),
                        INTEGER_RO(pd_field(pool, "unit")),
                        (size_t)Rf_asInteger(pd_field(pool, "unit_count")),
                        NULL,
                        0};
  if (!Rf_isNull(streams)) {
    read.streams = INTEGER_RO(streams);
    read.replicates = (size_t)Rf_ncols(streams);
  }
  return read;
}

static SEXP new_statistics(const pd_comparison *comparison, size_t replicates) {
  return Rf_allocMatrix(REALSXP, (int)pd_statistic_count(comparison), (int)replicates);
}

static SEXP compare_split(pd_work *work, const SEXP *args) {
  const pd_resampling pool = read_pool(args[0], R_NilValue);
  const pd_comparison comparison = read_comparison(args[2]);
  SEXP statistics = PROTECT(new_statistics(&comparison, 1));
  pd_compare_split(work, &pool, LOGICAL_RO(args[1]), &comparison, REAL(statistics));
  UNPROTECT(1);
  return statistics;
}

SEXP compare_split_call(SEXP pool, SEXP chosen, SEXP comparison) {
  return pd_with_work(compare_split, (const SEXP[]){pool, chosen, comparison});
}

static SEXP permute(pd_work *work, const SEXP *args) {
  const pd_resampling pool = read_pool(args[0], args[1]);
  const pd_comparison comparison = read_comparison(args[3]);
  SEXP statistics = PROTECT(new_statistics(&comparison, pool.replicates));
  pd_permute(work, &pool, (size_t)Rf_asInteger(args[2]), &comparison, REAL(statistics));
  UNPROTECT(1);
  return statistics;
}

SEXP permute_call(SEXP pool, SEXP streams, SEXP chosen_count, SEXP comparison) {
  return pd_with_work(permute, (const SEXP[]){pool, streams, chosen_count, comparison});
}

static SEXP bootstrap(pd_work *work, const SEXP *args) {
  const pd_resampling pool = read_pool(args[0], args[1]);
  SEXP deviations = PROTECT(Rf_allocVector(REALSXP, (R_xlen_t)pool.replicates));
  pd_bootstrap(work, &pool, REAL(deviations));
  UNPROTECT(1);
  return deviations;
}

SEXP bootstrap_call(SEXP pool, SEXP streams) {
  return pd_with_work(bootstrap, (const SEXP[]){pool, streams});
}

static pd_circles read_circles(SEXP circles) {
  SEXP size = pd_field(circles, "size");
  const double *const centre = REAL_RO(pd_field(circles, "center"));
  return (pd_circles){(size_t)XLENGTH(size), INTEGER_RO(size), REAL_RO(pd_field(circles, "radius")),
                      centre, centre + XLENGTH(size)};
}

SEXP place_on_circles_call(SEXP circles, SEXP uniforms) {
  const pd_circles read = read_circles(circles);
  const int count = Rf_length(uniforms);
  SEXP points = PROTECT(Rf_allocMatrix(REALSXP, count, 2));
  memcpy(REAL(points), REAL_RO(uniforms), (size_t)count * sizeof(double));
  pd_place_on_circles(&read, REAL(points), REAL(points) + count);
  UNPROTECT(1);
  return points;
}

static SEXP run_study(pd_work *work, const SEXP *args) {
  const bool drawn = !Rf_isNull(args[1]);
  const size_t count = (size_t)XLENGTH(args[0]);
  const size_t replicates = drawn ? (size_t)Rf_ncols(args[1]) : count / 2;
  const pd_comparison comparison = read_comparison(args[2]);
  pd_sample *const samples = PD_NEW_ZERO(work, pd_sample, count);
  for (size_t i = 0; i < count; i++) {
    SEXP sample = VECTOR_ELT(args[0], (R_xlen_t)i);
    samples[i].lattice = pd_read_lattice(pd_field(sample, "lattice"));
    if (drawn)
      samples[i].circles = read_circles(sample);
    else
      samples[i].cloud = pd_read_cloud(pd_field(sample, "points"), R_NilValue);
  }
  SEXP statistics = PROTECT(new_statistics(&comparison, replicates));
  pd_run_study(work, samples, drawn ? INTEGER_RO(args[1]) : NULL, replicates, &comparison,
               REAL(statistics));
  UNPROTECT(1);
  return statistics;
}

SEXP run_study_call(SEXP samples, SEXP streams, SEXP comparison) {
  return pd_with_work(run_study, (const SEXP[]){samples, streams, comparison});
}
