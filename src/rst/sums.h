/* The sums of a conditional law over a product rule. kernels.h compiles this once for each
 * precision. A vector holds nodes of axis 0, and the inner loop runs along axis 1. */
#if RST_DOUBLES
#define real double
#define vr vd
#define VR VD
#define vr_set vd_set
#define vr_max vd_max
#define vr_sqrt vd_sqrt
#define vr_exp vd_exp
#define vr_sum vd_sum
#define vr_from_doubles vd_load
#define vr_from_floats rst_vd_from_floats
#define RST_NAME(name) rst_##name##_doubles
#define RST_SUM_KERNEL PD_KERNEL(void, rst_sum_doubles)
#else
#define real float
#define vr vf
#define VR VF
#define vr_set rst_vf_set
#define vr_max rst_vf_max
#define vr_sqrt rst_vf_sqrt
#define vr_exp rst_vf_exp
#define vr_sum rst_vf_sum
#define vr_from_doubles rst_vf_from_doubles
#define vr_from_floats rst_vf_load
#define RST_NAME(name) rst_##name##_floats
#define RST_SUM_KERNEL PD_KERNEL(void, rst_sum_floats)
#endif

/* Finds the nodes that are left when `tail` of the mass is cut from each end of each axis. */
PD_INLINE void RST_NAME(find_live)(const real *by_column, const vr *by_row, const rst_rule rule[2],
                                   double tail, rst_sums *sums) {
  for (int axis = 0; axis < 2; axis++)
    for (int end = 0; end < 2; end++) {
      const size_t last = rule[axis].count - 1;
      size_t node = end ? last : 0;
      for (double cut = 0; node != (end ? 0 : last); node = end ? node - 1 : node + 1) {
        cut += axis ? vr_sum(by_row[node]) : by_column[node];
        if (cut > tail * sums->mass)
          break;
      }
      sums->live[axis][end] = node;
    }
}

/* The sums stay in registers when `k` and `terms` are constants. */
PD_INLINE void RST_NAME(sum_terms)(pd_work *work, const rst_integrand *f, const rst_rule rule[2],
                                   double tail, rst_sums *sums, int k, int terms, vr *first,
                                   vr *second) {
  const size_t columns = rst_padded(rule[0].count), rows = rule[1].count, room = rst_padded(rows);
  real *const by_column = PD_NEW(work, real, columns + (VR + (size_t)k + 1) * room);
  vr *const by_row = (vr *)(by_column + columns);
  real *const row_weight = (real *)(by_row + room), *const dy_squared = row_weight + room;
  for (size_t row = 0; row < rows; row += VR) {
    const vr y = vr_from_doubles(rule[1].node + row);
    *(vr *)(row_weight + row) = vr_from_doubles(rule[1].weight + row);
    for (int j = 0; j < k; j++)
      *(vr *)(dy_squared + j * room + row) =
          (y - (real)f->neighbour[1][j]) * (y - (real)f->neighbour[1][j]);
  }
  real beta[RST_MAX_TERMS], centre[RST_MAX_TERMS];
  for (int j = 0; j < terms; j++) {
    beta[j] = (real)f->beta[j];
    centre[j] = (real)f->centre[j];
  }
  const vr lift = vr_set((real)-f->shift);
  vr mass = {0}, peak = vr_set(-INFINITY);
  for (size_t column = 0; column < rule[0].count; column += VR) {
    const vr x = vr_from_doubles(rule[0].node + column);
    const vr weight = vr_from_doubles(rule[0].weight + column);
    vr dx_squared[RST_MAX_K], strip = {0};
    PD_UNROLL
    for (int j = 0; j < k; j++)
      dx_squared[j] = (x - (real)f->neighbour[0][j]) * (x - (real)f->neighbour[0][j]);
    for (size_t row = 0; row < rows; row++) {
      vr t[RST_MAX_TERMS], previous = {0}, exponent = lift;
      PD_UNROLL
      for (int j = 0; j < k; j++) {
        const vr distance = vr_sqrt(dx_squared[j] + dy_squared[j * room + row]);
        t[j] = distance - previous - centre[j];
        exponent -= beta[j] * t[j];
        previous = distance;
      }
      if (terms > k) {
        t[k] = -vr_from_floats(f->log_density + row * columns + column);
        exponent -= beta[k] * t[k];
      }
      peak = vr_max(peak, exponent);
      const vr p = vr_exp(exponent) * (weight * row_weight[row]);
      strip += p;
      by_row[row] = column ? by_row[row] + p : p;
      PD_UNROLL
      for (int j = 0; j < terms; j++) {
        const vr weighted = p * t[j];
        first[j] += weighted;
        PD_UNROLL
        for (int l = 0; l <= j; l++)
          second[rst_pair(j, l)] += weighted * t[l];
      }
    }
    *(vr *)(by_column + column) = strip;
    mass += strip;
  }
  sums->mass = vr_sum(mass);
  sums->peak = peak[0];
  PD_UNROLL
  for (int lane = 1; lane < VR; lane++)
    sums->peak = peak[lane] > sums->peak ? peak[lane] : sums->peak;
  PD_UNROLL
  for (int j = 0; j < terms; j++)
    sums->first[j] = vr_sum(first[j]);
  PD_UNROLL
  for (int pair = 0; pair < rst_pair(terms, 0); pair++)
    sums->second[pair] = vr_sum(second[pair]);
  RST_NAME(find_live)(by_column, by_row, rule, tail, sums);
  for (int axis = 0; axis < 2 && f->with_margins; axis++) {
    sums->margin[axis] = PD_NEW(work, double, rule[axis].count);
    for (size_t node = 0; node < rule[axis].count; node++)
      sums->margin[axis][node] = axis ? vr_sum(by_row[node]) : by_column[node];
  }
}

RST_SUM_KERNEL(pd_work *work, const rst_integrand *f, const rst_rule rule[2], double tail,
               rst_sums *sums) {
  if (f->k == 3) {
    vr first[4] = {{0}}, second[10] = {{0}};
    if (f->terms == 3)
      RST_NAME(sum_terms)(work, f, rule, tail, sums, 3, 3, first, second);
    else
      RST_NAME(sum_terms)(work, f, rule, tail, sums, 3, 4, first, second);
  } else {
    vr *const first = PD_NEW_ZERO(work, vr, (size_t)(f->terms + rst_pair(f->terms, 0)));
    RST_NAME(sum_terms)(work, f, rule, tail, sums, f->k, f->terms, first, first + f->terms);
  }
}

#undef real
#undef vr
#undef VR
#undef vr_set
#undef vr_max
#undef vr_sqrt
#undef vr_exp
#undef vr_sum
#undef vr_from_doubles
#undef vr_from_floats
#undef RST_NAME
#undef RST_SUM_KERNEL
