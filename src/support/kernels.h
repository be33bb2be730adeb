/* The vector kernels of the supports. Each vector holds one node, or cell, of several replicates.
 */
#include "engine/lanes.h"
#include "simd/floats.h"
#include "support/binned.h"
#include "support/linear.h"

PD_KERNEL(void, pd_apply_sparse)(const pd_sparse *matrix, const float *mass, float *image) {
  size_t entry = 0;
  for (size_t node = 0; node < matrix->nodes; node++) {
    vf sum[PD_LANES / VF] = {0};
    for (const size_t end = entry + (size_t)matrix->size[node]; entry < end; entry++) {
      const float weight = (float)matrix->weight[entry];
      const float *const from = mass + pd_entry_cell(matrix, entry) * PD_LANES;
      PD_EACH_VECTOR(VF)
      sum[v / VF] += weight * vf_load(from + v);
    }
    memcpy(image + node * PD_LANES, sum, sizeof sum);
  }
}

PD_KERNEL(void, pd_add_products)
(const pd_products *products, size_t first, size_t end, const float *mass, float *image) {
  const size_t columns = products->columns, crossed = products->crossed;
  for (size_t cell = first; cell < end; cell++) {
    const float *const x = products->values + cell * columns;
    float *pair = image + 2 * columns * PD_LANES;
    for (size_t j = 0; j < columns; j++) {
      pd_lanes moment = {0};
      lanes_add(moment, x[j], mass + cell * PD_LANES);
      lanes_add(image + j * PD_LANES, 1, moment);
      lanes_add(image + (columns + j) * PD_LANES, x[j], moment);
      for (size_t k = 0; j < crossed && k < j; k++, pair += PD_LANES)
        lanes_add(pair, x[k], moment);
    }
  }
}

/* `before` and `after` count the line's nodes on each side. */
PD_INLINE void blur_node(const pd_blur *blur, int before, int after, const float *from, float *to) {
  const ptrdiff_t step = (ptrdiff_t)blur->stride * PD_LANES;
  const int both = before < after ? before : after, either = before + after - both;
  const ptrdiff_t outward = before < after ? step : -step;
  vf sum[PD_LANES / VF];
  PD_EACH_VECTOR(VF)
  sum[v / VF] = blur->taps[0] * vf_load(from + v);
  for (int k = 1; k <= both; k++) {
    PD_EACH_VECTOR(VF)
    sum[v / VF] += blur->taps[k] * (vf_load(from + v - k * step) + vf_load(from + v + k * step));
  }
  for (int k = both + 1; k <= either; k++) {
    PD_EACH_VECTOR(VF)
    sum[v / VF] += blur->taps[k] * vf_load(from + v + k * outward);
  }
  PD_EACH_VECTOR(VF)
  vf_store(to + v, sum[v / VF]);
}

PD_KERNEL(void, pd_blur_lines)(const pd_blur *lines, const float *from, float *to) {
  const pd_blur blur = *lines;
  const size_t radius = (size_t)blur.radius;
  for (size_t block = 0; block < blur.lines / blur.stride; block++)
    for (size_t i = 0; i < blur.length; i++) {
      const size_t left = blur.length - 1 - i;
      const int before = (int)(i < radius ? i : radius),
                after = (int)(left < radius ? left : radius);
      for (size_t line = 0; line < blur.stride; line++, from += PD_LANES, to += PD_LANES)
        blur_node(&blur, before, after, from, to);
    }
}

PD_KERNEL(void, pd_take_roots)(const pd_roots *roots, const float *masses, float *to) {
  enum { TILE = 64 }; /* nodes whose lanes stay in the fastest cache while they are parted */
  const pd_roots each = *roots;
  for (size_t first = 0; first < each.nodes; first += TILE) {
    const size_t count = each.nodes - first < TILE ? each.nodes - first : TILE;
    pd_lanes tile[TILE];
    for (size_t i = 0; i < count; i++) {
      PD_EACH_VECTOR(VF) {
        const vf mass = vf_load(masses + (first + i) * PD_LANES + v);
        vf_store(tile[i] + v, vf_sqrt(each.ground[first + i] + vf_load(each.share + v) * mass));
      }
    }
    for (int lane = 0; lane < each.lanes; lane++) {
      float *const row = to + (size_t)lane * each.nodes + first;
      size_t i = 0;
      for (; i + VF <= count; i += VF) {
        vf root;
        PD_UNROLL
        for (size_t k = 0; k < VF; k++)
          root[k] = tile[i + k][lane];
        vf_store(row + i, root);
      }
      for (; i < count; i++)
        row[i] = tile[i][lane];
    }
  }
}

PD_KERNEL(void, pd_scale_floats)(const float *from, size_t count, double factor, double *to) {
  size_t i = 0;
  for (; i + VD <= count; i += VD)
    vd_store(to + i, factor * vd_from_floats(from + i));
  for (; i < count; i++)
    to[i] = factor * from[i];
}
