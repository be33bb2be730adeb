/* The pairs of dimension 1, told by the edges that open them. */
#ifndef PD_EDGES_H
#define PD_EDGES_H

#include "persistence/cells.h"

/* Cells of one dimension in the order in which they enter. */
typedef struct {
  uint32_t count;
  pd_cell *cell;
  uint32_t *place; /* each cell's place in that list, or UINT32_MAX */
  uint32_t *end;   /* for each turn, the place after its last cell */
} pd_cell_order;

enum { PD_JOINS = -1, PD_STAYS_OPEN = -2 };

typedef struct {
  pd_cell_order order;
  int32_t *fate; /* for each place, the turn at which the edge's loop dies, or one of the above */
} pd_edge_pairs;

/* Pairs the cells that enter before the turn `limit`. The result lives in `work`. */
pd_edge_pairs pd_pair_edges(pd_work *work, const pd_complex *cells, int32_t limit);

#endif
