/* Persistence diagrams of values on a grid of one to three dimensions. */
#ifndef PD_PERSISTENCE_H
#define PD_PERSISTENCE_H

#include "core/grid.h"
#include "core/work.h"

#include <stdint.h>

typedef struct {
  bool superlevel;
  bool cubical;      /* otherwise triangulated */
  int max_dimension; /* higher ones are not computed */
  double dust;       /* pairs no longer than dust times the largest absolute value are dropped */
} pd_filtration;

/* The pairs of one homology dimension, longest first, with the nodes that hold their values. */
typedef struct {
  size_t count;
  double *birth, *death;
  int32_t *birth_node, *death_node;
} pd_pairs;

/* The first pair of dimension 0 is always there and is the essential class. It dies at the grid's
 * extreme value. */
typedef struct {
  pd_pairs dimension[PD_MAX_RANK];
} pd_diagram;

/* `values` are finite. The diagram lives in `work` until the caller releases it. */
pd_diagram pd_persistence(pd_work *work, const double *values, const pd_shape *shape,
                          const pd_filtration *filtration);

#endif
