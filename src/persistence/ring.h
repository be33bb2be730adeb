/* Classifies the nodes of a plane by their links, a node in each byte of a vector.
 *
 *     0 1 2    --> x      The directions form a ring, so a rotation of the byte steps round it, a
 *     7 . 3    |          link's components are runs of bits, and the opposite of d is d + 4.
 *     6 5 4    v y
 *
 * `present` is the lower link. An axis is in it if that neighbour is lower. A diagonal is in it
 *
 *     at a hub           if that neighbour is lower;
 *     at other nodes     if both axes beside it are, for it stands for the triangle between them;
 *     in a cubical grid  if it and both axes are, for it stands for the square;
 *     among pixels       if it or either axis is, for it stands for the corner that they share.
 *
 * The rest of the ring is the higher link. `down` and `up` are the neighbours to which a path may
 * step on either side. */
#include "persistence/compare.h"

typedef uint8_t ring __attribute__((vector_size(PD_VECTOR_BYTES)));
typedef uint16_t ring_pairs __attribute__((vector_size(PD_VECTOR_BYTES))); /* bytes cannot shift */

enum { RINGS = PD_VECTOR_BYTES };

PD_INLINE ring ring_load(const uint8_t *from) {
  ring lanes;
  memcpy(&lanes, from, sizeof lanes);
  return lanes;
}

/* Bit i is set where lane i is zero. */
PD_INLINE uint64_t ring_empty_bits(ring set) {
#if PD_VECTOR_BYTES == 64
  return _mm512_testn_epi8_mask((__m512i)set, (__m512i)set);
#elif PD_VECTOR_BYTES == 32
  return (uint32_t)_mm256_movemask_epi8((__m256i)(set == 0));
#elif defined(PD_X86)
  return (uint32_t)_mm_movemask_epi8((__m128i)(set == 0));
#else
  const ring weights = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
  const vl halves = (vl)((ring)(set == 0) & weights);
  const uint64_t sum_bytes = 0x0101010101010101;
  return (uint64_t)halves[0] * sum_bytes >> 56 | (uint64_t)halves[1] * sum_bytes >> 56 << 8;
#endif
}

PD_INLINE ring ring_next(ring set) {
  return (set + set) | ((ring)((ring_pairs)set >> 7) & 1);
}

PD_INLINE ring ring_previous(ring set) {
  return ((ring)((ring_pairs)set >> 1) & 0x7F) | ((ring)((ring_pairs)set << 7) & 0x80);
}

/* All ones in the first `count` lanes; `count` may be negative or large. */
PD_INLINE ring ring_first_lanes(int32_t count) {
  static const int64_t ones[16] = {-1, -1, -1, -1, -1, -1, -1, -1};
  return ring_load((const uint8_t *)ones + 64 - (count < 0 ? 0 : count > RINGS ? RINGS : count));
}

/* The way is the lowest of the `steps`, whose three digits are read off by 0xAA, 0xCC and 0xF0.
 * `edge` is all ones where it leads out of the grid. Two or more `seeds` make a saddle. */
PD_INLINE void ring_record(const pd_slope *slope, int32_t node, ring steps, ring seeds,
                           ring outside, ring edge) {
  const ring lowest = steps & -steps;
  const ring way = ((ring)((lowest & 0xAA) != 0) & 1) | ((ring)((lowest & 0xCC) != 0) & 2) |
                   ((ring)((lowest & 0xF0) != 0) & 4) | ((ring)(steps == 0) & PD_STAY);
  const ring final = (way & ~edge) | (edge & PD_OUTSIDE);
  memcpy(slope->way + node, &final, sizeof final);
  uint64_t saddles = ring_empty_bits(seeds & (seeds - 1)) ^ UINT64_MAX >> (64 - RINGS);
  slope->extrema[node / PD_WORD] |= ring_empty_bits(steps | edge) << node % PD_WORD;
  slope->saddles[node / PD_WORD] |= saddles << node % PD_WORD;
  for (; saddles; saddles &= saddles - 1) {
    const int lane = __builtin_ctzll(saddles);
    const uint32_t beyond = seeds[lane] & outside[lane];
    slope->note[node + lane] = (seeds[lane] ^ beyond) | (uint32_t)(beyond != 0) << PD_OUTSIDE;
  }
}

/* The first real neighbour in each run of `set`. A run that starts at a diagonal which is not
 * among the `steps` goes on to an axis which is. */
PD_INLINE ring ring_seeds(ring set, ring steps) {
  const ring starts = set & ~ring_next(set);
  return (starts & steps) | ring_next(starts & ~steps);
}

PD_INLINE void ring_classify(const pd_lattice *lattice, const pd_relief *relief, int32_t node,
                             ring lower, ring outside, ring hub) {
  const ring before = ring_next(lower), after = ring_previous(lower);
  ring down, up, present;
  if (lattice->pixels) {
    down = lower;
    up = ~lower & PD_RING_AXES;
    present = lower | ((before | after) & PD_RING_DIAGONALS);
  } else {
    const ring joined = (hub & PD_RING_DIAGONALS) | PD_RING_AXES;
    down = lower & joined;
    up = lattice->cubical ? ~lower : ~lower & joined;
    present = down | (before & after & ~joined & ~up);
  }
  ring_record(&relief->down, node, down, ring_seeds(present, down), (ring){0}, (ring){0});
  if (relief->up.way)
    ring_record(&relief->up, node, up, ring_seeds(~present, up), outside, (ring)(outside != 0));
}

/* A node's own marks say which later neighbours are less. For directions 7, 0, 1 and 2 the earlier
 * neighbour's mark says that the node is less, so `flip` turns those four over, which also sends
 * ties to the smaller index. A superlevel sweep turns over the other four instead. */
PD_KERNEL(void, pd_scan_rings)
(const pd_lattice *shared, const pd_relief *output, const void *marks, int32_t first, int32_t end) {
  const pd_lattice lattice = *shared; /* copies, which the stores cannot alias */
  const pd_relief relief = *output;
  const int32_t row = lattice.size[0], above = lattice.farthest - 1, period = 2 * row;
  const uint8_t flip = lattice.superlevel ? PD_RING_LATER : (uint8_t)~PD_RING_LATER;
  const uint8_t *own = marks;
  int32_t phase = first % period;
  for (int32_t node = first; node < end; node += RINGS, own += RINGS) {
    const ring less = (ring_load(own) & PD_RING_LATER) | (ring_load(own - 1) & 0x80) |
                      (ring_load(own - above - 1) & 1) | (ring_load(own - above) & 2) |
                      (ring_load(own - above + 1) & 4);
    const ring place = ring_load(lattice.two_rows + phase);
    const ring outside = (place & (PD_RING_X_BEFORE | PD_RING_X_AFTER)) |
                         (ring_first_lanes(row - node) & PD_RING_Y_BEFORE) |
                         (~ring_first_lanes(lattice.count - row - node) & PD_RING_Y_AFTER);
    ring_classify(&lattice, &relief, node, (less ^ flip) & ~outside, outside,
                  (ring)((place & PD_RING_HUB) != 0));
    phase += RINGS % period;
    phase -= phase >= period ? period : 0;
  }
}
