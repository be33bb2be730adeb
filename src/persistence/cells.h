/* The cells of a torus's complex, with their faces and cofaces, for work that needs the cells
 * themselves. The complex is a repeating pattern, and is never stored.
 *
 * A cell lies in the unit cube whose lowest corner is its anchor, and is a set of that cube's
 * corners; bit a of a corner's number is a step along axis a. Among pixels, a node stands for the
 * lowest corner of its pixel. */
#ifndef PD_PERSISTENCE_CELLS_H
#define PD_PERSISTENCE_CELLS_H

#include "persistence/torus.h"

enum {
  PD_CUBE_CORNERS = 8,
  PD_MOST_KINDS = 10,   /* the triangles of one anchor */
  PD_MOST_INCIDENT = 18 /* the edges at a hub */
};

typedef enum { PD_FACES, PD_COFACES } pd_incidence;

/* The anchor times the number of kinds in the cell's dimension, plus its kind. */
typedef uint32_t pd_cell;

/* Another cell, by the offset of its anchor and its kind. */
typedef struct {
  int32_t offset;
  uint32_t kind;
} pd_cell_step;

typedef struct {
  unsigned corners, span; /* bit sets of corners, and of the axes along which it extends */
  int reach_count;
  int32_t reach[PD_CUBE_CORNERS]; /* the offsets of the nodes that decide when it enters */
  int incident_count[2];
  pd_cell_step incident[2][PD_MOST_INCIDENT];
  pd_cell_step beyond[PD_MOST_INCIDENT]; /* each edge of a node, or each face of a top cell */
} pd_cell_kind;

typedef struct {
  pd_torus torus;
  bool pixels;
  int32_t corner[PD_CUBE_CORNERS]; /* offsets */
  uint32_t kinds[PD_MAX_RANK + 1];
  pd_cell_kind kind[2][PD_MAX_RANK + 1][PD_MOST_KINDS]; /* by the anchor's parity, and dimension */
} pd_complex;

const pd_complex *pd_new_complex(pd_work *work, const pd_torus *torus,
                                 const pd_filtration *filtration);

/* One more than the last cell of a dimension. Those whose anchor is a ghost are not used. */
static inline size_t pd_cell_count(const pd_complex *cells, int dimension) {
  return pd_node_count(&cells->torus.shape) * cells->kinds[dimension];
}

/* A triangulated torus has odd sizes, so a node's index has the parity of its coordinates' sum. */
static inline const pd_cell_kind *pd_kind_of(const pd_complex *cells, int dimension, pd_cell cell) {
  return &cells
              ->kind[cell / cells->kinds[dimension] % 2][dimension][cell % cells->kinds[dimension]];
}

/* A cell enters with the last of its nodes, or with the first of the pixels that it touches. */
static inline int32_t pd_cell_turn(const pd_complex *cells, int dimension, pd_cell cell) {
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

/* Lists the faces or the cofaces of a cell, and counts them. An edge has two ends, and on a torus
 * two top cells meet at each of their faces. So for a node or a top cell, `beyond` may be given,
 * and gets the node or top cell on the other side of each. */
static inline int pd_incident_cells(const pd_complex *cells, int dimension, pd_cell cell,
                                    pd_incidence side, pd_cell *found, pd_cell *beyond) {
  const pd_cell_kind *const kind = pd_kind_of(cells, dimension, cell);
  const uint32_t own = cells->kinds[dimension];
  const uint32_t other = cells->kinds[dimension + (side == PD_FACES ? -1 : 1)];
  const int32_t *const twins = cells->torus.twin + cell / own;
  const int count = kind->incident_count[side];
  for (int i = 0; i < count; i++) {
    found[i] =
        (pd_cell)twins[kind->incident[side][i].offset] * other + kind->incident[side][i].kind;
    if (beyond)
      beyond[i] = (pd_cell)twins[kind->beyond[i].offset] * own + kind->beyond[i].kind;
  }
  return count;
}

/* Lists the nodes of an edge or a face in order round it, and counts them. */
int pd_cell_nodes(const pd_complex *cells, int dimension, pd_cell cell, int32_t *nodes);

#endif
