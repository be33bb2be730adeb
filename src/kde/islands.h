/* The islands of a cloud: the parts that stretches of zero density keep apart. */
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

/* The islands live in `work`. With fewer than two, the lattice is to be taken whole. So is one that
 * is small, has a window, or may need more of the kernels' tails. */
pd_islands pd_find_islands(pd_work *work, const pd_cloud *cloud, const kde_lattice *lattice);

/* An island's share of the density, on the box of the lattice that starts at node `corner`. */
typedef struct {
  pd_shape shape;
  size_t corner[PD_MAX_RANK];
  double *values;
} pd_patch;

/* The patch lives in `work`. It holds all that the island's kernels reach, or with `only_top` just
 * the nodes about its points. Its corner is even, so it is triangulated as the lattice is. */
pd_patch pd_island_patch(pd_work *work, const pd_islands *islands, size_t which,
                         const kde_lattice *lattice, bool only_top);

/* As pd_kde(), but where the cloud has islands, the sea between them costs only its zeros. */
void pd_kde_by_islands(pd_work *work, const pd_cloud *cloud, const kde_lattice *lattice,
                       double *values);

#endif
