/* The .Call entries of batch.c. */
#ifndef PD_ENTRY_BATCH_H
#define PD_ENTRY_BATCH_H

#include "entry/entry.h"

SEXP compare_split_call(SEXP pool, SEXP chosen, SEXP comparison);
SEXP permute_call(SEXP pool, SEXP streams, SEXP chosen_count, SEXP comparison);
SEXP bootstrap_call(SEXP pool, SEXP streams);
SEXP place_on_circles_call(SEXP circles, SEXP uniforms);
SEXP run_study_call(SEXP samples, SEXP streams, SEXP comparison);
#define PD_BATCH_CALLS                                                                             \
  PD_CALL(compare_split, 3), PD_CALL(permute, 4), PD_CALL(bootstrap, 2),                           \
      PD_CALL(place_on_circles, 2), PD_CALL(run_study, 3),

#endif
