/* The moments of one point's conditional law, by a product rule.
 *
 * A bound on the exponent gives a window that is sure to hold the mass. If the rule finds most of
 * that window empty, it is laid again on the rest. The sums are in single precision unless the
 * window is too wide for the resolution asked. A few hundred nodes at the lowest level. */
#include "rst/conditional.h"

#include <math.h>

enum { MOST_ZOOMS = 12, HIGHEST_FLOAT_LEVEL = 4 };

/* The window ends where the density has fallen by exp(-depth). */
static double depth_at(int level) {
  return 12.5 + 1.5 * level;
}

static void statistics_at(const rst_model *model, const int *neighbours, size_t site, double *t) {
  double previous = 0;
  for (int j = 0; j < model->k; j++) {
    const double d = rst_distance(model->sites.site[site], model->sites.site[neighbours[j]]);
    t[j] = d - previous;
    previous = d;
  }
  t[model->k] = -model->log_density[site];
}

/* Centres the integrand on the neighbour of least energy, and returns that neighbour. */
static rst_point centre_integrand(const rst_model *model, const int *neighbours, rst_integrand *f) {
  int best = neighbours[0];
  statistics_at(model, neighbours, (size_t)best, f->centre);
  double least = rst_dot(f->beta, f->centre, f->terms);
  for (int j = 1; j < f->k; j++) {
    double t[RST_MAX_TERMS];
    statistics_at(model, neighbours, (size_t)neighbours[j], t);
    const double energy = rst_dot(f->beta, t, f->terms);
    if (energy < least) {
      least = energy;
      best = neighbours[j];
      for (int term = 0; term <= f->k; term++)
        f->centre[term] = t[term];
    }
  }
  const rst_point origin = model->sites.site[best];
  for (int axis = 0; axis < 2; axis++)
    for (int j = 0; j < f->k; j++)
      f->neighbour[axis][j] = model->sites.site[neighbours[j]].at[axis] - origin.at[axis];
  return origin;
}

/* How far beta_1 d_1 - alpha log density can rise inside the window. Each other statistic is at
 * most the gap between its two neighbours. */
static double energy_slack(const rst_model *model, const int *neighbours, const rst_integrand *f,
                           int level) {
  const rst_point *const site = model->sites.site;
  double slack = depth_at(level) + rst_dot(f->beta, f->centre, f->terms);
  for (int j = 1; j < f->k; j++)
    slack += fabs(f->beta[j]) * rst_distance(site[neighbours[j]], site[neighbours[j - 1]]);
  return slack;
}

/* How far past the sites the density's Gaussian tail lets the mass reach, on each axis. */
static void density_reach(const rst_model *model, double pull, double alpha, double slack,
                          double reach[2]) {
  const double push = rst_max(-pull, 0);
  double drift[2], square = 2 * slack / alpha;
  for (int axis = 0; axis < 2; axis++) {
    drift[axis] = push * model->density.axis[axis].bandwidth / alpha;
    square += drift[axis] * drift[axis] +
              2 * push * (model->sites.high[axis] - model->sites.low[axis]) / alpha;
  }
  for (int axis = 0; axis < 2; axis++)
    reach[axis] = model->density.axis[axis].bandwidth * (drift[axis] + sqrt(square));
}

static void sort_cusps(const double *at, int count, rst_span *span) {
  span->cusps = count;
  for (int i = 0; i < count; i++) {
    int j = i;
    for (; j > 0 && span->cusp[j - 1] > at[i]; j--)
      span->cusp[j] = span->cusp[j - 1];
    span->cusp[j] = at[i];
  }
}

static void open_window(const rst_model *model, const rst_integrand *f, rst_point origin,
                        double slack, rst_span span[2]) {
  const double pull = f->beta[0], alpha = f->beta[f->k];
  const double radius = pull > 0 ? slack / pull : INFINITY;
  double reach[2] = {INFINITY, INFINITY}, steepest = 0;
  if (alpha > 0)
    density_reach(model, pull, alpha, slack, reach);
  for (int j = 0; j < f->k; j++)
    steepest += fabs(f->beta[j] - (j + 1 < f->k ? f->beta[j + 1] : 0));
  for (int axis = 0; axis < 2; axis++) {
    const double nearest = f->neighbour[axis][0], from = origin.at[axis];
    span[axis].low = rst_max(nearest - radius, model->sites.low[axis] - from - reach[axis]);
    span[axis].high = rst_min(nearest + radius, model->sites.high[axis] - from + reach[axis]);
    span[axis].cusp_width = 2 / steepest;
    span[axis].ripple = sqrt(alpha) / model->density.axis[axis].bandwidth;
    sort_cusps(f->neighbour[axis], f->k, &span[axis]);
  }
  span[1].low = rst_max(span[1].low, -origin.at[1]);
}

static const float *log_density_on(pd_work *work, const rst_density *density, rst_point origin,
                                   double base, const rst_rule rule[2]) {
  float *const values = PD_NEW(work, float, rst_padded(rule[0].count) * rule[1].count);
  rst_stencil *const x = PD_NEW(work, rst_stencil, rule[0].count + rule[1].count);
  rst_stencil *const y = x + rule[0].count;
  rst_stencils(&density->axis[0], origin.at[0], rule[0].node, rule[0].count, x);
  rst_stencils(&density->axis[1], origin.at[1], rule[1].node, rule[1].count, y);
  PD_DISPATCH(rst_interpolate)
  (work, density, (float)base, x, rule[0].count, y, rule[1].count, values);
  return values;
}

static bool floats_suffice(const rst_integrand *f, const rst_span span[2], double resolution) {
  double size = 0.2 * rst_max(span[0].high - span[0].low, span[1].high - span[1].low);
  for (int j = 0; j < f->k; j++)
    size = rst_max(size, fabs(f->neighbour[0][j]) + fabs(f->neighbour[1][j]));
  return size < 1e3 * rst_min(resolution, span[0].cusp_width) && size > 1e-12 && size < 1e12;
}

/* Narrows the span to its live nodes if they fill less than half of it. */
static bool zoom(const rst_rule *rule, const size_t live[2], rst_span *span) {
  const double low = live[0] > 0 ? rule->node[live[0] - 1] : span->low;
  const double high = live[1] + 1 < rule->count ? rule->node[live[1] + 1] : span->high;
  if (!(high > low && high - low < 0.5 * (span->high - span->low)))
    return false;
  span->low = low;
  span->high = high;
  return true;
}

/* Leaves integrals over the final window in `sums`, divided by its area. Returns the nodes used. */
static double integrate(pd_work *work, const rst_model *model, const rst_setting *setting,
                        rst_point origin, int level, rst_span span[2], rst_integrand *f,
                        rst_sums *sums) {
  double nodes = 0;
  const double tail = 1e-6 / (1 << 2 * level);
  for (int zooms = 0;; zooms++) {
    const size_t mark = pd_mark(work);
    const rst_rule rule[2] = {rst_rule_on(work, &span[0], level),
                              rst_rule_on(work, &span[1], level)};
    if (f->terms > f->k)
      f->log_density = log_density_on(work, &model->density, origin, -f->centre[f->k], rule);
    if (level <= HIGHEST_FLOAT_LEVEL && floats_suffice(f, span, setting->resolution))
      PD_DISPATCH(rst_sum_floats)(work, f, rule, tail, sums);
    else
      PD_DISPATCH(rst_sum_doubles)(work, f, rule, tail, sums);
    nodes += (double)(rule[0].count * rule[1].count);
    /* An exponent far from 0 leaves the range of the sums, which must be made again. */
    const bool in_range = fabs(sums->peak) < 20;
    bool again = !in_range;
    if (in_range && zooms < MOST_ZOOMS) {
      again = zoom(&rule[0], sums->live[0], &span[0]);
      again |= zoom(&rule[1], sums->live[1], &span[1]);
    }
    if (nodes > 10000)
      pd_poll(work);
    pd_release(work, mark);
    if (again && (zooms == MOST_ZOOMS || !isfinite(sums->peak)))
      sums->mass = NAN;
    else if (again) {
      f->shift += sums->peak;
      continue;
    }
    return nodes;
  }
}

double rst_conditional(pd_work *work, const rst_model *model, const rst_setting *setting, size_t site,
                     int level, rst_moments *moments) {
  const int *const neighbours = model->neighbours + site * (size_t)model->k;
  rst_integrand f;
  f.k = model->k;
  f.terms = setting->terms;
  f.beta = setting->beta;
  f.shift = 0;
  const rst_point origin = centre_integrand(model, neighbours, &f);
  rst_span span[2];
  open_window(model, &f, origin, energy_slack(model, neighbours, &f, level), span);
  rst_sums sums;
  const double nodes = integrate(work, model, setting, origin, level, span, &f, &sums);
  const double area = (span[0].high - span[0].low) * (span[1].high - span[1].low);

  double observed[RST_MAX_TERMS], mean[RST_MAX_TERMS];
  statistics_at(model, neighbours, site, observed);
  const double share = 1 / sums.mass;
  moments->loglik = -log(sums.mass * area) - f.shift;
  for (int j = 0; j < f.terms; j++) {
    mean[j] = sums.first[j] * share;
    moments->loglik -= f.beta[j] * (observed[j] - f.centre[j]);
    moments->score[j] = mean[j] - (observed[j] - f.centre[j]);
    for (int l = 0; l <= j; l++)
      moments->information[rst_pair(j, l)] =
          sums.second[rst_pair(j, l)] * share - mean[j] * mean[l];
  }
  return nodes;
}
