/* The moments of one point's conditional distribution, by product quadrature.
 *
 * A bound on the exponent gives a window that is sure to hold the mass. The sums are in single
 * precision unless the window is too wide for the required resolution. The lowest level uses a few
 * hundred nodes. */
#include "rst/conditional.h"

#include <math.h>

/* Rules above this level are more exact than single precision. */
enum { HIGHEST_FLOAT_LEVEL = 4 };

/* Floats keep three digits of a length that is this many times smaller than the coordinates. Their
 * squares stay in range for coordinates from 1 / FLOAT_RANGE to FLOAT_RANGE. */
static const double FLOAT_RATIO = 1e4, FLOAT_RANGE = 1e12;

/* The sums keep their precision while the largest exponent is within this of 0. Otherwise they are
 * repeated with that exponent subtracted, which rounding can make necessary more than once. */
static const double LARGEST_PEAK = 20;
enum { MOST_SHIFTS = 4 };

/* The share of the mass that the lowest level may integrate roughly. Each further level allows a
 * quarter as much. */
static const double ROUGH_SHARE = 0.01;

/* The mass lies among the neighbours, or within about this share of the window from them. */
static const double CORE_SHARE = 0.2;

/* The window ends where the density has fallen by exp(-depth). That leaves out 5e-5 of a cone's
 * mass at the lowest level, and a quarter as much at each level after. */
static const double LEAST_DEPTH = 12.5, DEPTH_PER_LEVEL = 1.5;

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
  double slack = LEAST_DEPTH + DEPTH_PER_LEVEL * level + rst_dot(f->beta, f->centre, f->terms);
  for (int j = 1; j < f->k; j++)
    slack += fabs(f->beta[j]) * rst_distance(site[neighbours[j]], site[neighbours[j - 1]]);
  return slack;
}

/* How far past the sites the density's Gaussian tail lets the mass lie, on each axis. */
static void density_margin(const rst_model *model, double pull, double alpha, double slack,
                           double margin[2]) {
  const double push = rst_max(-pull, 0);
  double drift[2], square = 2 * slack / alpha;
  for (int axis = 0; axis < 2; axis++) {
    drift[axis] = push * model->density.axis[axis].bandwidth / alpha;
    square += drift[axis] * drift[axis] + 2 * push * model->density.axis[axis].extent / alpha;
  }
  for (int axis = 0; axis < 2; axis++)
    margin[axis] = model->density.axis[axis].bandwidth * (drift[axis] + sqrt(square));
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

/* The sum of the absolute thetas, where neighbours that coincide count as one. */
static double steepest_slope(const rst_integrand *f) {
  double slope = 0, last = f->beta[0];
  for (int j = 1; j < f->k; j++)
    if (f->neighbour[0][j] != f->neighbour[0][j - 1] ||
        f->neighbour[1][j] != f->neighbour[1][j - 1]) {
      slope += fabs(last - f->beta[j]);
      last = f->beta[j];
    }
  return slope + fabs(last);
}

static void open_window(const rst_model *model, const rst_integrand *f, rst_point origin,
                        double slack, rst_span span[2]) {
  const double pull = f->beta[0], alpha = f->beta[f->k];
  const double radius = pull > 0 ? slack / pull : INFINITY;
  double margin[2] = {INFINITY, INFINITY};
  if (alpha > 0)
    density_margin(model, pull, alpha, slack, margin);

  for (int axis = 0; axis < 2; axis++) {
    const rst_knots *const knots = &model->density.axis[axis];
    const double nearest = f->neighbour[axis][0], centre = origin.at[axis] + nearest;
    double low = rst_max(-radius, knots->origin - centre - margin[axis]);
    double high = rst_min(radius, knots->origin - centre + knots->extent + margin[axis]);
    if (alpha > 0 && pull > 0)
      rst_trim(knots, centre, pull, alpha, slack, &low, &high);
    span[axis].low = nearest + low;
    span[axis].high = nearest + high;

    span[axis].ripple = sqrt(alpha) / knots->bandwidth;
    span[axis].inhabited = knots->extent;
    sort_cusps(f->neighbour[axis], f->k, &span[axis]);
  }
  span[1].low = rst_max(span[1].low, -origin.at[1]);
  /* The mean distance from the tip of a cone of that slope. */
  span[0].cusp_width = span[1].cusp_width = 2 / steepest_slope(f);
}

/* The energy of the differences at a point on an axis, less that at the origin. */
static double energy_along(const rst_integrand *f, int axis, double at) {
  rst_point point = {{0, 0}};
  point.at[axis] = at;
  double energy = 0, previous = 0;
  for (int j = 0; j < f->k; j++) {
    const double distance =
        rst_distance(point, (rst_point){{f->neighbour[0][j], f->neighbour[1][j]}});
    energy += j > 0 ? f->beta[j] * (distance - previous - f->centre[j]) : 0;
    previous = distance;
  }
  return energy;
}

/* Where an outlier makes beta[0] small, a distribution is far wider than its cusps, and little of
 * its mass is near them. So the rules resolve the cusps only down to a box whose area is the share
 * that may be integrated roughly. The distribution's area is taken as that of its envelope, or less
 * if the differences lower the density there. */
static void blunt_cusps(const rst_integrand *f, int level, rst_span span[2]) {
  const double pull = fabs(f->beta[0]), cusp = span[0].cusp_width;
  const double length[2] = {1 / (pull + span[0].ripple), 1 / (pull + span[1].ripple)};
  const int along = length[1] > length[0];
  double area = ROUGH_SHARE / (1 << 2 * level) * length[0] * length[1];
  if (area <= cusp * rst_min(cusp, length[!along]))
    return;
  double fall = energy_along(f, along, length[along]);
  if (along == 0) /* the half plane ends below */
    fall = rst_min(fall, energy_along(f, along, -length[along]));
  area *= exp(-rst_max(fall, 0));
  for (int axis = 0; axis < 2; axis++)
    span[axis].cusp_width = rst_max(cusp, rst_max(sqrt(area), area / length[!axis]));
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

/* Returns false if the integral needs doubles. Floats must resolve a `fine` length wherever the
 * mass lies. If they cannot, they may compute d_j - d_(j-1) as (d_j^2 - d_(j-1)^2) / (d_j +
 * d_(j-1)), which avoids cancellation far from the neighbours. The difference is nearly constant
 * there, so its square must still resolve its variance. */
static bool choose_floats(rst_integrand *f, const rst_span span[2], double resolution) {
  const double fine = rst_min(resolution, span[0].cusp_width);
  double spread = 0;
  for (int j = 0; j < f->k; j++)
    spread = rst_max(spread, fabs(f->neighbour[0][j]) + fabs(f->neighbour[1][j]));
  const double size =
      rst_max(spread, CORE_SHARE * rst_max(span[0].high - span[0].low, span[1].high - span[1].low));
  if (!(size > 1 / FLOAT_RANGE && size < FLOAT_RANGE))
    return false;
  f->wide = !(size < FLOAT_RATIO * fine);
  return !f->wide || (spread * spread < FLOAT_RATIO * fine * fine && fine > 1 / FLOAT_RANGE &&
                      size * fabs(f->beta[0]) < FLOAT_RATIO);
}

/* A conditional law, summed over a window. */
typedef struct {
  rst_point origin;
  rst_integrand f;
  rst_span span[2];
  rst_rule rule[2];
  rst_sums sums; /* integrals divided by the window's area */
  bool in_floats;
} quadrature;

static double area_of(const rst_span span[2]) {
  return rst_max(span[0].high - span[0].low, 0) * (span[1].high - span[1].low);
}

/* Finds the window and lays the rules on it. Returns false if it is empty or unbounded. */
static bool lay_rules(pd_work *work, const rst_model *model, const rst_setting *setting,
                      size_t site, int level, quadrature *q) {
  const int *const neighbours = model->neighbours + site * (size_t)model->k;
  rst_integrand *const f = &q->f;
  f->k = model->k;
  f->terms = setting->terms;
  f->beta = setting->beta;
  f->shift = 0;
  f->wide = false;
  f->node_mass = NULL;
  q->origin = centre_integrand(model, neighbours, f);
  open_window(model, f, q->origin, energy_slack(model, neighbours, f, level), q->span);
  if (!(area_of(q->span) > 0 && area_of(q->span) < INFINITY))
    return false;
  q->in_floats = level <= HIGHEST_FLOAT_LEVEL && choose_floats(f, q->span, setting->resolution);
  blunt_cusps(f, level, q->span);
  for (int axis = 0; axis < 2; axis++)
    q->rule[axis] = rst_rule_on(work, &q->span[axis], level);
  if (f->terms > f->k)
    f->log_density = log_density_on(work, &model->density, q->origin, -f->centre[f->k], q->rule);
  return true;
}

static size_t node_count(const quadrature *q) {
  return q->rule[0].count * q->rule[1].count;
}

static bool integrate(pd_work *work, quadrature *q) {
  const size_t polled_nodes = 10000; /* a few microseconds */
  for (int shifts = 0; shifts < MOST_SHIFTS && isfinite(q->f.shift); shifts++) {
    if (q->in_floats)
      PD_DISPATCH(rst_sum_floats)(work, &q->f, q->rule, &q->sums);
    else
      PD_DISPATCH(rst_sum_doubles)(work, &q->f, q->rule, &q->sums);
    if (node_count(q) > polled_nodes)
      pd_poll(work);
    if (fabs(q->sums.peak) < LARGEST_PEAK)
      return q->sums.mass > 0;
    q->f.shift += q->sums.peak;
  }
  return false;
}

bool rst_margins_of(pd_work *work, const rst_model *model, const rst_setting *setting, size_t site,
                    int level, rst_margin margin[2]) {
  quadrature q;
  if (!lay_rules(work, model, setting, site, level, &q))
    return false;
  const size_t stride = rst_padded(q.rule[0].count);
  q.f.node_mass = PD_NEW(work, float, q.rule[1].count *stride);
  if (!integrate(work, &q))
    return false;
  for (int axis = 0; axis < 2; axis++) {
    const rst_span *const span = &q.span[axis];
    margin[axis] =
        (rst_margin){q.rule[axis].count, q.origin.at[axis] + span->low, q.rule[axis].weight,
                     PD_NEW_ZERO(work, double, rst_padded(q.rule[axis].count))};
    for (size_t i = 0; i < margin[axis].count; i++)
      margin[axis].width[i] *= span->high - span->low;
  }
  PD_DISPATCH(rst_sum_margins)(q.f.node_mass, 1 / q.sums.mass, margin);
  return true;
}

double rst_conditional(pd_work *work, const rst_model *model, const rst_setting *setting,
                       size_t site, int level, rst_moments *moments) {
  const size_t mark = pd_mark(work);
  quadrature q;
  const bool found = lay_rules(work, model, setting, site, level, &q) && integrate(work, &q);
  pd_release(work, mark);
  if (!found) {
    *moments = (rst_moments){.loglik = NAN};
    return 0;
  }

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
  return (double)node_count(&q);
}
