/* Runs an experiment: one pack of replicates is one task, drawing included, so that no thread waits
 * for random numbers. Statistics on one support share its densities and diagrams. */
#include "engine/engine.h"

enum { POLLED_ROWS = 1 << 16 };

size_t pd_statistic_width(const pd_statistic *statistic) {
  size_t width = 0;
  for (int part = 0; part < PD_MAX_PARTS; part++)
    width += statistic->parts[part].width;
  return width;
}

/* Fresh samples share no work, and single replicates keep the threads more evenly busy. */
static size_t pack_size(const pd_experiment *experiment) {
  return experiment->draws.kind == PD_FRESH ? 1 : PD_LANES;
}

static size_t pack_count(const pd_experiment *experiment) {
  return (experiment->draws.count + pack_size(experiment) - 1) / pack_size(experiment);
}

static void store(const pd_experiment *experiment, size_t s, size_t row, const double *results) {
  const size_t rows = experiment->draws.count;
  for (int part = 0; part < PD_MAX_PARTS; part++)
    for (size_t i = 0; i < experiment->statistics[s]->parts[part].width; i++)
      experiment->results[s][part][i * rows + row] = *results++;
}

static void weigh_cells(pd_work *work, const pd_experiment *experiment, pd_round *round) {
  bool wanted = false;
  for (size_t s = 0; s < experiment->count; s++)
    wanted |= experiment->statistics[s]->support && experiment->statistics[s]->support->reads_mass;
  if (!wanted)
    return;
  const size_t rows = experiment->pool.rows;
  round->mass =
      PD_NEW_ZERO(work, pd_lanes, (size_t)experiment->design.groups * experiment->pool.cells);
  for (size_t first = 0; first < rows; first += POLLED_ROWS) {
    const size_t end = rows - first > POLLED_ROWS ? first + POLLED_ROWS : rows;
    PD_DISPATCH(pd_add_masses)(round, first, end);
    pd_poll(work);
  }
}

static void run_on_round(pd_work *work, const pd_experiment *experiment, size_t s,
                         const pd_round *round) {
  const pd_statistic *const statistic = experiment->statistics[s];
  const size_t width = pd_statistic_width(statistic);
  double *const results = PD_NEW(work, double, width *PD_LANES);
  statistic->of_round(work, statistic, round, results);
  for (int lane = 0; lane < round->pack.lanes; lane++)
    store(experiment, s, round->pack.first + (size_t)lane, results + (size_t)lane * width);
}

static bool shares_support(const pd_statistic *a, const pd_statistic *b) {
  return a->of_replicate && b->of_replicate && a->support == b->support;
}

static const pd_diagram *diagrams_of(pd_work *work, const pd_support *support,
                                     const pd_replicate *replicate) {
  pd_diagram *const diagrams = PD_NEW(work, pd_diagram, replicate->groups);
  for (int g = 0; g < replicate->groups; g++)
    diagrams[g] = support->diagram(work, support, &replicate->density[g]);
  return diagrams;
}

/* Statistics `first` to `end` - 1 have one support. */
static void run_on_replicates(pd_work *work, const pd_experiment *experiment, size_t first,
                              size_t end, const pd_round *round) {
  const pd_support *const support = experiment->statistics[first]->support;
  const void *const shared = support->share ? support->share(work, support, round) : NULL;
  pd_density *const densities = PD_NEW(work, pd_density, experiment->design.groups);
  const size_t mark = pd_mark(work);
  for (int lane = 0; lane < round->pack.lanes; lane++) {
    pd_replicate replicate = {experiment->design.groups, densities, NULL};
    for (int g = 0; g < replicate.groups; g++)
      densities[g] = support->density(work, support, round, shared, lane, g);
    for (size_t s = first; s < end; s++) {
      const pd_statistic *const statistic = experiment->statistics[s];
      if (statistic->reads_diagrams && !replicate.diagram)
        replicate.diagram = diagrams_of(work, support, &replicate);
      double *const results = PD_NEW(work, double, pd_statistic_width(statistic));
      statistic->of_replicate(work, statistic, &replicate, results);
      store(experiment, s, round->pack.first + (size_t)lane, results);
    }
    pd_release(work, mark);
    pd_poll(work);
  }
}

static void run_pack(pd_work *work, size_t item, void *context) {
  const pd_experiment *const experiment = context;
  const size_t first = item * pack_size(experiment), left = experiment->draws.count - first;
  const int lanes = (int)(left < pack_size(experiment) ? left : pack_size(experiment));
  pd_round round = {&experiment->design, &experiment->pool,
                    pd_draw_pack(work, &experiment->design, &experiment->draws, first, lanes),
                    NULL};
  weigh_cells(work, experiment, &round);
  const size_t mark = pd_mark(work);
  for (size_t s = 0, end = 1; s < experiment->count; s = end++) {
    while (end < experiment->count &&
           shares_support(experiment->statistics[s], experiment->statistics[end]))
      end++;
    if (experiment->statistics[s]->of_round)
      run_on_round(work, experiment, s, &round);
    else
      run_on_replicates(work, experiment, s, end, &round);
    pd_release(work, mark);
  }
}

void pd_run_experiment(pd_work *work, const pd_experiment *experiment) {
  pd_experiment shared = *experiment;
  pd_parallel_for(work, pack_count(experiment),
                  experiment->seconds * (double)experiment->draws.count, run_pack, &shared);
}
