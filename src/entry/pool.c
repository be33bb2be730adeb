/* Entries that prepare pooled rows for the engine. */
#include "entry/pool.h"

#include "entry/kde.h"
#include "persistence/footprint.h"
#include "pool/cells.h"
#include "pool/lots.h"
#include "pool/turns.h"

#include <string.h>

pd_matrix pd_read_matrix(SEXP matrix) {
  const size_t rows = (size_t)Rf_nrows(matrix), columns = (size_t)Rf_ncols(matrix);
  return (pd_matrix){rows, columns, pd_counted_doubles(matrix, rows * columns)};
}

/* As pd_checked_indices(), or NULL for R's NULL. */
static const int *optional_indices(SEXP indices, size_t count, size_t limit) {
  return Rf_isNull(indices) ? NULL : pd_checked_indices(indices, count, limit);
}

static SEXP new_indices(const int *indices, size_t count) {
  SEXP result = Rf_allocVector(INTSXP, (R_xlen_t)count);
  pd_store_indices(result, indices);
  return result;
}

static SEXP row_order(pd_work *work, const SEXP *args) {
  const pd_matrix table = pd_read_matrix(args[0]);
  return new_indices(pd_row_order(work, &table, pd_optional_counted(args[1], table.rows)),
                     table.rows);
}

SEXP row_order_call(SEXP points, SEXP extra) {
  return pd_with_work(row_order, (const SEXP[]){points, extra});
}

static SEXP number_values(pd_work *work, const SEXP *args) {
  const size_t count = (size_t)XLENGTH(args[0]);
  return new_indices(pd_number_values(work, REAL_RO(args[0]), count), count);
}

SEXP number_values_call(SEXP values) {
  return pd_with_work(number_values, (const SEXP[]){values});
}

static SEXP new_table_like(const pd_matrix *table) {
  SEXP like = Rf_allocMatrix(REALSXP, (int)table->rows, (int)table->columns);
  pd_ask_for_huge_pages(REAL(like), table->rows * table->columns * sizeof(double));
  return like;
}

static SEXP mid_shares(pd_work *work, const SEXP *args) {
  const pd_matrix table = pd_read_matrix(args[0]);
  SEXP shares = PROTECT(new_table_like(&table));
  pd_mid_shares(work, &table, REAL(shares));
  UNPROTECT(1);
  return shares;
}

SEXP mid_shares_call(SEXP points) {
  return pd_with_work(mid_shares, (const SEXP[]){points});
}

static SEXP sort_columns(pd_work *work, const SEXP *args) {
  const pd_matrix table = pd_read_matrix(args[0]);
  SEXP sorted = PROTECT(new_table_like(&table));
  pd_sort_columns(work, &table, REAL(sorted));
  UNPROTECT(1);
  return sorted;
}

SEXP sort_columns_call(SEXP values) {
  return pd_with_work(sort_columns, (const SEXP[]){values});
}

static SEXP count_below(pd_work *work, const SEXP *args) {
  const pd_matrix table = pd_read_matrix(args[0]), sorted = pd_read_matrix(args[1]);
  pd_require(sorted.columns == table.columns);
  SEXP counts = PROTECT(new_table_like(&table));
  pd_count_below(work, &table, &sorted, REAL(counts));
  UNPROTECT(1);
  return counts;
}

SEXP count_below_call(SEXP values, SEXP sorted) {
  return pd_with_work(count_below, (const SEXP[]){values, sorted});
}

static SEXP map_columns(pd_work *work, const SEXP *args) {
  const pd_matrix table = pd_read_matrix(args[0]);
  const size_t groups = (size_t)Rf_asInteger(pd_field(args[1], "groups"));
  const size_t size = groups * table.columns;
  pd_require(groups >= 1);
  const pd_column_map map = {pd_optional_counted(pd_field(args[1], "shift"), size),
                             pd_optional_counted(pd_field(args[1], "scale"), size),
                             pd_optional_counted(pd_field(args[1], "limit"), size),
                             optional_indices(pd_field(args[1], "group"), table.rows, groups),
                             groups};
  SEXP mapped = PROTECT(new_table_like(&table));
  pd_map_columns(work, &table, &map, REAL(mapped));
  UNPROTECT(1);
  return mapped;
}

SEXP map_columns_call(SEXP values, SEXP map) {
  return pd_with_work(map_columns, (const SEXP[]){values, map});
}

static SEXP stack_tables(pd_work *work, const SEXP *args) {
  pd_require(XLENGTH(args[0]) > 0);
  pd_matrix *const tables = PD_NEW(work, pd_matrix, XLENGTH(args[0]));
  size_t rows = 0;
  for (R_xlen_t i = 0; i < XLENGTH(args[0]); i++) {
    tables[i] = pd_read_matrix(VECTOR_ELT(args[0], i));
    pd_require(tables[i].columns == tables->columns);
    rows += tables[i].rows;
  }
  SEXP stacked = PROTECT(new_table_like(&(pd_matrix){rows, tables->columns, NULL}));
  pd_stack_tables(work, tables, rows, REAL(stacked));
  UNPROTECT(1);
  return stacked;
}

SEXP stack_tables_call(SEXP tables) {
  return pd_with_work(stack_tables, (const SEXP[]){tables});
}

static SEXP take_rows(pd_work *work, const SEXP *args) {
  const pd_matrix table = pd_read_matrix(args[0]);
  const size_t count = (size_t)XLENGTH(args[1]);
  SEXP taken = PROTECT(new_table_like(&(pd_matrix){count, table.columns, NULL}));
  pd_take_rows(work, &table, pd_checked_indices(args[1], count, table.rows), count, REAL(taken));
  UNPROTECT(1);
  return taken;
}

SEXP take_rows_call(SEXP values, SEXP rows) {
  return pd_with_work(take_rows, (const SEXP[]){values, rows});
}

static SEXP add_rows(pd_work *work, const SEXP *args) {
  const pd_matrix table = pd_read_matrix(args[0]);
  SEXP pairs = pd_field(args[1], "pairs");
  const size_t columns = Rf_isNull(pairs) ? table.columns : (size_t)Rf_nrows(pairs);
  SEXP sums = PROTECT(Rf_allocMatrix(REALSXP, Rf_asInteger(args[2]), (int)columns));
  const pd_moves moves = {
      pd_checked_indices(pd_field(args[1], "to"), table.rows, (size_t)Rf_nrows(sums)),
      pd_optional_counted(pd_field(args[1], "weights"), table.rows),
      optional_indices(pairs, 2 * columns, table.columns), columns};
  pd_add_rows(work, &table, &moves, (size_t)Rf_nrows(sums), REAL(sums));
  UNPROTECT(1);
  return sums;
}

SEXP add_rows_call(SEXP values, SEXP moves, SEXP rows) {
  return pd_with_work(add_rows, (const SEXP[]){values, moves, rows});
}

static pd_lots read_lots(SEXP lots, size_t parts) {
  const size_t rows = (size_t)Rf_xlength(pd_field(lots, "part"));
  return (pd_lots){(uint64_t)Rf_asInteger(pd_field(lots, "seed")), rows,
                   pd_checked_indices(pd_field(lots, "part"), rows, parts),
                   optional_indices(pd_field(lots, "owner"), rows, INT_MAX)};
}

static SEXP choose_rows(pd_work *work, const SEXP *args) {
  const pd_lots lots = read_lots(args[0], (size_t)XLENGTH(args[1]));
  int *const chosen = PD_NEW(work, int, lots.rows);
  const size_t count = pd_choose_rows(work, &lots, REAL_RO(args[1]),
                                      pd_optional_counted(args[2], lots.rows), chosen);
  SEXP rows = Rf_allocVector(INTSXP, (R_xlen_t)count);
  if (count)
    memcpy(INTEGER(rows), chosen, count * sizeof *chosen);
  return rows;
}

SEXP choose_rows_call(SEXP lots, SEXP chances, SEXP weights) {
  return pd_with_work(choose_rows, (const SEXP[]){lots, chances, weights});
}

pd_sparse pd_read_sparse(SEXP matrix, size_t cells) {
  SEXP size = pd_field(matrix, "size"), cell = pd_field(matrix, "cell");
  const size_t entries = pd_total_size(size), nodes = (size_t)XLENGTH(size);
  for (size_t node = 0; Rf_isNull(cell) && node < nodes; node++)
    pd_require((size_t)INTEGER_RO(size)[node] == cells);
  return (pd_sparse){nodes, INTEGER_RO(size), optional_indices(cell, entries, cells),
                     pd_counted_doubles(pd_field(matrix, "weight"), entries)};
}

static SEXP sparse_product(pd_work *work, const SEXP *args) {
  const pd_matrix table = pd_read_matrix(args[1]);
  const pd_sparse matrix = pd_read_sparse(args[0], table.rows);
  pd_require(matrix.cell);
  SEXP product = PROTECT(Rf_allocMatrix(REALSXP, (int)matrix.nodes, (int)table.columns));
  pd_sparse_product(work, &matrix, &table, REAL(product));
  UNPROTECT(1);
  return product;
}

SEXP sparse_product_call(SEXP matrix, SEXP values) {
  return pd_with_work(sparse_product, (const SEXP[]){matrix, values});
}

static SEXP fit_turns(pd_work *work, const SEXP *args) {
  const pd_matrix points = pd_read_matrix(args[0]), turns = pd_read_matrix(args[1]);
  const kde_lattice lattice = pd_read_lattice(args[2]);
  double *const fits = PD_NEW(work, double, turns.columns);
  pd_require(points.columns == (size_t)lattice.shape.rank &&
             turns.rows == points.columns * points.columns);
  pd_fit_turns(work, &points, &turns, &lattice,
               pd_counted_doubles(args[3], pd_node_count(&lattice.shape)), fits);
  return pd_doubles(fits, turns.columns);
}

SEXP fit_turns_call(SEXP points, SEXP turns, SEXP lattice, SEXP density) {
  return pd_with_work(fit_turns, (const SEXP[]){points, turns, lattice, density});
}

static SEXP find_cells(pd_work *work, const SEXP *args) {
  const pd_matrix table = pd_read_matrix(args[0]);
  return new_indices(pd_find_cells(work, &table, (size_t)Rf_asReal(args[1])), table.rows);
}

SEXP find_cells_call(SEXP points, SEXP most) {
  return pd_with_work(find_cells, (const SEXP[]){points, most});
}

static SEXP cell_distances(pd_work *work, const SEXP *args) {
  const pd_matrix centres = pd_read_matrix(args[0]);
  SEXP distances = PROTECT(new_table_like(&(pd_matrix){centres.rows, centres.rows, NULL}));
  pd_cell_distances(work, &centres, REAL(distances));
  UNPROTECT(1);
  return distances;
}

SEXP cell_distances_call(SEXP centres) {
  return pd_with_work(cell_distances, (const SEXP[]){centres});
}

/* The `size` of each cell's neighbourhood, the `cell` and `weight` of their entries, and each one's
 * `radius`. */
static SEXP new_neighbourhoods(const pd_neighbourhood *found, int cells) {
  enum { SIZE, CELL, WEIGHT, RADIUS };
  SEXP list = PROTECT(Rf_mkNamed(VECSXP, (const char *[]){"size", "cell", "weight", "radius", ""}));
  int *const size = INTEGER(SET_VECTOR_ELT(list, SIZE, Rf_allocVector(INTSXP, cells)));
  double *const radius = REAL(SET_VECTOR_ELT(list, RADIUS, Rf_allocVector(REALSXP, cells)));
  R_xlen_t entries = 0;
  for (int i = 0; i < cells; i++) {
    entries += size[i] = (int)found[i].size;
    radius[i] = found[i].radius;
  }
  int *cell = INTEGER(SET_VECTOR_ELT(list, CELL, Rf_allocVector(INTSXP, entries)));
  double *weight = REAL(SET_VECTOR_ELT(list, WEIGHT, Rf_allocVector(REALSXP, entries)));
  for (int i = 0; i < cells; i++)
    for (size_t k = 0; k < found[i].size; k++) {
      *cell++ = found[i].cell[k] + 1;
      *weight++ = found[i].weight[k];
    }
  UNPROTECT(1);
  return list;
}

static SEXP neighbourhoods(pd_work *work, const SEXP *args) {
  const pd_matrix distances = pd_read_matrix(args[0]);
  const size_t cells = distances.columns;
  pd_require(distances.rows == cells && XLENGTH(args[2]) > 0);
  const pd_neighbour_search search = {distances, pd_counted_doubles(args[1], cells),
                                      (size_t)XLENGTH(args[2]), REAL_RO(args[2])};
  const pd_neighbourhood *const found = pd_find_neighbourhoods(work, &search);
  SEXP result = PROTECT(Rf_allocVector(VECSXP, (R_xlen_t)search.span_count));
  for (size_t s = 0; s < search.span_count; s++)
    SET_VECTOR_ELT(result, (R_xlen_t)s, new_neighbourhoods(found + s * cells, (int)cells));
  UNPROTECT(1);
  return result;
}

/* A list with an element for each of the `spans`. */
SEXP neighbourhoods_call(SEXP distances, SEXP rows, SEXP spans) {
  return pd_with_work(neighbourhoods, (const SEXP[]){distances, rows, spans});
}

static SEXP bin_columns(pd_work *work, const SEXP *args) {
  const pd_matrix table = pd_read_matrix(args[0]);
  pd_require((size_t)XLENGTH(args[1]) == table.columns);
  pd_cuts *const cuts = PD_NEW(work, pd_cuts, table.columns);
  size_t before = 0;
  for (size_t j = 0; j < table.columns; before += cuts[j++].count + 1) {
    SEXP own = VECTOR_ELT(args[1], (R_xlen_t)j);
    cuts[j] = (pd_cuts){(size_t)XLENGTH(own), REAL_RO(own), before};
  }
  pd_require(before <= INT_MAX);
  SEXP bins = PROTECT(Rf_allocMatrix(INTSXP, (int)table.rows, (int)table.columns));
  pd_bin_columns(work, &table, cuts, INTEGER(bins));
  UNPROTECT(1);
  return bins;
}

/* `cuts` is a list with a sorted vector for each column. */
SEXP bin_columns_call(SEXP values, SEXP cuts) {
  return pd_with_work(bin_columns, (const SEXP[]){values, cuts});
}

static SEXP footprint(pd_work *work, const SEXP *args) {
  const pd_shape shape = pd_read_lattice(args[1]).shape;
  int *const nodes = PD_NEW(work, int, pd_node_count(&shape));
  const double *const values = pd_counted_doubles(args[0], pd_node_count(&shape));
  const double seed = Rf_asReal(args[2]);
  pd_require(seed >= 1 && seed <= (double)pd_node_count(&shape));
  return new_indices(
      nodes, pd_footprint(work, values, &shape, (size_t)seed - 1, Rf_asReal(args[3]), nodes));
}

SEXP footprint_call(SEXP values, SEXP lattice, SEXP seed, SEXP level) {
  return pd_with_work(footprint, (const SEXP[]){values, lattice, seed, level});
}
