/* Threads share the columns of a table. */
#include "pool/table.h"

#include "core/parallel.h"
#include "core/sort.h"

#include <math.h>

static const double SECONDS_PER_SORTED = 3e-8, SECONDS_PER_STEP = 1e-9;

/* Sorts by the first of `keys` keys, and each run of ties by the next. Key 0 is `extra`. */
static void sort_rows(pd_work *work, const pd_matrix *table, const double *extra, size_t key,
                      pd_keyed *rows, size_t count) {
  const double *const values = key ? pd_column(table, key - 1) : extra;
  if (!values)
    return;
  for (size_t i = 0; i < count; i++) {
    pd_poll_at(work, i);
    rows[i].key = pd_key(values[rows[i].item]);
  }
  pd_sort(work, rows, count);
  for (size_t first = 0, end = 1; key && first < count; first = end++) {
    pd_poll_at(work, first);
    while (end < count && rows[end].key == rows[first].key)
      end++;
    if (end - first > 1)
      sort_rows(work, table, extra, key - 1, rows + first, end - first);
  }
}

const int *pd_row_order(pd_work *work, const pd_matrix *table, const double *extra) {
  int *const order = PD_NEW(work, int, table->rows);
  pd_keyed *const rows = PD_NEW(work, pd_keyed, table->rows);
  for (size_t i = 0; i < table->rows; i++)
    rows[i].item = i;
  sort_rows(work, table, extra, table->columns, rows, table->rows);
  for (size_t i = 0; i < table->rows; i++)
    order[i] = (int)rows[i].item;
  return order;
}

/* A pass over each column of `table`, which fills the same column of `to`. */
typedef struct {
  const pd_matrix *table;
  const void *how;
  void *to;    /* doubles, or for bins ints */
  size_t rows; /* of `to` */
} pass;

static double *filled_column(const pass *job, size_t j) {
  return (double *)job->to + j * job->rows;
}

static void rank_column(pd_work *work, size_t j, void *context) {
  const pass *const job = context;
  const pd_matrix column = {job->table->rows, 1, pd_column(job->table, j)};
  const int *const order = pd_row_order(work, &column, NULL);
  double *const shares = filled_column(job, j);
  for (size_t first = 0, end = 0; first < column.rows; first = end) {
    pd_poll_at(work, first);
    while (end < column.rows && column.values[order[end]] == column.values[order[first]])
      end++;
    for (size_t i = first; i < end; i++)
      shares[order[i]] = (double)(first + end) / 2 / (double)column.rows;
  }
}

static void run_pass(pd_work *work, pass job, double seconds_per_column, pd_task *task) {
  pd_parallel_for(work, job.table->columns, seconds_per_column * (double)job.table->columns, task,
                  &job);
}

void pd_mid_shares(pd_work *work, const pd_matrix *table, double *shares) {
  run_pass(work, (pass){table, NULL, shares, table->rows}, SECONDS_PER_SORTED * (double)table->rows,
           rank_column);
}

static void sort_column(pd_work *work, size_t j, void *context) {
  const pass *const job = context;
  const double *const column = pd_column(job->table, j);
  pd_keyed *const entries = PD_NEW(work, pd_keyed, job->rows);
  for (size_t i = 0; i < job->rows; i++)
    entries[i] = (pd_keyed){isnan(column[i]) ? UINT64_MAX : pd_key(column[i]), i};
  pd_sort(work, entries, job->rows);
  for (size_t i = 0; i < job->rows; i++)
    filled_column(job, j)[i] = pd_key_value(entries[i].key);
}

void pd_sort_columns(pd_work *work, const pd_matrix *table, double *sorted) {
  run_pass(work, (pass){table, NULL, sorted, table->rows}, SECONDS_PER_SORTED * (double)table->rows,
           sort_column);
}

/* A binary search with no branch on the values, which no processor could predict. */
static size_t count_below(const double *sorted, size_t count, double value) {
  size_t low = 0;
  for (; count > 1; count -= count / 2)
    low += (size_t)(sorted[low + count / 2 - 1] < value) * (count / 2);
  return low + (count && sorted[low] < value);
}

static void search_column(pd_work *work, size_t j, void *context) {
  const pass *const job = context;
  const pd_matrix *const sorted = job->how;
  for (size_t i = 0; i < job->rows; i++) {
    pd_poll_at(work, i);
    filled_column(job, j)[i] =
        (double)count_below(pd_column(sorted, j), sorted->rows, pd_column(job->table, j)[i]);
  }
}

void pd_count_below(pd_work *work, const pd_matrix *table, const pd_matrix *sorted,
                    double *counts) {
  run_pass(work, (pass){table, sorted, counts, table->rows},
           SECONDS_PER_SORTED * (double)table->rows, search_column);
}

static void bin_column(pd_work *work, size_t j, void *context) {
  const pass *const job = context;
  const pd_cuts cuts = ((const pd_cuts *)job->how)[j];
  const double *const from = pd_column(job->table, j);
  int *const to = (int *)job->to + j * job->rows;
  for (size_t i = 0; i < job->rows; i++) {
    pd_poll_at(work, i);
    to[i] = (int)(cuts.before + count_below(cuts.values, cuts.count, from[i]) + 1);
  }
}

void pd_bin_columns(pd_work *work, const pd_matrix *table, const pd_cuts *cuts, int *bins) {
  run_pass(work, (pass){table, cuts, bins, table->rows}, SECONDS_PER_SORTED * (double)table->rows,
           bin_column);
}

static void map_column(pd_work *work, size_t j, void *context) {
  const pass *const job = context;
  const pd_column_map map = *(const pd_column_map *)job->how;
  const double *const from = pd_column(job->table, j);
  double *const to = filled_column(job, j);
  for (size_t i = 0; i < job->rows; i++) {
    pd_poll_at(work, i);
    const size_t own = map.group ? j * map.groups + (size_t)map.group[i] - 1 : j;
    double value = map.shift ? from[i] - map.shift[own] : from[i];
    if (map.scale)
      value /= map.scale[own];
    to[i] = map.limit && fabs(value) > map.limit[own] ? copysign(map.limit[own], value) : value;
  }
}

void pd_map_columns(pd_work *work, const pd_matrix *table, const pd_column_map *map,
                    double *mapped) {
  run_pass(work, (pass){table, map, mapped, table->rows}, SECONDS_PER_STEP * (double)table->rows,
           map_column);
}

static void take_column(pd_work *work, size_t j, void *context) {
  const pass *const job = context;
  const int *const rows = job->how;
  const double *const from = pd_column(job->table, j);
  double *const to = filled_column(job, j);
  for (size_t i = 0; i < job->rows; i++) {
    pd_poll_at(work, i);
    to[i] = from[rows[i] - 1];
  }
}

void pd_take_rows(pd_work *work, const pd_matrix *table, const int *rows, size_t count,
                  double *taken) {
  run_pass(work, (pass){table, rows, taken, count}, SECONDS_PER_STEP * (double)count, take_column);
}

/* The sums grow apart from the result, where short columns would share a cache line. */
static void add_column(pd_work *work, size_t j, void *context) {
  const pass *const job = context;
  const pd_moves moves = *(const pd_moves *)job->how;
  const double *const column = pd_column(job->table, moves.pairs ? (size_t)moves.pairs[j] - 1 : j);
  const double *const factor =
      moves.pairs ? pd_column(job->table, (size_t)moves.pairs[moves.columns + j] - 1) : NULL;
  double *const sums = PD_NEW_ZERO(work, double, job->rows);
  for (size_t i = 0; i < job->table->rows; i++)
    sums[moves.to[i] - 1] +=
        (moves.weight ? moves.weight[i] : 1) * (factor ? column[i] * factor[i] : column[i]);
  memcpy(filled_column(job, j), sums, job->rows * sizeof *sums);
}

void pd_add_rows(pd_work *work, const pd_matrix *table, const pd_moves *moves, size_t rows,
                 double *sums) {
  pd_parallel_for(work, moves->columns, SECONDS_PER_STEP * (double)(table->rows * moves->columns),
                  add_column, &(pass){table, moves, sums, rows});
}

static void stack_column(pd_work *work, size_t j, void *context) {
  const pass *const job = context;
  double *to = filled_column(job, j);
  for (const pd_matrix *table = job->table; to < filled_column(job, j + 1); table++) {
    memcpy(to, pd_column(table, j), table->rows * sizeof *to);
    to += table->rows;
    pd_poll(work);
  }
}

void pd_stack_tables(pd_work *work, const pd_matrix *tables, size_t rows, double *stacked) {
  run_pass(work, (pass){tables, NULL, stacked, rows}, SECONDS_PER_STEP * (double)rows,
           stack_column);
}

const int *pd_number_values(pd_work *work, const double *values, size_t count) {
  const int *const order = pd_row_order(work, &(pd_matrix){count, 1, values}, NULL);
  int *const number = PD_NEW(work, int, count);
  for (size_t i = 0; i < count; i++) { /* at first, each row's first equal */
    pd_poll_at(work, i);
    number[order[i]] =
        i && values[order[i]] == values[order[i - 1]] ? number[order[i - 1]] : order[i];
  }
  for (size_t i = 0, next = 0; i < count; i++) {
    pd_poll_at(work, i);
    number[i] = (size_t)number[i] == i ? (int)next++ : number[number[i]];
  }
  return number;
}
