/* The vector kernels of the statistics. */
#include "engine/lanes.h"
#include "simd/partial.h"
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
