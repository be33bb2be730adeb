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
  double least = rst_dot(f->beta, f->centre, model->k + 1);
  for (int j = 1; j < f->k; j++) {
    double t[RST_MAX_TERMS];
    statistics_at(model, neighbours, (size_t)neighbours[j], t);
    const double energy = rst_dot(f->beta, t, model->k + 1);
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
    square += drift[axis] * drift[axis] + 2 * push * model->density.axis[axis].extent / alpha;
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

/* The sum of the absolute thetas, where neighbours within `merged` of each other count as one.
 * Adds to `swing` the most that the differences so left out can change the energy. */
static double steepest_slope(const rst_integrand *f, double merged, double *swing) {
  double slope = 0, last = f->beta[0];
  for (int j = 1; j < f->k; j++) {
    const double gap = fabs(f->neighbour[0][j] - f->neighbour[0][j - 1]) +
                       fabs(f->neighbour[1][j] - f->neighbour[1][j - 1]);
    if (gap <= merged) {
      *swing += 2 * fabs(f->beta[j]) * gap;
    } else {
      slope += fabs(last - f->beta[j]);
      last = f->beta[j];
    }
  }
  return slope + fabs(last);
}

/* Huge thetas of opposite sign on nearly equal neighbours make the law depend on the direction from
 * them, which takes more nodes. Their own cusp is steep, but so small that it holds no mass unless
 * it is also deep. */
static void measure_cusps(const rst_integrand *f, rst_span span[2]) {
  const double side = rst_min(span[0].high - span[0].low, span[1].high - span[1].low);
  double swing = 0, slope = steepest_slope(f, 0, &swing), effort = 1;
  if (slope * side > 500 && slope > 20 * fabs(f->beta[0])) {
    const double without_small = steepest_slope(f, 1e-5 * side, &swing);
    slope = swing < 8 ? rst_max(without_small, 100 / side) : slope;
    effort = 1.4;
  }
  for (int axis = 0; axis < 2; axis++) {
    span[axis].cusp_width = 2 / slope;
    span[axis].effort = effort;
  }
}

static void open_window(const rst_model *model, const rst_integrand *f, rst_point origin,
                        double slack, rst_span span[2]) {
  const double pull = f->beta[0], alpha = f->beta[f->k];
  const double radius = pull > 0 ? slack / pull : INFINITY;
  double reach[2] = {INFINITY, INFINITY};
  if (alpha > 0)
    density_reach(model, pull, alpha, slack, reach);

  for (int axis = 0; axis < 2; axis++) {
    const rst_knots *const knots = &model->density.axis[axis];
    const double nearest = f->neighbour[axis][0], centre = origin.at[axis] + nearest;
    double low = rst_max(-radius, knots->origin - centre - reach[axis]);
    double high = rst_min(radius, knots->origin - centre + knots->extent + reach[axis]);
    if (alpha > 0 && pull > 0)
      rst_trim(knots, centre, pull, alpha, slack, &low, &high);
    span[axis].low = nearest + low;
    span[axis].high = nearest + high;

    span[axis].ripple = sqrt(alpha) / knots->bandwidth;
    sort_cusps(f->neighbour[axis], f->k, &span[axis]);
  }
  span[1].low = rst_max(span[1].low, -origin.at[1]);
  measure_cusps(f, span);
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

/* A conditional law, summed over a window. */
typedef struct {
  rst_point origin;
  rst_integrand f;
  rst_span span[2];
  rst_rule rule[2];
  rst_sums sums; /* integrals divided by the window's area; the mass is NaN if they failed */
  double nodes;
} quadrature;

static double area_of(const rst_span span[2]) {
  return rst_max(span[0].high - span[0].low, 0) * (span[1].high - span[1].low);
}

static void sum_over_window(pd_work *work, const rst_model *model, double resolution, int level,
                            quadrature *q) {
  const double tail = 1e-6 / (1 << 2 * level);
  rst_integrand *const f = &q->f;
  for (int axis = 0; axis < 2; axis++)
    q->rule[axis] = rst_rule_on(work, &q->span[axis], level);
  if (f->terms > f->k)
    f->log_density = log_density_on(work, &model->density, q->origin, -f->centre[f->k], q->rule);
  if (level <= HIGHEST_FLOAT_LEVEL && floats_suffice(f, q->span, resolution))
    PD_DISPATCH(rst_sum_floats)(work, f, q->rule, tail, &q->sums);
  else
    PD_DISPATCH(rst_sum_doubles)(work, f, q->rule, tail, &q->sums);
  q->nodes += (double)(q->rule[0].count * q->rule[1].count);
  if (q->nodes > 10000)
    pd_poll(work);
}

/* The last rules stay allocated. */
static void integrate(pd_work *work, const rst_model *model, const rst_setting *setting,
                      size_t site, int level, quadrature *q) {
  const int *const neighbours = model->neighbours + site * (size_t)model->k;
  q->f.k = model->k;
  q->f.terms = setting->terms;
  q->f.beta = setting->beta;
  q->f.shift = q->nodes = 0;
  q->origin = centre_integrand(model, neighbours, &q->f);
  open_window(model, &q->f, q->origin, energy_slack(model, neighbours, &q->f, level), q->span);
  const size_t mark = pd_mark(work);
  for (int zooms = 0; zooms < MOST_ZOOMS; zooms++) {
    if (!(area_of(q->span) > 0 && area_of(q->span) < INFINITY && isfinite(q->f.shift)))
      break;
    sum_over_window(work, model, setting->resolution, level, q);
    /* An exponent far from 0 leaves the range of the sums, which must then be made again. */
    if (fabs(q->sums.peak) < 20) {
      const bool narrower = zoom(&q->rule[0], q->sums.live[0], &q->span[0]);
      if (!zoom(&q->rule[1], q->sums.live[1], &q->span[1]) && !narrower)
        return;
    }
    q->f.shift += q->sums.peak;
    pd_release(work, mark);
  }
  q->sums = (rst_sums){.mass = NAN};
}

bool rst_margins_of(pd_work *work, const rst_model *model, const rst_setting *setting, size_t site,
                    int level, rst_margin margin[2]) {
  quadrature q;
  q.f.with_margins = true;
  integrate(work, model, setting, site, level, &q);
  if (!(q.sums.mass > 0))
    return false;
  for (int axis = 0; axis < 2; axis++) {
    const rst_span *const span = &q.span[axis];
    margin[axis] = (rst_margin){q.rule[axis].count, q.origin.at[axis] + span->low,
                                q.rule[axis].weight, q.sums.margin[axis]};
    for (size_t i = 0; i < margin[axis].count; i++) {
      margin[axis].width[i] *= span->high - span->low;
      margin[axis].mass[i] /= q.sums.mass;
    }
  }
  return true;
}

double rst_conditional(pd_work *work, const rst_model *model, const rst_setting *setting,
                       size_t site, int level, rst_moments *moments) {
  const size_t mark = pd_mark(work);
  quadrature q;
  q.f.with_margins = false;
  integrate(work, model, setting, site, level, &q);
  pd_release(work, mark);

  double observed[RST_MAX_TERMS], mean[RST_MAX_TERMS];
  statistics_at(model, model->neighbours + site * (size_t)model->k, site, observed);
  const double share = 1 / q.sums.mass;
  moments->loglik = -log(q.sums.mass * area_of(q.span)) - q.f.shift;
  for (int j = 0; j < setting->terms; j++) {
    mean[j] = q.sums.first[j] * share;
    moments->loglik -= setting->beta[j] * (observed[j] - q.f.centre[j]);
    moments->score[j] = mean[j] - (observed[j] - q.f.centre[j]);
    for (int l = 0; l <= j; l++)
      moments->information[rst_pair(j, l)] =
          q.sums.second[rst_pair(j, l)] * share - mean[j] * mean[l];
  }
  return q.nodes;
}
