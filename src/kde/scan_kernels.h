/* The kernels of scan.h. */
#include "kde/scan.h"
#include "simd/partial.h"

PD_KERNEL(pd_range, pd_range_of)(const double *values, size_t count) {
  vd low = vd_set(INFINITY), high = -low, poison = {0};
  for (size_t i = 0; i < count; i += VD) {
    const vd value = vd_load_part(values + i, count - i);
    low = vd_min(low, value);
    high = vd_max(high, value);
    poison += value * 0;
  }
  return (pd_range){-vd_largest(-low), vd_largest(high), vd_sum(poison) == 0};
}

PD_KERNEL(void, pd_map_clamped)
(const double *from, size_t count, const pd_affine *map, double *to) {
  const pd_affine m = *map;
  for (size_t i = 0; i < count; i += VD) {
    const vd mapped = (vd_load_part(from + i, count - i) - m.origin) * m.scale + m.shift;
    vd_store_part(to + i, count - i, vd_min(vd_max(mapped, vd_set(0)), vd_set(m.most)));
  }
}
