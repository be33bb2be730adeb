/* The .Call entries of the engine, and the readers of the lists that R/engine.R describes. */
#ifndef PD_ENTRY_ENGINE_H
#define PD_ENTRY_ENGINE_H

#include "engine/engine.h"
#include "entry/entry.h"

bool pd_is_kind(SEXP list, const char *kind);
const pd_support *pd_read_support(pd_work *work, SEXP support, const pd_pool *pool);
const pd_statistic *pd_read_statistic(pd_work *work, SEXP statistic, const pd_support *support,
                                      const pd_experiment *experiment);

SEXP run_experiment_call(SEXP experiment, SEXP draws);
SEXP node_variances_call(SEXP matrix, SEXP design, SEXP cells);
SEXP enumerate_call(SEXP design, SEXP twins, SEXP count);
SEXP place_on_circles_call(SEXP circles, SEXP uniforms);
#define PD_ENGINE_CALLS                                                                            \
  PD_CALL(run_experiment, 2), PD_CALL(node_variances, 3), PD_CALL(enumerate, 3),                   \
      PD_CALL(place_on_circles, 2),

#endif
