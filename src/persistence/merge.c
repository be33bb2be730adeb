/* Union-find over the basins of a slope.
 *
 * Each arm of a saddle joins two basins, which are found by following the slope's ways. The arms
 * are swept in order, and the younger of two basins that meet dies there. Downhill this gives
 * dimension 0. Uphill, with the outside as the oldest basin, it gives the top dimension with birth
 * and death exchanged. Time is linear in the saddles, plus the nodes on their paths, each once.
 * On a noisy grid no branch can be predicted, so the inner loops avoid branches. */
#include "persistence/merge.h"

#include "core/forest.h"

/* A batch of arms is enough for their loads to overlap, and after ROUNDS most are at a root. */
enum { BATCH = 64, ROUNDS = 2 };

/* The ends are nodes at first, and then their basins. Once swept, they are equal if the arm was
 * idle, and are then its turn. */
typedef struct {
  pd_arm arm;
  int32_t end[2];
} bridge;

typedef struct {
  double height; /* the value, negated if the sweep is reversed */
  int32_t node;
} extremum;

/* Basin 0 is the outside, and the others are numbered in the order of their nodes. */
typedef struct {
  int32_t *parent;
  extremum *origin;
  bridge *bridges;
  bool uphill;
  bool reversed; /* the sweep runs against the order of value and index */
  pd_pair_list pairs;
  int32_t idle_count;
} forest;

pd_merges pd_new_merges(pd_work *work, const pd_lattice *lattice, const pd_slope *slope,
                        pd_pair_list *pairs, bool keep_idle) {
  pd_merges merges = {.pairs = pairs};
  for (int32_t word = 0; word < lattice->words; word++) {
    pd_poll_at(work, (size_t)word);
    if (slope->extrema[word])
      merges.extremum_count += (size_t)__builtin_popcountll(slope->extrema[word]);
    for (uint64_t bits = slope->saddles[word]; bits; bits &= bits - 1)
      merges.arm_count += pd_count_bits(slope->note[pd_first_node((size_t)word, bits)]) - 1;
  }
  pairs->entries = pd_grow(work, pairs->entries, merges.extremum_count + 1, sizeof(pd_keyed));
  if (keep_idle)
    merges.idle = PD_NEW(work, pd_idle_arm, merges.arm_count + 1);
  return merges;
}

/* The first component is the outside, if that is one. A saddle beside it has the way out. */
static void list_bridges(pd_work *work, const pd_lattice *lattice, const pd_slope *slope,
                         bridge *bridges) {
  for (int32_t word = 0; word < lattice->words; word++) {
    pd_poll_at(work, (size_t)word);
    for (uint64_t bits = slope->saddles[word]; bits; bits &= bits - 1) {
      const int32_t node = pd_first_node((size_t)word, bits);
      uint32_t seeds = slope->note[node];
      const int first = seeds >> PD_OUTSIDE ? PD_OUTSIDE : __builtin_ctz(seeds);
      seeds ^= 1U << first;
      do {
        const int seed = __builtin_ctz(seeds);
        *bridges++ = (bridge){(pd_arm)node * PD_DIRECTIONS + (pd_arm)seed,
                              {node + lattice->offset[first], node + lattice->offset[seed]}};
      } while (seeds &= seeds - 1);
    }
  }
}

/* From here on, the note of a node whose way is PD_STAY is its basin. */
static void list_basins(pd_work *work, const pd_lattice *lattice, const pd_slope *slope,
                        const forest *basins) {
  const double sign = basins->reversed ? -1 : 1;
  int32_t basin = 1;
  basins->parent[0] = 0;
  basins->origin[0] = (extremum){-INFINITY, 0};
  for (int32_t word = 0; word < lattice->words; word++) {
    pd_poll_at(work, (size_t)word);
    for (uint64_t bits = slope->extrema[word]; bits; bits &= bits - 1, basin++) {
      const int32_t node = pd_first_node((size_t)word, bits);
      basins->parent[basin] = basin;
      basins->origin[basin] = (extremum){sign * lattice->values[node], node};
      slope->note[node] = (uint32_t)basin;
    }
  }
}

/* Follows a path and marks it with its basin, so that it is never walked again. A straight
 * stretch has its own loop, in which no step waits for the one before. */
static int32_t walk(const int32_t *offset, const pd_slope *slope, int32_t node) {
  uint8_t *const way = slope->way;
  uint32_t *const note = slope->note;
  int32_t end = node;
  for (int heading = way[end]; heading < PD_STAY; heading = way[end])
    for (const int32_t step = offset[heading]; way[end] == heading;)
      end += step;
  const uint32_t basin = way[end] == PD_STAY ? note[end] : 0;
  for (int heading = way[node]; heading < PD_STAY; heading = way[node])
    for (const int32_t step = offset[heading]; way[node] == heading; node += step) {
      way[node] = PD_STAY;
      note[node] = basin;
    }
  return (int32_t)basin;
}

/* On a torus each ghost is a basin, which from the start is part of its twin's. */
static void join_ghosts(pd_work *work, const pd_lattice *lattice, const pd_slope *slope,
                        const forest *basins, size_t count) {
  for (size_t basin = 1; basin <= count; basin++) {
    pd_poll_at(work, basin);
    const int32_t node = basins->origin[basin].node;
    if (lattice->twin[node] != node)
      basins->parent[basin] = walk(lattice->offset, slope, lattice->twin[node]);
  }
}

/* Most paths of a rough grid end within a few steps, which a batch takes side by side. */
static void find_basins(const int32_t *offset, const pd_slope *slope, bridge *bridges,
                        size_t count) {
  const uint8_t *const way = slope->way;
  for (int round = 0; round < ROUNDS; round++)
    for (size_t i = 0; i < count; i++) {
      int32_t *const end = bridges[i].end;
      const int32_t a = end[0] + offset[way[end[0]]], b = end[1] + offset[way[end[1]]];
      end[0] = a + offset[way[a]];
      end[1] = b + offset[way[b]];
    }
  for (size_t i = 0; i < count; i++)
    for (int side = 0; side < 2; side++) {
      int32_t *const end = &bridges[i].end[side];
      *end = way[*end] == PD_STAY ? (int32_t)slope->note[*end] : walk(offset, slope, *end);
    }
}

/* Joins two roots, which may be the same, at a saddle of the given height. Ties go by the order of
 * the nodes, in which the outside stays first even when a reversed sweep negates the numbers. */
static inline void join(forest *basins, int32_t a, int32_t b, pd_arm arm, double height) {
  const double first = basins->origin[a].height, second = basins->origin[b].height;
  const uint32_t sign = basins->reversed ? UINT32_MAX : 1;
  const bool a_older =
      (first < second) | ((first == second) & (sign * (uint32_t)a < sign * (uint32_t)b));
  const int32_t dying = a ^ ((a ^ b) & -(int32_t)a_older);
  const extremum born = basins->origin[dying];
  basins->parent[dying] = a ^ b ^ dying;
  basins->pairs.entries[basins->pairs.count] =
      basins->uphill ? pd_pair_entry(height - born.height, pd_arm_node(arm), born.node)
                     : pd_pair_entry(height - born.height, born.node, pd_arm_node(arm));
  basins->pairs.count += (a != b) & (height > born.height);
}

/* The whole batch climbs towards its roots first, so that the loads overlap. */
static void cross_batch(forest *shared, const pd_keyed *order, size_t left) {
  const size_t count = left < BATCH ? left : BATCH;
  forest basins = *shared;
  int32_t *const parent = basins.parent;
  int32_t above[2 * BATCH], top[2 * BATCH];
  for (size_t i = 0; i < count; i++)
    memcpy(top + 2 * i, basins.bridges[order[i].item].end, 2 * sizeof *top);
  for (size_t i = 0; i < 2 * count; i++)
    above[i] = parent[top[i]];
  for (size_t i = 0; i < 2 * count; i++)
    top[i] = parent[parent[above[i]]];
  for (size_t i = 0; i < 2 * count; i++) {
    top[i] = parent[top[i]];
    __builtin_prefetch(&basins.origin[top[i]]);
  }
  for (size_t i = 0; i < count; i++) {
    if (i + BATCH < left)
      __builtin_prefetch(&basins.bridges[order[i + BATCH].item]);
    bridge *const crossed = &basins.bridges[order[i].item];
    const int32_t a = pd_find_root(parent, top[2 * i]), b = pd_find_root(parent, top[2 * i + 1]);
    parent[crossed->end[0]] = parent[above[2 * i]] = a;
    parent[crossed->end[1]] = parent[above[2 * i + 1]] = b;
    crossed->end[0] = basins.idle_count;
    crossed->end[1] = basins.idle_count ^ a ^ b;
    basins.idle_count += a == b;
    join(&basins, a, b, crossed->arm, pd_key_value(order[i].key));
  }
  *shared = basins;
}

static double height_of(const pd_lattice *lattice, const forest *basins, size_t link) {
  const double value = lattice->values[pd_arm_node(basins->bridges[link].arm)];
  return basins->reversed ? -value : value;
}

/* A bridge within one basin is idle from the start, and is swept only if `all` need a turn. */
static void sweep_sorted(pd_work *work, const pd_lattice *lattice, forest *basins, size_t arms,
                         bool all) {
  pd_keyed *const order = PD_NEW(work, pd_keyed, arms);
  size_t count = 0;
  for (size_t i = 0; i < arms; i++) {
    pd_poll_at(work, i);
    const size_t link = basins->reversed ? arms - 1 - i : i;
    order[count] = (pd_keyed){pd_key(height_of(lattice, basins, link)), link};
    count += all | (basins->bridges[link].end[0] != basins->bridges[link].end[1]);
  }
  pd_sort(work, order, count);
  for (size_t i = 0; i < count; i += BATCH) {
    pd_poll_at(work, i + BATCH - 1);
    cross_batch(basins, order + i, count - i);
  }
}

static void list_idle(pd_work *work, const bridge *bridges, pd_merges *merges) {
  size_t count = 0;
  for (size_t i = 0; merges->idle && i < merges->arm_count; i++) {
    pd_poll_at(work, i);
    merges->idle[count] = (pd_idle_arm){bridges[i].arm, (uint32_t)bridges[i].end[0]};
    count += bridges[i].end[0] == bridges[i].end[1];
  }
  merges->idle_count = count;
  for (size_t i = 0; merges->idle_nodes && i < merges->arm_count; i++) {
    const uint32_t node = (uint32_t)pd_arm_node(bridges[i].arm);
    merges->idle_nodes[node / PD_WORD] |= (uint64_t)(bridges[i].end[0] == bridges[i].end[1])
                                          << node % PD_WORD;
  }
}

void pd_merge_basins(pd_work *work, const pd_lattice *lattice, const pd_slope *slope, bool uphill,
                     pd_merges *merges) {
  const size_t mark = pd_mark(work), arms = merges->arm_count;
  forest basins = {
      .uphill = uphill, .reversed = lattice->superlevel != uphill, .pairs = *merges->pairs};
  basins.parent = PD_NEW(work, int32_t, merges->extremum_count + 1);
  basins.origin = PD_NEW(work, extremum, merges->extremum_count + 1);
  basins.bridges = PD_NEW(work, bridge, arms);
  list_bridges(work, lattice, slope, basins.bridges);
  list_basins(work, lattice, slope, &basins);
  if (lattice->twin)
    join_ghosts(work, lattice, slope, &basins, merges->extremum_count);
  for (size_t i = 0; i < arms; i += BATCH) {
    pd_poll_at(work, i + BATCH - 1);
    find_basins(lattice->offset, slope, basins.bridges + i, arms - i < BATCH ? arms - i : BATCH);
  }
  sweep_sorted(work, lattice, &basins, arms, merges->idle);
  list_idle(work, basins.bridges, merges);
  *merges->pairs = basins.pairs;
  if (!uphill)
    merges->survivor = basins.origin[pd_find_root(basins.parent, 1)].node;
  pd_release(work, mark);
}
