/* Passes over the sites. Each task sums a fixed run of sites and the runs are added in order, so
 * the result does not depend on the threads. */
#include "rst/likelihood.h"

#include "core/parallel.h"

#include <math.h>
#include <string.h>

enum { SITES_PER_TASK = 128 };

void rst_factorise(const double *information, int terms, rst_factor *factor) {
  for (factor->rank = 0; factor->rank < terms; factor->rank++) {
    const int j = factor->rank;
    double *const row = factor->lower + rst_pair(j, 0);
    memcpy(row, information + rst_pair(j, 0), (size_t)(j + 1) * sizeof *row);
    rst_forward_solve(factor, j, row);
    double pivot = row[j];
    for (int l = 0; l < j; l++)
      pivot -= row[l] * row[l];
    if (!(pivot > 1e-12 * fabs(row[j])))
      return;
    row[j] = sqrt(pivot);
  }
}

void rst_forward_solve(const rst_factor *factor, int terms, double *v) {
  for (int j = 0; j < terms; j++) {
    for (int l = 0; l < j; l++)
      v[j] -= factor->lower[rst_pair(j, l)] * v[l];
    v[j] /= factor->lower[rst_pair(j, j)];
  }
}

void rst_back_solve(const rst_factor *factor, int terms, double *v) {
  for (int j = terms - 1; j >= 0; j--) {
    for (int l = j + 1; l < terms; l++)
      v[j] -= factor->lower[rst_pair(l, j)] * v[l];
    v[j] /= factor->lower[rst_pair(j, j)];
  }
}

rst_likelihood rst_likelihood_of(pd_work *work, const rst_model *model) {
  const size_t count = model->sites.count;
  rst_likelihood likelihood = {model, PD_NEW_ZERO(work, unsigned char, count), NULL};
  likelihood.latest = PD_NEW(work, double, count *(size_t)(model->k + 2));
  return likelihood;
}

typedef struct {
  rst_moments moments;
  double bias[RST_MAX_TERMS];
  double scatter;
} subtotal;

typedef struct {
  const rst_likelihood *likelihood;
  const rst_setting *setting;
  bool fine;
  const rst_factor *factor; /* set in a pass that refines */
  double allowance;         /* the squared discrepancy allowed to each point */
  subtotal *subtotals;
} pass;

static void clear(subtotal *sum, int terms) {
  sum->moments.loglik = sum->scatter = 0;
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

static double *latest_of(const pass *job, size_t site) {
  return job->likelihood->latest + site * (size_t)(job->likelihood->model->k + 2);
}

static void remember(const pass *job, size_t site, const rst_moments *moments) {
  double *const latest = latest_of(job, site);
  for (int j = 0; j < job->setting->terms; j++)
    latest[j] = moments->score[j];
  latest[job->setting->terms] = moments->loglik;
}

/* Leaves the standardised change of the site's score in `change`, and returns its squared length.
 * A change in the log likelihood counts too: it shows a rule that missed some of the mass. */
static double change_since_latest(const pass *job, size_t site, const rst_moments *moments,
                                  double *change) {
  const double *const latest = latest_of(job, site);
  const double missed = moments->loglik - latest[job->setting->terms];
  double square = missed * missed / (double)job->likelihood->model->sites.points;
  for (int j = 0; j < job->factor->rank; j++)
    change[j] = moments->score[j] - latest[j];
  rst_forward_solve(job->factor, job->factor->rank, change);
  for (int j = 0; j < job->factor->rank; j++)
    square += change[j] * change[j];
  return square;
}

static void refine_site(pd_work *work, const pass *job, size_t site, rst_moments *moments,
                        subtotal *sum) {
  const rst_model *const model = job->likelihood->model;
  const double repeats = model->sites.repeats[site];
  unsigned char *const level = &job->likelihood->level[site];
  double change[RST_MAX_TERMS], square;
  while (
      !(repeats * (square = change_since_latest(job, site, moments, change)) <= job->allowance) &&
      *level + 1 < RST_MAX_LEVEL) {
    remember(job, site, moments);
    rst_conditional(work, model, job->setting, site, ++*level + 1, moments);
  }
  sum->scatter += repeats * repeats * square;
  for (int j = 0; j < job->factor->rank; j++)
    sum->bias[j] += repeats * change[j];
}

static void sum_sites(pd_work *work, size_t task, void *context) {
  const pass *const job = context;
  const rst_model *const model = job->likelihood->model;
  subtotal *const sum = &job->subtotals[task];
  clear(sum, job->setting->terms);
  for (size_t site = task * SITES_PER_TASK;
       site < (task + 1) * SITES_PER_TASK && site < model->sites.count; site++) {
    rst_moments moments;
    rst_conditional(work, model, job->setting, site, job->likelihood->level[site] + job->fine,
                    &moments);
    if (job->factor)
      refine_site(work, job, site, &moments, sum);
    remember(job, site, &moments);
    add_moments(&sum->moments, &moments, model->sites.repeats[site], job->setting->terms);
  }
}

static rst_discrepancy run_pass(pd_work *work, pass *job, rst_moments *total) {
  const size_t count = job->likelihood->model->sites.count, mark = pd_mark(work);
  const size_t tasks = (count + SITES_PER_TASK - 1) / SITES_PER_TASK;
  const int terms = job->setting->terms;
  subtotal *const sum = job->subtotals = PD_NEW(work, subtotal, tasks);
  pd_parallel_for(work, tasks, 1.5e-7 * terms * (double)count, sum_sites, job);
  for (size_t task = 1; task < tasks; task++) {
    add_moments(&sum->moments, &sum[task].moments, 1, terms);
    sum->scatter += sum[task].scatter;
    for (int j = 0; j < terms; j++)
      sum->bias[j] += sum[task].bias[j];
  }
  *total = sum->moments;
  double bias = 0;
  for (int j = 0; j < terms; j++)
    bias += sum->bias[j] * sum->bias[j];
  const rst_discrepancy discrepancy = {sqrt(bias), sqrt(sum->scatter)};
  pd_release(work, mark);
  return discrepancy;
}

void rst_evaluate(pd_work *work, const rst_likelihood *likelihood, const rst_setting *setting,
                  bool fine, rst_moments *total) {
  run_pass(work, &(pass){.likelihood = likelihood, .setting = setting, .fine = fine}, total);
}

rst_discrepancy rst_refine(pd_work *work, const rst_likelihood *likelihood,
                           const rst_setting *setting, const rst_factor *factor, double tolerance,
                           rst_moments *total) {
  const double allowance = tolerance * tolerance / (double)likelihood->model->sites.points;
  return run_pass(work, &(pass){likelihood, setting, true, factor, allowance, NULL}, total);
}
