/* The sums of a conditional law over a product rule. A vector holds nodes of axis 0, and the inner
 * loop runs along axis 1. The single-precision kernel does nearly all the work and is tuned; the
 * double-precision one states the same sums plainly, for the laws that floats cannot resolve. */
#include "rst/conditional.h"
#include "simd/floats.h"

#include <float.h>

/* What the vectors of a row share: its weight, its squared height above each neighbour, and if the
 * law is wide the change in that from the neighbour before. */
typedef struct {
  float *weight, *square, *change;
  size_t stride;
} rst_rows;

/* (x - at[j])^2 - (x - at[j - 1])^2, without cancellation. */
PD_INLINE vf rst_change_of_square(vf x, const double *at, int j) {
  return (float)(at[j - 1] - at[j]) * (x + x - (float)(at[j - 1] + at[j]));
}

PD_INLINE rst_rows rst_rows_of(pd_work *work, const rst_integrand *f, const rst_rule *rule, int k,
                               bool wide) {
  const size_t stride = rst_padded(rule->count);
  float *const block = PD_NEW(work, float, (2 * (size_t)k + 1) * stride);
  const rst_rows rows = {block, block + stride, block + (k + 1) * stride, stride};
  for (size_t row = 0; row < rule->count; row += VF) {
    const vf y = vf_from_doubles(rule->node + row);
    vf_store(rows.weight + row, vf_from_doubles(rule->weight + row));
    for (int j = 0; j < k; j++) {
      const vf height = y - (float)f->neighbour[1][j];
      vf_store(rows.square + j * stride + row, height * height);
      if (wide && j > 0)
        vf_store(rows.change + j * stride + row, rst_change_of_square(y, f->neighbour[1], j));
    }
  }
  return rows;
}

/* `first` and `second` start at 0, and stay in registers when `k` and `terms` are constants. */
PD_INLINE void rst_sum_terms(pd_work *work, const rst_integrand *f, const rst_rule rule[2], int k,
                             int terms, bool wide, vf *first, vf *second, rst_sums *sums) {
  const size_t stride = rst_padded(rule[0].count), row_count = rule[1].count;
  const rst_rows rows = rst_rows_of(work, f, &rule[1], k, wide);
  float *const node_mass = f->node_mass;
  float beta[RST_MAX_TERMS], centre[RST_MAX_TERMS];
  for (int j = 0; j < terms; j++) {
    beta[j] = (float)f->beta[j];
    centre[j] = (float)f->centre[j];
  }
  const vf lift = vf_set((float)-f->shift);
  vf mass = {0}, peak = vf_set(-INFINITY);
  for (size_t column = 0; column < rule[0].count; column += VF) {
    const vf x = vf_from_doubles(rule[0].node + column);
    const vf weight = vf_from_doubles(rule[0].weight + column);
    vf square[RST_MAX_K], change[RST_MAX_K];
    PD_UNROLL
    for (int j = 0; j < k; j++) {
      square[j] = (x - (float)f->neighbour[0][j]) * (x - (float)f->neighbour[0][j]);
      change[j] = wide && j > 0 ? rst_change_of_square(x, f->neighbour[0], j) : x;
    }
    for (size_t row = 0; row < row_count; row++) {
      vf t[RST_MAX_TERMS], previous = {0}, exponent = lift;
      PD_UNROLL
      for (int j = 0; j < k; j++) {
        const vf distance = vf_sqrt(square[j] + rows.square[j * rows.stride + row]);
        if (wide && j > 0)
          t[j] = (change[j] + rows.change[j * rows.stride + row]) / (distance + previous + FLT_MIN);
        else
          t[j] = distance - previous;
        t[j] -= centre[j];
        exponent -= beta[j] * t[j];
        previous = distance;
      }
      if (terms > k) {
        t[k] = -vf_load(f->log_density + row * stride + column);
        exponent -= beta[k] * t[k];
      }
      peak = vf_max(peak, exponent);
      const vf p = vf_exp(exponent) * (weight * rows.weight[row]);
      if (node_mass)
        vf_store(node_mass + row * stride + column, p);
      mass += p;
      PD_UNROLL
      for (int j = 0; j < terms; j++) {
        const vf weighted = p * t[j];
        first[j] += weighted;
        PD_UNROLL
        for (int l = 0; l <= j; l++)
          second[rst_pair(j, l)] += weighted * t[l];
      }
    }
  }
  sums->mass = vf_sum(mass);
  sums->peak = vf_largest(peak);
  PD_UNROLL
  for (int j = 0; j < terms; j++)
    sums->first[j] = vf_sum(first[j]);
  PD_UNROLL
  for (int pair = 0; pair < rst_pair(terms, 0); pair++)
    sums->second[pair] = vf_sum(second[pair]);
}

/* The default k has loops of its own. */
PD_KERNEL(void, rst_sum_floats)
(pd_work *work, const rst_integrand *f, const rst_rule rule[2], rst_sums *sums) {
  if (f->k == 3 && (f->terms > 3 || !f->wide)) {
    vf first[4] = {{0}}, second[10] = {{0}};
    if (f->terms == 3)
      rst_sum_terms(work, f, rule, 3, 3, false, first, second, sums);
    else if (f->wide)
      rst_sum_terms(work, f, rule, 3, 4, true, first, second, sums);
    else
      rst_sum_terms(work, f, rule, 3, 4, false, first, second, sums);
  } else {
    vf *const first = PD_NEW_ZERO(work, vf, (size_t)(f->terms + rst_pair(f->terms, 0)));
    rst_sum_terms(work, f, rule, f->k, f->terms, f->wide, first, first + f->terms, sums);
  }
}

/* Sets `t` to the centred statistics at the nodes (x, y), and returns the exponent there. */
PD_INLINE vd rst_exponent_at(const rst_integrand *f, int k, vd x, double y, size_t node, vd *t) {
  vd previous = {0};
  PD_UNROLL
  for (int j = 0; j < k; j++) {
    const vd across = x - f->neighbour[0][j];
    const double up = y - f->neighbour[1][j];
    const vd distance = vd_sqrt(across * across + up * up);
    t[j] = distance - previous - f->centre[j];
    previous = distance;
  }
  t[k] = f->terms > k ? -vd_from_floats(f->log_density + node) : vd_set(0);
  vd exponent = vd_set(-f->shift);
  PD_UNROLL
  for (int j = 0; j <= k; j++)
    exponent -= f->beta[j] * t[j];
  return exponent;
}

/* `moments` starts at 0, and gets the products of all pairs among the statistics and a last 1. */
PD_INLINE void rst_sum_products(const rst_integrand *f, const rst_rule rule[2], int k, vd *moments,
                                rst_sums *sums) {
  const size_t stride = rst_padded(rule[0].count);
  vd peak = vd_set(-INFINITY), t[RST_MAX_TERMS + 1];
  t[k + 1] = vd_set(1);
  for (size_t row = 0; row < rule[1].count; row++)
    for (size_t column = 0; column < rule[0].count; column += VD) {
      const size_t node = row * stride + column;
      const vd exponent =
          rst_exponent_at(f, k, vd_load(rule[0].node + column), rule[1].node[row], node, t);
      const vd p = vd_exp(exponent) * vd_load(rule[0].weight + column) * rule[1].weight[row];
      peak = vd_max(peak, exponent);
      if (f->node_mass)
        vd_store_floats(f->node_mass + node, p);
      PD_UNROLL
      for (int j = 0; j <= k + 1; j++) {
        PD_UNROLL
        for (int l = 0; l <= j; l++)
          moments[rst_pair(j, l)] += p * t[l] * t[j];
      }
    }
  sums->peak = -INFINITY;
  for (int lane = 0; lane < VD; lane++)
    sums->peak = rst_max(sums->peak, peak[lane]);
  sums->mass = vd_sum(moments[rst_pair(k + 1, k + 1)]);
  PD_UNROLL
  for (int j = 0; j <= k; j++)
    sums->first[j] = vd_sum(moments[rst_pair(k + 1, j)]);
  PD_UNROLL
  for (int pair = 0; pair < rst_pair(k + 1, 0); pair++)
    sums->second[pair] = vd_sum(moments[pair]);
}

PD_KERNEL(void, rst_sum_doubles)
(pd_work *work, const rst_integrand *f, const rst_rule rule[2], rst_sums *sums) {
  if (f->k == 3)
    rst_sum_products(f, rule, 3, (vd[15]){{0}}, sums);
  else
    rst_sum_products(f, rule, f->k, PD_NEW_ZERO(work, vd, (size_t)rst_pair(f->k + 2, 0)), sums);
}

PD_KERNEL(void, rst_sum_margins)(const float *node_mass, double share, const rst_margin margin[2]) {
  const size_t columns = margin[0].count, stride = rst_padded(columns);
  double *const by_column = margin[0].mass;
  for (size_t row = 0; row < margin[1].count; row++) {
    vd along_row = {0};
    for (size_t column = 0; column < columns; column += VD) {
      const vd mass = share * vd_from_floats(node_mass + row * stride + column);
      vd_store(by_column + column, vd_load(by_column + column) + mass);
      along_row += mass;
    }
    margin[1].mass[row] += vd_sum(along_row);
  }
}
