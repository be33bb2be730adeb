/* Maximum pseudolikelihood by Newton's method, with alpha kept within its bounds.
 *
 * The log pseudolikelihood is concave. Newton climbs it on coarse quadrature rules, which are then
 * checked against finer ones and refined where they differ; the last steps use the finer rules.
 * Every tolerance is in standard errors, so none depends on the diagram's scale. A maximum that
 * does not exist shows as steps that never shorten, while the coefficients grow without bound.
 * A usual fit takes 3 to 10 passes over the sites. */
#include "rst/ascent.h"

#include <math.h>
#include <string.h>

/* Some points near a line take 60 passes to a top; past the limit there is taken to be none. The
 * rules are checked again after each round of steps, lest the climb follow their errors. */
enum { MOST_PASSES = 200, STEPS_PER_ROUND = 16 };

/* The limits on a backtrack make every try a real change, and leave it something to gain. */
static const double LEAST_BACKTRACK = 0.05, MOST_BACKTRACK = 0.7, ARMIJO_SHARE = 0.1;
enum { MOST_TRIES = 10 };

/* Where the laws are nearly flat the information is tiny and Newton's step is wild, and one try at
 * its end can cost a thousand passes. So a step's swing is limited: at first to the way from the
 * start to most tops, and then to a multiple of the longest swing that has succeeded. */
static const double FIRST_RADIUS = 6, RADIUS_GROWTH = 4;

/* The remote sites' own climb may cost this many passes over all the sites, about what it saves. */
static const double KINK_EFFORT = 3;

/* The estimate is promised within 0.03 standard errors, and those within 2%. The fine rules err by
 * a third or less of their gap from the coarse ones, which gives the first two limits. The check
 * of the rules holds for CHECKED_RANGE around the place where it was made. The last step may spend
 * two thirds of the first promise, or a third of the second. */
static const double MOST_SCATTER = 0.04, MOST_BIAS = 0.06, CHECKED_RANGE = 0.5;
static const double MOST_STEP_ERROR = 0.02, LAST_DRIFT = 0.007;

/* The gaps that keep the log likelihood to a few tenths, or to 1e-4 a point if that is more. */
static const double MOST_LOGLIK_GAP = 1.5, LOGLIK_GAP_PER_POINT = 4e-4;

/* The drift is of order 1 / sqrt(n) for a smooth likelihood of n points, so under this share of
 * that it is taken as luck. */
static const double LEAST_DRIFT = 0.7;

/* The coarse rules miss up to this much of a point's log likelihood or standardised score, and move
 * with the coefficients. So a smaller loss does not show that a step went downhill. */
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

/* How much a step changes the energies within a typical point's law. */
static double swing_of(const ascent *climb, const rst_step *step) {
  double square = 0;
  for (int j = 0; j < climb->now->setting.terms; j++) {
    const double part = step->change[j] * climb->likelihood->scale[j];
    square += part * part;
  }
  return sqrt(square);
}

/* A pass is made again if it shows that its sums were rounded too much. */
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

/* Makes the trial, which lies `length` standard errors on, the current iterate. Over the shortest
 * steps the standard errors change with the rules, more than with the length. */
static void advance(ascent *climb, double length) {
  climb->drift = rst_max(change_of_errors(climb) / rst_max(length, MOST_STEP_ERROR),
                         LEAST_DRIFT / sqrt(point_count(climb)));
  rst_iterate *const before = climb->now;
  climb->now = climb->trial;
  climb->trial = before;
}

/* How far from the top the next step will end, in standard errors. */
static double step_error(const ascent *climb) {
  return climb->now->step.length * climb->now->step.length * climb->drift;
}

static bool near_top(const ascent *climb) {
  return climb->now->step.length < CHECKED_RANGE && step_error(climb) < MOST_STEP_ERROR;
}

/* Where to try next, as a share of a step that went too far: where the tangents at its two ends
 * meet, which finds a kink at once. A short step's `gain` is lost in the rules' errors, and the
 * slope's secant serves instead. */
static double backtrack(double slope, double end_slope, double gain, bool is_long) {
  const double share = (is_long ? gain - end_slope : slope) / (slope - end_slope);
  return rst_min(MOST_BACKTRACK, rst_max(LEAST_BACKTRACK, share));
}

/* Searches along `step`. A try is taken if the slope at its end has not turned to half of that at
 * its start, which on a parabola keeps three quarters of the best gain. Past a kink it always has,
 * so a long try is also taken if it gains enough of what its slope promised (Armijo's rule). */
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

/* Where a remote site's law jumps between neighbours that lie far apart, the likelihood has a kink.
 * The top is often where several kinks meet, and Newton's steps zigzag along them. But the remote
 * sites are few and the others are smooth. So the zigzag is run on the remote sites and a
 * quadratic model of the others, and the step aims at its highest point. */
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
    /* Where the neighbours' pull has halved, the quadratic model no longer holds. */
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

/* Whether alpha's score holds it at 0 by more than the rules' errors and the steps to come can
 * change. The fine passes then need no density. */
static bool alpha_stays_zero(const ascent *climb) {
  return climb->now->setting.beta[climb->options->k] == 0 &&
         climb->now->step.alpha_z < -CHECKED_RANGE - ROUGHNESS * sqrt(point_count(climb));
}

/* Takes the next step onto the fine rules, if it is short, and refines them. The change of rules
 * counts as a short step in itself. */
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

/* A remote site's law can turn within a step far shorter than a standard error, which the drift of
 * the steps before does not foretell. So those sites are summed at the end of the last step too. */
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
 * LAST_DRIFT. False if the top is too far for the check of the rules to hold there. */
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
