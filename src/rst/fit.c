/* A fit of the RST model: prepares the model, maximises its pseudolikelihood (ascent.c), and states
 * the result as alpha and the thetas, in the diagram's own units. */
#include "rst/ascent.h"

#include <math.h>

/* Row `index` of the linear map from beta to (alpha, theta), in the diagram's own units. */
static void coefficient_map(int index, int k, double unit, double *row) {
  for (int j = 0; j <= k; j++)
    row[j] = index == 0 ? j == k : ((j == index - 1) - (j == index && j < k)) / unit;
}

/* The estimate is one Newton step on from `top`, and that step is not evaluated. */
static rst_outcome report(const rst_model *model, const rst_options *options,
                          const rst_iterate *top, rst_estimate *estimate) {
  const int k = model->k, varied = k + top->step.alpha_free;
  const double unit = model->sites.unit;
  rst_setting last = top->setting;
  rst_move(options, &top->step, 1, &last);
  double rows[RST_MAX_TERMS][RST_MAX_TERMS];
  bool in_range = true;
  for (int a = 0; a <= k; a++) {
    coefficient_map(a, k, unit, rows[a]);
    estimate->coef[a] = rst_dot(rows[a], last.beta, k + 1);
    rst_forward_solve(&top->step.factor, varied, rows[a]);
    for (int b = 0; b <= a; b++)
      estimate->vcov[a * (k + 1) + b] = estimate->vcov[b * (k + 1) + a] =
          rst_dot(rows[a], rows[b], varied);
    in_range &= a == 0 || isnormal(estimate->vcov[a * (k + 2)]);
  }
  const double last_gain = rst_dot(top->sums.all.score, top->step.change, top->setting.terms) -
                           top->step.length * top->step.length / 2;
  estimate->loglik = top->sums.all.loglik + last_gain - 2 * (double)model->sites.points * log(unit);
  for (int axis = 0; axis < 2; axis++)
    estimate->bandwidth[axis] = model->density.axis[axis].bandwidth * unit;
  return in_range ? RST_FITTED : RST_OUT_OF_RANGE;
}

rst_outcome rst_fit(pd_work *work, const double *birth, const double *death, size_t count,
                    const rst_options *options, rst_estimate *estimate) {
  const size_t mark = pd_mark(work);
  rst_model model;
  rst_iterate top;
  rst_outcome outcome = rst_model_of(work, birth, death, count, options, &model);
  if (outcome == RST_FITTED)
    outcome = rst_ascend(work, &model, options, &top) ? report(&model, options, &top, estimate)
                                                      : RST_UNRESOLVED;
  pd_release(work, mark);
  return outcome;
}
