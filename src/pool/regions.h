/* Outlines the regions in which one group has significantly more than the rest. */
#ifndef PD_POOL_REGIONS_H
#define PD_POOL_REGIONS_H

#include "pool/sparse.h"

/* R/regions.R gives the reason for each threshold. */
typedef struct {
  size_t cells, scale_count;
  const pd_sparse *scales; /* from fine to coarse */
  const double *z, *p;     /* the group's contrast at the nodes of each scale in turn */
  const double *excess;    /* in each cell */
  double level, core_weight, least_score;
  /* Cells touch if one is in the other's neighbourhood at this scale, whose nodes lie at `centre`.
   */
  size_t touching;
  const int *centre;
} pd_contrast_map;

/* Returns each cell's region, named by its first cell, or -1. `p` gets the p-value of the contrast
 * that put each cell there, or 1. */
const int *pd_outline_regions(pd_work *work, const pd_contrast_map *map, double *p);

#endif
