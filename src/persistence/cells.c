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
  kind->incident[side][kind->incident_count[side]++] = (pd_cell_step){offset, other};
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

/* Of the two cells beside an edge or a face, one is the cell itself, at no offset. */
static void link_beyond(pd_complex *cells, unsigned parity, int dimension, uint32_t own) {
  const pd_incidence out = dimension ? PD_FACES : PD_COFACES,
                     back = dimension ? PD_COFACES : PD_FACES;
  pd_cell_kind *const cell = &cells->kind[parity][dimension][own];
  for (int i = 0; i < cell->incident_count[out]; i++) {
    const pd_cell_step step = cell->incident[out][i];
    const pd_cell_step *const two =
        cells->kind[(parity + step.offset) % 2][dimension ? dimension - 1 : 1][step.kind]
            .incident[back];
    cell->beyond[i] = (pd_cell_step){2 * step.offset + two[0].offset + two[1].offset,
                                     two[0].kind + two[1].kind - own};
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
  for (unsigned parity = 0; parity < 2; parity++) {
    link_beyond(cells, parity, 0, 0);
    for (uint32_t k = 0; k < cells->kinds[torus->shape.rank]; k++)
      link_beyond(cells, parity, torus->shape.rank, k);
  }
  return cells;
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
