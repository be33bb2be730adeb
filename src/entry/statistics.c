/* Reads each kind of statistic from its list in R. */
#include "entry/engine.h"
#include "entry/pool.h"
#include "statistic/contrast.h"
#include "statistic/densities.h"
#include "statistic/diagrams.h"
#include "statistic/loss.h"
#include "statistic/welch.h"

typedef struct {
  SEXP list;
  const pd_support *support;
  const pd_experiment *experiment;
} request;

static int whole(const request *from, const char *name) {
  return Rf_asInteger(pd_field(from->list, name));
}

static const pd_statistic *read_distances(pd_work *work, const request *from) {
  return pd_distance_statistic(work, from->support, whole(from, "first"), whole(from, "count"));
}

static const pd_statistic *read_extent(pd_work *work, const request *from) {
  return pd_extent_statistic(work, from->support, whole(from, "count"));
}

static const pd_statistic *read_rst(pd_work *work, const request *from) {
  const double *const alpha = pd_counted_doubles(pd_field(from->list, "alpha"), 2);
  const rst_options options = {
      .k = whole(from, "k"), .alpha_low = alpha[0], .alpha_high = alpha[1]};
  return pd_rst_statistic(work, from->support, from->experiment->design.groups,
                          whole(from, "dimension"), &options);
}

static const pd_statistic *read_density(pd_work *work, const request *from) {
  return pd_density_statistic(work, from->support, from->experiment->design.groups);
}

static const pd_statistic *read_deviation(pd_work *work, const request *from) {
  pd_require(from->support && from->support->density);
  const double *const reference =
      pd_counted_doubles(pd_field(from->list, "reference"), from->support->nodes);
  return whole(from, "roots") == TRUE ? pd_root_deviation_statistic(work, from->support, reference)
                                      : pd_deviation_statistic(work, from->support, reference);
}

static const pd_statistic *read_loss(pd_work *work, const request *from) {
  const size_t rows = from->experiment->pool.rows;
  return pd_loss_statistic(
      work, from->experiment->design.groups,
      pd_counted_doubles(pd_field(from->list, "costs"), rows * (rows - 1) / 2));
}

static const pd_statistic *read_contrast(pd_work *work, const request *from) {
  pd_require(from->support && from->support->contrast);
  const size_t nodes = from->support->nodes;
  const pd_contrast_options options = {pd_is_kind(from->list, "scores")   ? PD_SCORES
                                       : pd_is_kind(from->list, "totals") ? PD_TOTALS
                                                                          : PD_FORM,
                                       pd_optional_counted(pd_field(from->list, "scale"), nodes)};
  pd_require(options.output == PD_FORM ? nodes == from->experiment->pool.cells
                                       : options.scale != NULL);
  return pd_contrast_statistic(work, from->support, &from->experiment->design,
                               &from->experiment->pool, &options);
}

static const pd_statistic *read_welch(pd_work *work, const request *from) {
  const size_t units = from->experiment->design.units;
  const pd_matrix values = pd_read_matrix(pd_field(from->list, "values"));
  pd_require(values.rows == units);
  const pd_unit_table table = {values.columns, values.values,
                               pd_counted_doubles(pd_field(from->list, "weights"), units)};
  return pd_welch_statistic(work, &table);
}

static const struct {
  const char *kind;
  const pd_statistic *(*read)(pd_work *work, const request *from);
} readers[] = {
    {"density", read_density}, {"deviation", read_deviation}, {"distances", read_distances},
    {"extent", read_extent},   {"loss", read_loss},           {"rst", read_rst},
    {"form", read_contrast},   {"scores", read_contrast},     {"totals", read_contrast},
    {"welch", read_welch},
};

const pd_statistic *pd_read_statistic(pd_work *work, SEXP statistic, const pd_support *support,
                                      const pd_experiment *experiment) {
  for (size_t i = 0; i < sizeof readers / sizeof *readers; i++)
    if (pd_is_kind(statistic, readers[i].kind))
      return readers[i].read(work, &(request){statistic, support, experiment});
  Rf_error("unknown kind of statistic");
}
