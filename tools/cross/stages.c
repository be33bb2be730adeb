/* Each stage on seeded input, at sizes that reach its different solvers. */
#include "checks.h"

#include "core/streams.h"
#include "curves/vectors.h"
#include "distance/distance.h"
#include "engine/engine.h"
#include "graph/graph.h"
#include "kde/diagrams.h"
#include "persistence/cycles.h"
#include "pool/cells.h"
#include "rst/conditional.h"
#include "signal/surrogates.h"
#include "statistic/contrast.h"
#include "statistic/densities.h"
#include "statistic/diagrams.h"
#include "statistic/welch.h"
#include "support/binned.h"
#include "support/linear.h"

#include <math.h>

static const pd_shape shapes[] = {{1, {10001, 1, 1}}, {2, {67, 45, 1}}, {3, {19, 14, 23}}};

/* Unequal weights, so that a misplaced value shows. */
static double digest(const double *values, size_t count) {
  double sum = 0;
  for (size_t i = 0; i < count; i++)
    sum += values[i] * (double)(1 + i % 97);
  return sum;
}

static void record_density(pd_work *work, const pd_shape *shape, size_t count) {
  pd_cloud cloud = {.count = count, .weight = count % 2 ? uniform_numbers(work, count) : NULL};
  kde_lattice lattice = {.shape = *shape};
  for (int axis = 0; axis < shape->rank; axis++) {
    cloud.coordinate[axis] = uniform_numbers(work, count);
    lattice.spacing[axis] = 1 / (double)(shape->size[axis] - 1);
    lattice.bandwidth[axis] = 2 * lattice.spacing[axis];
  }
  double *const values = PD_NEW(work, double, pd_node_count(shape));
  pd_kde(work, &cloud, &lattice, values);
  record("density", digest(values, pd_node_count(shape)), 1e-10);
}

/* A hollow cube and a far point, on a lattice that is large enough to be cut into islands. */
static void record_islands(pd_work *work) {
  enum { COUNT = 400 };
  pd_cloud cloud = {.count = COUNT};
  kde_lattice lattice = {.shape = {3, {90, 40, 40}}, .holds_peak = true};
  for (int axis = 0; axis < 3; axis++) {
    double *const places = uniform_numbers(work, COUNT);
    for (int i = 0; i < COUNT; i++)
      places[i] = 10 + 20 * (i % 3 == axis ? round(places[i]) : places[i]);
    places[0] += axis ? 0 : 55;
    cloud.coordinate[axis] = places;
    lattice.spacing[axis] = lattice.bandwidth[axis] = 1;
  }
  const pd_filtration filtration = {.superlevel = true, .max_dimension = 2, .dust = 1e-12};
  const pd_diagram *const diagram = pd_kde_diagrams(work, &cloud, 1, &lattice, &filtration, 0);
  for (int k = 0; k < diagram->dimensions; k++)
    record("islands", digest(diagram->dimension[k].birth, diagram->dimension[k].count), 1e-10);
}

/* Few levels make ties. */
static void record_diagram(pd_work *work, const pd_shape *shape, int levels, bool cubical) {
  double *const values = uniform_numbers(work, pd_node_count(shape));
  for (size_t i = 0; i < pd_node_count(shape); i++)
    values[i] = floor(values[i] * levels);
  const pd_filtration filtration = {
      .superlevel = cubical, .cubical = cubical, .max_dimension = shape->rank - 1};
  const pd_diagram diagram = pd_persistence(work, values, shape, &filtration);
  for (int k = 0; k < diagram.dimensions; k++) {
    const pd_pairs *const pairs = &diagram.dimension[k];
    record("births", digest(pairs->birth, pairs->count), 0);
    record("deaths", digest(pairs->death, pairs->count), 0);
  }
}

typedef struct {
  double *birth, *death;
} ends;

static ends random_ends(pd_work *work, size_t count, double birth_range) {
  const ends pairs = {uniform_numbers(work, count), uniform_numbers(work, count)};
  for (size_t i = 0; i < count; i++) {
    pairs.birth[i] *= birth_range;
    pairs.death[i] = pairs.birth[i] - log(pairs.death[i]);
  }
  return pairs;
}

static void record_distances(pd_work *work, size_t count, double birth_range) {
  const double orders[] = {1, 2, 3.5, INFINITY}, norms[] = {INFINITY, 2, 1.5};
  const ends a = random_ends(work, count, birth_range);
  const ends b = random_ends(work, count + 3, birth_range);
  const pd_prepared *const x = pd_prepare(work, a.birth, a.death, count);
  const pd_prepared *const y = pd_prepare(work, b.birth, b.death, count + 3);
  for (int i = 0; i < 4; i++)
    for (int j = 0; j < (count < 1000 ? 3 : 1); j++)
      record("distance", pd_distance(work, x, y, orders[i], norms[j]), 1e-10);
}

static void record_fit(pd_work *work, size_t count) {
  const ends pairs = random_ends(work, count, 1);
  const rst_options options = {.k = 3, .alpha_high = 3};
  rst_estimate estimate;
  CHECK(rst_fit(work, pairs.birth, pairs.death, count, &options, &estimate) == RST_FITTED);
  /* Its sums are in single precision. */
  record("pseudolikelihood", estimate.loglik, 1e-4);
  rst_model model;
  rst_margin margin[2];
  const rst_setting setting = {.terms = 3, .beta = {30, 10, 5}, .resolution = INFINITY};
  CHECK(rst_model_of(work, pairs.birth, pairs.death, count, &options, &model) == RST_FITTED);
  CHECK(rst_margins_of(work, &model, &setting, 0, 2, margin));
  for (int axis = 0; axis < 2; axis++)
    record("margin", margin[axis].mass[margin[axis].count / 2], 1e-3);
}

/* A seed must give the same permutations on every platform. */
static void record_shuffles(pd_work *work, int groups) {
  enum { UNITS = 1000 };
  const int seed[PD_STREAM_LENGTH] = {1, 2, 3, 4, 5, 6}, sizes[] = {UNITS - 301, 301};
  int streams[PD_LANES * PD_STREAM_LENGTH], group[UNITS];
  pd_next_streams(seed, PD_LANES, streams);
  for (int unit = 0; unit < UNITS; unit++)
    group[unit] = unit % groups;
  const pd_design design = {
      .units = UNITS, .strata = 2, .groups = groups, .group = group, .stratum_size = sizes};
  const pd_draws draws = {.kind = PD_SHUFFLE, .count = PD_LANES, .streams = streams};
  const pd_pack pack = pd_draw_pack(work, &design, &draws, 0, PD_LANES);
  double labels[UNITS];
  for (int lane = 0; lane < PD_LANES; lane++) {
    for (int unit = 0; unit < UNITS; unit++)
      labels[unit] = pack.lot[unit][lane];
    record("shuffle", digest(labels, UNITS), 0);
  }
}

/* Every kernel that gives each replicate a lane, on a pack and a half of shuffles. */
static void record_experiment(pd_work *work) {
  enum { ROWS = 300, DRAWS = PD_LANES + 7, KINDS = 7 };
  const int seed[PD_STREAM_LENGTH] = {6, 5, 4, 3, 2, 1}, size = ROWS;
  int streams[DRAWS * PD_STREAM_LENGTH], group[ROWS], index[ROWS];
  pd_next_streams(seed, DRAWS, streams);
  double *const values = uniform_numbers(work, 2 * ROWS), *const weight =
                                                              uniform_numbers(work, ROWS);
  for (int row = 0; row < ROWS; row++) {
    index[row] = row;
    group[row] = row % 3;
  }
  pd_experiment run = {.design = {ROWS, 1, 3, group, &size},
                       .pool = {ROWS, ROWS, index, index, weight},
                       .draws = {PD_SHUFFLE, DRAWS, true, streams, NULL},
                       .count = KINDS};
  const pd_cloud points = {ROWS, {values, values + ROWS}, NULL};
  const kde_lattice lattice = {.shape = {2, {31, 31, 1}},
                               .origin = {-3, -3},
                               .spacing = {0.2, 0.2},
                               .bandwidth = {0.3, 0.3}};
  const pd_filtration filtration = {.superlevel = true, .max_dimension = 1, .dust = 1e-5};
  const pd_contrast_options totals = {PD_TOTALS, weight};
  double *const distances = PD_NEW(work, double, ROWS *ROWS);
  pd_cell_distances(work, &(pd_matrix){ROWS, 2, values}, distances);
  const pd_support *const linear[] = {
      pd_sparse_support(work, &(pd_sparse){1, (const int[]){ROWS - 1}, index + 1, values}),
      pd_dense_support(work, &(pd_matrix){ROWS, 2, values})};
  const pd_statistic *const statistics[KINDS] = {
      pd_contrast_statistic(work, linear[0], &run.design, &run.pool, &totals),
      pd_contrast_statistic(work, linear[1], &run.design, &run.pool, &totals),
      pd_contrast_statistic(work, pd_energy_support(work, &(pd_matrix){ROWS, ROWS, distances}),
                            &run.design, &run.pool, &(pd_contrast_options){PD_FORM, NULL}),
      pd_welch_statistic(work, &(pd_unit_table){2, values, weight}),
      pd_deviation_statistic(work, pd_binned_support(work, &points, 0, &lattice, &filtration),
                             uniform_numbers(work, 31 * 31)),
      pd_extent_statistic(work, pd_binned_support(work, &points, 3, &lattice, &filtration), 2),
      pd_distance_statistic(work, pd_binned_support(work, &points, 0, &lattice, &filtration), 0,
                            1)};
  double *results[KINDS][PD_MAX_PARTS];
  for (int s = 0; s < KINDS; s++)
    for (int part = 0; part < PD_MAX_PARTS; part++)
      results[s][part] = PD_NEW(work, double, DRAWS *statistics[s]->parts[part].width);
  run.statistics = statistics;
  run.results = results;
  pd_run_experiment(work, &run);
  /* These work in single precision. */
  for (int s = 0; s < KINDS; s++)
    record("experiment", digest(results[s][0], DRAWS * statistics[s]->parts[0].width), 1e-4);
}

static void record_panels(pd_work *work, size_t rows) {
  double *const squares = uniform_numbers(work, rows * PD_PANEL), sums[PD_PANEL] = {0};
  record("neighbours", (double)(PD_DISPATCH(pd_panel_within)(squares, 0.5) % 1000003), 0);
  PD_DISPATCH(pd_panel_gaussians)(squares, rows);
  PD_DISPATCH(pd_panel_sums)(squares, uniform_numbers(work, rows), rows, sums);
  record("panel", digest(sums, PD_PANEL), 1e-12);
}

/* The diagram of a periodic image, the cycles of its finite pairs, and its surrogates. */
static void record_torus(pd_work *work, const pd_shape *shape) {
  const pd_image image = {.cells = uniform_numbers(work, pd_node_count(shape)),
                          .shape = *shape,
                          .filtration = {.cubical = true, .max_dimension = shape->rank - 1},
                          .periodic = {true}};
  const pd_diagram diagram = pd_image_diagram(work, &image, NULL);
  const int streams[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
  const pd_diagram *const copies = pd_surrogate_diagrams(work, &image, streams, 2, 1);
  for (int k = 0; k < diagram.dimensions; k++) {
    const pd_pairs pairs = diagram.dimension[k];
    const pd_chosen_pair longest = {k, pairs.birth_node[pairs.essential],
                                    pairs.death_node[pairs.essential]};
    record("torus", digest(pairs.death, pairs.count), 1e-14);
    record("cycle", (double)pd_find_cycles(work, &image, &longest, 1).count, 0);
    record("surrogate", copies[3].dimension[k].birth[0], 1e-10);
  }
}

static void record_summary(pd_work *work, pd_summary_kind kind) {
  enum { BARS = 300 };
  const double at[] = {0.2, 0.4, 0.6, 0.8};
  const pd_summary summary = {kind, {4, at}, {4, at}, 3, 1.5, {0.1, 0.2}};
  const pd_bars bars = {BARS, uniform_numbers(work, BARS), uniform_numbers(work, BARS)};
  for (size_t i = 0; i < BARS; i++)
    bars.death[i] += bars.birth[i];
  double *const values = PD_NEW(work, double, pd_summary_length(&summary));
  pd_summarise(work, &summary, bars, values);
  record("summary", digest(values, pd_summary_length(&summary)), 1e-10);
}

void record_stages(pd_work *work, void *unused) {
  (void)unused;
  for (int rank = 1; rank <= PD_MAX_RANK; rank++) {
    record_density(work, &shapes[rank - 1], 51);
    record_density(work, &shapes[rank - 1], 30000);
    for (int cubical = 0; cubical < 2; cubical++) {
      record_diagram(work, &shapes[rank - 1], 5, cubical);
      record_diagram(work, &shapes[rank - 1], 1000000, cubical);
    }
  }
  for (size_t count = 5; count < 4000; count *= 5) {
    record_distances(work, count, 1);
    record_distances(work, count, 0);
  }
  record_fit(work, 60);
  record_fit(work, 700);
  record_shuffles(work, 2);
  record_shuffles(work, 5);
  record_islands(work);
  record_experiment(work);
  record_panels(work, 37);
  for (int rank = 1; rank <= PD_MAX_RANK; rank++)
    record_torus(work, &shapes[rank - 1]);
  for (int kind = PD_LANDSCAPE; kind <= PD_PERSISTENCE_IMAGE; kind++)
    record_summary(work, (pd_summary_kind)kind);
}
