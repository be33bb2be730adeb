/* Starting values for Newton's method. They affect only the time of a fit. */
#include "rst/ascent.h"

/* The median fit to a density diagram of n points is near `limit + excess / n` from FEWEST points
 * up, with beta in units of the mean distance to the nearest neighbour. The statistics of such fits
 * spread over a third of that unit or more. */
static rst_setting usual_fit(const rst_likelihood *likelihood) {
  enum { FEWEST = 9, RANKS = 3 };
  static const struct {
    double limit, excess;
  } ALPHA = {-0.9, 36}, BETA[RANKS] = {{2.85, -20}, {1.3, -19}, {0.5, -13}};
  const rst_model *const model = likelihood->model;
  const double nearest = likelihood->scale[0], n = rst_max((double)model->sites.points, FEWEST);
  /* If the kernel is narrower than the gaps between neighbours, the density dominates the
   * conditional distributions, so alpha starts at 1. */
  const bool is_thin =
      2 * rst_min(model->density.axis[0].bandwidth, model->density.axis[1].bandwidth) < nearest;
  rst_setting setting = {.resolution = nearest / 3};
  for (int j = 0; j < model->k && j < RANKS; j++)
    setting.beta[j] = (BETA[j].limit + BETA[j].excess / n) / nearest;
  setting.beta[model->k] = rst_max(ALPHA.limit + ALPHA.excess / n, is_thin);
  return setting;
}

/* One point far from all the rest, such as a true feature among noise, makes the mean distance to
 * the nearest neighbour many times the mean path. Otherwise it is a few times at most. */
static const double LONE_RATIO = 15;

/* With such a point beta[0] is almost 0, so the density and the other neighbours confine each
 * distribution. These are the median fits in that case, in units of each statistic's scale. */
static rst_setting fit_with_lone_point(const rst_likelihood *likelihood) {
  const double nearest = 0.85, others = -2.3, alpha = 1.15, *const scale = likelihood->scale;
  const int k = likelihood->model->k;
  rst_setting setting = {.resolution = scale[1] / 3};
  for (int j = 0; j < k; j++)
    setting.beta[j] = scale[j] > 0 ? (j ? others : nearest) / scale[j] : 0;
  setting.beta[k] = alpha;
  return setting;
}

rst_setting rst_start(const rst_likelihood *likelihood, const rst_options *options) {
  const int k = likelihood->model->k;
  const double path = likelihood->mean_path;
  rst_setting setting = path > 0 && likelihood->scale[0] > LONE_RATIO * path
                            ? fit_with_lone_point(likelihood)
                            : usual_fit(likelihood);
  setting.beta[k] = rst_min(rst_max(setting.beta[k], options->alpha_low), options->alpha_high);
  setting.terms = k + (setting.beta[k] > 0);
  return setting;
}
