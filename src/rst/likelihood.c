/* Passes over the sites. Each task sums a fixed run of sites and the runs are added in order, so
 * the result does not depend on the threads. */
#include "rst/likelihood.h"

#include "core/parallel.h"
#include "core/sort.h"

#include <math.h>
#include <string.h>

/* Enough sites that a task takes longer than its scheduling, given the rough time for one site. */
enum { SITES_PER_TASK = 64 };
static const double SECONDS_PER_TERM = 1.5e-7;

/* A site is remote if the path through its neighbours is REMOTE_RATIO times the typical length. The
 * typical length is the mean, capped at the quantile that one path in FEW exceeds. So remote sites
 * are few. */
static const double REMOTE_RATIO = 30;
enum { FEW = 10 };

/* The budget of quadrature nodes. A usual fit takes a few thousand nodes a site, and one across
 * many scales a hundred times more. The fixed part covers a few nearly collinear points. One task
 * may use the share of several. Each neighbour adds panels to both axes, so beyond USUAL_K the
 * budget grows as the square of k. */
static const double FIXED_BUDGET = 5e7, BUDGET_PER_SITE = 1e6, SHARES_PER_TASK = 8, USUAL_K = 4;

/* Statistics are too correlated for products in single precision if one's variance given the
 * earlier ones is below this share of its variance. A resolution may be wrong by the second factor,
 * which leaves two of the three digits that floats must keep. */
static const double LEAST_FLOAT_PIVOT = 3e-4, RESOLUTION_MARGIN = 10;

/* The most that statistic j can vary: the distance from neighbour j - 1, or the site, to neighbour
 * j. */
static double leg_of(const rst_model *model, size_t site, int j) {
  const int *const row = model->neighbours + site * (size_t)model->k;
  return rst_distance(model->sites.site[row[j]], model->sites.site[j ? row[j - 1] : (int)site]);
}

static double path_of(const rst_model *model, size_t site) {
  double path = 0;
  for (int j = 1; j < model->k; j++)
    path += leg_of(model, site, j);
  return path;
}

static double share_of(const rst_sites *sites, size_t site) {
  return sites->repeats[site] / (double)sites->points;
}

static double typical_path(pd_work *work, rst_likelihood *likelihood) {
  const rst_model *const model = likelihood->model;
  const size_t mark = pd_mark(work), count = model->sites.count;
  pd_keyed *const paths = PD_NEW(work, pd_keyed, count);
  for (size_t site = 0; site < count; site++) {
    const double path = path_of(model, site);
    paths[site] = (pd_keyed){pd_key(path), site};
    likelihood->mean_path += share_of(&model->sites, site) * path;
  }
  pd_sort(work, paths, count);
  const double long_path = pd_key_value(paths[count - 1 - count / FEW].key);
  pd_release(work, mark);
  return long_path > 0 ? rst_min(likelihood->mean_path, long_path) : likelihood->mean_path;
}

/* The first statistic's scale includes every site, since outliers do determine beta[0]. */
static void set_remote_apart(pd_work *work, rst_likelihood *likelihood) {
  const rst_model *const model = likelihood->model;
  const double longest = REMOTE_RATIO * typical_path(work, likelihood);
  size_t first_remote = model->sites.count;
  for (size_t site = 0; site < model->sites.count; site++) {
    const bool remote = path_of(model, site) > longest;
    likelihood->order[remote ? --first_remote : likelihood->ordinary++] = (int)site;
    for (int j = 0; j < (remote ? 1 : model->k); j++)
      likelihood->scale[j] += share_of(&model->sites, site) * leg_of(model, site, j);
  }
}

rst_likelihood rst_likelihood_of(pd_work *work, const rst_model *model) {
  const rst_sites *const sites = &model->sites;
  const int k = model->k;
  rst_likelihood likelihood = {.model = model};
  likelihood.level = PD_NEW_ZERO(work, unsigned char, sites->count);
  likelihood.latest = PD_NEW(work, double, ((size_t)k + 2) * sites->count);
  likelihood.order = PD_NEW(work, int, sites->count);
  likelihood.budget = (FIXED_BUDGET + BUDGET_PER_SITE * (double)sites->count) *
                      rst_max(1, k * k / (USUAL_K * USUAL_K));
  likelihood.scale[k] = 1;
  set_remote_apart(work, &likelihood);
  return likelihood;
}

/* The least spread that a statistic has at an ordinary point, given the statistics before it. */
static double resolution_of(const rst_model *model, const rst_moments *ordinary, int terms) {
  rst_factor factor;
  rst_factorise(ordinary->information, terms, &factor);
  if (factor.rank < terms)
    return 0;
  double least = INFINITY;
  for (int j = 0; j < terms; j++) {
    const double pivot = factor.lower[rst_pair(j, j)];
    if (pivot * pivot < LEAST_FLOAT_PIVOT * ordinary->information[rst_pair(j, j)])
      return 0;
    if (j < model->k)
      least = rst_min(least, pivot);
  }
  return least / sqrt((double)model->sites.points);
}

bool rst_update_resolution(const rst_likelihood *likelihood, const rst_totals *totals,
                           rst_setting *setting) {
  const double assumed = setting->resolution;
  setting->resolution = resolution_of(likelihood->model, &totals->ordinary, setting->terms);
  return !(RESOLUTION_MARGIN * setting->resolution < assumed);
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
  size_t first, end;    /* the part of the order that is being summed */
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

/* Extrapolates a log likelihood and its score along a step, by their quadratic model. */
static void carry_forward(const double *information, const double *step, int terms, double *loglik,
                          double *score) {
  for (int j = 0; j < terms; j++) {
    double fall = 0;
    for (int l = 0; l < terms; l++)
      fall += information[l < j ? rst_pair(j, l) : rst_pair(l, j)] * step[l];
    *loglik += step[j] * (score[j] - fall / 2);
    score[j] -= fall;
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
  carry_forward(moments->information, job->step->change, terms, latest, latest + 1);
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

static void sum_sites(pd_work *work, size_t task, void *context) {
  const pass *const job = context;
  const rst_likelihood *const likelihood = job->likelihood;
  const rst_model *const model = likelihood->model;
  const int terms = job->setting->terms;
  const size_t start = job->first + task * SITES_PER_TASK;
  subtotal sum;
  clear(&sum, terms);
  for (size_t i = start; i < start + SITES_PER_TASK && i < job->end; i++) {
    if (sum.nodes > job->task_budget || !isfinite(sum.moments.loglik)) {
      sum.moments.loglik = NAN;
      break;
    }
    const size_t site = (size_t)likelihood->order[i];
    double *const latest = likelihood->latest + site * (size_t)(model->k + 2);
    rst_moments moments;
    sum.nodes += rst_conditional(work, model, job->setting, site,
                                 likelihood->level[site] + job->fine, &moments);
    if (job->step)
      refine_site(work, job, site, latest, &moments, &sum);
    remember(&moments, terms, latest);
    add_moments(&sum.moments, &moments, model->sites.repeats[site], terms);
  }
  job->subtotals[task] = sum;
}

/* Adds the sites from `first` to `end` of the order to `sum`. */
static void add_sites(pd_work *work, pass *job, size_t first, size_t end, subtotal *sum) {
  if (first == end)
    return;
  const size_t tasks = (end - first + SITES_PER_TASK - 1) / SITES_PER_TASK, mark = pd_mark(work);
  const int terms = job->setting->terms;
  job->first = first;
  job->end = end;
  job->subtotals = PD_NEW(work, subtotal, tasks);
  job->task_budget = job->likelihood->budget * rst_min(1, SHARES_PER_TASK / (double)tasks);
  pd_parallel_for(work, tasks, SECONDS_PER_TERM * terms * (double)(end - first), sum_sites, job);
  for (const subtotal *part = job->subtotals; part < job->subtotals + tasks; part++) {
    add_moments(&sum->moments, &part->moments, 1, terms);
    sum->scatter += part->scatter;
    sum->missed += part->missed;
    for (int j = 0; j < terms; j++)
      sum->bias[j] += part->bias[j];
    job->likelihood->budget -= part->nodes;
  }
  pd_release(work, mark);
}

/* `sum` holds the ordinary sites. */
static void add_remote(pd_work *work, pass *job, subtotal *sum, rst_totals *totals) {
  totals->ordinary = sum->moments;
  add_sites(work, job, job->likelihood->ordinary, job->likelihood->model->sites.count, sum);
  totals->all = sum->moments;
}

static rst_discrepancy run_pass(pd_work *work, pass *job, rst_totals *totals) {
  subtotal sum;
  clear(&sum, job->setting->terms);
  const double budget = job->likelihood->budget;
  add_sites(work, job, 0, job->likelihood->ordinary, &sum);
  add_remote(work, job, &sum, totals);
  totals->nodes = budget - job->likelihood->budget;
  return (rst_discrepancy){sqrt(rst_dot(sum.bias, sum.bias, job->setting->terms)),
                           sqrt(sum.scatter), fabs(sum.missed)};
}

void rst_evaluate(pd_work *work, rst_likelihood *likelihood, const rst_setting *setting, bool fine,
                  rst_totals *totals) {
  run_pass(work, &(pass){.likelihood = likelihood, .setting = setting, .fine = fine}, totals);
}

void rst_evaluate_remote(pd_work *work, rst_likelihood *likelihood, const rst_setting *anchor,
                         const rst_totals *at_anchor, const rst_setting *setting, bool fine,
                         rst_totals *totals) {
  subtotal sum = {.moments = at_anchor->ordinary};
  double change[RST_MAX_TERMS];
  for (int j = 0; j < setting->terms; j++)
    change[j] = setting->beta[j] - anchor->beta[j];
  carry_forward(sum.moments.information, change, setting->terms, &sum.moments.loglik,
                sum.moments.score);
  add_remote(work, &(pass){.likelihood = likelihood, .setting = setting, .fine = fine}, &sum,
             totals);
}

rst_discrepancy rst_refine(pd_work *work, rst_likelihood *likelihood, const rst_setting *setting,
                           const rst_step *step, double tolerance, rst_totals *totals) {
  pass job = {.likelihood = likelihood, .setting = setting, .fine = true, .step = step};
  job.allowance = tolerance * tolerance / (double)likelihood->model->sites.points;
  return run_pass(work, &job, totals);
}
