/* Maximum pseudolikelihood by Newton's method, with alpha kept within its bounds.
 *
 * The log pseudolikelihood is concave. Newton climbs it on coarse quadrature rules, which are then
 * checked against finer ones and refined where they differ; the last steps use the finer rules.
 * Every tolerance is in standard errors, so none depends on the diagram's scale. A maximum that
 * does not exist shows as steps that never shorten, while the coefficients grow without bound. */
#include "rst/likelihood.h"

#include <math.h>
#include <string.h>

enum { MOST_PASSES = 200, STEPS_PER_ROUND = 16, MOST_BACKTRACKS = 10 };

/* In standard errors. The fine rules err by a third or less of their gap from the coarse ones. */
static const double MOST_SCATTER = 0.04, MOST_BIAS = 0.06, TRUSTED_STEP = 0.5;

/* The last step is not evaluated, and may change the standard errors by this share. */
static const double LAST_DRIFT = 0.007;

/* A value of the coefficients, with Newton's step from it. */
typedef struct {
  rst_setting setting;
  rst_moments total;
  rst_step step;
} iterate;

typedef struct {
  pd_work *work;
  const rst_options *options;
  rst_likelihood likelihood;
  iterate *now, *trial;
  int passes;
  double scale[RST_MAX_TERMS]; /* how much each statistic can vary */
  double radius;               /* the longest rst_reach() of a step that is trusted */
  double drift; /* the relative change of the standard errors over a step of length 1 */
} ascent;

static double point_count(const ascent *climb) {
  return (double)climb->likelihood.model->sites.points;
}

/* The least spread that a statistic has at a typical point, given the statistics before it. It is
 * 0 where they are so correlated that their products need double precision. */
static double resolution_at(const ascent *climb, const iterate *at) {
  double least = INFINITY;
  if (at->step.factor.rank < at->setting.terms)
    return 0;
  for (int j = 0; j < at->setting.terms; j++) {
    const double pivot = at->step.factor.lower[rst_pair(j, j)];
    if (pivot * pivot < 3e-4 * at->total.information[rst_pair(j, j)])
      return 0;
    if (j < climb->options->k)
      least = rst_min(least, pivot);
  }
  return least / sqrt(point_count(climb));
}

static bool evaluate(ascent *climb, iterate *at, bool fine) {
  while (climb->passes++ < MOST_PASSES) {
    rst_evaluate(climb->work, &climb->likelihood, &at->setting, fine, &at->total);
    const bool found = rst_find_step(climb->options, &at->setting, &at->total, &at->step);
    const double assumed = at->setting.resolution;
    at->setting.resolution = resolution_at(climb, at);
    if (!(at->setting.resolution < 0.02 * assumed) || !isfinite(at->total.loglik))
      return found;
  }
  return false;
}

/* Makes the trial the current iterate. It lies `length` standard errors on. */
static void advance(ascent *climb, double length) {
  iterate *const before = climb->now, *const after = climb->trial;
  const int varied = climb->options->k + (before->step.alpha_free && after->step.alpha_free);
  double change = 0;
  for (int j = 0; j < varied; j++) {
    const double ratio =
        after->step.factor.lower[rst_pair(j, j)] / before->step.factor.lower[rst_pair(j, j)];
    change = rst_max(change, rst_max(ratio, 1 / ratio) - 1);
  }
  climb->drift = rst_max(change / rst_max(length, 0.02), 0.7 / sqrt(point_count(climb)));
  climb->now = after;
  climb->trial = before;
}

/* Where to try next, as a share of a step that went too far. The slope's secant suits a parabola.
 * The meeting of the two ends' tangents suits a kink, but needs a `gain` that is not NaN. */
static double backtrack(double slope, double end_slope, double gain) {
  const double secant = slope / (slope - end_slope);
  const double meeting = (gain - end_slope) / (slope - end_slope);
  const double share = isnan(gain) ? secant : rst_min(meeting, rst_max(secant, 0.8 * meeting));
  return rst_min(0.7, rst_max(0.05, share));
}

/* The rules move with the coefficients, which makes the likelihood slightly rough. So a short step
 * is judged by the slope at its end, which by concavity shows that it is not far past the top. */
static bool take_step(ascent *climb, bool fine, int terms) {
  const iterate *const now = climb->now;
  iterate *const trial = climb->trial;
  const int known = now->setting.terms;
  rst_step step = now->step;
  if (rst_reach(step.change, climb->scale, known) > climb->radius)
    rst_damp_step(climb->options, &now->setting, &now->total, climb->scale, climb->radius, &step);
  const double slope = rst_dot(now->total.score, step.change, known);
  const double roughness = 0.02 * point_count(climb);
  double share = rst_safe_share(&now->setting, &step, climb->options->k);
  for (int tries = 0; tries < MOST_BACKTRACKS; tries++) {
    trial->setting = now->setting;
    trial->setting.terms = terms;
    rst_move(climb->options, &step, share, &trial->setting);
    if (!evaluate(climb, trial, fine)) {
      share *= 0.2;
      continue;
    }
    const double end_slope = rst_dot(trial->total.score, step.change, known);
    const double gain = trial->total.loglik - now->total.loglik;
    if ((end_slope > -0.5 * slope && gain > -roughness) ||
        (gain > 0.1 * share * slope && step.length > TRUSTED_STEP)) {
      const double reach = share * rst_reach(step.change, climb->scale, known);
      climb->radius = tries ? 1.5 * reach : rst_max(climb->radius, 4 * reach);
      advance(climb, share * step.length);
      return true;
    }
    share *= backtrack(slope, end_slope, step.length > TRUSTED_STEP ? gain / share : NAN);
  }
  return false;
}

/* Whether the quadratic model holds over the next step, to a small part of the tolerances. */
static bool near_top(const ascent *climb) {
  const double length = climb->now->step.length;
  return length < TRUSTED_STEP && length * length * climb->drift < 0.02 &&
         length * climb->drift < 0.1;
}

/* While alpha is 0 the density is left out, until the thetas are nearly fitted. */
static bool ascend_coarsely(ascent *climb) {
  const int k = climb->options->k, all_terms = k + (climb->options->alpha_high > 0);
  for (int steps = 0; steps < STEPS_PER_ROUND; steps++) {
    const iterate *const now = climb->now;
    if (now->setting.terms == all_terms && near_top(climb))
      return true;
    const bool close = now->step.length * now->step.length * climb->drift < 1;
    if (!take_step(climb, false, close ? all_terms : now->setting.terms))
      break;
  }
  climb->now->setting.terms = all_terms;
  return evaluate(climb, climb->now, false);
}

/* Takes the next step onto the fine rules, if it is short, and refines them. The density is left
 * out again if alpha's score holds it at 0 by far more than the coarse rules can err. */
static bool refine(ascent *climb, rst_discrepancy *gap) {
  const int k = climb->options->k;
  iterate *const now = climb->now, *const trial = climb->trial;
  rst_step step = now->step;
  const bool short_step = near_top(climb) && rst_safe_share(&now->setting, &step, k) == 1;
  trial->setting = now->setting;
  if (short_step)
    rst_move(climb->options, &step, 1, &trial->setting);
  else
    memset(step.change, 0, sizeof step.change);
  if (short_step && now->setting.beta[k] == 0 &&
      step.alpha_z < -0.4 - 0.03 * sqrt(point_count(climb)))
    trial->setting.terms = k;
  climb->passes++;
  *gap = rst_refine(climb->work, &climb->likelihood, &trial->setting, &step, MOST_SCATTER,
                    &trial->total);
  if (!rst_find_step(climb->options, &trial->setting, &trial->total, &trial->step))
    return false;
  advance(climb, rst_max(step.length, 0.1));
  return gap->scatter < 10 * MOST_SCATTER;
}

/* False if the top is too far for the check of the rules to hold there. */
static bool ascend_finely(ascent *climb) {
  double covered = 0;
  for (int steps = 0; steps < STEPS_PER_ROUND; steps++) {
    const double length = climb->now->step.length;
    covered += length;
    if (covered > TRUSTED_STEP || covered * climb->drift > 0.5)
      return false;
    if (length * climb->drift < LAST_DRIFT)
      return true;
    if (!take_step(climb, true, climb->now->setting.terms))
      return length * climb->drift < 3 * LAST_DRIFT;
  }
  return false;
}

/* The start is where fits of density diagrams of this size tend to end. Alpha starts above 0 for
 * few points, and where the density is narrower than the neighbours' pull. */
static void start(ascent *climb) {
  const rst_model *const model = climb->likelihood.model;
  const rst_sites *const sites = &model->sites;
  const int k = model->k;
  const double points = point_count(climb);
  for (size_t i = 0; i < sites->count; i++) {
    const int *const row = model->neighbours + i * (size_t)k;
    for (int j = 0; j < k; j++)
      climb->scale[j] += sites->repeats[i] / points *
                         rst_distance(sites->site[row[j]], sites->site[j ? row[j - 1] : (int)i]);
  }
  const double nearest = climb->scale[0];
  const double narrowest =
      rst_min(model->density.axis[0].bandwidth, model->density.axis[1].bandwidth);
  const double alpha = points < 10 ? 3 : points < 15 || narrowest < 0.5 * nearest ? 1 : 0;
  const double sum = points < 10 ? 0.3 : points < 15 ? 1.5 : points < 30 ? 2.1 : 2.35;
  rst_setting *const setting = &climb->now->setting;
  *setting = (rst_setting){.resolution = 0.3 * nearest};
  setting->beta[k] = rst_min(rst_max(alpha, climb->options->alpha_low), climb->options->alpha_high);
  setting->beta[0] = (setting->beta[k] < 1 ? rst_max(sum, 1.5) : sum) / nearest;
  if (k > 1 && points >= 15)
    setting->beta[1] = (points < 30 ? 0.3 : 0.7) / nearest;
  setting->terms = k + (setting->beta[k] > 0);
  climb->scale[k] = 1;
  climb->radius = 6;
  climb->drift = 1 / sqrt(points);
}

/* Where an outlier's law jumps between neighbours that lie far apart, the likelihood has a kink.
 * The top is often where several kinks meet, and Newton's steps would zigzag along them. So they
 * are rounded off at first and then sharpened by stages, as in an interior-point method. Small
 * diagrams and those without remote points have no need of it. */
static void approach_kinks(ascent *climb) {
  rst_likelihood *const likelihood = &climb->likelihood;
  double longest = 0;
  for (size_t i = 0; i < likelihood->model->sites.count; i++)
    longest = rst_max(longest, rst_spread(likelihood->model, i));
  if (point_count(climb) < 500 || longest < 400 * climb->scale[0])
    return;
  /* Softening weights a site up, and none may outweigh a tenth of the diagram. */
  likelihood->stiffness = rst_max(30 * climb->scale[0], 10 * longest / point_count(climb));
  while (2 * likelihood->stiffness < longest && evaluate(climb, climb->now, false)) {
    const double centred = 2 * sqrt(longest / likelihood->stiffness);
    for (int steps = 0; steps < STEPS_PER_ROUND && climb->now->step.length > centred; steps++)
      if (!take_step(climb, false, climb->now->setting.terms))
        break;
    likelihood->stiffness *= 5;
  }
  likelihood->stiffness = 0;
}

static bool rules_agree(const ascent *climb, rst_discrepancy gap) {
  return gap.bias <= MOST_BIAS && gap.scatter <= MOST_SCATTER &&
         gap.loglik <= rst_max(1.5, point_count(climb) / 2500);
}

static bool maximise(ascent *climb) {
  start(climb);
  approach_kinks(climb);
  while (evaluate(climb, climb->now, false) && ascend_coarsely(climb)) {
    const bool converged = near_top(climb);
    rst_discrepancy gap;
    /* Once the levels are raised, the fine pass just made serves as the coarse one. */
    do {
      if (!refine(climb, &gap) ||
          (!rules_agree(climb, gap) && !rst_raise_levels(&climb->likelihood)))
        return false;
    } while (!rules_agree(climb, gap) && converged && near_top(climb));
    if (rules_agree(climb, gap) && converged && ascend_finely(climb))
      return true;
  }
  return false;
}

/* Row `index` of the linear map from beta to (alpha, theta), in the diagram's own units. */
static void coefficient_map(int index, int k, double unit, double *row) {
  for (int j = 0; j <= k; j++)
    row[j] = index == 0 ? j == k : ((j == index - 1) - (j == index && j < k)) / unit;
}

static rst_outcome report(const ascent *climb, rst_estimate *estimate) {
  const iterate *const top = climb->now;
  const rst_model *const model = climb->likelihood.model;
  const int k = model->k, varied = k + top->step.alpha_free;
  const double unit = model->sites.unit;
  rst_setting last = top->setting;
  rst_move(climb->options, &top->step, 1, &last);
  double rows[RST_MAX_TERMS][RST_MAX_TERMS];
  bool in_range = true;
  for (int a = 0; a <= k; a++) {
    coefficient_map(a, k, unit, rows[a]);
    estimate->coef[a] = 0;
    for (int j = 0; j <= k; j++)
      estimate->coef[a] += rows[a][j] * last.beta[j];
    rst_forward_solve(&top->step.factor, varied, rows[a]);
    for (int b = 0; b <= a; b++) {
      double sum = 0;
      for (int j = 0; j < varied; j++)
        sum += rows[a][j] * rows[b][j];
      estimate->vcov[a * (k + 1) + b] = estimate->vcov[b * (k + 1) + a] = sum;
    }
    in_range &= a == 0 || isnormal(estimate->vcov[a * (k + 2)]);
  }
  const double last_gain = rst_dot(top->total.score, top->step.change, top->setting.terms) -
                           top->step.length * top->step.length / 2;
  estimate->loglik = top->total.loglik + last_gain - 2 * point_count(climb) * log(unit);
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
    ascent climb = {.work = work, .options = options, .now = &first, .trial = &second};
    climb.likelihood = rst_likelihood_of(work, &model);
    outcome = maximise(&climb) ? report(&climb, estimate) : RST_UNRESOLVED;
  }
  pd_release(work, mark);
  return outcome;
}
