/* Maximum pseudolikelihood by Newton's method, with alpha kept within its bounds.
 *
 * The log pseudolikelihood is concave. The first steps use coarse quadrature rules, which are then
 * checked against finer ones and refined where they differ. The last steps use the finer rules.
 * Every tolerance is in standard errors, so none depends on the diagram's scale. If no maximum
 * exists, the steps never shorten and the coefficients grow without bound. A usual fit takes 3 to
 * 10 passes over the sites. */
#include "rst/ascent.h"

#include <math.h>
#include <string.h>

/* Nearly collinear points can take 60 passes to converge. After MOST_PASSES, no maximum is taken to
 * exist. The rules are checked again after each round of steps, so that the steps do not follow the
 * quadrature's errors. */
enum { MOST_PASSES = 200, STEPS_PER_ROUND = 16 };

/* The bounds on backtracking keep each new step length clearly below the last, and well above 0. */
static const double LEAST_BACKTRACK = 0.05, MOST_BACKTRACK = 0.7, ARMIJO_SHARE = 0.1;
enum { MOST_TRIES = 10 };

/* Where the conditional distributions are nearly flat, the information is tiny and Newton's step is
 * huge, and one evaluation at its end can cost a thousand passes. So steps keep to a trust region,
 * measured by swing_of(). Its radius is at first the usual distance from the start to the maximum,
 * and then a multiple of the longest step that has succeeded. */
static const double FIRST_RADIUS = 6, RADIUS_GROWTH = 4;

/* The inner search of aim_past_kinks() may cost this many full passes, which is about what it
 * saves. */
static const double KINK_EFFORT = 3;

/* The estimate must be accurate to 0.03 standard errors, and the standard errors to 2%. The error
 * of the fine rules is at most a third of their difference from the coarse ones, which gives the
 * first two limits. A check of the rules is valid within CHECKED_RANGE of where it was made. The
 * last step may use two thirds of the first tolerance, or a third of the second. */
static const double MOST_SCATTER = 0.04, MOST_BIAS = 0.06, CHECKED_RANGE = 0.5;
static const double MOST_STEP_ERROR = 0.02, LAST_DRIFT = 0.007;

/* The differences between the rules that keep the log likelihood accurate to a few tenths, or to
 * 1e-4 a point if that is more. */
static const double MOST_LOGLIK_GAP = 1.5, LOGLIK_GAP_PER_POINT = 4e-4;

/* The drift is of order 1 / sqrt(n) for a smooth likelihood of n points. A smaller measured value
 * is chance, so the drift is taken to be at least this multiple of that. */
static const double LEAST_DRIFT = 0.7;

/* The coarse rules err by up to this much in a point's log likelihood or standardised score, and
 * their nodes move with the coefficients. So a smaller loss does not show that a step was bad. */
static const double ROUGHNESS = 0.02;

typedef struct {
  pd_work *work;
  const rst_options *options;
  rst_likelihood *likelihood;
  const rst_iterate *anchor; /* if set, the ordinary sites count by their quadratic model there */
  rst_iterate *now, *trial;
  int passes;
  double radius; /* the longest swing_of() that is trusted */
  double drift;  /* the relative change of the standard errors over a step of length 1 */
} ascent;

static double point_count(const ascent *climb) {
  return (double)climb->likelihood->model->sites.points;
}

static bool has_remote_sites(const ascent *climb) {
  return climb->likelihood->ordinary < climb->likelihood->model->sites.count;
}

/* The size of a step: how much it changes the energy within a typical conditional distribution. */
static double swing_of(const ascent *climb, const rst_step *step) {
  double square = 0;
  for (int j = 0; j < climb->now->setting.terms; j++) {
    const double part = step->change[j] * climb->likelihood->scale[j];
    square += part * part;
  }
  return sqrt(square);
}

/* Repeats the pass if its result shows that the sums needed more precision. */
static bool evaluate(ascent *climb, rst_iterate *at, bool fine) {
  const rst_iterate *const anchor = climb->anchor;
  while (climb->passes++ < MOST_PASSES) {
    if (anchor)
      rst_evaluate_remote(climb->work, climb->likelihood, &anchor->setting, &anchor->sums,
                          &at->setting, fine, &at->sums);
    else
      rst_evaluate(climb->work, climb->likelihood, &at->setting, fine, &at->sums);
    const bool found = rst_find_step(climb->options, &at->setting, &at->sums.all, &at->step);
    if (!isfinite(at->sums.all.loglik) ||
        rst_update_resolution(climb->likelihood, &at->sums, &at->setting))
      return found;
  }
  return false;
}

/* The largest relative change of a standard error, each given the coefficients after it. */
static double change_of_errors(const ascent *climb) {
  const rst_step *const before = &climb->now->step, *const after = &climb->trial->step;
  const int varied = climb->options->k + (before->alpha_free && after->alpha_free);
  double change = 0;
  for (int j = 0; j < varied; j++) {
    const double ratio = after->factor.lower[rst_pair(j, j)] / before->factor.lower[rst_pair(j, j)];
    change = rst_max(change, rst_max(ratio, 1 / ratio) - 1);
  }
  return change;
}

/* Accepts the trial, which is `length` standard errors away, as the current iterate. Over the
 * shortest steps, the standard errors change more from the quadrature than from the step. */
static void advance(ascent *climb, double length) {
  climb->drift = rst_max(change_of_errors(climb) / rst_max(length, MOST_STEP_ERROR),
                         LEAST_DRIFT / sqrt(point_count(climb)));
  rst_iterate *const before = climb->now;
  climb->now = climb->trial;
  climb->trial = before;
}

/* The predicted distance from the end of the next step to the maximum, in standard errors. */
static double step_error(const ascent *climb) {
  return climb->now->step.length * climb->now->step.length * climb->drift;
}

static bool near_top(const ascent *climb) {
  return climb->now->step.length < CHECKED_RANGE && step_error(climb) < MOST_STEP_ERROR;
}

/* Returns the share to try next of a step that went too far. It is where the tangents at the two
 * ends meet, which finds a kink at once. The `gain` of a short step is lost in the quadrature's
 * error, so the secant method on the slope is used instead. */
static double backtrack(double slope, double end_slope, double gain, bool is_long) {
  const double share = (is_long ? gain - end_slope : slope) / (slope - end_slope);
  return rst_min(MOST_BACKTRACK, rst_max(LEAST_BACKTRACK, share));
}

/* A line search along `step`. A trial is accepted unless its slope has reversed to half the size of
 * the initial slope. On a parabola that keeps three quarters of the best gain. Beyond a kink the
 * slope has always reversed that far, so a long trial is also accepted if it meets Armijo's
 * condition. */
static bool search_line(ascent *climb, const rst_step *step, bool fine, int terms) {
  const rst_iterate *const now = climb->now;
  rst_iterate *const trial = climb->trial;
  const int known = now->setting.terms;
  const double slope = rst_dot(now->sums.all.score, step->change, known);
  const double swing = swing_of(climb, step);
  double share =
      rst_min(rst_safe_share(climb->likelihood->model, &now->setting, step), climb->radius / swing);
  const bool is_long = step->length > CHECKED_RANGE;
  for (int tries = 0; tries < MOST_TRIES; tries++) {
    trial->setting = now->setting;
    trial->setting.terms = terms;
    rst_move(climb->options, step, share, &trial->setting);
    if (!evaluate(climb, trial, fine)) {
      share /= RADIUS_GROWTH;
      continue;
    }
    const double end_slope = rst_dot(trial->sums.all.score, step->change, known);
    const double gain = trial->sums.all.loglik - now->sums.all.loglik;
    if ((end_slope > -slope / 2 && gain > -ROUGHNESS * point_count(climb)) ||
        (is_long && gain > ARMIJO_SHARE * share * slope)) {
      climb->radius = rst_max(climb->radius, RADIUS_GROWTH * share * swing);
      advance(climb, share * step->length);
      return true;
    }
    share *= backtrack(slope, end_slope, gain / share, is_long);
  }
  return false;
}

/* The likelihood has a kink where the mass of a remote site's distribution jumps between distant
 * neighbours. The maximum is often where several kinks meet, and Newton's steps zigzag along them.
 * But remote sites are few, and the terms of the others are smooth. So an inner search maximises
 * the remote sites' terms plus a quadratic model of the rest, and the step aims at its result. */
static void aim_past_kinks(const ascent *climb, bool fine, rst_step *step) {
  const rst_iterate *const now = climb->now;
  rst_iterate pair[2] = {*now};
  ascent inner = *climb;
  inner.anchor = now;
  inner.now = &pair[0];
  inner.trial = &pair[1];
  inner.passes = 0;
  double best = now->sums.all.loglik;
  const double least_budget = climb->likelihood->budget - KINK_EFFORT * now->sums.nodes;
  while (inner.now->step.length > MOST_STEP_ERROR && climb->likelihood->budget > least_budget &&
         search_line(&inner, &inner.now->step, fine, now->setting.terms)) {
    if (!(inner.now->sums.all.loglik > best))
      continue;
    best = inner.now->sums.all.loglik;
    for (int j = 0; j <= climb->options->k; j++)
      step->change[j] = inner.now->setting.beta[j] - now->setting.beta[j];
    step->alpha_free = true; /* it ends within the bounds as it is */
    /* The quadratic model no longer holds once beta[0] has halved. */
    if (fabs(inner.now->setting.beta[0]) < fabs(now->setting.beta[0]) / 2)
      return;
  }
}

static bool take_step(ascent *climb, bool fine, int terms) {
  rst_step step = climb->now->step;
  if (has_remote_sites(climb))
    aim_past_kinks(climb, fine, &step);
  return search_line(climb, &step, fine, terms);
}

/* The density doubles the cost of a pass. So while alpha is 0 it is left out, until the thetas are
 * within a step of being fitted. */
static bool ascend_coarsely(ascent *climb) {
  const int all_terms = climb->options->k + (climb->options->alpha_high > 0);
  for (int steps = 0; steps < STEPS_PER_ROUND; steps++) {
    const int terms = climb->now->setting.terms;
    if (terms == all_terms && near_top(climb))
      return true;
    if (!take_step(climb, false, step_error(climb) < 1 ? all_terms : terms))
      break;
  }
  climb->now->setting.terms = all_terms;
  return evaluate(climb, climb->now, false);
}

/* Whether alpha's score is so negative that neither the quadrature's error nor the remaining steps
 * can move alpha from 0. The fine passes then need no density. */
static bool alpha_stays_zero(const ascent *climb) {
  return climb->now->setting.beta[climb->options->k] == 0 &&
         climb->now->step.alpha_z < -CHECKED_RANGE - ROUGHNESS * sqrt(point_count(climb));
}

/* Takes the next step if it is short, switches to the fine rules, and refines them. The change of
 * rules itself counts as a short step. */
static bool refine(ascent *climb, rst_discrepancy *gap) {
  rst_iterate *const now = climb->now, *const trial = climb->trial;
  rst_step step = now->step;
  trial->setting = now->setting;
  if (near_top(climb) && rst_safe_share(climb->likelihood->model, &now->setting, &step) == 1) {
    rst_move(climb->options, &step, 1, &trial->setting);
    if (alpha_stays_zero(climb))
      trial->setting.terms = climb->options->k;
  } else {
    memset(step.change, 0, sizeof step.change);
  }
  climb->passes++;
  *gap = rst_refine(climb->work, climb->likelihood, &trial->setting, &step, MOST_SCATTER,
                    &trial->sums);
  if (!rst_find_step(climb->options, &trial->setting, &trial->sums.all, &trial->step))
    return false;
  advance(climb, rst_max(step.length, MOST_SCATTER + MOST_BIAS));
  return true;
}

/* A remote site's distribution can change abruptly within a small part of a standard error, which
 * the drift of earlier steps does not predict. So those sites are also evaluated at the end of the
 * last step. */
static bool remote_sites_settle(ascent *climb) {
  if (!has_remote_sites(climb))
    return true;
  ascent inner = *climb;
  inner.anchor = climb->now;
  climb->trial->setting = climb->now->setting;
  rst_move(climb->options, &climb->now->step, 1, &climb->trial->setting);
  return evaluate(&inner, climb->trial, true) && change_of_errors(climb) < LAST_DRIFT &&
         climb->trial->step.length < MOST_STEP_ERROR;
}

/* Stops when the last step, which is not evaluated, would change the standard errors by less than
 * LAST_DRIFT. Returns false if the maximum is too far from where the rules were checked. */
static bool ascend_finely(ascent *climb) {
  double covered = 0;
  for (int steps = 0; steps < STEPS_PER_ROUND; steps++) {
    const double length = climb->now->step.length;
    covered += length;
    if (covered * rst_max(1, climb->drift) > CHECKED_RANGE)
      return false;
    if (length * climb->drift < LAST_DRIFT && remote_sites_settle(climb))
      return true;
    if (!take_step(climb, true, climb->now->setting.terms))
      break;
  }
  return false;
}

static bool rules_agree(const ascent *climb, rst_discrepancy gap) {
  return gap.bias <= MOST_BIAS && gap.scatter <= MOST_SCATTER &&
         gap.loglik <= rst_max(MOST_LOGLIK_GAP, LOGLIK_GAP_PER_POINT * point_count(climb));
}

static bool maximise(ascent *climb) {
  while (evaluate(climb, climb->now, false) && ascend_coarsely(climb)) {
    const bool converged = near_top(climb);
    rst_discrepancy gap;
    /* Once the levels are raised, the fine pass just made serves as the coarse one. */
    do {
      if (!refine(climb, &gap) ||
          (!rules_agree(climb, gap) && !rst_raise_levels(climb->likelihood)))
        return false;
    } while (!rules_agree(climb, gap) && converged && near_top(climb));
    if (rules_agree(climb, gap) && converged && ascend_finely(climb))
      return true;
  }
  return false;
}

bool rst_ascend(pd_work *work, const rst_model *model, const rst_options *options,
                rst_iterate *top) {
  rst_likelihood likelihood = rst_likelihood_of(work, model);
  rst_iterate other;
  ascent climb = {work, options, &likelihood, .now = top, .trial = &other, .radius = FIRST_RADIUS};
  climb.drift = 1 / sqrt(point_count(&climb));
  top->setting = rst_start(&likelihood, options);
  const bool found = maximise(&climb);
  if (climb.now != top)
    *top = other;
  return found;
}
