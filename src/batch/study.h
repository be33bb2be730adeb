/* The replicates of a simulation study: pairs of samples, each on a grid of its own. */
#ifndef PD_STUDY_H
#define PD_STUDY_H

#include "batch/pipeline.h"

/* `size` points on each circle, circle after circle. */
typedef struct {
  size_t count;
  const int *size;
  const double *radius, *centre_x, *centre_y;
} pd_circles;

size_t pd_circle_points(const pd_circles *circles);

/* `x` holds a uniform number for each point, and both arrays get the coordinates. */
void pd_place_on_circles(const pd_circles *circles, double *x, double *y);

/* A sample that is given, or one that each replicate draws from circles. For circles, a lattice
 * with no nodes stands for the default grid of each sample. */
typedef struct {
  pd_cloud cloud;
  pd_circles circles;
  kde_lattice lattice;
} pd_sample;

/* With `streams`, every replicate draws from samples 0 and 1. Without, replicate i is given as
 * samples 2i and 2i + 1. */
void pd_run_study(pd_work *work, const pd_sample *samples, const int *streams, size_t replicates,
                  const pd_comparison *comparison, double *statistics);

#endif
