/* The kernels of plan.h. */
#include "kde/plan.h"
#include "kde/scan_kernels.h"
#include "simd/vector.h"

#include <float.h>

PD_INLINE double kde_offset(double position) {
  return position - (double)(long)position - 0.5;
}

PD_INLINE double kde_weight(const kde_plan *plan, const double *point) {
  return plan->record > (size_t)plan->rank ? point[plan->rank] : 1;
}

/* The kernel on a stencil, from node `from`, with zeros on the nodes outside the stencil. */
PD_INLINE void kde_kernel_values(const kde_axis *axis, double position, kde_stencil stencil,
                                 long from, double *values) {
  const double centre = (position - axis->margin) * axis->cell_nodes;
  for (long first = from; first < stencil.high; first += VD) {
    const vd node = vd_lanes() + (double)first, u = (node - centre) * axis->step;
    const vl inside = (vl)(node >= (double)stencil.low) & (vl)(node < (double)stencil.high);
    vd_store(values + (first - from), (vd)((vl)vd_exp(u * u * -0.5) & inside));
  }
}

/* Writes scale * t^k for k below PADDED_TERMS. Lane k takes t, t^2 and t^4 by the bits of k. */
PD_INLINE void kde_powers(double t, double scale, double *powers) {
  static const double bits[3][8] = {
      {0, 1, 0, 1, 0, 1, 0, 1}, {0, 0, 1, 1, 0, 0, 1, 1}, {0, 0, 0, 0, 1, 1, 1, 1}};
  vd base = vd_set(t), value = vd_set(scale);
  PD_UNROLL
  for (int bit = 0; 1 << bit < VD; bit++) {
    value *= base * vd_load(bits[bit]) + (1 - vd_load(bits[bit]));
    base *= base;
  }
  PD_UNROLL
  for (int k = 0; k < PADDED_TERMS; k += VD) {
    vd_store(powers + k, value);
    value *= base;
  }
}

/* The point's weight times the powers of its offsets on the axes above `level`. */
PD_INLINE void kde_plane_factors(const kde_plan *plan, int level, const double *point,
                                 double *factors) {
  const int above = plan->rank - 1 - level;
  factors[0] = kde_weight(plan, point);
  if (above > 0)
    kde_powers(kde_offset(point[level + 1]), factors[0], factors);
  if (above > 1) {
    const double offset = kde_offset(point[2]);
    for (size_t i = TERMS; i < TERMS * TERMS; i++)
      factors[i] = factors[i - TERMS] * offset;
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
    kernel[a] = kernel[a - 1] + kde_stencil_room(&plan->axis[a - 1]);
  for (size_t i = 0; i < count; i++) {
    long length[PD_MAX_RANK] = {1, 1, 1};
    size_t corner = 0;
    bool on_grid = true;
    for (int a = 0; a <= level; a++) {
      const kde_stencil stencil = kde_stencil_of(&plan->axis[a], (long)points[i][a]);
      const long from = a ? stencil.low : stencil.low & -(long)VD;
      kde_kernel_values(&plan->axis[a], points[i][a], stencil, from, kernel[a]);
      on_grid &= stencil.low < stencil.high;
      length[a] = stencil.high - from;
      corner += (size_t)(from - (a == level ? target->first : 0)) * plan->axis[a].stride;
    }
    if (!on_grid)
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

enum { KDE_BATCH = 120 };

/* Adds to moments[k][.] the sum over points of across[point][.] * down[k][point]: for the vector of
 * powers from `x`, and the one LINE further on. The sums stay in registers. Terms of total degree
 * above 14 are below 3e-14 of the kernel's peak, and most of them are left out. */
PD_INLINE void kde_sum_block(double (*across)[PADDED_TERMS], double (*down)[KDE_BATCH],
                             size_t count, int x, int low_terms, int high_terms, double *moments) {
  vd low[TERMS] = {{0}}, high[TERMS] = {{0}};
  for (size_t i = 0; i < count; i++) {
    const vd first = vd_load(across[i] + x), second = vd_load(across[i] + x + LINE);
    PD_UNROLL
    for (int k = 0; k < TERMS; k++) {
      if (k < low_terms)
        low[k] += first * down[k][i];
      if (k < high_terms)
        high[k] += second * down[k][i];
    }
  }
  PD_UNROLL
  for (int k = 0; k < TERMS; k++) {
    double *const to = moments + k * PADDED_TERMS + x;
    if (k < low_terms)
      vd_store(to, vd_load(to) + low[k]);
    if (k < high_terms)
      vd_store(to + LINE, vd_load(to + LINE) + high[k]);
  }
}

/* Only AVX-512 has the registers for both halves at once. */
PD_INLINE void kde_sum_products(double (*across)[PADDED_TERMS], double (*down)[KDE_BATCH],
                                size_t count, double *moments) {
  enum { HIGH_TERMS = TERMS + 1 - LINE };
  for (int x = 0; x < LINE; x += VD) {
    kde_sum_block(across, down, count, x, TERMS, PD_VECTOR_BYTES == 64 ? HIGH_TERMS : 0, moments);
    if (PD_VECTOR_BYTES < 64)
      kde_sum_block(across, down, count, x, 0, HIGH_TERMS, moments);
  }
}

/* The points of a batch share their cell on every axis. */
PD_INLINE void kde_batch_offsets(const double *const *points, size_t count, int axis,
                                 double *offsets) {
  const double centre = (double)(long)points[0][axis] + 0.5;
  for (size_t i = 0; i < count; i++)
    offsets[i] = points[i][axis] - centre;
}

/* down[k][i] becomes the k-th power of point i's offset on the second axis. */
PD_INLINE void kde_second_axis_powers(const double *const *points, size_t count,
                                      double (*down)[KDE_BATCH]) {
  vd_store(down[1] + (count - 1) / VD * VD, vd_set(0));
  kde_batch_offsets(points, count, 1, down[1]);
  for (size_t i = 0; i < count; i += VD) {
    const vd offset = vd_load(down[1] + i), square = offset * offset;
    vd even = vd_set(1);
    PD_UNROLL
    for (int k = 0; k < TERMS; k += 2) {
      vd_store(down[k] + i, even);
      vd_store(down[k + 1] + i, even * offset);
      even *= square;
    }
  }
}

PD_KERNEL(void, kde_gather_moments)
(const kde_plan *plan, const double *const *points, size_t count, double *moments) {
  _Alignas(64) double across[KDE_BATCH][PADDED_TERMS], down[TERMS][KDE_BATCH], offsets[KDE_BATCH];
  for (size_t first = 0; first < count; first += KDE_BATCH) {
    const double *const *const batch = points + first;
    const size_t size = count - first < KDE_BATCH ? count - first : KDE_BATCH;
    kde_batch_offsets(batch, size, 0, offsets);
    if (plan->record > (size_t)plan->rank)
      for (size_t i = 0; i < size; i++)
        kde_powers(offsets[i], batch[i][plan->rank], across[i]);
    else
      for (size_t i = 0; i < size; i++)
        kde_powers(offsets[i], 1, across[i]);
    if (plan->rank == 1) {
      for (int x = 0; x < PADDED_TERMS; x += VD) {
        vd sum = vd_load(moments + x);
        for (size_t i = 0; i < size; i++)
          sum += vd_load(across[i] + x);
        vd_store(moments + x, sum);
      }
      continue;
    }
    kde_second_axis_powers(batch, size, down);
    kde_sum_products(across, down, size, moments);
    if (plan->rank == 2)
      continue;
    kde_batch_offsets(batch, size, 2, offsets);
    for (size_t k = 1; k < TERMS; k++) {
      for (size_t i = 0; i < size; i++)
        for (int x = 0; x < PADDED_TERMS; x += VD)
          vd_store(across[i] + x, vd_load(across[i] + x) * offsets[i]);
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
  const kde_stencil stencil = kde_stencil_of(axis, cell);
  for (long node = stencil.low & -(long)VD; node < stencil.high; node += VD) {
    vd terms[TERMS];
    PD_UNROLL
    for (size_t k = 0; k < TERMS; k++)
      terms[k] = vd_load(axis->table + k * axis->table_stride + (node - stencil.start));
    double *const to = target->values + (node - target->first);
    for (size_t plane = 0; plane < axis->planes; plane++)
      kde_add_terms(to + plane * (size_t)target->length, terms, moments + plane * PADDED_TERMS, 1);
  }
}

PD_KERNEL(void, kde_expand_axis)
(const kde_axis *axis, long cell, const double *moments, const kde_target *target) {
  const kde_stencil stencil = kde_stencil_of(axis, cell);
  const size_t stride = axis->stride, table_stride = axis->table_stride;
  for (size_t plane = 0; plane < axis->planes; plane++) {
    const double *const from = moments + plane * TERMS * stride;
    double *const to = target->values + plane * (size_t)target->length * stride;
    for (size_t x = 0; x < stride; x += VD) {
      /* Plane 0 sums positive numbers, so it is 0 only where no point has contributed. */
      if (!vd_less_bits(vd_set(0), vd_load(moments + x)))
        continue;
      vd terms[TERMS];
      PD_UNROLL
      for (size_t k = 0; k < TERMS; k++)
        terms[k] = vd_load(from + k * stride + x);
      for (long node = stencil.low; node < stencil.high; node++)
        kde_add_terms(to + (size_t)(node - target->first) * stride + x, terms,
                      axis->table + (node - stencil.start), table_stride);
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

PD_KERNEL(void, kde_sink_zeros)(double *row, size_t count, double centre, double depth) {
  for (size_t i = 0; i < count; i += VD) {
    const vd value = vd_load_part(row + i, count - i);
    const vd bed = (vd_abs(vd_lanes() + ((double)i - centre)) + depth) * -DBL_MIN;
    vd_store_part(row + i, count - i, value + (vd)((vl)bed & (vl)(value == 0)));
  }
}
