/* Prepares a diagram for the model, and refuses those whose shape alone rules out a fit. */
#include "rst/conditional.h"

#include <math.h>

/* A path longer than the direct distance by less than this share is straight. That allows amply for
 * the rounding of three distances. */
static const double LEAST_DETOUR = 1e-13;

/* Checks whether neighbour j - 1 coincides with neighbour j at every site, or always lies on the
 * segment from the site to neighbour j. */
static rst_outcome check_rank(const rst_model *model, size_t j) {
  const rst_point *const site = model->sites.site;
  bool coincide = true;
  for (size_t i = 0; i < model->sites.count; i++) {
    const int *const row = model->neighbours + i * (size_t)model->k;
    const rst_point near = site[row[j - 1]], far = site[row[j]];
    const double detour =
        rst_distance(site[i], near) + rst_distance(near, far) - rst_distance(site[i], far);
    if (detour > LEAST_DETOUR * rst_distance(site[i], far))
      return RST_FITTED;
    coincide &= row[j - 1] == row[j];
  }
  return coincide ? RST_UNIDENTIFIED : RST_UNBOUNDED;
}

/* The likelihood is unbounded along any direction of theta whose energy every point minimises. That
 * holds for d_1 if all points are repeated, and for d_(j-1) - d_j if neighbour j - 1 always lies on
 * the segment to neighbour j. If those two always coincide, only the sum of their thetas is
 * identifiable. Distances to distinct points are linearly independent, so all else is
 * identifiable. */
static rst_outcome check_neighbours(const rst_model *model) {
  rst_outcome outcome = RST_REPEATED;
  for (size_t i = 0; i < model->sites.count; i++)
    if (model->sites.repeats[i] == 1)
      outcome = RST_FITTED;
  for (size_t j = 1; j < (size_t)model->k && outcome == RST_FITTED; j++)
    outcome = check_rank(model, j);
  return outcome;
}

void rst_read_density(pd_work *work, rst_model *model) {
  model->log_density = PD_NEW(work, double, model->sites.count);
  for (size_t i = 0; i < model->sites.count; i++)
    model->log_density[i] = rst_log_density(&model->density, model->sites.site[i]);
}

rst_outcome rst_model_of(pd_work *work, const double *birth, const double *death, size_t count,
                         const rst_options *options, rst_model *model) {
  if (count <= (size_t)options->k || count < 3)
    return RST_TOO_FEW;
  *model = (rst_model){.k = options->k, .sites = rst_sites_of(work, birth, death, count)};
  const rst_sites *const sites = &model->sites;
  if (sites->count < 3)
    return RST_TOO_FEW;
  if (sites->collinear)
    return RST_COLLINEAR;
  model->neighbours = rst_neighbours(work, sites, model->k);
  const rst_outcome outcome = check_neighbours(model);
  if (outcome != RST_FITTED)
    return outcome;

  double bandwidth[2]; /* by default, Scott's rule in the plane */
  for (int axis = 0; axis < 2; axis++)
    bandwidth[axis] = options->bandwidth[axis] > 0 ? options->bandwidth[axis] / sites->unit
                                                   : sites->sd[axis] * pow((double)count, -1. / 6);
  if (!isfinite(bandwidth[0] + bandwidth[1]))
    return RST_OUT_OF_RANGE;
  if (!rst_tabulate(work, sites, bandwidth, &model->density))
    return RST_NARROW_BANDWIDTH;
  rst_read_density(work, model);
  return RST_FITTED;
}
