/* The vector kernels of the RST fit: quadrature nodes, the density's table, and the sums. */
#include "rst/conditional.h"
#include "simd/vector.h"

typedef float rst_half __attribute__((vector_size(PD_VECTOR_BYTES / 2)));

PD_INLINE vf rst_vf_set(float value) {
  return value - (vf){0};
}

PD_INLINE vf rst_vf_load(const float *from) {
  vf value;
  memcpy(&value, from, sizeof value);
  return value;
}

PD_INLINE void rst_vf_store(float *to, vf value) {
  memcpy(to, &value, sizeof value);
}

PD_INLINE void rst_narrow(float *to, vd value) {
  const rst_half half = __builtin_convertvector(value, rst_half);
  memcpy(to, &half, sizeof half);
}

PD_INLINE vd rst_vd_from_floats(const float *from) {
  rst_half half;
  memcpy(&half, from, sizeof half);
  return __builtin_convertvector(half, vd);
}

PD_INLINE vf rst_vf_from_doubles(const double *from) {
#if PD_VECTOR_BYTES == 64
  return _mm512_insertf32x8(_mm512_castps256_ps512(_mm512_cvtpd_ps(vd_load(from))),
                            _mm512_cvtpd_ps(vd_load(from + VD)), 1);
#elif PD_VECTOR_BYTES == 32
  return _mm256_set_m128(_mm256_cvtpd_ps(vd_load(from + VD)), _mm256_cvtpd_ps(vd_load(from)));
#else
  return (vf){(float)from[0], (float)from[1], (float)from[2], (float)from[3]};
#endif
}

PD_INLINE vf rst_vf_max(vf a, vf b) {
#ifdef PD_X86
  return PD_X86(max_ps)(a, b);
#else
  const vi first = a > b;
  return (vf)((first & (vi)a) | (~first & (vi)b));
#endif
}

PD_INLINE vf rst_vf_sqrt(vf value) {
#ifdef PD_X86
  return PD_X86(sqrt_ps)(value);
#elif defined(__SSE__)
  return __builtin_ia32_sqrtps(value);
#else
  return (vf){sqrtf(value[0]), sqrtf(value[1]), sqrtf(value[2]), sqrtf(value[3])};
#endif
}

PD_INLINE double rst_vf_sum(vf value) {
#if PD_VECTOR_BYTES == 64
  return _mm512_reduce_add_ps(value);
#else
  float sum = 0;
  PD_UNROLL
  for (int lane = 0; lane < VF; lane += 2)
    sum += value[lane] + value[lane + 1];
  return sum;
#endif
}

/* exp() within 6e-6 relative up to 88. It stops falling at -48, so sums meet no subnormals. */
PD_INLINE vf rst_vf_exp(vf x) {
  const float rounder = 0x1.8p23F + 127; /* leaves the biased exponent in the low bits */
  const vf power = rst_vf_max(x, rst_vf_set(-48)) * 1.44269504F;
  const vf shifted = power + rounder;
  const vf r = power - (shifted - rounder);
  const vf sum =
      (((0.00957010F * r + 0.05591786F) * r + 0.24024744F) * r + 0.69312181F) * r + 0.99999926F;
  typedef uint32_t bits __attribute__((vector_size(PD_VECTOR_BYTES)));
  return sum * (vf)((bits)shifted << 23);
}

/* log() within 1e-9 for positive normal numbers. */
PD_INLINE vd rst_vd_log(vd x) {
  const int64_t root_half = 0x3fe6a09e667f3bcd, rounder = 0x4338000000000000;
  const vl power = ((vl)x - root_half) >> 52;
  const vd rest = (vd)((vl)x - (((vl)x - root_half) & -((int64_t)1 << 52)));
  const vd s = (rest - 1) / (rest + 1), q = s * s;
  const vd series = (((2. / 9 * q + 2. / 7) * q + 2. / 5) * q + 2. / 3) * q + 2;
  return ((vd)(power + rounder) - 0x1.8p52) * 0.6931471805599453 + s * series;
}

/* Places `order` nodes on the part of a panel from `start` over `share`, in ascending order. */
PD_INLINE void rst_place_piece(const rst_panel *panel, double start, double share, int order,
                               double extent, double *node, double *weight) {
  const double g = panel->grading;
  const double scale = panel->length / (((g + 4) * g + 6) * g + 4);
  const double density = 4 * share * fabs(scale) / extent;
  const int first = order * (order - 1) / 2;
  for (int i = 0; i < order; i += VD) {
    const vd forward = start + share * vd_load(rst_gauss_nodes + first + i);
    const vd u = panel->length > 0 ? forward : 1 - forward, v = g * u;
    vd_store(node + i, panel->anchor + scale * u * (((v + 4) * v + 6) * v + 4));
    vd_store(weight + i,
             density * vd_load(rst_gauss_weights + first + i) * (1 + v) * (1 + v) * (1 + v));
  }
}

PD_KERNEL(void, rst_place_nodes)
(const rst_panel *panels, int count, double extent, const rst_rule *rule) {
  size_t placed = 0;
  for (const rst_panel *panel = panels; panel < panels + count; panel++) {
    if (panel->nodes <= RST_MAX_ORDER) {
      rst_place_piece(panel, 0, 1, panel->nodes, extent, rule->node + placed,
                      rule->weight + placed);
      placed += (size_t)panel->nodes;
      continue;
    }
    const double each = 1.0 / panel->nodes;
    for (int done = 0, left = (panel->nodes - 1) / RST_MAX_ORDER + 1; left > 0; left--) {
      const int order = (panel->nodes - done) / left;
      rst_place_piece(panel, done * each, order * each, order, extent, rule->node + placed,
                      rule->weight + placed);
      placed += (size_t)order;
      done += order;
    }
  }
  for (size_t i = 0; i < RST_LANES; i += VD) {
    vd_store(rule->node + placed + i, vd_set(rule->node[placed - 1]));
    vd_store(rule->weight + placed + i, vd_set(0));
  }
}

enum { RST_SOURCE_BLOCK = 32, RST_ROW_BLOCK = 8 };

/* One source's kernel along the knots, cut off before a product of two could be subnormal. */
PD_INLINE void rst_kernel_along(const double *knot, size_t count, double at, double weight,
                                double *kernel) {
  for (size_t i = 0; i < count; i += VD) {
    const vd gap = vd_load(knot + i) - at, exponent = -0.5 * gap * gap;
    vd_store(kernel + i, vd_select((vl)(exponent > -340), weight * vd_exp(exponent), vd_set(0)));
  }
}

PD_INLINE void rst_add_products(const double *along_x, size_t columns, const double *along_y,
                                size_t rows, size_t sources, double *total) {
  for (size_t row = 0; row < rows; row += RST_ROW_BLOCK)
    for (size_t column = 0; column < columns; column += VD) {
      vd sum[RST_ROW_BLOCK];
      PD_UNROLL
      for (size_t r = 0; r < RST_ROW_BLOCK; r++)
        sum[r] = vd_load(total + (row + r) * columns + column);
      for (size_t s = 0; s < sources; s++) {
        const vd x = vd_load(along_x + s * columns + column);
        PD_UNROLL
        for (size_t r = 0; r < RST_ROW_BLOCK; r++)
          sum[r] += x * along_y[s * rows + row + r];
      }
      PD_UNROLL
      for (size_t r = 0; r < RST_ROW_BLOCK; r++)
        vd_store(total + (row + r) * columns + column, sum[r]);
    }
}

/* The log density where its sum would underflow. */
PD_INLINE vd rst_far_log_density(const rst_sources *sources, vd x, double y) {
  vd nearest = vd_set(INFINITY), sum = vd_set(0);
  for (size_t s = 0; s < sources->count; s++) {
    const vd dx = x - sources->at[0][s];
    nearest = vd_min(nearest, dx * dx + (y - sources->at[1][s]) * (y - sources->at[1][s]));
  }
  for (size_t s = 0; s < sources->count; s++) {
    const vd dx = x - sources->at[0][s];
    const vd excess = dx * dx + (y - sources->at[1][s]) * (y - sources->at[1][s]) - nearest;
    if (vd_less_bits(excess, vd_set(40)))
      sum += sources->weight[s] * vd_exp(-0.5 * excess);
  }
  return rst_vd_log(sum) - 0.5 * nearest;
}

PD_KERNEL(void, rst_fill_rows)
(pd_work *work, const rst_sources *sources, const rst_density *density, size_t first_row,
 size_t rows) {
  const size_t columns = density->stride;
  const size_t height = (rows + RST_ROW_BLOCK - 1) / RST_ROW_BLOCK * RST_ROW_BLOCK;
  const double *const x = density->axis[0].knot, *const y = density->axis[1].knot + first_row;
  double *const total = PD_NEW_ZERO(work, double, height *columns);
  double *const along_x = PD_NEW(work, double, RST_SOURCE_BLOCK *columns);
  double *const along_y = PD_NEW(work, double, RST_SOURCE_BLOCK *height);
  for (size_t s = 0, held = 0; s < sources->count; s++) {
    rst_kernel_along(x, columns, sources->at[0][s], 1, along_x + held * columns);
    rst_kernel_along(y, height, sources->at[1][s], sources->weight[s], along_y + held * height);
    if (++held == RST_SOURCE_BLOCK || s + 1 == sources->count) {
      rst_add_products(along_x, columns, along_y, height, held, total);
      held = 0;
      pd_poll(work);
    }
  }
  for (size_t row = 0; row < rows; row++)
    for (size_t column = 0; column < columns; column += VD) {
      const vd sum = vd_load(total + row * columns + column);
      const bool far = vd_less_bits(sum, vd_set(1e-140));
      rst_narrow(density->value + (first_row + row) * columns + column,
                 far ? rst_far_log_density(sources, vd_load(x + column), y[row]) : rst_vd_log(sum));
      if (far && column == 0)
        pd_poll(work);
    }
}

/* Interpolates between the table's rows, for the columns from `first` over `width`. */
PD_INLINE void rst_blend_rows(const rst_density *density, float base, const rst_stencil *y,
                              size_t first, size_t width, float *blend) {
  const float *const row = density->value + y->first * density->stride + first;
  for (size_t column = 0; column < width; column += VF) {
    vf sum = rst_vf_set(0);
    PD_UNROLL
    for (size_t i = 0; i < 4; i++)
      sum += y->weight[i] * (rst_vf_load(row + i * density->stride + column) - base);
    rst_vf_store(blend + column, sum);
  }
}

/* Along axis 0 a vector's stencils are spread into a dense band, which spares a gather. */
PD_KERNEL(void, rst_interpolate)
(pd_work *work, const rst_density *density, float base, const rst_stencil *x, size_t nx,
 const rst_stencil *y, size_t ny, float *values) {
  enum { ROWS = 4 };
  const size_t first = x[0].first / VF * VF, width = rst_padded(x[nx - 1].first + 4) - first;
  const size_t stride = rst_padded(nx);
  float *const band = PD_NEW(work, float, (VF + ny + ROWS) * width);
  float *const blend = band + VF * width;
  for (size_t row = 0; row < ny + ROWS - 1; row++)
    rst_blend_rows(density, base, &y[row < ny ? row : ny - 1], first, width, blend + row * width);
  for (size_t start = 0; start < nx; start += VF) {
    const size_t lanes = nx - start < VF ? nx - start : VF;
    const size_t low = x[start].first, columns = x[start + lanes - 1].first + 4 - low;
    float add[VF] = {0};
    memset(band, 0, columns * sizeof(vf));
    for (size_t lane = 0; lane < lanes; lane++) {
      const rst_stencil *const stencil = &x[start + lane];
      add[lane] = stencil->add;
      PD_UNROLL
      for (size_t i = 0; i < 4; i++)
        band[(stencil->first - low + i) * VF + lane] = stencil->weight[i];
    }
    for (size_t row = 0; row < ny; row += ROWS) {
      const float *const from = blend + row * width + (low - first);
      vf sum[ROWS] = {{0}};
      for (size_t column = 0; column < columns; column++) {
        const vf weight = rst_vf_load(band + column * VF);
        PD_UNROLL
        for (size_t r = 0; r < ROWS; r++)
          sum[r] += weight * from[r * width + column];
      }
      PD_UNROLL
      for (size_t r = 0; r < ROWS; r++)
        if (row + r < ny)
          rst_vf_store(values + (row + r) * stride + start,
                       sum[r] + rst_vf_load(add) + y[row + r].add);
    }
  }
}

#define RST_DOUBLES 0
#include "rst/sums.h"
#undef RST_DOUBLES
#define RST_DOUBLES 1
#include "rst/sums.h"
#undef RST_DOUBLES
