/* A grid laid out as a torus, on which no node is at an edge.
 *
 * An axis that does not wrap is closed by a seal: a layer or two of nodes that never enter. Along
 * each axis, copies of the nodes at the far end (ghost nodes) come before and after the period, so
 * a neighbour is always a fixed offset away, and `twin` leads from it back into the period. */
#ifndef PD_TORUS_H
#define PD_TORUS_H

#include "persistence/persistence.h"

/* Two ghosts come first, so that the chessboard of a triangulation keeps its colours. */
enum { PD_GHOSTS_BEFORE = 2, PD_GHOSTS = 3 };

typedef struct {
  pd_shape shape;   /* with the seals and the ghosts */
  double *turn;     /* each node's place in the filtration, which no two share but twins */
  int32_t *twin;    /* the node that a ghost copies; any other node is its own twin */
  int32_t *node;    /* the node that enters at each turn */
  int32_t *source;  /* the grid's node that enters at each turn, or -1 for one of a seal */
  int32_t turns;    /* as many as the nodes that are not ghosts */
  int32_t entering; /* the turns from this one on are masked, sealed or at the far infinity */
} pd_torus;

/* Whether the torus of a squeezed shape stays within a grid's limit, with seals of two layers. */
static inline bool pd_torus_fits(const pd_shape *shape) {
  double nodes = 1;
  for (int axis = 0; axis < shape->rank; axis++)
    nodes *= (double)(shape->size[axis] + PD_GHOSTS + 2);
  return nodes <= PD_MOST_GRID_NODES;
}

/* The shape is squeezed. In a triangulation, each axis that wraps has an even size. NaN is masked,
 * and ties are broken as in lattice.h. The result lives in `work`. */
pd_torus pd_new_torus(pd_work *work, const double *values, const pd_shape *shape,
                      const bool *periodic, const pd_filtration *filtration);

#endif
