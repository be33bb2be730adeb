/* The scan that classifies every node by its link, one vector of nodes at a time.
 *
 * The grid is read as one flat array, so thin grids cost no more than square ones: neighbours that
 * wrap round an edge are compared like the rest and then masked out. The components of a link are
 * runs of a ring in two dimensions, and are flooded by shifts of the mask in three. */
#include "persistence/lattice.h"
#include "simd/vector.h"

typedef uint8_t link_bytes __attribute__((vector_size(VF)));

/* The coordinates of a vector of nodes, and how they change from one vector to the next. */
typedef struct {
  vi at[3];
  int32_t stride[3];
} link_cursor;

/* One side of a link: the neighbours that a path may step to, and one in each component. */
typedef struct {
  vi steps, seeds;
} link_side;

/* Bit i is set where lane i of a comparison holds. */
PD_INLINE unsigned link_bits(vi holds) {
#if PD_VECTOR_BYTES == 64
  return _mm512_movepi32_mask((__m512i)holds);
#elif PD_VECTOR_BYTES == 32
  return (unsigned)_mm256_movemask_ps((__m256)holds);
#else
  const vi bits = holds & (vi){1, 2, 4, 8};
  return (unsigned)(bits[0] | bits[1] | bits[2] | bits[3]);
#endif
}

PD_INLINE vi link_narrow(vl first, vl second) {
#if PD_VECTOR_BYTES == 64
  const vi even = {0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30};
  return (vi)_mm512_permutex2var_epi32((__m512i)first, (__m512i)even, (__m512i)second);
#elif PD_VECTOR_BYTES == 32
  const __m256 halves = _mm256_shuffle_ps((__m256)first, (__m256)second, 0x88);
  return (vi)_mm256_permute4x64_epi64((__m256i)halves, 0xD8);
#else
  return (vi){(int32_t)first[0], (int32_t)first[1], (int32_t)second[0], (int32_t)second[1]};
#endif
}

/* If `guarded`, lanes beyond either end of the grid read as zero. */
PD_INLINE vd link_load(const pd_lattice *lattice, int32_t node, bool guarded) {
  if (!guarded || (node >= 0 && node + VD <= lattice->count))
    return vd_load(lattice->values + node);
  double lanes[VD] = {0};
  for (int32_t i = node < 0 ? -node : 0; i < VD && node + i < lattice->count; i++)
    lanes[i] = lattice->values[node + i];
  return vd_load(lanes);
}

/* Adds `bit` where the neighbour precedes the node in the order of value and index. */
PD_INLINE vl link_compare(vl mask, vd neighbour, vd own, bool earlier, int64_t bit) {
#if PD_VECTOR_BYTES == 64
  const __mmask8 precedes = earlier ? _mm512_cmp_pd_mask(own, neighbour, _CMP_GE_OQ)
                                    : _mm512_cmp_pd_mask(own, neighbour, _CMP_GT_OQ);
  return (vl)_mm512_mask_or_epi64((__m512i)mask, precedes, (__m512i)mask, _mm512_set1_epi64(bit));
#else
  return mask | ((earlier ? (vl)(own >= neighbour) : (vl)(own > neighbour)) & bit);
#endif
}

PD_INLINE vi link_preceding(const pd_lattice *lattice, int32_t node, int rank, bool guarded) {
  const vd own[2] = {link_load(lattice, node, guarded), link_load(lattice, node + VD, guarded)};
  const int pairs = rank == 3 ? 13 : rank == 2 ? 4 : 1;
  vl mask[2] = {{0}, {0}};
  PD_UNROLL
  for (int pair = 0; pair < pairs; pair++) {
    const int earlier = rank == 3 ? pair : (pair + 7) % 8;
    const int later = rank == 3 ? 26 - pair : pair + 3;
    const int32_t offset = lattice->offset[later];
    PD_UNROLL
    for (int half = 0; half < 2; half++) {
      const vd before = link_load(lattice, node + half * VD - offset, guarded);
      const vd after = link_load(lattice, node + half * VD + offset, guarded);
      mask[half] = link_compare(mask[half], before, own[half], true, 1 << earlier);
      mask[half] = link_compare(mask[half], after, own[half], false, 1 << later);
    }
  }
  return link_narrow(mask[0], mask[1]);
}

PD_INLINE link_cursor link_cursor_at(const pd_lattice *lattice, int32_t node) {
  const int32_t *const size = lattice->size;
  link_cursor cursor = {.stride = {VF % size[0], VF / size[0] % size[1], VF / size[0] / size[1]}};
  int32_t at[3] = {node % size[0], node / size[0] % size[1], node / size[0] / size[1]};
  for (int lane = 0; lane < VF; lane++) {
    for (int axis = 0; axis < 3; axis++)
      cursor.at[axis][lane] = at[axis];
    for (int axis = 0; axis < 3 && ++at[axis] == size[axis]; axis++)
      at[axis] = 0;
  }
  return cursor;
}

PD_INLINE void link_advance(link_cursor *cursor, const pd_lattice *lattice, int rank) {
  vi carry = {0};
  PD_UNROLL
  for (int axis = 0; axis < rank; axis++) {
    const vi at = cursor->at[axis] + cursor->stride[axis] - carry;
    carry = axis < rank - 1 ? at >= lattice->size[axis] : (vi){0};
    cursor->at[axis] = at - (carry & lattice->size[axis]);
  }
}

/* The directions that leave the grid. */
PD_INLINE vi link_outside(const link_cursor *cursor, const pd_lattice *lattice, int rank) {
  const int32_t ring[3][2] = {{0xC1, 0x1C}, {0x07, 0x70}};
  const int32_t shell[3][2] = {
      {PD_X_BEFORE, PD_X_AFTER}, {PD_Y_BEFORE, PD_Y_AFTER}, {PD_Z_BEFORE, PD_Z_AFTER}};
  vi outside = (vi){0} + (rank == 1 ? 0x77 : 0);
  PD_UNROLL
  for (int axis = 0; axis < rank; axis++) {
    const int32_t *const ends = rank == 3 ? shell[axis] : ring[axis];
    outside |= (cursor->at[axis] == 0) & ends[0];
    outside |= (cursor->at[axis] == lattice->size[axis] - 1) & ends[1];
  }
  return outside;
}

PD_INLINE vi ring_next(vi set) {
  return (set << 1 | set >> 7) & 0xFF;
}

PD_INLINE vi ring_previous(vi set) {
  return (set >> 1 | set << 7) & 0xFF;
}

/* Away from a hub, a diagonal direction stands for the cell between two axes. */
PD_INLINE void ring_sides(vi lower, vi hub, bool cubical, link_side *down, link_side *up) {
  const int32_t axial = 0xAA, diagonal = 0x55;
  const vi joined = (hub & diagonal) | axial;
  const vi between = ring_next(lower) & ring_previous(lower) & ~joined;
  down->steps = lower & joined;
  up->steps = ~lower & (cubical ? (vi){0} + 0xFF : joined);
  const vi present = down->steps | (between & ~up->steps);
  const vi follows = ring_next(present), starts = follows & ~present;
  down->seeds = present & ~follows;
  up->seeds = (starts & up->steps) | ring_next(starts & ~up->steps);
}

/* The cells of the shell that touch `set`, and `set` itself. */
PD_INLINE vi shell_dilate(vi set) {
  return set | (set << 1 & ~PD_X_BEFORE) | (set >> 1 & ~PD_X_AFTER) | (set << 3 & ~PD_Y_BEFORE) |
         (set >> 3 & ~PD_Y_AFTER) | (set & ~PD_Z_AFTER) << 9 | set >> 9;
}

/* The first of `candidates` in each component of `passable` that holds one. */
PD_INLINE vi shell_seeds(vi candidates, vi passable) {
  vi seeds = {0};
  do {
    vi reached = candidates & -candidates, before;
    seeds |= reached;
    do {
      before = shell_dilate(reached) & passable;
      reached = shell_dilate(before) & passable;
    } while (link_bits((reached != before) & ((candidates & ~reached) != 0)));
    candidates &= ~reached;
  } while (link_bits(candidates != 0));
  return seeds;
}

/* Away from a hub, a direction stands for the edge, face or solid cell that lies that way, which
 * is absent if any of its nodes is higher. At a hub the corners join the diagonals round them. */
PD_INLINE void shell_sides(vi lower, vi hub, bool cubical, bool both, link_side *down,
                           link_side *up) {
  const vi joined = (hub & PD_DIAGONAL) | PD_AXIAL;
  down->steps = lower & joined;
  up->steps = ~lower & (cubical ? (vi){0} + PD_SHELL : joined);
  vi absent = up->steps;
  absent |= shell_dilate(absent & PD_AXIAL) & PD_DIAGONAL & ~hub;
  down->seeds = shell_seeds(down->steps, ~absent & PD_SHELL & (hub | ~PD_CORNERS));
  if (both) {
    absent |= shell_dilate(absent) & PD_CORNERS;
    up->seeds = shell_seeds(up->steps, absent);
  }
}

/* Records a side. `steps` is never empty, and its lowest bit is read from a float's exponent. */
PD_INLINE void link_record(const pd_slope *slope, int32_t node, vi steps, vi seeds,
                           uint64_t *extrema, uint64_t *saddles) {
  const vi way = ((vi) __builtin_convertvector(steps & -steps, vf) >> 23) - 127;
  const link_bytes bytes = __builtin_convertvector(way, link_bytes);
  memcpy(slope->way + node, &bytes, sizeof bytes);
  const uint64_t split = link_bits((seeds & (seeds - 1)) != 0);
  if (split)
    memcpy(slope->note + node, &seeds, sizeof seeds);
  *saddles |= split << node % PD_WORD;
  *extrema |= (uint64_t)link_bits(way == PD_STAY) << node % PD_WORD;
}

PD_INLINE void link_scan(const pd_lattice *shared, const pd_relief *output, int32_t first,
                         int32_t end, int rank) {
  const pd_lattice lattice = *shared; /* copies, which the stores below cannot alias */
  const pd_relief relief = *output;
  const int32_t reach = lattice.offset[rank == 3 ? 26 : rank == 2 ? 4 : 3];
  const int32_t all = rank == 3 ? PD_SHELL : 0xFF, flip = lattice.superlevel ? all : 0;
  link_cursor cursor = link_cursor_at(&lattice, first * PD_WORD);
  for (int32_t word = first; word < end; word++) {
    uint64_t extrema[2] = {0}, saddles[2] = {0};
    for (int32_t node = word * PD_WORD; node < (word + 1) * PD_WORD; node += VF) {
      const vi preceding = node >= reach && node + VF + reach <= lattice.count
                               ? link_preceding(&lattice, node, rank, false)
                               : link_preceding(&lattice, node, rank, true);
      const vi outside = link_outside(&cursor, &lattice, rank);
      const vi lower = (preceding ^ flip) & ~outside;
      const vi hub = ((cursor.at[0] ^ cursor.at[1] ^ cursor.at[2]) & 1) < !lattice.cubical;
      link_side down, up = {{0}, {0}};
      if (rank == 3)
        shell_sides(lower, hub, lattice.cubical, relief.up.way, &down, &up);
      else
        ring_sides(lower, hub, lattice.cubical, &down, &up);
      link_record(&relief.down, node, down.steps | 1 << PD_STAY, down.seeds, extrema, saddles);
      if (rank > 1 && relief.up.way) {
        const vi steps = ((up.steps | 1 << PD_STAY) & (outside == 0)) | 1 << PD_OUTSIDE;
        const vi seeds = (up.seeds & ~outside) | (((up.seeds & outside) != 0) & 1 << PD_OUTSIDE);
        link_record(&relief.up, node, steps, seeds, extrema + 1, saddles + 1);
      }
      if (rank == 3 && relief.lower) {
        const vi marked = lower | (hub & PD_HUB);
        memcpy(relief.lower + node, &marked, sizeof marked);
      }
      link_advance(&cursor, &lattice, rank);
    }
    const int32_t beyond = (word + 1) * PD_WORD - lattice.count;
    const uint64_t real = UINT64_MAX >> (beyond > 0 ? beyond : 0);
    relief.down.extrema[word] = extrema[0] & real;
    relief.down.saddles[word] = saddles[0] & real;
    if (relief.up.way) {
      relief.up.extrema[word] = extrema[1] & real;
      relief.up.saddles[word] = saddles[1] & real;
    }
  }
}

PD_KERNEL(void, pd_scan_links)
(const pd_lattice *lattice, const pd_relief *relief, int32_t first, int32_t end) {
  if (lattice->rank == 1)
    link_scan(lattice, relief, first, end, 1);
  else if (lattice->rank == 2)
    link_scan(lattice, relief, first, end, 2);
  else
    link_scan(lattice, relief, first, end, 3);
}

/* Blocks are compared with the best so far, and only the block that holds the best is searched. */
PD_KERNEL(size_t, pd_extreme_node)(const double *values, size_t count, bool smallest) {
  const double sign = smallest ? -1 : 1;
  const size_t block = 16 * VD, whole = count - count % block;
  size_t best = 0, leader = 0;
  double record = sign * values[0];
  for (size_t start = 0; start < whole; start += block) {
    vd most = vd_set(record);
    PD_UNROLL
    for (size_t i = 0; i < block; i += VD)
      most = vd_max(most, sign * vd_load(values + start + i));
    if (vd_less_bits(vd_set(record), most)) {
      leader = start;
      for (int lane = 0; lane < VD; lane++)
        record = most[lane] > record ? most[lane] : record;
    }
  }
  for (best = leader; sign * values[best] != record;)
    best++;
  for (size_t i = whole; i < count; i++)
    if (sign * values[i] > record) {
      record = sign * values[i];
      best = i;
    }
  return best;
}

PD_KERNEL(bool, pd_all_finite)(const double *values, size_t count) {
  vl finite = (vl){0} - 1;
  size_t i = 0;
  for (; i + VD <= count; i += VD)
    finite &= (vl)(vd_abs(vd_load(values + i)) < INFINITY);
  for (; i < count; i++)
    if (!isfinite(values[i]))
      return false;
  return !link_bits((vi)finite == 0);
}
