/* Permutations and the bootstrap of one pooled cloud. */
#ifndef PD_RESAMPLE_H
#define PD_RESAMPLE_H

#include "batch/pipeline.h"

/* Points move in units: single rows, or blocks of them. Replicate i uses the stream at
 * streams + i * PD_STREAM_LENGTH. */
typedef struct {
  pd_cloud cloud;
  kde_lattice lattice;
  const int *unit; /* of each point, from 0 */
  size_t unit_count;
  const int *streams;
  size_t replicates;
} pd_resampling;

/* Compares the points of the units with `chosen[unit]` set against the rest. */
void pd_compare_split(pd_work *work, const pd_resampling *pool, const int *chosen,
                      const pd_comparison *comparison, double *statistics);

/* The same for random choices of `chosen_count` units, with a run of statistics for each. */
void pd_permute(pd_work *work, const pd_resampling *pool, size_t chosen_count,
                const pd_comparison *comparison, double *statistics);

/* For each resample, the largest difference between its density and the cloud's. */
void pd_bootstrap(pd_work *work, const pd_resampling *pool, double *deviations);

#endif
