/* The solid cells round a node in three dimensions, as masks of directions (see lattice.h). */
#ifndef PD_STAR_H
#define PD_STAR_H

#include "persistence/lattice.h"

enum { PD_MOST_CELLS = 32, PD_MOST_FAR_EDGES = 48 };

/* A far edge belongs to a face at the node, but does not touch the node. */
typedef struct {
  uint32_t joined;                   /* the directions with an edge to the node */
  uint32_t near[PD_STAY];            /* the directions that share a cell with each direction */
  uint32_t cells[PD_STAY];           /* the cells that hold each direction */
  uint64_t rim[PD_MOST_CELLS];       /* the far edges of each cell */
  uint8_t far[PD_MOST_FAR_EDGES][2]; /* the two ends of each far edge */
  int cell_count, far_count;
} pd_star;

/* Eight cubes, 32 tetrahedra at a hub, or eight tetrahedra elsewhere. */
pd_star pd_new_star(bool cubical, bool hub);

/* The far edges that circle one component of the higher neighbours, the one that holds `seed`. */
uint64_t pd_circle_round(const pd_star *star, uint32_t lower, int seed);

#endif
