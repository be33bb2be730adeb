/* Union-find over the basins of a slope.
 *
 * Each arm of a saddle joins two basins, which are found by following the slope's ways. The arms
 * are swept in order, and the younger of two basins that meet dies there. Downhill this gives
 * dimension 0. Uphill, with the outside as the oldest basin, it gives the top dimension with birth
 * and death exchanged. Time is linear in the saddles, plus the nodes on their paths, each once. */
#include "persistence/merge.h"

#include "core/sort.h"

enum { POLL_EVERY = 1 << 16, AHEAD = 12 };

typedef struct {
  uint64_t age; /* smaller is older */
  uint32_t parent;
  int32_t node;
} basin;

/* The ends are nodes at first, and then their basins. Basin 0 is the outside. */
typedef struct {
  pd_arm arm;
  int32_t end[2];
} bridge;

static size_t word_count(const pd_lattice *lattice) {
  return ((size_t)lattice->count + PD_WORD - 1) / PD_WORD;
}

static int32_t lowest_node(size_t word, uint64_t bits) {
  return (int32_t)(word * PD_WORD) + __builtin_ctzll(bits);
}

static size_t count_extrema(const pd_lattice *lattice, const pd_slope *slope) {
  size_t count = 0;
  for (size_t word = 0; word < word_count(lattice); word++)
    if (slope->extrema[word])
      count += (size_t)__builtin_popcountll(slope->extrema[word]);
  return count;
}

static size_t count_arms(const pd_lattice *lattice, const pd_slope *slope) {
  size_t count = 0;
  for (size_t word = 0; word < word_count(lattice); word++)
    for (uint64_t bits = slope->saddles[word]; bits; bits &= bits - 1)
      count += (size_t)__builtin_popcount(slope->note[lowest_node(word, bits)]) - 1;
  return count;
}

pd_merges pd_new_merges(pd_work *work, const pd_lattice *lattice, const pd_slope *slope,
                        bool keep_idle) {
  pd_merges merges = {.found.pairs = PD_NEW(work, pd_node_pair, count_extrema(lattice, slope) + 1)};
  if (keep_idle)
    merges.idle = PD_NEW(work, pd_idle_arm, count_arms(lattice, slope) + 1);
  return merges;
}

/* The first component is the outside, if that is one. A saddle beside it has the way out. */
static void list_bridges(const pd_lattice *lattice, const pd_slope *slope, bridge *bridges) {
  for (size_t word = 0; word < word_count(lattice); word++)
    for (uint64_t bits = slope->saddles[word]; bits; bits &= bits - 1) {
      const int32_t node = lowest_node(word, bits);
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

/* From here on, the note of a node whose way is PD_STAY is its basin. */
static void list_basins(const pd_lattice *lattice, const pd_slope *slope, uint64_t flip,
                        basin *basins) {
  uint32_t count = 0;
  basins[count++] = (basin){0};
  for (size_t word = 0; word < word_count(lattice); word++)
    for (uint64_t bits = slope->extrema[word]; bits; bits &= bits - 1, count++) {
      const int32_t node = lowest_node(word, bits);
      basins[count] = (basin){pd_key(lattice->values[node]) ^ flip, count, node};
      slope->note[node] = count;
    }
}

static uint32_t basin_at_end(const pd_slope *slope, int32_t node) {
  return slope->way[node] == PD_STAY ? slope->note[node] : 0;
}

/* Most paths of a rough grid end within a few steps, which are taken without a branch. The rest
 * of a longer path is marked with its basin, so that it is never walked again. */
static uint32_t find_basin(const int32_t *offset, const pd_slope *slope, int32_t node) {
  uint8_t *const way = slope->way;
  for (int step = 0; step < 4; step++)
    node += offset[way[node]];
  int32_t end = node;
  while (way[end] < PD_STAY)
    end += offset[way[end]];
  const uint32_t found = basin_at_end(slope, end);
  while (node != end) {
    const int32_t next = node + offset[way[node]];
    way[node] = PD_STAY;
    slope->note[node] = found;
    node = next;
  }
  return found;
}

static uint32_t find_root(basin *basins, uint32_t at) {
  while (basins[at].parent != at)
    at = basins[at].parent = basins[basins[at].parent].parent;
  return at;
}

void pd_merge_basins(pd_work *work, const pd_lattice *lattice, const pd_slope *slope, bool uphill,
                     pd_merges *merges) {
  const size_t mark = pd_mark(work);
  const bool reversed = lattice->superlevel != uphill;
  const uint64_t flip = reversed ? UINT64_MAX : 0;
  const size_t arms = count_arms(lattice, slope);
  bridge *const bridges = PD_NEW(work, bridge, arms);
  basin *const basins = PD_NEW(work, basin, count_extrema(lattice, slope) + 1);
  pd_keyed *const order = PD_NEW(work, pd_keyed, arms);
  list_bridges(lattice, slope, bridges);
  pd_poll(work);
  list_basins(lattice, slope, flip, basins);
  size_t count = 0;
  for (size_t i = 0; i < arms; i++) {
    if (i % POLL_EVERY == POLL_EVERY - 1)
      pd_poll(work);
    bridge *const link = &bridges[i];
    for (int side = 0; side < 2; side++)
      link->end[side] = (int32_t)find_basin(lattice->offset, slope, link->end[side]);
    order[count] = (pd_keyed){pd_key(lattice->values[link->arm / PD_DIRECTIONS]), i};
    count += merges->idle || link->end[0] != link->end[1];
  }
  pd_sort(work, order, count);
  for (size_t i = 0; i < count; i++) {
    if (i % POLL_EVERY == POLL_EVERY - 1)
      pd_poll(work);
    bridge *const crossed = &bridges[order[reversed ? count - 1 - i : i].item];
    const bridge link = *crossed;
    const uint32_t a = find_root(basins, (uint32_t)link.end[0]);
    const uint32_t b = find_root(basins, (uint32_t)link.end[1]);
    if (a == b) {
      crossed->end[0] = ~(int32_t)merges->idle_count++;
      continue;
    }
    const bool a_older =
        basins[a].age == basins[b].age ? (a < b) != reversed : basins[a].age < basins[b].age;
    basin *const dying = &basins[a_older ? b : a];
    dying->parent = a_older ? a : b;
    const int32_t saddle = (int32_t)(link.arm / PD_DIRECTIONS);
    merges->found.pairs[merges->found.count++] =
        uphill ? (pd_node_pair){saddle, dying->node} : (pd_node_pair){dying->node, saddle};
  }
  for (size_t i = 0, idle = 0; merges->idle && i < arms; i++) {
    merges->idle[idle] = (pd_idle_arm){bridges[i].arm, (uint32_t)~bridges[i].end[0]};
    idle += bridges[i].end[0] < 0;
  }
  if (!uphill)
    merges->survivor = basins[find_root(basins, 1)].node;
  pd_release(work, mark);
}
