/* Newton's step by a Cholesky factor. Alpha is the factor's last row, so when a bound shortens its
 * step, back substitution gives the best thetas for that alpha. */
#include "rst/step.h"

#include <math.h>

/* A pivot below this share of its diagonal entry is rounding error. */
static const double LEAST_PIVOT = 1e-13;

/* One step may widen a distribution by this factor, for which its rules need a few times the
 * nodes. */
static const double MOST_WIDENING = 4;

void rst_forward_solve(const rst_factor *factor, int terms, double *v) {
  for (int j = 0; j < terms; j++)
    v[j] = (v[j] - rst_dot(factor->lower + rst_pair(j, 0), v, j)) / factor->lower[rst_pair(j, j)];
}

static void back_solve(const rst_factor *factor, double *v) {
  for (int j = factor->rank - 1; j >= 0; j--) {
    for (int l = j + 1; l < factor->rank; l++)
      v[j] -= factor->lower[rst_pair(l, j)] * v[l];
    v[j] /= factor->lower[rst_pair(j, j)];
  }
}

void rst_factorise(const double *information, int terms, rst_factor *factor) {
  for (factor->rank = 0; factor->rank < terms; factor->rank++) {
    const int j = factor->rank;
    double *const row = factor->lower + rst_pair(j, 0);
    for (int l = 0; l <= j; l++)
      row[l] = information[rst_pair(j, l)];
    rst_forward_solve(factor, j, row);
    const double pivot = row[j] - rst_dot(row, row, j);
    if (!(pivot > LEAST_PIVOT * fabs(row[j])))
      return;
    row[j] = sqrt(pivot);
  }
}

bool rst_find_step(const rst_options *options, const rst_setting *setting, const rst_moments *at,
                   rst_step *step) {
  const int k = options->k;
  rst_factorise(at->information, setting->terms, &step->factor);
  const int rank = step->factor.rank;
  if (rank < k || !isfinite(at->loglik))
    return false;
  double *const change = step->change, alpha_change = 0;
  for (int j = 0; j < rank; j++)
    change[j] = at->score[j];
  rst_forward_solve(&step->factor, rank, change);
  step->alpha_z = rank > k ? change[k] : 0;
  step->alpha_free = false;
  if (rank > k) {
    const double alpha = setting->beta[k], pivot = step->factor.lower[rst_pair(k, k)];
    const double wanted = change[k] / pivot;
    alpha_change =
        rst_min(rst_max(wanted, options->alpha_low - alpha), options->alpha_high - alpha);
    step->alpha_free = alpha_change == wanted && options->alpha_low < options->alpha_high;
    change[k] = alpha_change * pivot;
  } else if (setting->terms > k && at->information[rst_pair(k, k)] == 0) {
    alpha_change = options->alpha_low - setting->beta[k]; /* the density is flat */
  }
  step->length = sqrt(rst_dot(change, change, rank));
  back_solve(&step->factor, change);
  change[k] = alpha_change;
  return isfinite(step->length);
}

/* The share of `change` that divides a positive `value` by MOST_WIDENING at most. */
static double share_keeping(double value, double change) {
  return value <= 0 ? 0 : change < 0 ? (1 / MOST_WIDENING - 1) * value / change : 1;
}

/* A conditional distribution is integrable only if beta[0] or alpha is positive. With alpha alone
 * it spreads over some bandwidths. If that is many times its present width, the rules would need a
 * thousand times the nodes, so beta[0] must stay positive. */
double rst_safe_share(const rst_model *model, const rst_setting *setting, const rst_step *step) {
  const double pull = setting->beta[0], alpha = setting->beta[model->k];
  const double widest = rst_max(model->density.axis[0].bandwidth, model->density.axis[1].bandwidth);
  const double by_pull = share_keeping(pull, step->change[0]);
  const double by_alpha =
      pull * widest > MOST_WIDENING * alpha ? 0 : share_keeping(alpha, step->change[model->k]);
  return rst_min(1, rst_max(by_pull, by_alpha));
}

void rst_move(const rst_options *options, const rst_step *step, double share,
              rst_setting *setting) {
  const int k = options->k;
  for (int j = 0; j <= k; j++)
    setting->beta[j] += share * step->change[j];
  if (share == 1 && step->change[k] != 0 && !step->alpha_free)
    setting->beta[k] = step->change[k] < 0 ? options->alpha_low : options->alpha_high;
  setting->beta[k] = rst_min(rst_max(setting->beta[k], options->alpha_low), options->alpha_high);
}
