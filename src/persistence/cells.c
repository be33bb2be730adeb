/* Finds the kinds of cell by trying every set of a cube's corners. */
#include "persistence/cells.h"

#include "persistence/lattice.h"

#include <string.h>

/* A cubical cell has every corner in its span. A simplex is a clique of the edges along the axes
 * and the diagonals between hubs. */
static bool is_cell(unsigned corners, unsigned span, bool cubical, unsigned parity) {
  if (cubical)
    return pd_count_bits(corners) == 1U << pd_count_bits(span);
  for (unsigned a = 0; a < PD_CUBE_CORNERS; a++)
    for (unsigned b = 0; b < a; b++) {
      const uint32_t steps = pd_count_bits(a ^ b), hub = (parity + pd_count_bits(a)) % 2 == 0;
      if (corners >> a & corners >> b & 1 && steps > 1 + hub)
        return false;
    }
  return true;
}

static void list_kinds(pd_complex *cells, bool cubical, unsigned parity) {
  const unsigned count = 1U << cells->torus.shape.rank;
  memset(cells->kinds, 0, sizeof cells->kinds);
  for (unsigned corners = 1; corners < 1U << count; corners++) {
    unsigned span = 0, shared = count - 1;
    for (unsigned c = 0; c < count; c++)
      if (corners >> c & 1) {
        span |= c;
        shared &= c;
      }
    if (shared || !is_cell(corners, span, cubical, parity))
      continue;
    const uint32_t dimension = cubical ? pd_count_bits(span) : pd_count_bits(corners) - 1;
    pd_cell_kind *const kind = &cells->kind[parity][dimension][cells->kinds[dimension]++];
    *kind = (pd_cell_kind){.corners = corners, .span = span};
    for (unsigned c = 0; c < count; c++)
      if (cells->pixels ? !(c & span) : corners >> c & 1)
        kind->reach[kind->reach_count++] = cells->pixels ? -cells->corner[c] : cells->corner[c];
  }
}

static void add_incident(pd_cell_kind *kind, pd_incidence side, int32_t offset, uint32_t other) {
  const int at = kind->incident_count[side]++;
  kind->incident[side][at].offset = offset;
  kind->incident[side][at].kind = (int32_t)other;
}

/* A face is a cell of one dimension less, anchored at some corner, that lies within the cell. */
static void link_faces(pd_complex *cells, unsigned parity, int dimension, uint32_t own) {
  pd_cell_kind *const cell = &cells->kind[parity][dimension][own];
  for (unsigned c = 0; c < 1U << cells->torus.shape.rank; c++)
    for (uint32_t k = 0; k < cells->kinds[dimension - 1]; k++) {
      pd_cell_kind *const face = &cells->kind[(parity + cells->corner[c]) % 2][dimension - 1][k];
      if (!(face->span & c) && !(face->corners << c & ~cell->corners)) {
        add_incident(cell, PD_FACES, cells->corner[c], k);
        add_incident(face, PD_COFACES, -cells->corner[c], own);
      }
    }
}

const pd_complex *pd_new_complex(pd_work *work, const pd_torus *torus,
                                 const pd_filtration *filtration) {
  pd_complex *const cells = PD_NEW_ZERO(work, pd_complex, 1);
  cells->torus = *torus;
  cells->pixels = filtration->pixels;
  const size_t *const size = torus->shape.size;
  for (size_t c = 0; c < PD_CUBE_CORNERS; c++)
    cells->corner[c] = (int32_t)(c % 2 + size[0] * (c / 2 % 2 + size[1] * (c / 4)));
  for (unsigned parity = 0; parity < 2; parity++)
    list_kinds(cells, filtration->cubical, parity);
  for (unsigned parity = 0; parity < 2; parity++)
    for (int dimension = 1; dimension <= torus->shape.rank; dimension++)
      for (uint32_t k = 0; k < cells->kinds[dimension]; k++)
        link_faces(cells, parity, dimension, k);
  return cells;
}

int32_t pd_cell_turn(const pd_complex *cells, int dimension, pd_cell cell) {
  const pd_cell_kind *const kind = pd_kind_of(cells, dimension, cell);
  const double *const turns = cells->torus.turn + cell / cells->kinds[dimension];
  double first = turns[kind->reach[0]], last = first;
  for (int i = 1; i < kind->reach_count; i++) {
    const double turn = turns[kind->reach[i]];
    first = turn < first ? turn : first;
    last = turn > last ? turn : last;
  }
  return (int32_t)(cells->pixels ? first : last);
}

int pd_incident_cells(const pd_complex *cells, int dimension, pd_cell cell, pd_incidence side,
                      pd_cell *found) {
  const pd_cell_kind *const kind = pd_kind_of(cells, dimension, cell);
  const int32_t *const twins = cells->torus.twin + cell / cells->kinds[dimension];
  const int count = kind->incident_count[side], other = dimension + (side == PD_FACES ? -1 : 1);
  for (int i = 0; i < count; i++)
    found[i] = (pd_cell)twins[kind->incident[side][i].offset] * cells->kinds[other] +
               (pd_cell)kind->incident[side][i].kind;
  return count;
}

/* The corners are taken in the order of a Gray code, which goes round every square of a cube. */
int pd_cell_nodes(const pd_complex *cells, int dimension, pd_cell cell, int32_t *nodes) {
  const unsigned corners = pd_kind_of(cells, dimension, cell)->corners;
  const int32_t *const twins = cells->torus.twin + cell / cells->kinds[dimension];
  int count = 0;
  for (unsigned i = 0; i < PD_CUBE_CORNERS; i++)
    if (corners >> (i ^ i >> 1) & 1)
      nodes[count++] = twins[cells->corner[i ^ i >> 1]];
  return count;
}
