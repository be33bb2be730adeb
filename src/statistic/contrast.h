/* Contrasts of each group against the rest, at the nodes of a linear support. Two groups make one
 * contrast, the first's. */
#ifndef PD_STATISTIC_CONTRAST_H
#define PD_STATISTIC_CONTRAST_H

#include "engine/engine.h"

typedef enum {
  PD_ENERGY, /* `energy`: each node's squared contrasts, summed over the groups and a pack */
  PD_SCORES, /* `z`: each node's standardised contrast, contrast after contrast */
  PD_TOTALS  /* `sum` and `max`: those of z^2, for each family of nodes */
} pd_contrast_output;

/* `scale` is each node's mean energy to the power -1/2, and `family` counts from 0. Either may be
 * NULL if the output has no use for it. */
typedef struct {
  pd_contrast_output output;
  const double *scale;
  const int *family;
  int families;
} pd_contrast_options;

const pd_statistic *pd_contrast_statistic(pd_work *work, const pd_support *support,
                                          const pd_design *design, const pd_pool *pool,
                                          const pd_contrast_options *options);

#endif
