/* Sets up a lattice and runs the scan's kernels over it, in slabs that threads can share. */
#include "persistence/lattice.h"

#include "core/parallel.h"

#include <string.h>

static const double SECONDS_PER_NODE[] = {3e-10, 2e-9}; /* of rank 2 and 3 */

/* A slab compares its halo again, so it is many halos long, and enough blocks to be worth a task.
 */
enum { HALOS_PER_SLAB = 6, BLOCKS_PER_SLAB = 32, BLOCKS_PER_POLL = 256 };

typedef struct {
  const pd_lattice *lattice;
  pd_relief relief;
  int32_t halo, slab; /* nodes, in whole words */
} scan;

/* Goes on for a word past the second row, so that a vector can start anywhere in the two. */
static const uint8_t *new_two_rows(pd_work *work, const pd_lattice *lattice) {
  const size_t row = (size_t)lattice->size[0], length = 2 * row + PD_WORD;
  uint8_t *const places = PD_NEW_ZERO(work, uint8_t, length);
  for (size_t start = 0, y = 0; start < length; start += row, y++) {
    if (!lattice->cubical)
      for (size_t i = start + y % 2; i < start + row && i < length; i += 2)
        places[i] = PD_RING_HUB;
    places[start] |= PD_RING_X_BEFORE;
    if (start + row <= length)
      places[start + row - 1] |= PD_RING_X_AFTER;
  }
  return places;
}

pd_lattice pd_new_lattice(pd_work *work, const double *values, const pd_shape *shape,
                          const pd_filtration *filtration) {
  pd_lattice lattice = {.values = values,
                        .rank = shape->rank,
                        .count = (int32_t)pd_node_count(shape),
                        .superlevel = filtration->superlevel,
                        .cubical = filtration->cubical,
                        .pixels = filtration->pixels};
  lattice.words = (lattice.count + PD_WORD - 1) / PD_WORD;
  for (int axis = 0; axis < PD_MAX_RANK; axis++)
    lattice.size[axis] = (int32_t)shape->size[axis];
  const int32_t row = lattice.size[0], plane = row * lattice.size[1];
  lattice.farthest = 1 + row + (lattice.rank > 2 ? plane : 0);
  if (lattice.rank < 3) {
    const int32_t ring[8] = {-row - 1, -row, 1 - row, 1, row + 1, row, row - 1, -1};
    memcpy(lattice.offset, ring, sizeof ring);
    lattice.two_rows = new_two_rows(work, &lattice);
  } else {
    for (int way = 0; way < PD_STAY; way++)
      lattice.offset[way] = way % 3 - 1 + (way / 3 % 3 - 1) * row + (way / 9 - 1) * plane;
  }
  return lattice;
}

static pd_slope new_slope(pd_work *work, size_t words) {
  pd_slope slope;
  slope.way = PD_NEW(work, uint8_t, words * PD_WORD);
  slope.note = PD_NEW(work, uint32_t, words * PD_WORD);
  slope.extrema = PD_NEW_ZERO(work, uint64_t, words);
  slope.saddles = PD_NEW_ZERO(work, uint64_t, words);
  return slope;
}

/* A slab compares the halo of nodes before it again, and so needs nothing from other slabs. */
static void scan_slab(pd_work *work, size_t item, void *context) {
  const scan *const job = context;
  const pd_lattice *const lattice = job->lattice;
  const int32_t first = (int32_t)item * job->slab, left = lattice->words * PD_WORD - first;
  const int32_t end = first + (left < job->slab ? left : job->slab), start = first - job->halo;
  const size_t width = lattice->rank == 3 ? sizeof(uint32_t) : 1;
  uint8_t *const marks = pd_alloc(work, (size_t)(end - start) + 1, width);
  if (item == 0)
    memset(marks, 0, (size_t)job->halo * width);
  for (int32_t node = item ? start : 0, next; node < end; node = next) {
    const int32_t stop = node < first ? first : end;
    next = stop - node < PD_BLOCK ? stop : node + PD_BLOCK;
    uint8_t *const own = marks + (size_t)(node - start) * width;
    PD_DISPATCH(pd_compare_later)(lattice, node, next, own);
    if (node >= first)
      (lattice->rank == 3 ? PD_DISPATCH(pd_scan_shells)
                          : PD_DISPATCH(pd_scan_rings))(lattice, &job->relief, own, node, next);
    if (node / PD_BLOCK % BLOCKS_PER_POLL == BLOCKS_PER_POLL - 1)
      pd_poll(work);
  }
}

static void clear_padding(const pd_lattice *lattice, const pd_slope *slope) {
  const uint64_t real = UINT64_MAX >> (lattice->words * PD_WORD - lattice->count);
  slope->extrema[lattice->words - 1] &= real;
  slope->saddles[lattice->words - 1] &= real;
}

pd_relief pd_find_relief(pd_work *work, const pd_lattice *lattice, bool uphill) {
  const size_t words = (size_t)lattice->words;
  scan job = {.lattice = lattice, .relief.down = new_slope(work, words)};
  if (uphill)
    job.relief.up = new_slope(work, words);
  if (uphill && lattice->rank == 3)
    job.relief.lower = PD_NEW(work, uint32_t, words * PD_WORD);
  job.halo = (lattice->farthest / PD_WORD + 1) * PD_WORD;
  job.slab = HALOS_PER_SLAB * job.halo + BLOCKS_PER_SLAB * PD_BLOCK;
  pd_parallel_for(work, (size_t)(lattice->count - 1) / (size_t)job.slab + 1,
                  SECONDS_PER_NODE[lattice->rank - 2] * lattice->count, scan_slab, &job);
  clear_padding(lattice, &job.relief.down);
  if (uphill)
    clear_padding(lattice, &job.relief.up);
  return job.relief;
}
