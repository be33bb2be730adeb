/* Statistics of the groups' densities. */
#ifndef PD_STATISTIC_DENSITIES_H
#define PD_STATISTIC_DENSITIES_H

#include "engine/engine.h"

/* `values`: the density at each node, group after group. */
const pd_statistic *pd_density_statistic(pd_work *work, const pd_support *support, int groups);

/* How far the first group's density rises `above` the `reference`, and falls `below` it. */
const pd_statistic *pd_deviation_statistic(pd_work *work, const pd_support *support,
                                           const double *reference);

/* The same for the square root of the density, against a `reference` that is already a root. */
const pd_statistic *pd_root_deviation_statistic(pd_work *work, const pd_support *support,
                                                const double *reference);

/* Writes the largest of a - b and that of b - a, or 0 for one that is negative. With `roots`, the
 * square root of a takes its place. */
PD_DECLARE_KERNEL(void, pd_largest_differences,
                  (const double *a, const double *b, size_t count, bool roots, double *largest));

#endif
