/* Measures a sample of a cloud's rows, in time linear in the columns and square in the sample. */
#include "graph/scales.h"

#include "core/parallel.h"
#include "core/quantile.h"
#include "core/sort.h"
#include "kde/kde.h"

#include <math.h>

/* In pilot bandwidths. Kernels further apart do not overlap, so a wider gap is closed to this. */
static const double WIDEST_GAP = 12;
static const double SPACING = 0.5;
static const double SECONDS_PER_VALUE = 5e-8;

typedef struct {
  const pd_table *table;
  const pd_selection *sample;
  const double *pilot;
  double *information;
} columns;

/* The integral of f'^2 / f is four times that of the squared slope of the root of f. */
static double fisher_information(pd_work *work, const double *place, const double *weight,
                                 size_t count) {
  const pd_extent extent = pd_cover(place[0], place[count - 1], 1, SPACING);
  const kde_lattice lattice = {.shape = {1, {(size_t)extent.size, 1, 1}},
                               .origin = {extent.origin},
                               .spacing = {SPACING},
                               .bandwidth = {1}};
  double *const density = PD_NEW(work, double, lattice.shape.size[0]), sum = 0;
  pd_kde(work, &(pd_cloud){.count = count, .coordinate = {place}, .weight = weight}, &lattice,
         density);
  for (size_t i = 1; i < lattice.shape.size[0]; i++) {
    const double rise = sqrt(density[i]) - sqrt(density[i - 1]);
    sum += rise * rise;
  }
  return 4 * sum / SPACING;
}

static void measure_column(pd_work *work, size_t j, void *context) {
  const columns *const job = context;
  const size_t count = job->sample->count;
  const double *const column = job->table->values + j * job->table->count;
  pd_keyed *const order = PD_NEW(work, pd_keyed, count);
  double *const place = PD_NEW_ZERO(work, double, count), *const weight =
                                                              PD_NEW(work, double, count);
  for (size_t i = 0; i < count; i++)
    order[i] = (pd_keyed){pd_key(column[job->sample->row[i]]), i};
  pd_sort(work, order, count);
  for (size_t i = 0; i < count; i++)
    weight[i] = job->sample->share[order[i].item];
  for (size_t i = 1; i < count; i++) {
    const double gap = pd_key_value(order[i].key) - pd_key_value(order[i - 1].key);
    place[i] = place[i - 1] + fmin(gap / job->pilot[j], WIDEST_GAP);
  }
  job->information[j] = fisher_information(work, place, weight, count);
}

void pd_column_information(pd_work *work, const pd_table *table, const pd_selection *sample,
                           const double *pilot, double *information) {
  columns job = {.table = table, .sample = sample, .pilot = pilot};
  job.information = information;
  pd_parallel_for(work, table->columns,
                  SECONDS_PER_VALUE * (double)(table->columns * sample->count), measure_column,
                  &job);
}

typedef struct {
  pd_scaled points;
  const double *share;
  double wanted;
  double *squares; /* each point's squared distance to that share of the others */
} neighbourhoods;

typedef struct {
  size_t count;
  double *squares; /* `count` for each lane */
} panel_distances;

/* NOLINTNEXTLINE(readability-non-const-parameter): other visitors write to the squares */
static void store_block(size_t panel, size_t first, size_t count, double *squares, void *context) {
  (void)panel;
  const panel_distances *const to = context;
  for (size_t lane = 0; lane < PD_PANEL; lane++)
    for (size_t i = 0; i < count; i++)
      to->squares[lane * to->count + first + i] = squares[i * PD_PANEL + lane];
}

static void measure_panel(pd_work *work, size_t panel, void *context) {
  const neighbourhoods *const job = context;
  const size_t count = job->points.count;
  panel_distances all = {count, PD_NEW(work, double, count *PD_PANEL)};
  pd_sweep_panel(work, &job->points, panel, &job->points, store_block, &all);
  double *const others = memcpy(PD_NEW(work, double, count), job->share, count * sizeof *others);
  for (size_t node = panel * PD_PANEL; node < count && node / PD_PANEL == panel; node++) {
    others[node] = 0;
    job->squares[node] = pd_weighted_quantile(work, all.squares + node % PD_PANEL * count, others,
                                              count, job->wanted);
    others[node] = job->share[node];
  }
}

double pd_neighbour_distance(pd_work *work, const pd_table *table, const pd_selection *sample,
                             const double *unit, double share) {
  const size_t mark = pd_mark(work), count = sample->count;
  if (count < 2)
    return 0;
  neighbourhoods job = {pd_scale_rows(work, table, sample, unit), sample->share, share,
                        PD_NEW(work, double, count)};
  pd_parallel_for(work, pd_panel_count(count), 10 * pd_sweep_seconds(count, count, table->columns),
                  measure_panel, &job);
  const double square = pd_weighted_quantile(work, job.squares, sample->share, count, 0.5);
  pd_release(work, mark);
  return sqrt(square);
}
