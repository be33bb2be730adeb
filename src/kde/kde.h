/* Gaussian kernel density estimates on a grid of one to three dimensions. */
#ifndef PD_KDE_H
#define PD_KDE_H

#include "core/grid.h"
#include "core/work.h"

/* Fewer than 2^31 finite points. `weight` is NULL, or positive with a largest value near 1. */
typedef struct {
  size_t count;
  const double *coordinate[PD_MAX_RANK];
  const double *weight;
} pd_cloud;

/* Node i of an axis is at origin + i * spacing. */
typedef struct {
  pd_shape shape;
  double origin[PD_MAX_RANK], spacing[PD_MAX_RANK], bandwidth[PD_MAX_RANK];
  bool crops;               /* some points may lie outside */
  bool holds_peak;          /* it is known to cover more than the kernels' far tails */
  bool automatic;           /* its bandwidth, spacing and limits are all the defaults */
  const double *correction; /* NULL, or for each node as pd_correct_edges() takes it */
} kde_lattice;

/* The default extent of an axis, for data from `low` to `high`. The size is a double because the
 * caller has yet to check it. */
typedef struct {
  double origin, size;
} pd_extent;

pd_extent pd_cover(double low, double high, double bandwidth, double spacing);

/* A view of `count` rows from row `first`. The coordinates past the cloud's rank must be NULL. */
pd_cloud pd_cloud_rows(const pd_cloud *cloud, size_t first, size_t count);

/* The total weight. */
double pd_cloud_mass(const pd_cloud *cloud);

/* On a lattice that holds the peak, a point adds nothing this many nodes or more from the last node
 * at or below it. */
long pd_kde_reach(const kde_lattice *lattice, int axis);

/* Computes the density, with no edge correction, of part of a cloud whose total weight is `mass`.
 * `values` points to the lattice's first node in an array of the shape `frame`. That array can be
 * larger than a lattice that `holds_peak`. */
void pd_sum_kernels(pd_work *work, const pd_cloud *cloud, double mass, const kde_lattice *lattice,
                    const pd_shape *frame, double *values);

/* Fills `values`, one for each node, to within 1e-10 of their peak. Releases what it allocates. */
void pd_kde(pd_work *work, const pd_cloud *cloud, const kde_lattice *lattice, double *values);

#endif
