/* Persistent cohomology in dimension 1, with clearing (Chen and Kerber, 2011; Bauer, 2021).
 *
 * Union-find sets aside the edges that join two components. The coboundaries of the other edges are
 * reduced from the youngest to the oldest, and the oldest face left in one is the face that fills
 * the edge's loop. Time and memory are about linear in the cells. */
#include "persistence/edges.h"

#include "core/forest.h"
#include "core/sort.h"
#include "persistence/chain.h"

/* A counting sort by turn. Between its two passes, `place` holds each cell's turn. */
static pd_cell_order order_cells(pd_work *work, const pd_complex *cells, int dimension,
                                 int32_t limit) {
  const size_t total = pd_cell_count(cells, dimension);
  pd_cell_order order = {.place = PD_NEW(work, uint32_t, total),
                         .end = PD_NEW_ZERO(work, uint32_t, (size_t)limit)};
  for (pd_cell cell = 0; cell < total; cell++) {
    pd_poll_at(work, cell);
    const int32_t anchor = (int32_t)(cell / cells->kinds[dimension]);
    const int32_t turn =
        cells->torus.twin[anchor] == anchor ? pd_cell_turn(cells, dimension, cell) : limit;
    order.place[cell] = turn < limit ? (uint32_t)turn : UINT32_MAX;
    if (turn < limit) {
      order.end[turn]++;
      order.count++;
    }
  }
  pd_counts_to_starts(order.end, (size_t)limit);
  order.cell = PD_NEW(work, pd_cell, order.count);
  for (pd_cell cell = 0; cell < total; cell++) {
    pd_poll_at(work, cell);
    if (order.place[cell] != UINT32_MAX) {
      order.place[cell] = order.end[order.place[cell]]++;
      order.cell[order.place[cell]] = cell;
    }
  }
  return order;
}

static void find_joins(pd_work *work, const pd_complex *cells, const pd_edge_pairs *edges) {
  const size_t nodes = pd_cell_count(cells, 0);
  int32_t *const parent = PD_NEW(work, int32_t, nodes);
  for (size_t node = 0; node < nodes; node++)
    parent[node] = (int32_t)node;
  for (uint32_t place = 0; place < edges->order.count; place++) {
    pd_poll_at(work, place);
    pd_cell ends[PD_MOST_INCIDENT];
    pd_incident_cells(cells, 1, edges->order.cell[place], PD_FACES, ends, NULL);
    const int32_t a = pd_find_root(parent, (int32_t)ends[0]);
    const int32_t b = pd_find_root(parent, (int32_t)ends[1]);
    edges->fate[place] = a == b ? PD_STAYS_OPEN : PD_JOINS;
    parent[a > b ? a : b] = a > b ? b : a;
  }
}

/* The generators are the faces, numbered from the youngest. */
static void fill_loops(pd_work *work, const pd_complex *cells, int32_t limit,
                       const pd_edge_pairs *edges) {
  const pd_cell_order faces = order_cells(work, cells, 2, limit);
  pd_chains chains = pd_new_chains(work, (size_t)faces.count + 1);
  pd_chain *const columns = PD_NEW(work, pd_chain, edges->order.count);
  size_t count = 0;
  for (uint32_t place = edges->order.count; place-- > 0;) {
    pd_poll_at(work, place);
    if (edges->fate[place] == PD_JOINS)
      continue;
    pd_cell terms[PD_MOST_INCIDENT];
    const int found =
        pd_incident_cells(cells, 1, edges->order.cell[place], PD_COFACES, terms, NULL);
    for (int i = 0; i < found; i++) {
      const uint32_t face = faces.place[terms[i]];
      terms[i] = face == UINT32_MAX ? PD_EMPTY : PD_SINGLE + faces.count - 1 - face;
    }
    columns[count++] = pd_sum_chains(&chains, terms, found);
  }
  pd_find_pivots(&chains, columns, count, faces.count);
  for (uint32_t place = 0; place < edges->order.count; place++) {
    pd_poll_at(work, place);
    if (edges->fate[place] != PD_JOINS && columns[--count] != PD_NO_PIVOT)
      edges->fate[place] = pd_cell_turn(cells, 2, faces.cell[faces.count - 1 - columns[count]]);
  }
}

pd_edge_pairs pd_pair_edges(pd_work *work, const pd_complex *cells, int32_t limit) {
  pd_edge_pairs edges = {.order = order_cells(work, cells, 1, limit)};
  edges.fate = PD_NEW(work, int32_t, edges.order.count);
  const size_t mark = pd_mark(work);
  find_joins(work, cells, &edges);
  if (cells->torus.shape.rank > 1)
    fill_loops(work, cells, limit, &edges);
  pd_release(work, mark);
  return edges;
}
