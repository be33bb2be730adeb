/* Passes over a column of numbers. */
#ifndef PD_SCAN_H
#define PD_SCAN_H

#include "core/work.h"
#include "simd/dispatch.h"

/* `low` and `high` mean nothing unless all values are finite. */
typedef struct {
  double low, high;
  bool finite;
} pd_range;

pd_range pd_scan(pd_work *work, const double *values, size_t count);

/* (x - origin) * scale + shift, held between 0 and `most`. */
typedef struct {
  double origin, scale, shift, most;
} pd_affine;

PD_DECLARE_KERNEL(pd_range, pd_range_of, (const double *values, size_t count));
PD_DECLARE_KERNEL(void, pd_map_clamped,
                  (const double *from, size_t count, const pd_affine *map, double *to));

#endif
