/* Persistence of a grid that wraps round along some of its axes. */
#ifndef PD_PERIODIC_H
#define PD_PERIODIC_H

#include "persistence/persistence.h"

/* The arguments are as for pd_new_torus(), but no value is NaN. The filtration may have `pixels` in
 * any rank, and its `max_dimension` may be the rank. A class that outlives every node which enters
 * is essential, and dies at the node `last`. The diagram lives in `work`. */
pd_diagram pd_periodic_persistence(pd_work *work, const double *values, const pd_shape *shape,
                                   const bool *periodic, const pd_filtration *filtration,
                                   int32_t last);

#endif
