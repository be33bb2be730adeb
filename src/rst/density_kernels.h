/* The vector kernels that fill the table of the log density and interpolate in it. */
#include "rst/density.h"
#include "simd/floats.h"
#include "simd/logarithm.h"

/* A kernel is cut off at 26 bandwidths, where it is 1e-147. A sum below RST_LEAST_SUM may have lost
 * its main terms to that. */
enum { RST_ROW_BLOCK = 8, RST_KERNEL_CUTOFF = 26 };
static const double RST_LEAST_SUM = 1e-140;

/* One source's kernel along the knots, cut off before a product of two could be subnormal. */
PD_INLINE void rst_kernel_along(const double *knot, size_t count, double at, double weight,
                                double *kernel) {
  for (size_t i = 0; i < count; i += VD) {
    const vd gap = vd_load(knot + i) - at, value = weight * vd_exp(-0.5 * gap * gap);
    vd_store(kernel + i,
             vd_select((vl)(vd_abs(gap) < (double)RST_KERNEL_CUTOFF), value, vd_set(0)));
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

PD_INLINE vd rst_square_to_source(const rst_sources *sources, size_t s, vd x, double y) {
  const vd dx = x - sources->at[0][s];
  return dx * dx + (y - sources->at[1][s]) * (y - sources->at[1][s]);
}

PD_INLINE bool rst_box_is_within(const rst_box *box, vd x, double y, vd square) {
  const vd dx = vd_max(vd_max(box->low[0] - x, x - box->high[0]), vd_set(0));
  const double dy = rst_max(rst_max(box->low[1] - y, y - box->high[1]), 0);
  return vd_less_bits(dx * dx + dy * dy, square);
}

/* The log density where its sum would underflow, from only the sources that are almost as near as
 * the nearest. `hint` is the source that was nearest to the previous knots, and is updated. */
PD_INLINE vd rst_far_log_density(const rst_sources *sources, vd x, double y, size_t *hint) {
  const double margin = 40; /* in squared bandwidths: a kernel 2e-9 times the nearest */
  vd nearest = rst_square_to_source(sources, *hint, x, y), sum = vd_set(0);
  for (size_t start = 0; start < sources->count; start += RST_SOURCE_BLOCK) {
    if (start % RST_SOURCE_GROUP == 0 &&
        !rst_box_is_within(&sources->group_box[start / RST_SOURCE_GROUP], x, y, nearest + margin)) {
      start += RST_SOURCE_GROUP - RST_SOURCE_BLOCK;
      continue;
    }
    if (!rst_box_is_within(&sources->box[start / RST_SOURCE_BLOCK], x, y, nearest + margin))
      continue;
    for (size_t s = start; s < start + RST_SOURCE_BLOCK && s < sources->count; s++) {
      const vd square = rst_square_to_source(sources, s, x, y);
      if (vd_less_bits(square, nearest)) {
        sum *= vd_exp(0.5 * vd_min(square - nearest, vd_set(0)));
        nearest = vd_min(nearest, square);
        *hint = s;
      }
      if (vd_less_bits(square, nearest + margin))
        sum += sources->weight[s] * vd_exp(0.5 * (nearest - square));
    }
  }
  return vd_log(sum) - 0.5 * nearest;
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
  size_t held = 0;
  for (size_t s = 0; s < sources->count; s++) {
    if (sources->at[1][s] < y[0] - RST_KERNEL_CUTOFF ||
        sources->at[1][s] > y[rows - 1] + RST_KERNEL_CUTOFF)
      continue;
    rst_kernel_along(x, columns, sources->at[0][s], 1, along_x + held * columns);
    rst_kernel_along(y, height, sources->at[1][s], sources->weight[s], along_y + held * height);
    if (++held == RST_SOURCE_BLOCK) {
      rst_add_products(along_x, columns, along_y, height, held, total);
      held = 0;
      pd_poll(work);
    }
  }
  rst_add_products(along_x, columns, along_y, height, held, total);
  size_t hint = 0;
  for (size_t column = 0; column < columns; column += VD)
    for (size_t row = 0; row < rows; row++) {
      const vd sum = vd_load(total + row * columns + column);
      const bool far = vd_less_bits(sum, vd_set(RST_LEAST_SUM));
      vd_store_floats(density->value + (first_row + row) * columns + column,
                      far ? rst_far_log_density(sources, vd_load(x + column), y[row], &hint)
                          : vd_log(sum));
      if (far && sources->count > RST_SOURCE_GROUP) /* fewer take less than the poll */
        pd_poll(work);
    }
}

/* Rows of floats, `stride` apart. */
typedef struct {
  float *at;
  size_t stride;
} rst_sheet;

/* Interpolation along axis 0 takes this many rows at once. */
enum { RST_BAND_ROWS = 4 };

/* Has spare rows of zeros, up to a multiple of RST_BAND_ROWS. */
PD_INLINE rst_sheet rst_new_sheet(pd_work *work, size_t rows, size_t stride) {
  const size_t spare = -rows % RST_BAND_ROWS;
  float *const at = PD_NEW(work, float, (rows + spare) * stride);
  for (size_t i = rows * stride; i < (rows + spare) * stride; i += VF)
    vf_store(at + i, vf_set(0));
  return (rst_sheet){at, stride};
}

/* Interpolates `from` less `base` along axis 1. Its first row is that of the first stencil. */
PD_INLINE void rst_blend_rows(rst_sheet from, float base, const rst_stencil *y, size_t ny,
                              rst_sheet to) {
  for (size_t row = 0; row < ny; row++) {
    const rst_stencil stencil = y[row];
    const float *const source = from.at + (stencil.first - y[0].first) * from.stride;
    for (size_t column = 0; column < to.stride; column += VF) {
      vf sum = vf_set(stencil.add);
      PD_UNROLL
      for (size_t i = 0; i < 4; i++)
        sum += stencil.weight[i] * (vf_load(source + i * from.stride + column) - base);
      vf_store(to.at + row * to.stride + column, sum);
    }
  }
}

/* Interpolates along axis 0, where `from` starts at the table's column `first`. A vector's stencils
 * are spread into a dense band, which spares a gather. */
PD_INLINE void rst_blend_columns(pd_work *work, rst_sheet from, size_t first, size_t rows,
                                 const rst_stencil *x, size_t nx, rst_sheet to) {
  float *const band = PD_NEW(work, float, VF *from.stride);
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
    for (size_t row = 0; row < rows; row += RST_BAND_ROWS) {
      const float *const source = from.at + row * from.stride + (low - first);
      vf sum[RST_BAND_ROWS] = {{0}};
      for (size_t column = 0; column < columns; column++) {
        const vf weight = vf_load(band + column * VF);
        PD_UNROLL
        for (size_t r = 0; r < RST_BAND_ROWS; r++)
          sum[r] += weight * source[r * from.stride + column];
      }
      PD_UNROLL
      for (size_t r = 0; r < RST_BAND_ROWS; r++)
        if (row + r < rows)
          vf_store(to.at + (row + r) * to.stride + start, sum[r] + vf_load(add));
    }
  }
}

/* Interpolation along axis 0 costs more, so it is done first if the table has under half as many
 * rows as there are rows of nodes. */
PD_KERNEL(void, rst_interpolate)
(pd_work *work, const rst_density *density, float base, const rst_stencil *x, size_t nx,
 const rst_stencil *y, size_t ny, float *values) {
  const size_t first = x[0].first / VF * VF, width = rst_padded(x[nx - 1].first + 4) - first;
  const size_t height = y[ny - 1].first + 4 - y[0].first;
  const rst_sheet table = {density->value + y[0].first * density->stride + first, density->stride};
  rst_sheet result = {.stride = rst_padded(nx)};
  result.at = values;
  if (ny <= 2 * height) {
    const rst_sheet rows = rst_new_sheet(work, ny, width);
    rst_blend_rows(table, base, y, ny, rows);
    rst_blend_columns(work, rows, first, ny, x, nx, result);
    return;
  }
  const rst_sheet rows = rst_new_sheet(work, height, width);
  for (size_t row = 0; row < height; row++)
    for (size_t column = 0; column < width; column += VF)
      vf_store(rows.at + row * width + column,
               vf_load(table.at + row * table.stride + column) - base);
  const rst_sheet columns = {PD_NEW_ZERO(work, float, height *result.stride), result.stride};
  rst_blend_columns(work, rows, first, height, x, nx, columns);
  rst_blend_rows(columns, 0, y, ny, result);
}
