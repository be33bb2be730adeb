/* Quick density estimates on a coarse grid, for a whole pack at once. */
#ifndef PD_SUPPORT_BINNED_H
#define PD_SUPPORT_BINNED_H

#include "kde/kde.h"
#include "support/grid.h"

/* `points` has a point for each cell. Those outside the lattice count only towards the total. A
 * node step must be at most a bandwidth. Each density is given as its square root, which stabilises
 * its variance.
 *
 * With a positive `whitening_limit`, each group of each replicate is first whitened, by
 * pd_whitening_map() with that limit. */
const pd_support *pd_binned_support(pd_work *work, const pd_cloud *points, double whitening_limit,
                                    const kde_lattice *lattice, const pd_filtration *filtration);

/* Convolves `lines` lines of `length` nodes that lie `stride` apart. `taps` runs from the middle
 * out. */
typedef struct {
  size_t length, stride, lines;
  int radius;
  const float *taps;
} pd_blur;

PD_DECLARE_KERNEL(void, pd_blur_lines, (const pd_blur *blur, const float *from, float *to));

/* Turns masses, as [node][lane], into sqrt(ground[node] + share[lane] * mass), as [lane][node]. */
typedef struct {
  size_t nodes;
  int lanes;
  pd_lanes share;
  const float *ground;
} pd_roots;

PD_DECLARE_KERNEL(void, pd_take_roots, (const pd_roots *roots, const float *masses, float *to));
PD_DECLARE_KERNEL(void, pd_scale_floats,
                  (const float *from, size_t count, double factor, double *to));

#endif
