/* One replicate is one task. A subsample keeps the pooled order of its points, so equal splits give
 * equal statistics to the last bit. */
#include "batch/resample.h"

#include "core/parallel.h"
#include "core/random.h"
#include "kde/scan.h"

/* The points whose unit has a positive count. With `repeats`, the counts multiply the weights. */
static pd_cloud subsample(pd_work *work, const pd_resampling *pool, const int *counts,
                          bool repeats) {
  const pd_cloud *const all = &pool->cloud;
  int *const rows = PD_NEW(work, int, all->count);
  pd_cloud part = {0};
  for (size_t i = 0; i < all->count; i++) {
    rows[part.count] = (int)i;
    part.count += counts[pool->unit[i]] > 0;
  }
  for (int a = 0; a < pool->lattice.shape.rank; a++) {
    double *const coordinate = PD_NEW(work, double, part.count);
    for (size_t i = 0; i < part.count; i++)
      coordinate[i] = all->coordinate[a][rows[i]];
    part.coordinate[a] = coordinate;
  }
  if (repeats || all->weight) {
    double *const weight = PD_NEW(work, double, part.count);
    for (size_t i = 0; i < part.count; i++)
      weight[i] = counts[pool->unit[rows[i]]] * (all->weight ? all->weight[rows[i]] : 1);
    part.weight = weight;
  }
  return part;
}

void pd_compare_split(pd_work *work, const pd_resampling *pool, const int *chosen,
                      const pd_comparison *comparison, double *statistics) {
  int *const rest = PD_NEW(work, int, pool->unit_count);
  for (size_t u = 0; u < pool->unit_count; u++)
    rest[u] = !chosen[u];
  pd_diagram diagrams[2];
  for (int side = 0; side < 2; side++) {
    const pd_cloud part = subsample(work, pool, side ? rest : chosen, false);
    diagrams[side] = pd_kde_diagram(work, &part, &pool->lattice, &comparison->filtration);
  }
  pd_compare_diagrams(work, diagrams, comparison, statistics);
}

typedef struct {
  const pd_resampling *pool;
  size_t chosen_count;
  const pd_comparison *comparison;
  const double *density;
  double *results;
} batch;

static void permute_once(pd_work *work, size_t item, void *context) {
  const batch *const job = context;
  const size_t units = job->pool->unit_count;
  pd_stream stream = pd_stream_from(job->pool->streams + item * PD_STREAM_LENGTH);
  int *const order = PD_NEW(work, int, units), *const chosen = PD_NEW_ZERO(work, int, units);
  for (size_t u = 0; u < units; u++)
    order[u] = (int)u;
  pd_shuffle(&stream, order, units, job->chosen_count);
  for (size_t u = 0; u < job->chosen_count; u++)
    chosen[order[u]] = 1;
  pd_compare_split(work, job->pool, chosen, job->comparison,
                   job->results + item * pd_statistic_count(job->comparison));
}

static void run_replicates(pd_work *work, pd_task *task, batch *job) {
  const pd_resampling *const pool = job->pool;
  const double each = pd_diagram_seconds(pool->cloud.count, &pool->lattice);
  pd_parallel_for(work, pool->replicates, each * (double)pool->replicates, task, job);
}

void pd_permute(pd_work *work, const pd_resampling *pool, size_t chosen_count,
                const pd_comparison *comparison, double *statistics) {
  batch job = {.pool = pool, .chosen_count = chosen_count, .comparison = comparison};
  job.results = statistics;
  run_replicates(work, permute_once, &job);
}

static void bootstrap_once(pd_work *work, size_t item, void *context) {
  const batch *const job = context;
  const pd_resampling *const pool = job->pool;
  pd_stream stream = pd_stream_from(pool->streams + item * PD_STREAM_LENGTH);
  int *const counts = PD_NEW_ZERO(work, int, pool->unit_count);
  for (size_t u = 0; u < pool->unit_count; u++)
    counts[pd_random_index(&stream, pool->unit_count)]++;
  const pd_cloud resample = subsample(work, pool, counts, true);
  const size_t nodes = pd_node_count(&pool->lattice.shape);
  double *const density = PD_NEW(work, double, nodes);
  pd_kde(work, &resample, &pool->lattice, density);
  job->results[item] = PD_DISPATCH(pd_largest_difference)(density, job->density, nodes);
}

void pd_bootstrap(pd_work *work, const pd_resampling *pool, double *deviations) {
  double *const density = PD_NEW(work, double, pd_node_count(&pool->lattice.shape));
  pd_kde(work, &pool->cloud, &pool->lattice, density);
  batch job = {.pool = pool, .density = density};
  job.results = deviations;
  run_replicates(work, bootstrap_once, &job);
}
