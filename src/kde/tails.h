/* The passes over all the rows with which a lattice is fitted to long tails. */
#ifndef PD_KDE_TAILS_H
#define PD_KDE_TAILS_H

#include "kde/kde.h"

/* The least and the greatest of `values` in each stretch from one multiple of `width` to the next,
 * in ascending order. They live in `work`. */
typedef struct {
  size_t count;
  const double *values;
} pd_outline;

pd_outline pd_outline_of(pd_work *work, const double *values, size_t count, double width);

/* Stores the medians in `centre`, and returns the half-width, in bandwidths, of the box about them
 * that holds `share` of the weight. */
double pd_central_box(pd_work *work, const pd_cloud *cloud, int rank, const double *bandwidth,
                      double share, double *centre);

/* The values from low[i] up to low[i + 1] are a run, which is moved to begin at start[i]. The first
 * run also takes those below it. */
typedef struct {
  size_t count;
  const double *low, *start;
} pd_runs;

void pd_move_runs(pd_work *work, const pd_runs *runs, double *values, size_t count);

/* Points within a step of the last node count as inside, since seq() can stop that short of a
 * limit. Stores 0 or 1 for each point. */
void pd_mark_outside(pd_work *work, const pd_cloud *cloud, const kde_lattice *lattice,
                     int *outside);

#endif
