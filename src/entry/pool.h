/* The .Call entries of pool.c. */
#ifndef PD_ENTRY_POOL_H
#define PD_ENTRY_POOL_H

#include "entry/entry.h"
#include "pool/sparse.h"

/* A double matrix, or a vector as one column. */
pd_matrix pd_read_matrix(SEXP matrix);

/* A list of `size`, `cell` and `weight`, on so many cells. */
pd_sparse pd_read_sparse(SEXP matrix, size_t cells);

SEXP row_order_call(SEXP points, SEXP extra);
SEXP number_values_call(SEXP values);
SEXP mid_shares_call(SEXP points);
SEXP sort_columns_call(SEXP values);
SEXP count_below_call(SEXP values, SEXP sorted);
SEXP map_columns_call(SEXP values, SEXP map);
SEXP stack_tables_call(SEXP tables);
SEXP take_rows_call(SEXP values, SEXP rows);
SEXP add_rows_call(SEXP values, SEXP moves, SEXP rows);
SEXP choose_rows_call(SEXP lots, SEXP chances, SEXP weights);
SEXP sparse_product_call(SEXP matrix, SEXP values);
SEXP fit_turns_call(SEXP points, SEXP turns, SEXP lattice, SEXP density);
SEXP find_cells_call(SEXP points, SEXP most);
SEXP cell_distances_call(SEXP centres);
SEXP neighbourhoods_call(SEXP distances, SEXP rows, SEXP spans);
SEXP bin_columns_call(SEXP values, SEXP cuts);
SEXP footprint_call(SEXP values, SEXP lattice, SEXP seed, SEXP level);
#define PD_POOL_CALLS                                                                              \
  PD_CALL(row_order, 2), PD_CALL(number_values, 1), PD_CALL(mid_shares, 1),                        \
      PD_CALL(sort_columns, 1), PD_CALL(count_below, 2), PD_CALL(map_columns, 2),                  \
      PD_CALL(stack_tables, 1), PD_CALL(take_rows, 2), PD_CALL(add_rows, 3),                       \
      PD_CALL(choose_rows, 3), PD_CALL(sparse_product, 2), PD_CALL(bin_columns, 2),                \
      PD_CALL(cell_distances, 1), PD_CALL(fit_turns, 4), PD_CALL(find_cells, 2),                   \
      PD_CALL(neighbourhoods, 3), PD_CALL(footprint, 4),

#endif
