/* The nodes of a grid that belong to one peak or hollow. */
#ifndef PD_FOOTPRINT_H
#define PD_FOOTPRINT_H

#include "core/grid.h"
#include "core/work.h"

/* Lists the nodes that are joined to `seed` along the axes without crossing `level`, and counts
 * them. `nodes` has room for all the grid's. */
size_t pd_footprint(pd_work *work, const double *values, const pd_shape *shape, size_t seed,
                    double level, int *nodes);

#endif
