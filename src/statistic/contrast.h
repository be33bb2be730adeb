/* Contrasts of each group against the rest, at the nodes of a linear support. Two groups make one
 * contrast, the first's. */
#ifndef PD_STATISTIC_CONTRAST_H
#define PD_STATISTIC_CONTRAST_H

#include "engine/engine.h"

typedef enum {
  PD_SCORES, /* `z`: each node's standardised contrast, group after group */
  PD_TOTALS, /* `sum` and `max`: those of z^2 over the nodes and the groups */
  PD_FORM    /* `form`: the quadratic form in the excess, on a support with a node for each cell */
} pd_contrast_output;

/* `scale` is each node's result of pd_node_variances() to the power -1/2. A form needs none. */
typedef struct {
  pd_contrast_output output;
  const double *scale;
} pd_contrast_options;

const pd_statistic *pd_contrast_statistic(pd_work *work, const pd_support *support,
                                          const pd_design *design, const pd_pool *pool,
                                          const pd_contrast_options *options);

/* A group's masses and what a shuffle gives it on average, cell by cell, and each cell's share of
 * all the mass. */
typedef struct {
  size_t cells;
  const float *mass, *expected, *share;
} pd_group_masses;

PD_DECLARE_KERNEL(void, pd_find_excess, (const pd_group_masses *group, float *excess));

/* For each lane, the sum of a * b over `count` nodes. */
PD_DECLARE_KERNEL(void, pd_lane_products,
                  (const float *a, const float *b, size_t count, double *sums));

/* For each lane, the sum and the largest of the squares of `image` times `scale`. */
PD_DECLARE_KERNEL(void, pd_lane_squares,
                  (const float *image, const double *scale, size_t count, double *sums,
                   float *largest));

#endif
