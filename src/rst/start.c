/* Where the ascent starts. Only the time depends on it.
 *
 * The median fit to a density diagram of n points is near `limit + excess / n` from FEWEST points
 * up, with beta in units of the mean distance to the nearest neighbour. The statistics of such fits
 * spread over a third of that unit or more. */
#include "rst/ascent.h"

rst_setting rst_usual_fit(const rst_likelihood *likelihood, const rst_options *options) {
  enum { FEWEST = 9, RANKS = 3 };
  static const struct {
    double limit, excess;
  } ALPHA = {-0.9, 36}, BETA[RANKS] = {{2.85, -20}, {1.3, -19}, {0.5, -13}};
  const rst_model *const model = likelihood->model;
  const int k = model->k;
  const double nearest = likelihood->scale[0], n = rst_max((double)model->sites.points, FEWEST);
  /* A kernel that fits between neighbours is what shapes the laws, so alpha starts at 1. */
  const bool is_thin =
      2 * rst_min(model->density.axis[0].bandwidth, model->density.axis[1].bandwidth) < nearest;
  const double alpha = rst_max(ALPHA.limit + ALPHA.excess / n, is_thin);
  rst_setting setting = {.resolution = nearest / 3};
  for (int j = 0; j < k && j < RANKS; j++)
    setting.beta[j] = (BETA[j].limit + BETA[j].excess / n) / nearest;
  setting.beta[k] = rst_min(rst_max(alpha, options->alpha_low), options->alpha_high);
  setting.terms = k + (setting.beta[k] > 0);
  return setting;
}
