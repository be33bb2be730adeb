/* Bernoulli samples of rows. Each row has a uniform random number between 0 and 1, called its lot.
 * The lot is a hash of the `seed` and of the number of the row's owner, so it needs no memory and
 * can be computed in any order. Indices count from 1. */
#ifndef PD_POOL_LOTS_H
#define PD_POOL_LOTS_H

#include "core/work.h"

#include <stdint.h>

typedef struct {
  uint64_t seed;
  size_t rows;
  const int *part;  /* of each row */
  const int *owner; /* of each row's lot, or NULL if each has its own */
} pd_lots;

/* Writes the rows whose lots are below their part's `chance`, times any `weight` of their own, and
 * returns their count. */
size_t pd_choose_rows(pd_work *work, const pd_lots *lots, const double *chance,
                      const double *weight, int *chosen);

#endif
