/* Densities of points that were observed only within a window of the plane. */
#ifndef PD_KDE_WINDOW_H
#define PD_KDE_WINDOW_H

#include "core/grid.h"
#include "core/work.h"

/* Edges from (x0, y0) to (x1, y1), in any order, with the window on their left. Horizontal edges
 * may be left out. */
typedef struct {
  size_t count;
  const double *x0, *y0, *x1, *y1;
} pd_boundary;

/* Increasing coordinates, not always evenly spaced, and the bandwidth along them. */
typedef struct {
  size_t count;
  const double *at;
  double bandwidth;
} pd_nodes;

/* The share of a Gaussian kernel at each node that lies in the window, to within about 1e-3. */
void pd_window_mass(pd_work *work, const pd_boundary *boundary, pd_nodes x, pd_nodes y,
                    double *mass);

/* Gives each patch of NaN in a grid of rank 2 the lowest value next to it, or 0 if there is
 * none. */
void pd_fill_unobserved(pd_work *work, const pd_shape *shape, double *values);

/* Multiplies by `correction`, and fills the nodes where that is 0. */
void pd_correct_edges(pd_work *work, const pd_shape *shape, const double *correction,
                      double *values);

#endif
