/* A node gives unit u the score A_u - m W_u, where A_u is the weighted sum of the node's values
 * over the unit's rows, W_u is their weight, and m is the mean value over all rows. Shuffling n_g
 * labels among the n units of a stratum gives the group's total the variance n_g (n - n_g) / (n (n
 * - 1)) times the scores' sum of squares about their mean. That sum is expanded so that only the
 * units with A_u != 0 are visited: the time is linear in the rows that the nodes cover. */
#include "statistic/variances.h"

/* Contrasts are in single precision, so a variance below this share of the node's mean square could
 * not be told from 0. */
static const double LEAST_VARIANCE_SHARE = 1e-10;

typedef struct {
  int unit;
  double weight;
} member;

typedef struct {
  const pd_sparse *matrix;
  const pd_design *design;
  size_t *first_entry;  /* of each node */
  size_t *first_member; /* of each cell, and one more */
  member *members;
  size_t *stratum; /* of each unit */
  double *factor;  /* of each stratum: that on its sum of squares */
  double *surplus; /* of each unit: W_u less its stratum's mean */
  double mass, surplus_variance;
  size_t tasks;
  double *variances;
} job;

static void list_members(pd_work *work, const pd_pool *pool, job *self) {
  const size_t count = pool->rows;
  size_t *const next = PD_NEW_ZERO(work, size_t, pool->cells + 2);
  for (size_t i = 0; i < count; i++)
    next[pool->cell[i] + 2]++;
  for (size_t c = 0; c < pool->cells; c++)
    next[c + 2] += next[c + 1];
  self->members = PD_NEW(work, member, count);
  for (size_t row = 0; row < pool->rows; row++) {
    pd_poll_at(work, row);
    self->members[next[pool->cell[row] + 1]++] =
        (member){pool->unit[row], pool->weight ? pool->weight[row] : 1};
  }
  self->first_member = next;
}

static void describe_strata(pd_work *work, const pd_pool *pool, job *self) {
  const pd_design *const design = self->design;
  self->stratum = PD_NEW(work, size_t, design->units);
  self->factor = PD_NEW_ZERO(work, double, design->strata);
  self->surplus = PD_NEW_ZERO(work, double, design->units);
  double *const count = PD_NEW(work, double, design->groups);
  for (size_t row = 0; row < pool->rows; row++)
    self->surplus[pool->unit[row]] += pool->weight ? pool->weight[row] : 1;
  for (size_t s = 0, first = 0; s < design->strata; first += (size_t)design->stratum_size[s++]) {
    const size_t end = first + (size_t)design->stratum_size[s];
    const double units = design->stratum_size[s];
    double mass = 0;
    for (int g = 0; g < design->groups; g++)
      count[g] = 0;
    for (size_t u = first; u < end; u++) {
      self->stratum[u] = s;
      count[design->group[u]]++;
      mass += self->surplus[u];
    }
    for (size_t g = 0; units > 1 && g < pd_contrast_count(design); g++)
      self->factor[s] += count[g] * (units - count[g]) / (units * (units - 1));
    for (size_t u = first; u < end; u++) {
      self->surplus[u] -= mass / units;
      self->surplus_variance += self->factor[s] * self->surplus[u] * self->surplus[u];
    }
    self->mass += mass;
    pd_poll_at(work, s);
  }
}

/* Sums by unit and by stratum, which are 0 between nodes, and the units that a node has met. */
typedef struct {
  double *by_unit, *by_stratum;
  bool *is_met;
  int *met;
  size_t count;
} tally;

static void sum_by_unit(const job *self, size_t node, tally *sums) {
  const pd_sparse *const matrix = self->matrix;
  size_t count = 0;
  for (size_t k = 0; k < (size_t)matrix->size[node]; k++) {
    const size_t entry = self->first_entry[node] + k;
    const size_t cell = matrix->cell ? pd_entry_cell(matrix, entry) : k;
    const double value = matrix->weight[entry];
    for (size_t i = self->first_member[cell], end = self->first_member[cell + 1]; i < end; i++) {
      const member own = self->members[i];
      sums->by_unit[own.unit] += own.weight * value;
      sums->met[count] = own.unit;
      count += !sums->is_met[own.unit];
      sums->is_met[own.unit] = true;
    }
  }
  sums->count = count;
}

static double variance_of(const job *self, tally *sums) {
  double total = 0, squares = 0, cross = 0, between = 0;
  for (size_t i = 0; i < sums->count; i++) {
    const size_t unit = (size_t)sums->met[i], stratum = self->stratum[unit];
    const double sum = sums->by_unit[unit];
    total += sum;
    squares += self->factor[stratum] * sum * sum;
    cross += self->factor[stratum] * sum * self->surplus[unit];
    sums->by_stratum[stratum] += sum;
    sums->by_unit[unit] = 0;
    sums->is_met[unit] = false;
  }
  for (size_t i = 0; i < (self->design->strata > 1 ? sums->count : sums->count > 0); i++) {
    const size_t stratum = self->stratum[sums->met[i]];
    const double sum = sums->by_stratum[stratum];
    between += self->factor[stratum] * sum * sum / self->design->stratum_size[stratum];
    sums->by_stratum[stratum] = 0;
  }
  const double mean = total / self->mass;
  const double variance = squares - between - mean * (2 * cross - mean * self->surplus_variance);
  return variance > LEAST_VARIANCE_SHARE * squares ? variance : 0;
}

static void measure_nodes(pd_work *work, size_t task, void *context) {
  const job *const self = context;
  const size_t units = self->design->units, nodes = self->matrix->nodes;
  tally sums = {PD_NEW_ZERO(work, double, units), PD_NEW_ZERO(work, double, self->design->strata),
                PD_NEW_ZERO(work, bool, units), PD_NEW(work, int, units + 1), 0};
  for (size_t node = task * nodes / self->tasks; node < (task + 1) * nodes / self->tasks; node++) {
    sum_by_unit(self, node, &sums);
    self->variances[node] = variance_of(self, &sums);
    pd_poll(work);
  }
}

void pd_node_variances(pd_work *work, const pd_sparse *matrix, const pd_design *design,
                       const pd_pool *pool, double *variances) {
  job self = {.matrix = matrix, .design = design, .tasks = 4 * (size_t)work->threads};
  self.variances = variances;
  self.first_entry = PD_NEW_ZERO(work, size_t, matrix->nodes + 1);
  for (size_t node = 0; node < matrix->nodes; node++)
    self.first_entry[node + 1] = self.first_entry[node] + (size_t)matrix->size[node];
  list_members(work, pool, &self);
  describe_strata(work, pool, &self);
  const double covered =
      (double)self.first_entry[matrix->nodes] * (double)pool->rows / (double)pool->cells;
  pd_parallel_for(work, self.tasks, 3e-9 * covered, measure_nodes, &self);
}
