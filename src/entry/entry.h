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

/* The element of a list by its exact name, or NULL. */
SEXP pd_field(SEXP list, const char *name);

/* R validates the user's input. An entry checks again each length and index that memory safety
 * rests on, so that a fault in the R code is a classed error and never a crash. */
_Noreturn void pd_refuse_shapes(void);

static inline void pd_require(bool fits) {
  if (!fits)
    pd_refuse_shapes();
}

/* The values of a double vector. The counted forms require its length, and the optional forms give
 * NULL for R's NULL. */
const double *pd_optional_doubles(SEXP values);
const double *pd_counted_doubles(SEXP values, size_t count);
const double *pd_optional_counted(SEXP values, size_t count);

/* The sum of an integer vector of sizes. */
size_t pd_total_size(SEXP sizes);

/* Both require `count` integers from 1 to `limit`. The first gives them as they are, and the second
 * a copy that counts from 0. */
const int *pd_checked_indices(SEXP indices, size_t count, size_t limit);
const int *pd_indices(pd_work *work, SEXP indices, size_t count, size_t limit);

/* Writes indices that count from 0 as R's. */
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
