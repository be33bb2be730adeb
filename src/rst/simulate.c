/* Draws each point from its conditional law by Metropolis-Hastings, with the neighbours held fixed.
 *
 * The proposal does not depend on the chain's state. It draws the two coordinates independently,
 * from histograms of the law's margins that the quadrature gives, so it finds every mode at every
 * scale and the chain forgets its start in a few steps. Its support is the quadrature's window,
 * which leaves out about a millionth of the mass. */
#include "rst/simulate.h"

#include "core/parallel.h"

/* The level whose window leaves out that millionth. */
enum { PROPOSAL_LEVEL = 2 };

/* Rough times, for the polls and for whether threads pay. */
static const double SECONDS_PER_LAW = 2e-6, SECONDS_PER_STEP = 5e-8, SECONDS_PER_POLL = 1e-3;

/* This share of the proposals picks a cell uniformly (a defensive mixture), so that every cell can
 * be reached. */
static const double DEFENSIVE_SHARE = 0.06;

/* A histogram, with `count + 1` edges and cumulative chances. */
typedef struct {
  size_t count;
  double *edge, *below, *density;
} histogram;

typedef struct {
  const rst_model *model;
  const rst_setting *setting;
  const int *neighbours;
  histogram proposal[2];
} law;

static histogram histogram_of(pd_work *work, const rst_margin *margin) {
  const size_t count = margin->count;
  double *const block = PD_NEW(work, double, 3 * count + 2);
  const histogram h = {count, block, block + count + 1, block + 2 * count + 2};
  h.edge[0] = margin->low;
  h.below[0] = 0;
  for (size_t i = 0; i < count; i++) {
    const double chance = (1 - DEFENSIVE_SHARE) * margin->mass[i] + DEFENSIVE_SHARE / (double)count;
    h.edge[i + 1] = h.edge[i] + margin->width[i];
    h.below[i + 1] = h.below[i] + chance;
    h.density[i] = chance / margin->width[i];
  }
  return h;
}

/* Returns the histogram's density at the value drawn. */
static double draw(const histogram *h, pd_stream *stream, double *value) {
  const double u = pd_uniform(stream) * h->below[h->count];
  size_t cell = 0;
  for (size_t span = h->count; span > 1; span -= span / 2)
    cell += (h->below[cell + span / 2] <= u) * (span / 2);
  *value = h->edge[cell] + (u - h->below[cell]) / h->density[cell];
  return h->density[cell];
}

/* Returns the logarithm of the law's density over the proposal's, up to a constant. */
static double propose(const law *target, pd_stream *stream, rst_point *point) {
  const rst_model *const model = target->model;
  const double *const beta = target->setting->beta;
  const double along_x = draw(&target->proposal[0], stream, &point->at[0]);
  double weight = -log(along_x * draw(&target->proposal[1], stream, &point->at[1])), previous = 0;
  for (int j = 0; j < model->k; j++) {
    const double distance = rst_distance(*point, model->sites.site[target->neighbours[j]]);
    weight -= beta[j] * (distance - previous);
    previous = distance;
  }
  return beta[model->k] > 0 ? weight + beta[model->k] * rst_log_density(&model->density, *point)
                            : weight;
}

/* Starts from a proposal, and returns how many of the later ones were accepted. */
static int run_chain(const law *target, int steps, pd_stream *stream, rst_point *point) {
  double weight = propose(target, stream, point);
  int accepted = 0;
  for (int step = 0; step < steps; step++) {
    rst_point candidate;
    const double candidate_weight = propose(target, stream, &candidate);
    const bool accept = log(pd_uniform(stream)) < candidate_weight - weight;
    *point = accept ? candidate : *point;
    weight = accept ? candidate_weight : weight;
    accepted += accept;
  }
  return accepted;
}

typedef struct {
  const rst_model *model;
  const rst_chain *chain;
  rst_setting setting;
  rst_replicate *replicates;
} simulation;

static double seconds_per_draw(const rst_chain *chain) {
  return SECONDS_PER_LAW + SECONDS_PER_STEP * chain->steps;
}

/* Draws every point anew. Returns the number of proposals accepted, or NaN on failure. */
static double run_round(pd_work *work, const simulation *job, const rst_model *model,
                        pd_stream *stream, rst_point *points) {
  const size_t mark = pd_mark(work);
  double accepted = 0;
  double unpolled = 0;
  for (size_t site = 0; site < model->sites.count; site++) {
    rst_margin margin[2];
    if (!rst_margins_of(work, model, &job->setting, site, PROPOSAL_LEVEL, margin))
      return NAN;
    const law target = {model,
                        &job->setting,
                        model->neighbours + site * (size_t)model->k,
                        {histogram_of(work, &margin[0]), histogram_of(work, &margin[1])}};
    for (int copy = 0; copy < model->sites.repeats[site]; copy++) {
      accepted += run_chain(&target, job->chain->steps, stream, points++);
      unpolled += seconds_per_draw(job->chain);
      if (unpolled > SECONDS_PER_POLL) {
        pd_poll(work);
        unpolled = 0;
      }
    }
    pd_release(work, mark);
  }
  return accepted;
}

static void draw_replicate(pd_work *work, size_t item, void *context) {
  const simulation *const job = context;
  rst_replicate *const replicate = &job->replicates[item];
  rst_model model = *job->model;
  const size_t count = model.sites.points;
  const double unit = model.sites.unit;
  pd_stream stream = replicate->stream;
  rst_point *const points = PD_NEW_ZERO(work, rst_point, count);
  const size_t mark = pd_mark(work);
  double accepted = run_round(work, job, &model, &stream, points);
  for (int round = 1; round < job->chain->rounds && !isnan(accepted); round++) {
    model.sites = rst_sites_at(work, points, count, unit);
    model.neighbours = rst_neighbours(work, &model.sites, model.k);
    rst_read_density(work, &model);
    accepted += run_round(work, job, &model, &stream, points);
    pd_release(work, mark);
    pd_poll(work);
  }
  for (size_t i = 0; i < count; i++) {
    replicate->lower[i] = unit * points[i].at[0];
    replicate->higher[i] = unit * (points[i].at[0] + rst_max(points[i].at[1], 0));
    if (!isfinite(replicate->lower[i]) || !isfinite(replicate->higher[i]))
      accepted = NAN;
  }
  replicate->acceptance = accepted / ((double)count * job->chain->steps * job->chain->rounds);
}

bool rst_simulate(pd_work *work, const rst_model *model, const rst_chain *chain,
                  rst_replicate *replicates, size_t count) {
  const int k = model->k;
  simulation job = {
      model, chain, {.terms = k + (chain->coef[0] > 0), .resolution = INFINITY}, replicates};
  for (int j = k - 1; j >= 0; j--)
    job.setting.beta[j] = job.setting.beta[j + 1] + chain->coef[j + 1] * model->sites.unit;
  job.setting.beta[k] = chain->coef[0];
  const double draws = (double)count * (double)model->sites.points * chain->rounds;
  pd_parallel_for(work, count, draws * seconds_per_draw(chain), draw_replicate, &job);
  for (size_t i = 0; i < count; i++)
    if (isnan(replicates[i].acceptance))
      return false;
  return true;
}
