/* The kernels of scan.h. */
#include "kde/scan.h"
#include "simd/vector.h"

/* A vector of the `left` values that remain, filled up with the first of them. */
PD_INLINE vd scan_load(const double *from, size_t left) {
  if (left >= VD)
    return vd_load(from);
  double lanes[VD];
  for (size_t lane = 0; lane < VD; lane++)
    lanes[lane] = from[lane < left ? lane : 0];
  return vd_load(lanes);
}

PD_INLINE void scan_store(double *to, size_t left, vd value) {
  if (left >= VD) {
    vd_store(to, value);
    return;
  }
  double lanes[VD];
  vd_store(lanes, value);
  for (size_t lane = 0; lane < left; lane++)
    to[lane] = lanes[lane];
}

PD_INLINE double scan_largest(vd value) {
  double largest = value[0];
  for (int lane = 1; lane < VD; lane++)
    largest = value[lane] > largest ? value[lane] : largest;
  return largest;
}

PD_KERNEL(pd_range, pd_range_of)(const double *values, size_t count) {
  vd low = vd_set(INFINITY), high = -low, poison = {0};
  for (size_t i = 0; i < count; i += VD) {
    const vd value = scan_load(values + i, count - i);
    low = vd_min(low, value);
    high = vd_max(high, value);
    poison += value * 0;
  }
  return (pd_range){-scan_largest(-low), scan_largest(high), vd_sum(poison) == 0};
}

PD_KERNEL(void, pd_map_clamped)
(const double *from, size_t count, const pd_affine *map, double *to) {
  const pd_affine m = *map;
  for (size_t i = 0; i < count; i += VD) {
    const vd mapped = (scan_load(from + i, count - i) - m.origin) * m.scale + m.shift;
    scan_store(to + i, count - i, vd_min(vd_max(mapped, vd_set(0)), vd_set(m.most)));
  }
}

PD_KERNEL(double, pd_largest_difference)(const double *a, const double *b, size_t count) {
  vd largest = {0};
  for (size_t i = 0; i < count; i += VD)
    largest = vd_max(largest, vd_abs(scan_load(a + i, count - i) - scan_load(b + i, count - i)));
  return scan_largest(largest);
}

/* Taylor series of half the angle from the far side of the circle, then the doubling rules. */
PD_KERNEL(void, pd_unit_circle)(double *x, double *y, size_t count) {
  for (size_t i = 0; i < count; i += VD) {
    const vd half = (scan_load(x + i, count - i) - 0.5) * 3.141592653589793;
    const vd square = half * half;
    vd sine = vd_set(1), cosine = sine;
    PD_UNROLL
    for (int k = 22; k > 0; k -= 2) {
      sine = 1 - sine * (square * (1.0 / (k * (k + 1))));
      cosine = 1 - cosine * (square * (1.0 / (k * (k - 1))));
    }
    sine *= half;
    scan_store(x + i, count - i, (sine - cosine) * (sine + cosine));
    scan_store(y + i, count - i, -2 * sine * cosine);
  }
}
