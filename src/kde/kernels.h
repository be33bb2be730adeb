/* The kernels of plan.h. */
#include "kde/plan.h"
#include "kde/scan_kernels.h"
#include "simd/vector.h"

PD_INLINE double kde_offset(double position) {
  return position - (double)(long)position - 0.5;
}

PD_INLINE double kde_weight(const kde_plan *plan, const double *point) {
  return plan->record > (size_t)plan->rank ? point[plan->rank] : 1;
}

/* The kernel on a window, from node `from`, with zeros on the nodes outside the window. */
PD_INLINE void kde_kernel_values(const kde_axis *axis, double position, kde_window window,
                                 long from, double *values) {
  const double centre = (position - axis->margin) * axis->cell_nodes;
  for (long first = from; first < window.high; first += VD) {
    const vd node = vd_lanes() + (double)first, u = (node - centre) * axis->step;
    const vl inside = (vl)(node >= (double)window.low) & (vl)(node < (double)window.high);
    vd_store(values + (first - from), (vd)((vl)vd_exp(u * u * -0.5) & inside));
  }
}

/* The point's weight times the powers of its offsets on the axes above `level`. */
PD_INLINE void kde_plane_factors(const kde_plan *plan, int level, const double *point,
                                 double *factors) {
  factors[0] = kde_weight(plan, point);
  size_t count = 1;
  for (int a = level + 1; a < plan->rank; a++, count *= TERMS) {
    const double offset = kde_offset(point[a]);
    for (size_t i = count; i < count * TERMS; i++)
      factors[i] = factors[i - count] * offset;
  }
}

/* Adds `scale` times the outer product of `across` and `down`. */
PD_INLINE void kde_add_outer(double *to, size_t stride, const double *across, long width,
                             const double *down, long height, double scale) {
  long x = 0;
  for (; x + 3 * VD < width; x += 4 * VD) {
    const vd a = vd_load(across + x) * scale, b = vd_load(across + x + VD) * scale;
    const vd c = vd_load(across + x + 2 * VD) * scale, d = vd_load(across + x + 3 * VD) * scale;
    double *row = to + x;
    for (long y = 0; y < height; y++, row += stride) {
      const double factor = down[y];
      vd_store(row, vd_load(row) + a * factor);
      vd_store(row + VD, vd_load(row + VD) + b * factor);
      vd_store(row + 2 * VD, vd_load(row + 2 * VD) + c * factor);
      vd_store(row + 3 * VD, vd_load(row + 3 * VD) + d * factor);
    }
  }
  for (; x < width; x += VD) {
    const vd a = vd_load(across + x) * scale;
    for (long y = 0; y < height; y++) {
      double *const row = to + x + (size_t)y * stride;
      vd_store(row, vd_load(row) + a * down[y]);
    }
  }
}

PD_KERNEL(void, kde_add_points)
(const kde_plan *plan, int level, const double *const *points, size_t count, double *scratch,
 const kde_target *target) {
  const size_t planes = plan->axis[level].planes;
  const size_t plane = (size_t)target->length * plan->axis[level].stride;
  double factors[TERMS * TERMS], *kernel[PD_MAX_RANK] = {scratch, scratch, scratch};
  for (int a = 1; a <= level; a++)
    kernel[a] = kernel[a - 1] + kde_window_room(&plan->axis[a - 1]);
  for (size_t i = 0; i < count; i++) {
    long length[PD_MAX_RANK] = {1, 1, 1};
    size_t corner = 0;
    bool reaches = true;
    for (int a = 0; a <= level; a++) {
      const kde_window window = kde_window_of(&plan->axis[a], (long)points[i][a]);
      const long from = a ? window.low : window.low & -(long)VD;
      kde_kernel_values(&plan->axis[a], points[i][a], window, from, kernel[a]);
      reaches &= window.low < window.high;
      length[a] = window.high - from;
      corner += (size_t)(from - (a == level ? target->first : 0)) * plan->axis[a].stride;
    }
    if (!reaches)
      continue;
    kde_plane_factors(plan, level, points[i], factors);
    double *const to = target->values + corner;
    if (level == 0) {
      kde_add_outer(to, plane, kernel[0], length[0], factors, (long)planes, 1);
      continue;
    }
    const size_t sheets = level == 1 ? planes : (size_t)length[2];
    for (size_t s = 0; s < sheets; s++)
      kde_add_outer(to + s * (level == 1 ? plane : plan->axis[2].stride), plan->axis[1].stride,
                    kernel[0], length[0], kernel[1], length[1],
                    level == 1 ? factors[s] : factors[0] * kernel[2][s]);
  }
}

/* Writes scale * t^k for k below PADDED_TERMS. */
PD_INLINE void kde_powers(double t, double scale, double *powers) {
  const vl lanes = (vl)(vd_lanes() + 0x1p52);
  vd value = vd_set(scale), base = vd_set(t);
  PD_UNROLL
  for (int bit = 1; bit < VD; bit *= 2) {
    value *= vd_select((vl)((lanes & bit) != 0), base, vd_set(1));
    base *= base;
  }
  PD_UNROLL
  for (int k = 0; k < PADDED_TERMS; k += VD) {
    vd_store(powers + k, value);
    value *= base;
  }
}

/* moments[k][.] += the sum over points of across[point][.] * down[point][k] */
PD_INLINE void kde_sum_products(double (*across)[PADDED_TERMS], double (*down)[PADDED_TERMS],
                                size_t count, double *moments) {
  enum { WIDE = VD == 8 ? 2 : 1 }; /* as many sums as fit the registers */
  for (int x = 0; x < TERMS; x += WIDE * VD) {
    vd sum[TERMS][WIDE] = {{{0}}};
    for (size_t i = 0; i < count; i++) {
      PD_UNROLL
      for (int k = 0; k < TERMS; k++) {
        PD_UNROLL
        for (int w = 0; w < WIDE; w++)
          sum[k][w] += vd_load(across[i] + x + w * VD) * down[i][k];
      }
    }
    PD_UNROLL
    for (int k = 0; k < TERMS; k++) {
      PD_UNROLL
      for (int w = 0; w < WIDE; w++) {
        double *const to = moments + k * PADDED_TERMS + x + w * VD;
        vd_store(to, vd_load(to) + sum[k][w]);
      }
    }
  }
}

PD_KERNEL(void, kde_gather_moments)
(const kde_plan *plan, const double *const *points, size_t count, double *moments) {
  enum { BATCH = 64 };
  _Alignas(64) double across[BATCH][PADDED_TERMS], down[BATCH][PADDED_TERMS];
  for (size_t first = 0; first < count; first += BATCH) {
    const double *const *const batch = points + first;
    const size_t size = count - first < BATCH ? count - first : BATCH;
    for (size_t i = 0; i < size; i++)
      kde_powers(kde_offset(batch[i][0]), kde_weight(plan, batch[i]), across[i]);
    if (plan->rank == 1) {
      for (int x = 0; x < PADDED_TERMS; x += VD) {
        vd sum = vd_load(moments + x);
        for (size_t i = 0; i < size; i++)
          sum += vd_load(across[i] + x);
        vd_store(moments + x, sum);
      }
      continue;
    }
    for (size_t i = 0; i < size; i++)
      kde_powers(kde_offset(batch[i][1]), 1, down[i]);
    kde_sum_products(across, down, size, moments);
    for (size_t k = 1; plan->rank == 3 && k < TERMS; k++) {
      for (size_t i = 0; i < size; i++) {
        const double offset = kde_offset(batch[i][2]);
        for (int x = 0; x < PADDED_TERMS; x += VD)
          vd_store(across[i] + x, vd_load(across[i] + x) * offset);
      }
      kde_sum_products(across, down, size, moments + k * TERMS * PADDED_TERMS);
    }
  }
}

/* Adds the dot product of `vectors` and `numbers`, in two chains to hide the latency. */
PD_INLINE void kde_add_terms(double *to, const vd *vectors, const double *numbers, size_t stride) {
  vd even = {0}, odd = {0};
  PD_UNROLL
  for (size_t k = 0; k < TERMS; k += 2) {
    even += vectors[k] * numbers[k * stride];
    odd += vectors[k + 1] * numbers[(k + 1) * stride];
  }
  vd_store(to, vd_load(to) + (even + odd));
}

PD_KERNEL(void, kde_expand_first_axis)
(const kde_axis *axis, long cell, const double *moments, const kde_target *target) {
  const kde_window window = kde_window_of(axis, cell);
  for (long node = window.low & -(long)VD; node < window.high; node += VD) {
    vd terms[TERMS];
    PD_UNROLL
    for (size_t k = 0; k < TERMS; k++)
      terms[k] = vd_load(axis->table + k * axis->table_stride + (node - window.start));
    double *const to = target->values + (node - target->first);
    for (size_t plane = 0; plane < axis->planes; plane++)
      kde_add_terms(to + plane * (size_t)target->length, terms, moments + plane * PADDED_TERMS, 1);
  }
}

PD_KERNEL(void, kde_expand_axis)
(const kde_axis *axis, long cell, const double *moments, const kde_target *target) {
  const kde_window window = kde_window_of(axis, cell);
  const size_t stride = axis->stride, table_stride = axis->table_stride;
  for (size_t plane = 0; plane < axis->planes; plane++) {
    const double *const from = moments + plane * TERMS * stride;
    double *const to = target->values + plane * (size_t)target->length * stride;
    for (size_t x = 0; x < stride; x += VD) {
      /* Plane 0 sums positive numbers, so where it is 0 no point has reached. */
      if (!vd_less_bits(vd_set(0), vd_load(moments + x)))
        continue;
      vd terms[TERMS];
      PD_UNROLL
      for (size_t k = 0; k < TERMS; k++)
        terms[k] = vd_load(from + k * stride + x);
      for (long node = window.low; node < window.high; node++)
        kde_add_terms(to + (size_t)(node - target->first) * stride + x, terms,
                      axis->table + (node - window.start), table_stride);
    }
  }
}

PD_KERNEL(void, kde_add_row)
(double *to, const double *from, size_t count, double factor, bool first) {
  size_t i = 0;
  for (; i + VD <= count; i += VD)
    vd_store(to + i, vd_load(from + i) * factor + (first ? vd_set(0) : vd_load(to + i)));
  for (; i < count; i++)
    to[i] = from[i] * factor + (first ? 0 : to[i]);
}
