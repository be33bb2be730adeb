/* What the .Call entries share. Only this folder uses R's API. */
#ifndef PD_ENTRY_H
#define PD_ENTRY_H

#include "core/parallel.h"

#define R_NO_REMAP
#include <R.h>
#include <Rinternals.h>

/* A row of the registration table. R calls `name_call` as `C_name`. */
#define PD_CALL(name, arguments)                                                                   \
  { #name, (DL_FUNC)(void (*)(void))name##_call, arguments }

/* Runs `body` with a workspace, and frees it however the body ends. The body may use R's API,
 * except in the tasks of a parallel loop. A failed allocation becomes a classed R error, and an
 * interrupt goes on to R once the threads have stopped. */
SEXP pd_with_work(SEXP (*body)(pd_work *work, const SEXP *args), const SEXP *args);

/* The errand that calls an R function of no arguments, or none for R's NULL. */
pd_errand pd_read_errand(SEXP function);

/* The element of a list by its exact name, or NULL. */
SEXP pd_field(SEXP list, const char *name);

/* NULL for R's NULL. */
const double *pd_optional_doubles(SEXP values);

/* Between R's indices, which count from 1, and C's. The first is NULL for R's NULL. */
const int *pd_indices(pd_work *work, SEXP indices);
void pd_store_indices(SEXP to, const int *indices);

/* A new R vector that holds a copy of `values`. */
SEXP pd_doubles(const double *values, size_t count);
SEXP pd_double_matrix(const double *values, int rows, int columns);

SEXP set_cores_call(SEXP cores);
SEXP check_interrupt_call(void);
SEXP thread_count_call(void);
SEXP select_target_call(SEXP most);
#define PD_SESSION_CALLS                                                                           \
  PD_CALL(set_cores, 1), PD_CALL(check_interrupt, 0), PD_CALL(thread_count, 0),                    \
      PD_CALL(select_target, 1),

#endif
