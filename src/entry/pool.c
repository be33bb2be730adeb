/* Entries that prepare pooled rows for the engine. R has checked every argument. */
#include "entry/pool.h"

#include "entry/kde.h"
#include "persistence/footprint.h"
#include "pool/cells.h"
#include "pool/lots.h"
#include "pool/regions.h"
#include "pool/turns.h"

#include <string.h>

static pd_matrix read_table(SEXP matrix) {
  return (pd_matrix){(size_t)Rf_nrows(matrix), (size_t)Rf_ncols(matrix), REAL_RO(matrix)};
}

/* As they are, from 1. NULL for R's NULL. */
static const int *optional_indices(SEXP indices) {
  return Rf_isNull(indices) ? NULL : INTEGER_RO(indices);
}

static SEXP new_indices(const int *indices, size_t count) {
  SEXP result = Rf_allocVector(INTSXP, (R_xlen_t)count);
  pd_store_indices(result, indices);
  return result;
}

static SEXP row_order(pd_work *work, const SEXP *args) {
  const pd_matrix table = read_table(args[0]);
  return new_indices(pd_row_order(work, &table, pd_optional_doubles(args[1])), table.rows);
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
  const pd_matrix table = read_table(args[0]);
  SEXP shares = PROTECT(new_table_like(&table));
  pd_mid_shares(work, &table, REAL(shares));
  UNPROTECT(1);
  return shares;
}

SEXP mid_shares_call(SEXP points) {
  return pd_with_work(mid_shares, (const SEXP[]){points});
}

static SEXP sort_columns(pd_work *work, const SEXP *args) {
  const pd_matrix table = read_table(args[0]);
  SEXP sorted = PROTECT(new_table_like(&table));
  pd_sort_columns(work, &table, REAL(sorted));
  UNPROTECT(1);
  return sorted;
}

SEXP sort_columns_call(SEXP values) {
  return pd_with_work(sort_columns, (const SEXP[]){values});
}

static SEXP count_below(pd_work *work, const SEXP *args) {
  const pd_matrix table = read_table(args[0]), sorted = read_table(args[1]);
  SEXP counts = PROTECT(new_table_like(&table));
  pd_count_below(work, &table, &sorted, REAL(counts));
  UNPROTECT(1);
  return counts;
}

SEXP count_below_call(SEXP values, SEXP sorted) {
  return pd_with_work(count_below, (const SEXP[]){values, sorted});
}

static SEXP map_columns(pd_work *work, const SEXP *args) {
  const pd_matrix table = read_table(args[0]);
  const pd_column_map map = {pd_optional_doubles(pd_field(args[1], "shift")),
                             pd_optional_doubles(pd_field(args[1], "scale")),
                             pd_optional_doubles(pd_field(args[1], "limit")),
                             optional_indices(pd_field(args[1], "group")),
                             (size_t)Rf_asInteger(pd_field(args[1], "groups"))};
  SEXP mapped = PROTECT(new_table_like(&table));
  pd_map_columns(work, &table, &map, REAL(mapped));
  UNPROTECT(1);
  return mapped;
}

SEXP map_columns_call(SEXP values, SEXP map) {
  return pd_with_work(map_columns, (const SEXP[]){values, map});
}

static SEXP stack_tables(pd_work *work, const SEXP *args) {
  pd_matrix *const tables = PD_NEW(work, pd_matrix, XLENGTH(args[0]));
  size_t rows = 0;
  for (R_xlen_t i = 0; i < XLENGTH(args[0]); i++) {
    tables[i] = read_table(VECTOR_ELT(args[0], i));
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
  const pd_matrix table = read_table(args[0]);
  const size_t count = (size_t)XLENGTH(args[1]);
  SEXP taken = PROTECT(new_table_like(&(pd_matrix){count, table.columns, NULL}));
  pd_take_rows(work, &table, INTEGER_RO(args[1]), count, REAL(taken));
  UNPROTECT(1);
  return taken;
}

SEXP take_rows_call(SEXP values, SEXP rows) {
  return pd_with_work(take_rows, (const SEXP[]){values, rows});
}

static SEXP add_rows(pd_work *work, const SEXP *args) {
  const pd_matrix table = read_table(args[0]);
  SEXP pairs = pd_field(args[1], "pairs");
  const pd_moves moves = {
      INTEGER_RO(pd_field(args[1], "to")), pd_optional_doubles(pd_field(args[1], "weights")),
      optional_indices(pairs), Rf_isNull(pairs) ? table.columns : (size_t)Rf_nrows(pairs)};
  SEXP sums = PROTECT(Rf_allocMatrix(REALSXP, Rf_asInteger(args[2]), (int)moves.columns));
  pd_add_rows(work, &table, &moves, (size_t)Rf_nrows(sums), REAL(sums));
  UNPROTECT(1);
  return sums;
}

SEXP add_rows_call(SEXP values, SEXP moves, SEXP rows) {
  return pd_with_work(add_rows, (const SEXP[]){values, moves, rows});
}

static pd_lots read_lots(SEXP lots) {
  SEXP part = pd_field(lots, "part");
  return (pd_lots){(uint64_t)Rf_asInteger(pd_field(lots, "seed")), (size_t)XLENGTH(part),
                   INTEGER_RO(part), optional_indices(pd_field(lots, "owner"))};
}

static SEXP choose_rows(pd_work *work, const SEXP *args) {
  const pd_lots lots = read_lots(args[0]);
  int *const chosen = PD_NEW(work, int, lots.rows);
  const size_t count =
      pd_choose_rows(work, &lots, REAL_RO(args[1]), pd_optional_doubles(args[2]), chosen);
  SEXP rows = Rf_allocVector(INTSXP, (R_xlen_t)count);
  if (count)
    memcpy(INTEGER(rows), chosen, count * sizeof *chosen);
  return rows;
}

SEXP choose_rows_call(SEXP lots, SEXP chances, SEXP weights) {
  return pd_with_work(choose_rows, (const SEXP[]){lots, chances, weights});
}

static SEXP deal_rows(pd_work *work, const SEXP *args) {
  const pd_lots lots = read_lots(args[0]);
  SEXP bins = PROTECT(Rf_allocVector(INTSXP, (R_xlen_t)lots.rows));
  pd_deal_rows(work, &lots, INTEGER_RO(args[1]), (size_t)XLENGTH(args[1]), INTEGER(bins));
  UNPROTECT(1);
  return bins;
}

SEXP deal_rows_call(SEXP lots, SEXP sizes) {
  return pd_with_work(deal_rows, (const SEXP[]){lots, sizes});
}

static pd_sparse read_sparse(SEXP matrix) {
  SEXP size = pd_field(matrix, "size");
  return (pd_sparse){(size_t)XLENGTH(size), INTEGER_RO(size), INTEGER_RO(pd_field(matrix, "cell")),
                     REAL_RO(pd_field(matrix, "weight"))};
}

const pd_sparse *pd_read_blocks(pd_work *work, SEXP list) {
  pd_sparse *const blocks = PD_NEW(work, pd_sparse, XLENGTH(list));
  for (R_xlen_t i = 0; i < XLENGTH(list); i++)
    blocks[i] = read_sparse(VECTOR_ELT(list, i));
  return blocks;
}

static SEXP sparse_product(pd_work *work, const SEXP *args) {
  const pd_sparse matrix = read_sparse(args[0]);
  const pd_matrix table = read_table(args[1]);
  const bool transposed = !Rf_isNull(args[2]);
  const int rows = transposed ? Rf_asInteger(args[2]) : (int)matrix.nodes;
  SEXP product = PROTECT(Rf_allocMatrix(REALSXP, rows, (int)table.columns));
  pd_sparse_product(work, &matrix, transposed, &table, (size_t)rows, REAL(product));
  UNPROTECT(1);
  return product;
}

/* With a count of `cells`, the product is with the transpose. */
SEXP sparse_product_call(SEXP matrix, SEXP values, SEXP cells) {
  return pd_with_work(sparse_product, (const SEXP[]){matrix, values, cells});
}

static SEXP outline_regions(pd_work *work, const SEXP *args) {
  enum { REGION, P };
  SEXP map = args[0], scales = pd_field(map, "scales"), excess = pd_field(map, "excess");
  const int touching = Rf_asInteger(pd_field(map, "touching")) - 1;
  const pd_contrast_map read = {
      .cells = (size_t)XLENGTH(excess),
      .scale_count = (size_t)XLENGTH(scales),
      .scales = pd_read_blocks(work, scales),
      .z = REAL_RO(pd_field(map, "z")),
      .p = REAL_RO(pd_field(map, "p")),
      .excess = REAL_RO(excess),
      .level = Rf_asReal(pd_field(map, "level")),
      .core_weight = Rf_asReal(pd_field(map, "core_weight")),
      .least_score = Rf_asReal(pd_field(map, "least_score")),
      .touching = (size_t)touching,
      .centre = pd_indices(work, pd_field(VECTOR_ELT(scales, touching), "centre"))};
  SEXP result = PROTECT(Rf_mkNamed(VECSXP, (const char *[]){"region", "p", ""}));
  double *const p = REAL(SET_VECTOR_ELT(result, P, Rf_allocVector(REALSXP, XLENGTH(excess))));
  SET_VECTOR_ELT(result, REGION, new_indices(pd_outline_regions(work, &read, p), read.cells));
  UNPROTECT(1);
  return result;
}

SEXP outline_regions_call(SEXP map) {
  return pd_with_work(outline_regions, (const SEXP[]){map});
}

static SEXP fit_turns(pd_work *work, const SEXP *args) {
  const pd_matrix points = read_table(args[0]), turns = read_table(args[1]);
  const kde_lattice lattice = pd_read_lattice(args[2]);
  double *const fits = PD_NEW(work, double, turns.columns);
  pd_fit_turns(work, &points, &turns, &lattice, REAL_RO(args[3]), fits);
  return pd_doubles(fits, turns.columns);
}

SEXP fit_turns_call(SEXP points, SEXP turns, SEXP lattice, SEXP density) {
  return pd_with_work(fit_turns, (const SEXP[]){points, turns, lattice, density});
}

static SEXP find_cells(pd_work *work, const SEXP *args) {
  const pd_matrix table = read_table(args[0]);
  return new_indices(pd_find_cells(work, &table, (size_t)Rf_asReal(args[1])), table.rows);
}

SEXP find_cells_call(SEXP points, SEXP most) {
  return pd_with_work(find_cells, (const SEXP[]){points, most});
}

static pd_neighbour_search read_search(pd_work *work, SEXP search) {
  SEXP span = pd_field(search, "span"), crowds = pd_field(search, "crowds");
  pd_scale *const scales = PD_NEW(work, pd_scale, XLENGTH(span));
  for (R_xlen_t s = 0; s < XLENGTH(span); s++)
    scales[s] = (pd_scale){REAL_RO(span)[s], (size_t)REAL_RO(pd_field(search, "stride"))[s],
                           LOGICAL_RO(pd_field(search, "gaussian"))[s]};
  return (pd_neighbour_search){read_table(pd_field(search, "centres")),
                               REAL_RO(pd_field(search, "rows")),
                               (size_t)XLENGTH(span),
                               scales,
                               (size_t)XLENGTH(crowds),
                               REAL_RO(crowds)};
}

/* The `size` of each cell's neighbourhood, and the `cell` and `weight` of their entries. */
static SEXP new_scale(const pd_neighbourhood *found, int cells) {
  enum { SIZE, CELL, WEIGHT };
  SEXP scale = PROTECT(Rf_mkNamed(VECSXP, (const char *[]){"size", "cell", "weight", ""}));
  int *const size = INTEGER(SET_VECTOR_ELT(scale, SIZE, Rf_allocVector(INTSXP, cells)));
  R_xlen_t entries = 0;
  for (int i = 0; i < cells; i++)
    entries += size[i] = (int)found[i].size;
  int *cell = INTEGER(SET_VECTOR_ELT(scale, CELL, Rf_allocVector(INTSXP, entries)));
  double *weight = REAL(SET_VECTOR_ELT(scale, WEIGHT, Rf_allocVector(REALSXP, entries)));
  for (int i = 0; i < cells; i++)
    for (size_t k = 0; k < found[i].size; k++) {
      *cell++ = found[i].cell[k] + 1;
      *weight++ = found[i].weight[k];
    }
  UNPROTECT(1);
  return scale;
}

static SEXP neighbourhoods(pd_work *work, const SEXP *args) {
  enum { DISTANCES, SCALES };
  const pd_neighbour_search search = read_search(work, args[0]);
  const int cells = (int)search.centres.rows;
  SEXP result = PROTECT(Rf_mkNamed(VECSXP, (const char *[]){"distances", "scales", ""}));
  SET_VECTOR_ELT(result, DISTANCES, Rf_allocMatrix(REALSXP, cells, (int)search.crowd_count));
  const pd_neighbourhood *const found =
      pd_find_neighbourhoods(work, &search, REAL(VECTOR_ELT(result, DISTANCES)));
  SEXP scales =
      SET_VECTOR_ELT(result, SCALES, Rf_allocVector(VECSXP, (R_xlen_t)search.scale_count));
  for (R_xlen_t s = 0; s < XLENGTH(scales); s++)
    SET_VECTOR_ELT(scales, s, new_scale(found + s * cells, cells));
  UNPROTECT(1);
  return result;
}

SEXP neighbourhoods_call(SEXP search) {
  return pd_with_work(neighbourhoods, (const SEXP[]){search});
}

static SEXP footprint(pd_work *work, const SEXP *args) {
  const pd_shape shape = pd_read_lattice(args[1]).shape;
  int *const nodes = PD_NEW(work, int, pd_node_count(&shape));
  return new_indices(nodes,
                     pd_footprint(work, REAL_RO(args[0]), &shape, (size_t)Rf_asReal(args[2]) - 1,
                                  Rf_asReal(args[3]), nodes));
}

SEXP footprint_call(SEXP values, SEXP lattice, SEXP seed, SEXP level) {
  return pd_with_work(footprint, (const SEXP[]){values, lattice, seed, level});
}
