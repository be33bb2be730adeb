/* Persistence diagrams of values on a grid of one to three dimensions. */
#ifndef PD_PERSISTENCE_H
#define PD_PERSISTENCE_H

#include "core/diagram.h"
#include "core/grid.h"

enum { PD_MOST_GRID_NODES = 1 << 27 };

typedef struct {
  bool superlevel;
  bool cubical;      /* otherwise triangulated */
  bool pixels;       /* cubical with the values on the squares; in one or two dimensions only */
  int min_dimension; /* lower ones may be left empty, where that saves work */
  int max_dimension; /* higher ones are not computed */
  double dust;       /* pairs no longer than dust times the largest absolute value are dropped */
} pd_filtration;

/* No value is NaN. The diagram has dimensions 0 to `max_dimension`, and one essential class, in
 * dimension 0. It lives in `work` until the caller releases it. */
pd_diagram pd_persistence(pd_work *work, const double *values, const pd_shape *shape,
                          const pd_filtration *filtration);

/* Memory that the caller provides, so that a large diagram is not copied. reserve() points the
 * columns of each dimension d at room for `counts[d]` pairs. It is called once, outside any
 * parallel loop.
 */
typedef struct {
  void (*reserve)(void *host, pd_diagram *diagram, const size_t *counts);
  void *host;
} pd_store;

/* The same, with the pairs in `store` unless that is NULL. */
pd_diagram pd_persistence_into(pd_work *work, const double *values, const pd_shape *shape,
                               const pd_filtration *filtration, const pd_store *store);

#endif
