/* Classifies the nodes of a three-dimensional grid by their links, a node in each 32-bit lane.
 *
 *      0  1  2       9 10 11      18 19 20     --> x
 *      3  4  5      12  . 14      21 22 23     |
 *      6  7  8      15 16 17      24 25 26     v y
 *       z - 1           z           z + 1
 *
 * The opposite of d is 26 - d. A shift by 1, 3 or 9 moves a whole set one step along x, y or z,
 * once the side that would wrap is masked off, so a link's components are flooded by shifting.
 *
 * Such a step leads from an axis to a face's diagonal and from there to a corner, as from an edge
 * at the node to a face and then to a solid cell. The lower link is connected through edges and
 * faces, and the higher link through the faces and solids that are still absent. */
#include "persistence/compare.h"

/* The coordinates of a vector of nodes, and how they change from one vector to the next. */
typedef struct {
  vi at[3];
  int32_t stride[3];
} shell_cursor;

PD_INLINE vi shell_load(const uint32_t *from) {
  vi lanes;
  memcpy(&lanes, from, sizeof lanes);
  return lanes;
}

PD_INLINE shell_cursor shell_cursor_at(const int32_t *size, int32_t node) {
  shell_cursor cursor = {.stride = {VF % size[0], VF / size[0] % size[1], VF / size[0] / size[1]}};
  int32_t at[3] = {node % size[0], node / size[0] % size[1], node / size[0] / size[1]};
  for (int lane = 0; lane < VF; lane++) {
    for (int axis = 0; axis < 3; axis++)
      cursor.at[axis][lane] = at[axis];
    for (int axis = 0; axis < 3 && ++at[axis] == size[axis]; axis++)
      at[axis] = 0;
  }
  return cursor;
}

/* Returns the directions that leave the grid, and PD_HUB at an even node, and moves on. */
PD_INLINE vi shell_advance(shell_cursor *cursor, const int32_t *size) {
  const int32_t before[] = {PD_X_BEFORE, PD_Y_BEFORE, PD_Z_BEFORE};
  const int32_t after[] = {PD_X_AFTER, PD_Y_AFTER, PD_Z_AFTER};
  vi place = (~(cursor->at[0] ^ cursor->at[1] ^ cursor->at[2]) & 1) << PD_CENTRE, carry = {0};
  PD_UNROLL
  for (int axis = 0; axis < 3; axis++) {
    const vi at = cursor->at[axis], next = at + cursor->stride[axis] - carry;
    place |= ((at == 0) & before[axis]) | ((at == size[axis] - 1) & after[axis]);
    carry = next >= size[axis];
    cursor->at[axis] = next - (carry & size[axis]);
  }
  return place;
}

/* Fills `lower` as pd_relief has it, and `outside` with the directions that leave the grid. Below
 * the centre a mark is the earlier neighbour's, and says that the node is less: hence `flip`. */
PD_INLINE void shell_gather(const pd_lattice *lattice, const uint32_t *marks, int32_t first,
                            int32_t count, uint32_t *lower, uint32_t *outside) {
  const int32_t flip = (PD_HUB - 1) ^ (lattice->superlevel ? PD_SHELL : 0);
  const int32_t hubs = lattice->cubical ? 0 : PD_HUB;
  shell_cursor cursor = shell_cursor_at(lattice->size, first);
  for (int32_t i = 0; i < count; i += VF) {
    vi less = shell_load(marks + i) & -PD_HUB;
    PD_UNROLL
    for (int earlier = 0; earlier < PD_CENTRE; earlier++)
      less |= shell_load(marks + i + lattice->offset[earlier]) & 1 << earlier;
    const vi place = shell_advance(&cursor, lattice->size), beyond = place & PD_SHELL;
    const vi mask = ((less ^ flip) & ~beyond) | (place & hubs);
    memcpy(lower + i, &mask, sizeof mask);
    memcpy(outside + i, &beyond, sizeof beyond);
  }
}

/* Spreads `set` through `passable` by one step along each axis in turn. */
PD_INLINE vi shell_spread(vi set, vi passable) {
  set |= ((set & ~PD_Z_AFTER) << 9 | set >> 9) & passable;
  set |= (set << 3 & (passable & ~PD_Y_BEFORE)) | (set >> 3 & (passable & ~PD_Y_AFTER));
  return set | (set << 1 & (passable & ~PD_X_BEFORE)) | (set >> 1 & (passable & ~PD_X_AFTER));
}

/* Grows `flooded` through its component, or until it holds all the candidates. */
PD_INLINE vi shell_flood(vi flooded, vi candidates, vi passable) {
  for (vi grown = candidates; link_bits(grown & ((candidates & ~flooded) != 0));) {
    const vi before = flooded;
    flooded = shell_spread(shell_spread(before, passable), passable);
    grown = flooded ^ before;
  }
  return flooded;
}

/* The first of `candidates` in each component of `passable` that holds one. `flooded` is a part of
 * the first component. */
PD_INLINE vi shell_seeds(vi flooded, vi candidates, vi passable) {
  vi seeds = candidates & -candidates;
  while (link_bits(candidates & ~flooded)) {
    candidates &= ~shell_flood(flooded, candidates, passable);
    flooded = candidates & -candidates;
    seeds |= flooded;
  }
  return seeds;
}

/* `steps` is never empty, and its lowest bit is read from a float's exponent. */
PD_INLINE void shell_record(const pd_slope *slope, int32_t node, vi steps, vi seeds) {
  const vi lowest = steps & -steps;
  const vi way = ((vi) __builtin_convertvector(lowest, vf) >> 23) - 127;
  link_store_bytes(slope->way + node, way);
  const uint64_t saddles = link_bits(seeds & (seeds - 1)),
                 extrema = link_bits(lowest & 1 << PD_STAY);
  if (saddles | extrema) {
    memcpy(slope->note + node, &seeds, sizeof seeds);
    slope->saddles[node / PD_WORD] |= saddles << node % PD_WORD;
    slope->extrema[node / PD_WORD] |= extrema << node % PD_WORD;
  }
}

/* Away from a hub, a direction stands for the edge, face or solid cell that lies that way, which
 * is absent if any of its nodes is higher. At a hub the corners join the diagonals round them. */
PD_INLINE void shell_side(bool uphill, bool cubical, vi lower, vi *steps, vi *passable) {
  const vi hub = (lower & PD_HUB) != 0, joined = (hub & PD_DIAGONAL) | PD_AXIAL;
  const vi higher = ~lower & (cubical ? (vi){0} + PD_SHELL : joined);
  const vi absent = higher | shell_spread(higher & PD_AXIAL, ~hub & PD_DIAGONAL);
  *steps = uphill ? higher : lower & joined;
  *passable = uphill ? shell_spread(absent, (vi){0} + PD_CORNERS)
                     : ~absent & PD_SHELL & (hub | ~PD_CORNERS);
}

/* The rounds that settle nearly every link of a smooth grid run over the whole block in turn, so
 * that no vector waits for its own last step. */
PD_INLINE void shell_classify(pd_slope slope, bool uphill, bool cubical, int32_t first,
                              int32_t count, const uint32_t *lower, const uint32_t *outside) {
  vi steps[PD_BLOCK / VF], passable[PD_BLOCK / VF], flooded[PD_BLOCK / VF];
  const int32_t vectors = count / VF;
  for (int32_t i = 0; i < vectors; i++) {
    shell_side(uphill, cubical, shell_load(lower + i * VF), &steps[i], &passable[i]);
    flooded[i] = steps[i] & -steps[i];
  }
  for (int round = 0; round < 3; round++)
    for (int32_t i = 0; i < vectors; i++)
      flooded[i] = shell_spread(flooded[i], passable[i]);
  for (int32_t i = 0; i < vectors; i++) {
    vi seeds = shell_seeds(flooded[i], steps[i], passable[i]), ways = steps[i] | 1 << PD_STAY;
    if (uphill) {
      const vi beyond = shell_load(outside + i * VF);
      ways = (ways & (beyond == 0)) | 1 << PD_OUTSIDE;
      seeds = (seeds & ~beyond) | (((seeds & beyond) != 0) & 1 << PD_OUTSIDE);
    }
    shell_record(&slope, first + i * VF, ways, seeds);
  }
}

PD_KERNEL(void, pd_scan_shells)
(const pd_lattice *shared, const pd_relief *relief, const void *marks, int32_t first, int32_t end) {
  const pd_lattice lattice = *shared; /* a copy, which the stores cannot alias */
  uint32_t own[PD_BLOCK], outside[PD_BLOCK];
  uint32_t *const lower = relief->lower ? relief->lower + first : own;
  shell_gather(&lattice, marks, first, end - first, lower, outside);
  shell_classify(relief->down, false, lattice.cubical, first, end - first, lower, outside);
  if (relief->up.way)
    shell_classify(relief->up, true, lattice.cubical, first, end - first, lower, outside);
}
