/* Costs from one point to a vector of points or boxes, and what the other kernels share. */
#include "distance/planes.h"
#include "simd/logarithm.h"

#include <float.h>

/* Calls `function` with the cost's form as a constant, so that each form gets its own loops. */
#define DISTANCE_BY_FORM(cost, function, ...)                                                      \
  ((cost)->form == PD_SUP_SQUARE   ? function(PD_SUP_SQUARE, __VA_ARGS__)                          \
   : (cost)->form == PD_SUP_LINEAR ? function(PD_SUP_LINEAR, __VA_ARGS__)                          \
                                   : function(PD_ANY_COST, __VA_ARGS__))

PD_INLINE double distance_least_lane(vd value) {
#if PD_VECTOR_BYTES == 64
  return _mm512_reduce_min_pd(value);
#elif PD_VECTOR_BYTES == 32
  const vd halves = vd_min(value, _mm256_permute2f128_pd(value, value, 1));
  return vd_min(halves, _mm256_permute_pd(halves, 5))[0];
#else
  return value[0] < value[1] ? value[0] : value[1];
#endif
}

/* `yes` where a < b, and `no` elsewhere. */
PD_INLINE vd distance_if_less(vd a, vd b, vd yes, vd no) {
#if PD_VECTOR_BYTES == 64
  return _mm512_mask_blend_pd(_mm512_cmp_pd_mask(a, b, _CMP_LT_OQ), no, yes);
#else
  return vd_select((vl)(a < b), yes, no);
#endif
}

/* `count` is a positive number of whole vectors. */
PD_INLINE double distance_least(const double *values, int count) {
  vd least = vd_load(values);
  PD_UNROLL_VECTORS
  for (int k = VD; k < count; k += VD)
    least = vd_min(least, vd_load(values + k));
  return distance_least_lane(least);
}

/* A bit for each of PD_FAN values that is below the bound. */
PD_INLINE uint32_t distance_below(const double *values, double bound) {
  uint32_t bits = 0;
  PD_UNROLL_VECTORS
  for (int k = 0; k < PD_FAN; k += VD)
    bits |= vd_less_bits(vd_load(values + k), vd_set(bound)) << k;
  return bits;
}

/* The first position of the least value, which the caller knows. */
PD_INLINE int distance_position(const double *values, double least) {
  for (int start = 0;; start += PD_FAN) {
    uint32_t above = 0;
    PD_UNROLL_VECTORS
    for (int k = 0; k < PD_FAN; k += VD)
      above |= vd_less_bits(vd_set(least), vd_load(values + start + k)) << k;
    if (~above)
      return start + __builtin_ctz(~above);
  }
}

/* For x >= 0 and p > 0. Results below 1e-307 may come out as anything that small, and those above
 * 1e304 as anything that large. */
PD_INLINE vd distance_power(vd x, double p) {
  if (p > 64 || 2 * p != (int)(2 * p))
    return vd_exp(vd_min(vd_log(x) * p, vd_set(700)));
  if (p < 1)
    return vd_sqrt(x);
  vd power = x;
  for (int bit = 30 - __builtin_clz((unsigned)p); bit >= 0; bit--)
    power = (int)p >> bit & 1 ? power * power * x : power * power;
  return p == (int)p ? power : power * vd_sqrt(x);
}

PD_INLINE vd distance_length(vd across, vd up, double norm) {
  const vd longer = vd_max(across, up);
  if (norm > DBL_MAX)
    return longer;
  if (norm == 1)
    return across + up;
  const vd shorter = vd_min(vd_min(across, up), vd_set(DBL_MAX));
  const vd ratio = shorter / distance_if_less(vd_set(0), longer, longer, vd_set(1));
  const vd sum = 1 + distance_power(ratio, norm);
  return longer * distance_power(sum, 1 / norm);
}

static __attribute__((noinline)) PD_TARGET vd distance_any_cost(const pd_cost *cost, vd across,
                                                                vd up) {
  if (!cost->is_scaled)
    return distance_power(distance_length(across, up, cost->norm) / cost->scale, cost->p);
  across *= cost->inverse_scale;
  up *= cost->inverse_scale;
  if (cost->norm == 2)
    return distance_power(across * across + up * up, cost->p / 2);
  return distance_power(distance_length(across, up, cost->norm), cost->p);
}

/* A point, ready to be set against vectors of others. */
typedef struct {
  vd birth, death, inverse_scale;
  const pd_cost *cost;
  pd_cost_form form;
} distance_probe;

PD_INLINE distance_probe distance_probe_at(pd_cost_form form, const pd_cost *cost, double birth,
                                           double death) {
  return (distance_probe){vd_set(birth), vd_set(death), vd_set(cost->inverse_scale), cost, form};
}

PD_INLINE vd distance_cost(const distance_probe *probe, vd across, vd up) {
  if (probe->form == PD_ANY_COST)
    return distance_any_cost(probe->cost, across, up);
  const vd length = vd_max(across, up) * probe->inverse_scale;
  return probe->form == PD_SUP_SQUARE ? length * length : length;
}

PD_INLINE vd distance_to_points(const distance_probe *probe, const double *birth,
                                const double *death) {
  return distance_cost(probe, vd_abs(vd_load(birth) - probe->birth),
                       vd_abs(vd_load(death) - probe->death));
}

/* At most the cost to any point inside. */
PD_INLINE vd distance_to_boxes(const distance_probe *probe, const pd_boxes *boxes, int start) {
  const vd across = vd_max(vd_load(boxes->low_birth + start) - probe->birth,
                           probe->birth - vd_load(boxes->high_birth + start));
  const vd up = vd_max(vd_load(boxes->low_death + start) - probe->death,
                       probe->death - vd_load(boxes->high_death + start));
  return distance_cost(probe, vd_max(across, vd_set(0)), vd_max(up, vd_set(0)));
}

/* At most the cost plus the plane's height at any point inside, or NaN. That sum f is convex, and
 * the centre c lies midway between a point z and another of the box. So f(z) >= 2 f(c) - max f, and
 * the maximum is at a corner. */
PD_INLINE vd distance_over_planes(const distance_probe *probe, const pd_boxes *boxes, int start) {
  const vd left = vd_load(boxes->low_birth + start) - probe->birth;
  const vd right = vd_load(boxes->high_birth + start) - probe->birth;
  const vd bottom = vd_load(boxes->low_death + start) - probe->death;
  const vd top = vd_load(boxes->high_death + start) - probe->death;
  const vd across = vd_load(boxes->birth_rise + start), up = vd_load(boxes->death_rise + start);
  const vd on_left = vd_max(distance_cost(probe, vd_abs(left), vd_abs(bottom)),
                            distance_cost(probe, vd_abs(left), vd_abs(top)) + up);
  const vd on_right = vd_max(distance_cost(probe, vd_abs(right), vd_abs(bottom)),
                             distance_cost(probe, vd_abs(right), vd_abs(top)) + up);
  const vd highest = vd_max(on_left, on_right + across);
  /* Costs stop growing near overflow, and so stop being convex. */
  const vd centre =
      vd_min(distance_cost(probe, vd_abs(left + right) * 0.5, vd_abs(bottom + top) * 0.5),
             vd_set(PD_PROHIBITIVE));
  return 2 * centre + across + up - highest * (1 + PD_PLANE_MARGIN) + vd_load(boxes->base + start);
}

PD_INLINE void distance_raise_in_form(pd_cost_form form, const pd_cost *cost, double birth,
                                      double death, const pd_boxes *boxes, int start,
                                      double *bounds) {
  const distance_probe probe = distance_probe_at(form, cost, birth, death);
  for (int k = 0; k < PD_FAN; k += VD)
    vd_store(bounds + k,
             vd_max(distance_over_planes(&probe, boxes, start + k), vd_load(bounds + k)));
}

/* Raises PD_FAN bounds to those from the planes. Inlined, it would crowd the registers of the
 * searches that have none. */
static __attribute__((noinline)) PD_TARGET void distance_raise_bounds(const pd_cost *cost,
                                                                      double birth, double death,
                                                                      const pd_boxes *boxes,
                                                                      int start, double *bounds) {
  DISTANCE_BY_FORM(cost, distance_raise_in_form, cost, birth, death, boxes, start, bounds);
}

/* Lower bounds on cost plus weight in PD_FAN boxes. */
PD_INLINE void distance_bounds(const distance_probe *probe, const pd_boxes *boxes, int start,
                               double *bounds) {
  PD_UNROLL_VECTORS
  for (int k = 0; k < PD_FAN; k += VD)
    vd_store(bounds + k,
             distance_to_boxes(probe, boxes, start + k) + vd_load(boxes->weight + start + k));
  if (__builtin_expect(boxes->base != NULL, 0))
    distance_raise_bounds(probe->cost, probe->birth[0], probe->death[0], boxes, start, bounds);
}

PD_KERNEL(void, pd_length_costs)(const pd_cost *cost, double *values, int count) {
  for (int k = 0; k < count; k += VD)
    vd_store(values + k, distance_power(vd_load(values + k) / cost->scale, cost->p));
}

PD_KERNEL(void, pd_reweigh_leaf)(pd_side *side, int leaf) {
  const int group = leaf / PD_FAN;
  side->leaf.weight[leaf] = distance_least(side->weight + leaf * PD_FAN, PD_FAN);
  side->group.weight[group] = distance_least(side->leaf.weight + group * PD_FAN, PD_FAN);
}
