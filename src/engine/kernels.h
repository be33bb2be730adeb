/* The vector kernels of the engine. */
#include "engine/lanes.h"

typedef uint64_t engine_words __attribute__((vector_size(PD_VECTOR_BYTES)));

/* Vigna's xorshift128+, whose top 52 bits become a number from 0 to just below 1. */
PD_INLINE vd next_uniform(engine_words state[2]) {
  const engine_words older = state[0] ^ state[0] << 23, newer = state[1];
  state[0] = newer;
  state[1] = older ^ newer ^ older >> 18 ^ newer >> 5;
  return (vd)((state[1] + newer) >> 12 | (engine_words)vd_set(1)) - 1;
}

/* Each unit in turn takes one of the labels that are left, at random. Row g of `remaining` counts
 * those of groups 0 to g. */
PD_KERNEL(void, pd_deal)
(const int *group_size, int groups, size_t units, pd_stream *streams, double *remaining,
 pd_lot (*lot)[PD_LANES]) {
  uint64_t seeds[2][PD_LANES];
  for (int lane = 0; lane < PD_LANES; lane++) {
    for (int word = 0; word < 2; word++) {
      const uint64_t high = pd_random_index(&streams[lane], UINT32_MAX);
      seeds[word][lane] = high << 32 | pd_random_index(&streams[lane], UINT32_MAX);
    }
    for (int g = 0, total = 0; g < groups; g++)
      remaining[g * PD_LANES + lane] = total += group_size[g];
  }
  engine_words state[PD_LANES / VD][2];
  for (int v = 0; v < PD_LANES; v += VD)
    for (int word = 0; word < 2; word++)
      memcpy(&state[v / VD][word], &seeds[word][v], sizeof(engine_words));
  for (size_t u = 0; u < units; u++) {
    PD_EACH_VECTOR(VD) {
      const vd pick = next_uniform(state[v / VD]) * (double)(units - u);
      vl label = {0};
      for (int g = 0; g < groups - 1; g++) {
        const vd below = vd_load(remaining + g * PD_LANES + v);
        const vl passed = (vl)(pick >= below);
        label -= passed;
        vd_store(remaining + g * PD_LANES + v, vd_select(passed, below, below - 1));
      }
      const lots_for_doubles narrow = __builtin_convertvector(label, lots_for_doubles);
      memcpy(&lot[u][v], &narrow, sizeof narrow);
    }
  }
}

/* One vector operation for each group serves all the lanes. Beyond this many groups it is quicker
 * to add each lane to its own group. */
enum { MOST_MASKED_GROUPS = 8 };

PD_KERNEL(void, pd_add_masses)(const pd_round *round, size_t first, size_t end) {
  const pd_pool pool = *round->pool;
  const pd_pack pack = {.repeats = round->pack.repeats, .lot = round->pack.lot};
  const int groups = round->design->groups, *const cell = pool.cell;
  pd_lanes *const mass = round->mass;
  for (size_t row = first; row < end; row++) {
    const float weight = pool.weight ? (float)pool.weight[row] : 1;
    const size_t unit = (size_t)pool.unit[row];
    if (groups > MOST_MASKED_GROUPS) {
      for (int lane = 0; lane < PD_LANES; lane++)
        mass[pack.lot[unit][lane] * pool.cells + (size_t)cell[row]][lane] += weight;
      continue;
    }
    for (int g = 0; g < groups; g++) {
      float *const to = mass[(size_t)g * pool.cells + (size_t)cell[row]];
      PD_EACH_VECTOR(VF)
      vf_store(to + v, vf_load(to + v) + weight * lanes_times(&pack, unit, v, g));
    }
  }
}
