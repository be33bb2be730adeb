/* The exact variance of a linear contrast under a design's shuffles (Strasser and Weber, 1999). */
#ifndef PD_STATISTIC_VARIANCES_H
#define PD_STATISTIC_VARIANCES_H

#include "engine/engine.h"
#include "pool/sparse.h"

/* Each group is contrasted with the rest, and of two groups only the first. */
static inline size_t pd_contrast_count(const pd_design *design) {
  return design->groups == 2 ? 1 : (size_t)design->groups;
}

/* For each node of the matrix, the variances of its contrasts, summed over the groups. A variance
 * that is only rounding error is 0. */
void pd_node_variances(pd_work *work, const pd_sparse *matrix, const pd_design *design,
                       const pd_pool *pool, double *variances);

#endif
