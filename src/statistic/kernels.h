/* The vector kernels of the statistics. */
#include "engine/lanes.h"
#include "simd/floats.h"
#include "simd/partial.h"
#include "statistic/contrast.h"
#include "statistic/densities.h"
#include "statistic/welch.h"

PD_KERNEL(void, pd_largest_differences)
(const double *a, const double *b, size_t count, bool roots, double *largest) {
  vd above = {0}, below = {0};
  for (size_t i = 0; i < count; i += VD) {
    vd value = vd_load_part(a + i, count - i);
    if (roots)
      value = vd_sqrt(vd_max(value, vd_set(0)));
    const vd difference = value - vd_load_part(b + i, count - i);
    above = vd_max(above, difference);
    below = vd_max(below, -difference);
  }
  largest[0] = vd_largest(above);
  largest[1] = vd_largest(below);
}

PD_KERNEL(void, pd_add_welch_sums)
(const pd_unit_table *table, const pd_round *round, int group, size_t first, size_t end,
 pd_welch_sums *sums) {
  const size_t count = end - first;
  double weight[PD_WELCH_BLOCK][PD_LANES], ones[PD_WELCH_BLOCK];
  for (size_t i = 0; i < count; i++) {
    ones[i] = 1;
    PD_EACH_VECTOR(VD) {
      lots_for_doubles lots;
      memcpy(&lots, &round->pack.lot[first + i][v], sizeof lots);
      const vl member = (vl)(__builtin_convertvector(lots, vl) == group);
      vd_store(&weight[i][v], vd_select(member, vd_set(table->weight[first + i]), vd_set(0)));
    }
  }
  for (size_t j = 0; j <= table->features; j++, sums++) {
    const double *const x =
        j < table->features ? table->values + j * round->design->units + first : ones;
    for (int v = 0; v < PD_LANES; v += VD) {
      vd once = {0}, mixed = {0}, twice = {0};
      for (size_t i = 0; i < count; i++) {
        const vd w = vd_load(&weight[i][v]), wx = w * x[i];
        once += wx;
        mixed += w * wx;
        twice += wx * wx;
      }
      vd_store(sums->first + v, vd_load(sums->first + v) + once);
      vd_store(sums->mixed + v, vd_load(sums->mixed + v) + mixed);
      vd_store(sums->second + v, vd_load(sums->second + v) + twice);
    }
  }
}

/* Sums over the cells are kept in double precision, so that none grows with their number. */
PD_KERNEL(void, pd_find_excess)(const pd_group_masses *group, float *excess) {
  const pd_group_masses own = *group;
  vd total[PD_LANES / VD] = {0};
  for (size_t c = 0; c < own.cells; c++) {
    PD_EACH_VECTOR(VD)
    total[v / VD] += vd_from_floats(own.mass + c * PD_LANES + v) - (double)own.expected[c];
  }
  pd_lanes whole;
  PD_EACH_VECTOR(VD)
  vd_store_floats(whole + v, total[v / VD]);
  for (size_t c = 0; c < own.cells; c++) {
    PD_EACH_VECTOR(VF)
    vf_store(excess + c * PD_LANES + v, vf_load(own.mass + c * PD_LANES + v) - own.expected[c] -
                                            own.share[c] * vf_load(whole + v));
  }
}

PD_KERNEL(void, pd_lane_products)(const float *a, const float *b, size_t count, double *sums) {
  vd sum[PD_LANES / VD] = {0};
  for (size_t i = 0; i < count * PD_LANES; i += PD_LANES) {
    PD_EACH_VECTOR(VD)
    sum[v / VD] += vd_from_floats(a + i + v) * vd_from_floats(b + i + v);
  }
  memcpy(sums, sum, sizeof sum);
}

PD_KERNEL(void, pd_lane_squares)
(const float *image, const double *scale, size_t count, double *sums, float *largest) {
  vd sum[PD_LANES / VD] = {0}, most[PD_LANES / VD] = {0};
  for (size_t i = 0; i < count; i++) {
    PD_EACH_VECTOR(VD) {
      const vd z = scale[i] * vd_from_floats(image + i * PD_LANES + v);
      sum[v / VD] += z * z;
      most[v / VD] = vd_max(most[v / VD], z * z);
    }
  }
  memcpy(sums, sum, sizeof sum);
  PD_EACH_VECTOR(VD)
  vd_store_floats(largest + v, most[v / VD]);
}
