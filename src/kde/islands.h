/* The islands of a cloud: its parts that are separated by zero density. The code calls the nodes of
 * zero density the sea. */
#ifndef PD_KDE_ISLANDS_H
#define PD_KDE_ISLANDS_H

#include "kde/kde.h"

/* Nodes `low` to `high` of each axis, both included. */
typedef struct {
  long low[PD_MAX_RANK], high[PD_MAX_RANK];
} pd_box;

typedef struct {
  pd_cloud cloud;
  pd_box hull;  /* of the last node at or below each point, which may lie off the lattice */
  int sea_axis; /* the density is 0 beside the island, at node `sea_node` of this axis */
  long sea_node;
} pd_island;

typedef struct {
  size_t count;
  pd_island *island;
  double mass; /* of the whole cloud */
} pd_islands;

/* The islands are allocated in `work`. None are returned if the lattice must be computed whole: if
 * it is small, has a window, or may need more of the kernels' tails. A single island has no
 * `sea_node`. */
pd_islands pd_find_islands(pd_work *work, const pd_cloud *cloud, const kde_lattice *lattice);

/* A box of a lattice, from node `corner`. */
typedef struct {
  kde_lattice lattice;
  size_t corner[PD_MAX_RANK];
} pd_patch;

/* The box that an island's kernels reach, or with `only_top` just the nodes around its points. The
 * patches of two islands never meet. The corner's indices are even, so a patch is triangulated as
 * the lattice is. */
pd_patch pd_island_patch(const pd_island *island, const kde_lattice *lattice, bool only_top);

/* As pd_kde(), but the nodes between islands are only set to 0. */
void pd_kde_by_islands(pd_work *work, const pd_cloud *cloud, const kde_lattice *lattice,
                       double *values);

#endif
