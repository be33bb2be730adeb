/* Passes over the sites. Each task sums a fixed run of sites and the runs are added in order, so
 * the result does not depend on the threads. */
#include "rst/likelihood.h"

#include "core/parallel.h"

#include <math.h>
#include <string.h>

enum { SITES_PER_TASK = 64 };

rst_likelihood rst_likelihood_of(pd_work *work, const rst_model *model) {
  const size_t count = model->sites.count, width = (size_t)model->k + 2;
  rst_likelihood likelihood = {.model = model};
  likelihood.level = PD_NEW_ZERO(work, unsigned char, count);
  likelihood.latest = PD_NEW(work, double, width *count);
  /* A usual fit takes a few thousand nodes a site, and one across many scales a hundred times more.
   */
  likelihood.budget = (5e7 + 1e6 * (double)count) * rst_max(1, model->k * model->k / 16.);
  return likelihood;
}

bool rst_raise_levels(const rst_likelihood *likelihood) {
  bool raised = false;
  for (size_t i = 0; i < likelihood->model->sites.count; i++)
    if (likelihood->level[i] + 1 < RST_MAX_LEVEL) {
      likelihood->level[i]++;
      raised = true;
    }
  return raised;
}

typedef struct {
  rst_moments moments;
  double bias[RST_MAX_TERMS];
  double scatter, missed, nodes;
} subtotal;

typedef struct {
  rst_likelihood *likelihood;
  const rst_setting *setting;
  bool fine;
  const rst_step *step; /* set in a pass that refines */
  double allowance;     /* the squared discrepancy allowed to each point */
  double task_budget;
  subtotal *subtotals;
} pass;

static void clear(subtotal *sum, int terms) {
  sum->moments.loglik = sum->scatter = sum->missed = sum->nodes = 0;
  memset(sum->moments.score, 0, sizeof sum->moments.score);
  memset(sum->bias, 0, sizeof sum->bias);
  memset(sum->moments.information, 0, (size_t)rst_pair(terms, 0) * sizeof(double));
}

static void add_moments(rst_moments *sum, const rst_moments *part, double times, int terms) {
  sum->loglik += times * part->loglik;
  for (int j = 0; j < terms; j++)
    sum->score[j] += times * part->score[j];
  for (int pair = 0; pair < rst_pair(terms, 0); pair++)
    sum->information[pair] += times * part->information[pair];
}

static void remember(const rst_moments *moments, int terms, double *latest) {
  latest[0] = moments->loglik;
  for (int j = 0; j < terms; j++)
    latest[1 + j] = moments->score[j];
}

/* Carries a site's remembered values along the step, by the curvature at its end. */
static void carry_forward(const rst_moments *moments, const double *step, int terms,
                          double *latest) {
  for (int j = 0; j < terms; j++) {
    double fall = 0;
    for (int l = 0; l < terms; l++)
      fall += moments->information[l < j ? rst_pair(j, l) : rst_pair(l, j)] * step[l];
    latest[0] += step[j] * (latest[1 + j] - fall / 2);
    latest[1 + j] -= fall;
  }
}

static void refine_site(pd_work *work, const pass *job, size_t site, double *latest,
                        rst_moments *moments, subtotal *sum) {
  const rst_model *const model = job->likelihood->model;
  const rst_factor *const factor = &job->step->factor;
  const int terms = job->setting->terms, rank = factor->rank < terms ? factor->rank : terms;
  const double repeats = model->sites.repeats[site];
  unsigned char *const level = &job->likelihood->level[site];
  double change[RST_MAX_TERMS], square;
  carry_forward(moments, job->step->change, terms, latest);
  for (;;) {
    for (int j = 0; j < rank; j++)
      change[j] = moments->score[j] - latest[1 + j];
    rst_forward_solve(factor, rank, change);
    /* The log likelihood counts too: it shows a rule that missed some of the mass. */
    const double missed = moments->loglik - latest[0];
    square = rst_dot(change, change, rank) + missed * missed / (double)model->sites.points;
    if (repeats * square <= job->allowance || *level + 1 == RST_MAX_LEVEL)
      break;
    remember(moments, terms, latest);
    sum->nodes += rst_conditional(work, model, job->setting, site, ++*level + 1, moments);
  }
  sum->scatter += repeats * repeats * square;
  sum->missed += repeats * (moments->loglik - latest[0]);
  for (int j = 0; j < rank; j++)
    sum->bias[j] += repeats * change[j];
}

double rst_spread(const rst_model *model, size_t site) {
  const int *const row = model->neighbours + site * (size_t)model->k;
  double spread = 0;
  for (int j = 1; j < model->k; j++)
    spread += rst_distance(model->sites.site[row[j]], model->sites.site[row[j - 1]]);
  return spread;
}

/* A softened site's term is l(t beta) / t, for some t below 1. It has the kinks of l(beta) in the
 * same places, rounded off over a width that is 1 / t times as large. */
static double site_moments(pd_work *work, const pass *job, size_t site, rst_moments *moments) {
  const rst_likelihood *const likelihood = job->likelihood;
  const int level = likelihood->level[site] + job->fine, terms = job->setting->terms;
  const double t =
      likelihood->stiffness > 0 ? likelihood->stiffness / rst_spread(likelihood->model, site) : 1;
  if (t >= 1)
    return rst_conditional(work, likelihood->model, job->setting, site, level, moments);
  rst_setting soft = *job->setting;
  for (int j = 0; j < terms; j++)
    soft.beta[j] *= t;
  const double nodes = rst_conditional(work, likelihood->model, &soft, site, level, moments);
  moments->loglik /= t;
  for (int pair = 0; pair < rst_pair(terms, 0); pair++)
    moments->information[pair] *= t;
  return nodes;
}

static void sum_sites(pd_work *work, size_t task, void *context) {
  const pass *const job = context;
  const rst_model *const model = job->likelihood->model;
  const int terms = job->setting->terms;
  subtotal sum;
  clear(&sum, terms);
  for (size_t site = task * SITES_PER_TASK;
       site < (task + 1) * SITES_PER_TASK && site < model->sites.count; site++) {
    if (sum.nodes > job->task_budget || !isfinite(sum.moments.loglik)) {
      sum.moments.loglik = NAN;
      break;
    }
    double *const latest = job->likelihood->latest + site * (size_t)(model->k + 2);
    rst_moments moments;
    sum.nodes += site_moments(work, job, site, &moments);
    if (job->step)
      refine_site(work, job, site, latest, &moments, &sum);
    remember(&moments, terms, latest);
    add_moments(&sum.moments, &moments, model->sites.repeats[site], terms);
  }
  job->subtotals[task] = sum;
}

static rst_discrepancy run_pass(pd_work *work, pass *job, rst_moments *total) {
  const size_t count = job->likelihood->model->sites.count, mark = pd_mark(work);
  const size_t tasks = (count + SITES_PER_TASK - 1) / SITES_PER_TASK;
  const int terms = job->setting->terms;
  subtotal *const sum = job->subtotals = PD_NEW(work, subtotal, tasks);
  job->task_budget = job->likelihood->budget * rst_min(1, 8 / (double)tasks);
  pd_parallel_for(work, tasks, 1.5e-7 * terms * (double)count, sum_sites, job);
  for (size_t task = 1; task < tasks; task++) {
    add_moments(&sum->moments, &sum[task].moments, 1, terms);
    sum->scatter += sum[task].scatter;
    sum->missed += sum[task].missed;
    sum->nodes += sum[task].nodes;
    for (int j = 0; j < terms; j++)
      sum->bias[j] += sum[task].bias[j];
  }
  *total = sum->moments;
  job->likelihood->budget -= sum->nodes;
  const rst_discrepancy discrepancy = {sqrt(rst_dot(sum->bias, sum->bias, terms)),
                                       sqrt(sum->scatter), fabs(sum->missed)};
  pd_release(work, mark);
  return discrepancy;
}

void rst_evaluate(pd_work *work, rst_likelihood *likelihood, const rst_setting *setting, bool fine,
                  rst_moments *total) {
  run_pass(work, &(pass){.likelihood = likelihood, .setting = setting, .fine = fine}, total);
}

rst_discrepancy rst_refine(pd_work *work, rst_likelihood *likelihood, const rst_setting *setting,
                           const rst_step *step, double tolerance, rst_moments *total) {
  pass job = {.likelihood = likelihood, .setting = setting, .fine = true, .step = step};
  job.allowance = tolerance * tolerance / (double)likelihood->model->sites.points;
  return run_pass(work, &job, total);
}
