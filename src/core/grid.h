/* The shape of a grid, which the density and the persistence stages share. */
#ifndef PD_GRID_H
#define PD_GRID_H

#include <stddef.h>

enum { PD_MAX_RANK = 3 };

/* The first axis runs fastest, as in an R array. Axes past `rank` have size 1. A grid has at most
 * 2^27 nodes (`max_grid_nodes` in R), so a node's index fits 32 bits with room to spare. */
typedef struct {
  int rank;
  size_t size[PD_MAX_RANK];
} pd_shape;

static inline size_t pd_node_count(const pd_shape *shape) {
  return shape->size[0] * shape->size[1] * shape->size[2];
}

#endif
