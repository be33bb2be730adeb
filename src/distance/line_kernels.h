/* The inner loop of the alignment of two diagrams on a line. */
#include "distance/line.h"

PD_INLINE void distance_align_step(pd_cost_form form, const pd_cost *cost, pd_track x, pd_track y,
                                   const double *before_last, const double *last, double *next,
                                   int count) {
  const distance_probe probe = distance_probe_at(form, cost, 0, 0);
  for (int k = 0; k < count; k += VD) {
    const vd apart = vd_abs(vd_load(x.place + k) - vd_load(y.place + k));
    const vd paired = vd_load(before_last + k) + distance_cost(&probe, apart, apart);
    const vd skipped = vd_min(vd_load(last + k) + vd_load(x.diagonal + k),
                              vd_load(last + k + 1) + vd_load(y.diagonal + k));
    vd_store(next + k, vd_min(paired, skipped));
  }
}

PD_KERNEL(void, pd_align_step)
(const pd_cost *cost, pd_track x, pd_track y, const double *before_last, const double *last,
 double *next, int count) {
  DISTANCE_BY_FORM(cost, distance_align_step, cost, x, y, before_last, last, next, count);
}
