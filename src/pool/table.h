/* Passes over a table of numbers that R's own would make slowly, or deaf to interrupts.
 * Indices that are given count from 1, as R holds them, which spares a copy. */
#ifndef PD_POOL_TABLE_H
#define PD_POOL_TABLE_H

#include "core/work.h"

/* Finite values, column after column. */
typedef struct {
  size_t rows, columns;
  const double *values;
} pd_matrix;

static inline const double *pd_column(const pd_matrix *table, size_t j) {
  return table->values + j * table->rows;
}

/* The rows in ascending order of the last column, then of those before it, then of `extra` (which
 * may be NULL). Stable. */
const int *pd_row_order(pd_work *work, const pd_matrix *table, const double *extra);

/* Numbers the distinct values from 0, as they first appear. */
const int *pd_number_values(pd_work *work, const double *values, size_t count);

/* For each value, the share of its column that lies below it, with half of its equals. */
void pd_mid_shares(pd_work *work, const pd_matrix *table, double *shares);

/* Each column in ascending order, with any NaN last. */
void pd_sort_columns(pd_work *work, const pd_matrix *table, double *sorted);

/* For each value, how many are below it in that column of `sorted`, which holds no NaN. */
void pd_count_below(pd_work *work, const pd_matrix *table, const pd_matrix *sorted, double *counts);

/* The sorted cuts of one column, and the number of bins in the columns before it. */
typedef struct {
  size_t count;
  const double *values;
  size_t before;
} pd_cuts;

/* The bin of each value, numbered from 1 through all the columns. A bin includes its upper cut. */
void pd_bin_columns(pd_work *work, const pd_matrix *table, const pd_cuts *cuts, int *bins);

/* A value less its `shift`, over its `scale`, and within its `limit` of 0. Each of those is NULL or
 * has a number for each column. With a `group` for each row, a column has one for each group. */
typedef struct {
  const double *shift, *scale, *limit;
  const int *group;
  size_t groups;
} pd_column_map;

void pd_map_columns(pd_work *work, const pd_matrix *table, const pd_column_map *map,
                    double *mapped);

/* The `count` rows that are listed, in that order. */
void pd_take_rows(pd_work *work, const pd_matrix *table, const int *rows, size_t count,
                  double *taken);

/* Row i of a table is added, times `weight[i]`, to row `to[i]` of the sums. A NULL weight is 1.
 * With `pairs`, column j of the sums is of the product of columns `pairs[j]` and
 * `pairs[columns + j]`. */
typedef struct {
  const int *to;
  const double *weight;
  const int *pairs;
  size_t columns; /* of the sums */
} pd_moves;

/* Fills `sums`, which has `rows` rows. */
void pd_add_rows(pd_work *work, const pd_matrix *table, const pd_moves *moves, size_t rows,
                 double *sums);

/* One table after another, until there are `rows` rows. */
void pd_stack_tables(pd_work *work, const pd_matrix *tables, size_t rows, double *stacked);

#endif
