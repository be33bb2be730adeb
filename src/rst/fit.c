/* Maximum pseudolikelihood by Newton's method, with alpha kept within its bounds.
 *
 * The log pseudolikelihood is concave. Newton climbs it on coarse quadrature rules, which are then
 * checked against finer ones and refined where they differ; the last steps use the finer rules.
 * Every tolerance is in standard errors, so none depends on the diagram's scale. A maximum that
 * does not exist shows as steps that never shorten, while the coefficients grow without bound. */
#include "rst/likelihood.h"

#include <float.h>
#include <math.h>

enum { MOST_PASSES = 400, STEPS_PER_ROUND = 12, MOST_BACKTRACKS = 12 };

static const double COARSE_STEP = 0.15, FINAL_STEP = 0.02, DISCREPANCY = 0.04, TRUSTED_MOVE = 0.6;

/* A value of the coefficients, with Newton's step from it. */
typedef struct {
  rst_setting setting;
  rst_moments total;
  rst_factor factor;
  double step[RST_MAX_TERMS];
  double length;   /* of the step, in standard errors */
  bool alpha_free; /* the step ends strictly inside alpha's bounds */
} iterate;

typedef struct {
  pd_work *work;
  const rst_options *options;
  rst_likelihood likelihood;
  int passes;
  iterate *now, *trial;
} ascent;

/* The step maximises the quadratic model within alpha's bounds. Alpha is the factor's last row, so
 * once its own step is cut short, back substitution gives the best thetas to go with it. */
static bool find_step(const rst_options *options, iterate *at) {
  const int k = options->k, terms = at->setting.terms;
  rst_factorise(at->total.information, terms, &at->factor);
  if (at->factor.rank < k || !isfinite(at->total.loglik))
    return false;
  double *const step = at->step, square = 0;
  for (int j = 0; j < terms; j++)
    step[j] = at->total.score[j];
  rst_forward_solve(&at->factor, at->factor.rank, step);
  double alpha_step = 0;
  at->alpha_free = false;
  if (at->factor.rank > k) {
    const double alpha = at->setting.beta[k], pivot = at->factor.lower[rst_pair(k, k)];
    const double wanted = step[k] / pivot;
    alpha_step = fmin(fmax(wanted, options->alpha_low - alpha), options->alpha_high - alpha);
    at->alpha_free = alpha_step == wanted;
    step[k] = alpha_step * pivot;
  }
  for (int j = 0; j < at->factor.rank; j++)
    square += step[j] * step[j];
  rst_back_solve(&at->factor, at->factor.rank, step);
  step[k] = alpha_step;
  at->length = sqrt(square);
  return isfinite(square);
}

/* The least spread that a statistic has at a typical point, given the statistics before it. It is
 * 0 where they are so correlated that their products need double precision. */
static double resolution_at(const ascent *climb, const iterate *at) {
  double least = INFINITY;
  if (at->factor.rank < at->setting.terms)
    return 0;
  for (int j = 0; j < at->setting.terms; j++) {
    const double pivot = at->factor.lower[rst_pair(j, j)];
    if (pivot * pivot < 3e-4 * at->total.information[rst_pair(j, j)])
      return 0;
    if (j < climb->options->k && pivot < least)
      least = pivot;
  }
  return least / sqrt((double)climb->likelihood.model->sites.points);
}

static bool evaluate(ascent *climb, iterate *at, bool fine) {
  for (;;) {
    climb->passes++;
    rst_evaluate(climb->work, &climb->likelihood, &at->setting, fine, &at->total);
    const bool found = find_step(climb->options, at);
    const double assumed = at->setting.resolution;
    at->setting.resolution = resolution_at(climb, at);
    if (!(at->setting.resolution < 0.02 * assumed))
      return found;
  }
}

static void move(const rst_options *options, const iterate *from, double share, rst_setting *to) {
  const int k = options->k;
  const double alpha = from->setting.beta[k], step = from->step[k];
  *to = from->setting;
  for (int j = 0; j <= k; j++)
    to->beta[j] += share * from->step[j];
  if (share == 1 && step != 0 && !from->alpha_free)
    to->beta[k] = step < 0 ? options->alpha_low : options->alpha_high;
  else if (share == 1)
    to->beta[k] = fmin(fmax(alpha + step, options->alpha_low), options->alpha_high);
}

/* The integrals diverge where alpha is 0 and the thetas' sum is not positive. This is the share of
 * the step that keeps well clear of there. */
static double safe_share(const iterate *at, int k) {
  const double sum = at->setting.beta[0], alpha = at->setting.beta[k];
  const double for_sum = sum <= 0 ? 0 : at->step[0] < 0 ? -0.75 * sum / at->step[0] : 1;
  const double for_alpha = alpha <= 0        ? at->step[k] > 0
                           : at->step[k] < 0 ? -0.75 * alpha / at->step[k]
                                             : 1;
  return fmin(1, fmax(for_sum, alpha > 0 ? for_alpha : 0));
}

static double slope_along(const iterate *at, const double *step) {
  double slope = 0;
  for (int j = 0; j < at->setting.terms; j++)
    slope += at->total.score[j] * step[j];
  return slope;
}

/* The rules move with the coefficients, which makes the likelihood slightly rough. So a trial is
 * also accepted on its slope, which by concavity shows that it is not far past the top. */
static bool take_step(ascent *climb, bool fine) {
  iterate *const now = climb->now, *const trial = climb->trial;
  const double slope = slope_along(now, now->step);
  double share = safe_share(now, climb->options->k);
  for (int tries = 0; tries < MOST_BACKTRACKS; tries++) {
    move(climb->options, now, share, &trial->setting);
    if (!evaluate(climb, trial, fine)) {
      share *= 0.2;
      continue;
    }
    const double end_slope = slope_along(trial, now->step);
    const double gain = trial->total.loglik - now->total.loglik;
    if (end_slope > -0.5 * slope || (gain > 0.1 * share * slope && now->length > 0.5)) {
      climb->now = trial;
      climb->trial = now;
      return true;
    }
    share *= fmin(0.6, fmax(0.15, slope / (slope - end_slope)));
  }
  return false;
}

/* Steps until the next step is shorter than `enough`, and returns the distance covered. */
static double ascend(ascent *climb, bool fine, double enough) {
  double covered = 0;
  for (int steps = 0; steps < STEPS_PER_ROUND && climb->now->length > enough; steps++) {
    covered += climb->now->length;
    if (!take_step(climb, fine))
      return INFINITY;
  }
  return covered;
}

/* Starts from the fit of theta_1 alone. While alpha is 0 the density is left out; it is let in at
 * once only where it is narrower than that law, for alpha will then hardly be 0. */
static void start(const rst_model *model, const rst_options *options, rst_setting *setting) {
  const rst_sites *const sites = &model->sites;
  double nearest = 0;
  for (size_t i = 0; i < sites->count; i++)
    nearest += rst_distance(sites->site[i], sites->site[model->neighbours[i * (size_t)model->k]]);
  nearest /= (double)sites->points;
  const double narrowest = fmin(model->density.axis[0].bandwidth, model->density.axis[1].bandwidth);
  const double alpha = narrowest < 0.5 * nearest ? fmin(1, options->alpha_high) : 0;
  *setting = (rst_setting){.beta = {1.9 / nearest}, .resolution = 0.3 * nearest};
  setting->beta[model->k] = fmax(alpha, options->alpha_low);
  setting->terms = model->k + (setting->beta[model->k] > 0);
}

static bool raise_levels(const rst_likelihood *likelihood) {
  bool raised = false;
  for (size_t i = 0; i < likelihood->model->sites.count; i++)
    if (likelihood->level[i] + 1 < RST_MAX_LEVEL) {
      likelihood->level[i]++;
      raised = true;
    }
  return raised;
}

static rst_outcome maximise(ascent *climb) {
  const rst_options *const options = climb->options;
  const rst_model *const model = climb->likelihood.model;
  start(model, options, &climb->now->setting);
  const double first_sum = climb->now->setting.beta[0];
  if (!isfinite(first_sum))
    return RST_REPEATED;
  if (!evaluate(climb, climb->now, false))
    return RST_UNIDENTIFIED;
  if (climb->now->setting.terms == model->k && options->alpha_high > 0) {
    ascend(climb, false, 1);
    move(options, climb->now, climb->now->length <= 1 ? safe_share(climb->now, model->k) : 0,
         &climb->now->setting);
    climb->now->setting.terms++;
    if (!evaluate(climb, climb->now, false))
      return RST_UNRESOLVED;
  }
  while (climb->passes < MOST_PASSES) {
    if (!isfinite(ascend(climb, false, COARSE_STEP)) && !evaluate(climb, climb->now, false))
      return RST_UNRESOLVED;
    iterate *const now = climb->now;
    climb->passes++;
    const rst_discrepancy gap = rst_refine(climb->work, &climb->likelihood, &now->setting,
                                           &now->factor, DISCREPANCY, &now->total);
    if (!(gap.scatter < 10 * DISCREPANCY) || !find_step(options, now))
      return RST_UNRESOLVED;
    if (gap.bias > DISCREPANCY || gap.scatter > DISCREPANCY) {
      if (!raise_levels(&climb->likelihood))
        return RST_UNRESOLVED;
      continue;
    }
    if (now->length < TRUSTED_MOVE && ascend(climb, true, FINAL_STEP) < 2 * TRUSTED_MOVE &&
        climb->now->length <= FINAL_STEP)
      return RST_FITTED;
    if (!evaluate(climb, climb->now, false))
      return RST_UNRESOLVED;
  }
  return RST_UNBOUNDED;
}

/* Row `index` of the linear map from beta to (alpha, theta), in the diagram's own units. */
static void coefficient_map(int index, int k, double unit, double *row) {
  for (int j = 0; j <= k; j++)
    row[j] = index == 0 ? j == k : ((j == index - 1) - (j == index && j < k)) / unit;
}

static rst_outcome report(const ascent *climb, rst_estimate *estimate) {
  const iterate *const top = climb->now;
  const rst_model *const model = climb->likelihood.model;
  const int k = model->k, varied = k + top->alpha_free;
  const double unit = model->sites.unit;
  rst_setting last;
  move(climb->options, top, 1, &last);
  double rows[RST_MAX_TERMS][RST_MAX_TERMS];
  bool in_range = true;
  for (int a = 0; a <= k; a++) {
    coefficient_map(a, k, unit, rows[a]);
    estimate->coef[a] = 0;
    for (int j = 0; j <= k; j++)
      estimate->coef[a] += rows[a][j] * last.beta[j];
    rst_forward_solve(&top->factor, varied, rows[a]);
    for (int b = 0; b <= a; b++) {
      double sum = 0;
      for (int j = 0; j < varied; j++)
        sum += rows[a][j] * rows[b][j];
      estimate->vcov[a * (k + 1) + b] = estimate->vcov[b * (k + 1) + a] = sum;
    }
    in_range &= a == 0 || isnormal(estimate->vcov[a * (k + 2)]);
  }
  estimate->loglik = top->total.loglik + slope_along(top, top->step) -
                     top->length * top->length / 2 - 2 * (double)model->sites.points * log(unit);
  for (int axis = 0; axis < 2; axis++)
    estimate->bandwidth[axis] = model->density.axis[axis].bandwidth * unit;
  return in_range ? RST_FITTED : RST_OUT_OF_RANGE;
}

rst_outcome rst_fit(pd_work *work, const double *birth, const double *death, size_t count,
                    const rst_options *options, rst_estimate *estimate) {
  const size_t mark = pd_mark(work);
  rst_model model;
  rst_outcome outcome = rst_model_of(work, birth, death, count, options, &model);
  if (outcome == RST_FITTED) {
    iterate first, second;
    ascent climb = {work, options, rst_likelihood_of(work, &model), 0, &first, &second};
    outcome = maximise(&climb);
    if (outcome == RST_FITTED)
      outcome = report(&climb, estimate);
  }
  pd_release(work, mark);
  return outcome;
}
