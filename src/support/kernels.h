/* The vector kernels of the supports. Each vector holds one node, or cell, of several replicates.
 */
#include "engine/lanes.h"
#include "simd/floats.h"
#include "support/binned.h"
#include "support/linear.h"

/* Two sums run side by side, since one would wait on its own last step. */
PD_KERNEL(void, pd_apply_sparse)(const pd_sparse *matrix, const float *mass, float *image) {
  const pd_sparse sparse = *matrix;
  for (size_t node = 0, entry = 0; node < sparse.nodes; node++) {
    vf sum[2][PD_LANES / VF] = {0};
    for (const size_t end = entry + (size_t)sparse.size[node]; entry < end;) {
      PD_UNROLL
      for (int k = 0; k < 2; k++) {
        if (entry == end)
          break;
        const float weight = (float)sparse.weight[entry];
        const float *const from = mass + pd_entry_cell(&sparse, entry++) * PD_LANES;
        PD_EACH_VECTOR(VF)
        sum[k][v / VF] += weight * vf_load(from + v);
      }
    }
    PD_EACH_VECTOR(VF)
    vf_store(image + node * PD_LANES + v, sum[0][v / VF] + sum[1][v / VF]);
  }
}

PD_KERNEL(void, pd_apply_panel)(const pd_node_panel *panel, const float *mass, float *image) {
  for (int v = 0; v < PD_LANES; v += VF) {
    vf sum[PD_PANEL_NODES] = {0};
    for (size_t cell = 0; cell < panel->cells; cell++) {
      const vf own = vf_load(mass + cell * PD_LANES + v);
      PD_UNROLL
      for (int node = 0; node < PD_PANEL_NODES; node++)
        sum[node] += panel->values[cell * PD_PANEL_NODES + node] * own;
    }
    PD_UNROLL
    for (int node = 0; node < PD_PANEL_NODES; node++)
      vf_store(image + node * PD_LANES + v, sum[node]);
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
