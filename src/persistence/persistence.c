/* Persistence of the lower-star filtration of a grid, without building the complex.
 *
 * One vector scan finds the extrema and saddles, and union-find pairs them in dimension 0 and the
 * top dimension. Conventions are in lattice.h. Memory is linear in the nodes. */
#include "persistence/persistence.h"

#include "core/parallel.h"
#include "core/sort.h"
#include "persistence/loops.h"

#include <math.h>

enum { WORDS_PER_TASK = 256 };

typedef struct {
  pd_lattice lattice;
  pd_relief relief;
  pd_merges merges[2];
  int32_t words;
} job;

static pd_lattice new_lattice(const double *values, const pd_shape *shape,
                              const pd_filtration *filtration) {
  pd_lattice lattice = {.values = values,
                        .size = {1, 1, 1},
                        .count = (int32_t)pd_node_count(shape),
                        .superlevel = filtration->superlevel,
                        .cubical = filtration->cubical};
  for (int axis = 0; axis < PD_MAX_RANK; axis++)
    if (shape->size[axis] > 1)
      lattice.size[lattice.rank++] = (int32_t)shape->size[axis];
  lattice.rank += lattice.rank == 0;
  const int32_t row = lattice.size[0], plane = row * lattice.size[1];
  const int32_t ring[8] = {-row - 1, -row, 1 - row, 1, row + 1, row, row - 1, -1};
  if (lattice.rank < 3)
    memcpy(lattice.offset, ring, sizeof ring);
  else
    for (int way = 0; way < PD_STAY; way++)
      lattice.offset[way] = way % 3 - 1 + (way / 3 % 3 - 1) * row + (way / 9 - 1) * plane;
  return lattice;
}

static pd_slope new_slope(pd_work *work, size_t words) {
  pd_slope slope;
  slope.way = PD_NEW(work, uint8_t, words * PD_WORD);
  slope.note = PD_NEW(work, uint32_t, words * PD_WORD);
  slope.extrema = PD_NEW(work, uint64_t, words);
  slope.saddles = PD_NEW(work, uint64_t, words);
  return slope;
}

static void scan_task(pd_work *work, size_t item, void *context) {
  (void)work;
  const job *const grid = context;
  const int32_t first = (int32_t)item * WORDS_PER_TASK;
  const int32_t end = first + WORDS_PER_TASK < grid->words ? first + WORDS_PER_TASK : grid->words;
  PD_DISPATCH(pd_scan_links)(&grid->lattice, &grid->relief, first, end);
}

static void merge_task(pd_work *work, size_t item, void *context) {
  job *const grid = context;
  const pd_slope *const slope = item ? &grid->relief.up : &grid->relief.down;
  pd_merge_basins(work, &grid->lattice, slope, item, &grid->merges[item]);
}

static pd_pairs new_pairs(pd_work *work, size_t count) {
  pd_pairs pairs = {0};
  pairs.birth = PD_NEW(work, double, count);
  pairs.death = PD_NEW(work, double, count);
  pairs.birth_node = PD_NEW(work, int32_t, count);
  pairs.death_node = PD_NEW(work, int32_t, count);
  return pairs;
}

static void append_pair(pd_pairs *pairs, const double *values, int32_t birth, int32_t death) {
  const size_t at = pairs->count++;
  pairs->birth[at] = values[birth];
  pairs->death[at] = values[death];
  pairs->birth_node[at] = birth;
  pairs->death_node[at] = death;
}

static void append_longest_first(pd_work *work, pd_pairs *pairs, const double *values,
                                 pd_pair_list found, double dust) {
  const size_t mark = pd_mark(work);
  pd_keyed *const order = PD_NEW(work, pd_keyed, found.count);
  size_t count = 0;
  for (size_t i = 0; i < found.count; i++) {
    const pd_node_pair pair = found.pairs[i];
    const double length = fabs(values[pair.death] - values[pair.birth]);
    order[count] = (pd_keyed){~pd_key(length), (uint64_t)pair.birth << 32 | (uint64_t)pair.death};
    count += length > dust;
  }
  pd_sort(work, order, count);
  for (size_t i = 0; i < count; i++)
    append_pair(pairs, values, (int32_t)(order[i].item >> 32), (int32_t)order[i].item);
  pd_release(work, mark);
}

pd_diagram pd_persistence(pd_work *work, const double *values, const pd_shape *shape,
                          const pd_filtration *filtration) {
  job grid = {.lattice = new_lattice(values, shape, filtration)};
  const pd_lattice *const lattice = &grid.lattice;
  const int top = lattice->rank - 1;
  const bool uphill = top > 0 && filtration->max_dimension > 0;
  grid.words = (lattice->count + PD_WORD - 1) / PD_WORD;
  grid.relief.down = new_slope(work, (size_t)grid.words);
  if (uphill)
    grid.relief.up = new_slope(work, (size_t)grid.words);
  const bool loops = uphill && top == 2;
  if (loops)
    grid.relief.lower = PD_NEW(work, uint32_t, (size_t)grid.words * PD_WORD);
  pd_parallel_for(work, ((size_t)grid.words + WORDS_PER_TASK - 1) / WORDS_PER_TASK,
                  1e-9 * lattice->count, scan_task, &grid);
  grid.merges[0] = pd_new_merges(work, lattice, &grid.relief.down, loops);
  if (uphill)
    grid.merges[1] = pd_new_merges(work, lattice, &grid.relief.up, loops);
  pd_parallel_for(work, 1 + uphill, 1e-9 * lattice->count, merge_task, &grid);

  const int32_t first = grid.merges[0].survivor;
  const int32_t last =
      (int32_t)PD_DISPATCH(pd_extreme_node)(values, (size_t)lattice->count, lattice->superlevel);
  const double dust = filtration->dust * fmax(fabs(values[first]), fabs(values[last]));
  pd_pair_list found[PD_MAX_RANK] = {grid.merges[0].found};
  if (uphill && top <= filtration->max_dimension)
    found[top] = grid.merges[1].found;
  if (loops) {
    found[1].count = grid.merges[0].idle_count;
    found[1].pairs = PD_NEW(work, pd_node_pair, found[1].count);
    pd_pair_loops(work, lattice, grid.relief.lower, &grid.merges[0], &grid.merges[1],
                  found[1].pairs);
  }
  pd_diagram diagram;
  for (int dimension = 0; dimension < PD_MAX_RANK; dimension++) {
    pd_pairs *const pairs = &diagram.dimension[dimension];
    *pairs = new_pairs(work, found[dimension].count + 1);
    if (dimension == 0)
      append_pair(pairs, values, first, last);
    append_longest_first(work, pairs, values, found[dimension], dust);
  }
  return diagram;
}
