/* Orders pairs by length, which on a rough grid costs more than finding them.
 *
 * Pairs are found in roughly the grid's order, and once sorted they lie all over it. So one pass
 * fetches their values while those are close at hand, and deals the pairs into bins by the leading
 * bits of their lengths. A bin fits in the cache, and is sorted there. The bins are
 * on a logarithmic scale, so outliers and heavy tails do not crowd them. */
#include "persistence/pairs.h"

#include <float.h>
#include <math.h>

enum {
  FEWEST_BINNED = 1 << 15,  /* fewer pairs fit in the cache as they are */
  OCTAVE_BITS = 6,          /* a bin then holds some thousands of the pairs of a million values */
  BINS = 32 << OCTAVE_BITS, /* pairs beyond these octaves share the first or the last bin */
  BIN_SHIFT = DBL_MANT_DIG - 1 - OCTAVE_BITS,
  ROWS_PER_LINE = 64 / sizeof(double), /* of the cache */
  SAMPLE = 15, /* lengths, whose median is all but sure to lie among the bulk */
  AHEAD = 6    /* pairs: the processor cannot foresee the writes to so many bins */
};

typedef struct {
  double birth, death;
  uint64_t nodes;
} valued_pair;

static int32_t birth_node(uint64_t nodes) {
  return (int32_t)(nodes >> 32);
}

static int32_t death_node(uint64_t nodes) {
  return (int32_t)(nodes & UINT32_MAX);
}

/* The key at which the first bin starts, so that a typical pair falls in the middle one. */
static uint64_t first_key(pd_work *work, const pd_pair_list *found) {
  pd_keyed sample[SAMPLE];
  for (size_t i = 0; i < SAMPLE; i++)
    sample[i] = found->entries[i * (found->count / SAMPLE)];
  pd_sort(work, sample, SAMPLE);
  return sample[SAMPLE / 2].key - ((uint64_t)BINS / 2 << BIN_SHIFT);
}

static size_t bin_of(uint64_t key, uint64_t first) {
  const uint64_t bin = (key - first) >> BIN_SHIFT;
  return bin < BINS ? bin : key < first ? 0 : BINS - 1;
}

/* Returns where each bin ends. */
static const uint32_t *deal(pd_work *work, pd_pair_list found, const double *values,
                            valued_pair *dealt) {
  const uint64_t first = first_key(work, &found);
  uint32_t *const next = PD_NEW_ZERO(work, uint32_t, BINS);
  for (size_t i = 0; i < found.count; i++)
    next[bin_of(found.entries[i].key, first)]++;
  pd_counts_to_starts(next, BINS);
  for (size_t i = 0; i < found.count; i++) {
    pd_poll_at(work, i);
    const uint64_t nodes = found.entries[i].item;
    valued_pair *const to = dealt + next[bin_of(found.entries[i].key, first)]++;
    __builtin_prefetch(to + AHEAD, 1);
    *to = (valued_pair){values[birth_node(nodes)], values[death_node(nodes)], nodes};
  }
  return next;
}

/* The diagram's memory is cold, and can arrive while a bin is being sorted. */
static inline __attribute__((always_inline)) void fetch_row(const pd_pairs *pairs, size_t row) {
  __builtin_prefetch(pairs->birth + row, 1, 2);
  __builtin_prefetch(pairs->death + row, 1, 2);
  __builtin_prefetch(pairs->birth_node + row, 1, 2);
  __builtin_prefetch(pairs->death_node + row, 1, 2);
}

/* `order` is scratch. The first of the `later` pairs, after the bin, are fetched meanwhile. */
static void append_bin(pd_work *work, const valued_pair *bin, size_t count, size_t later,
                       pd_keyed *order, pd_pairs *pairs) {
  const pd_pairs to = *pairs; /* a copy, which the stores cannot alias */
  for (size_t i = 0; i < count; i++) {
    order[i] = (pd_keyed){pd_length_key(fabs(bin[i].death - bin[i].birth)), i};
    if (i % ROWS_PER_LINE == 0)
      fetch_row(&to, to.count + i);
  }
  pd_sort(work, order, count);
  for (size_t i = 0, row = to.count; i < count; i++, row++) {
    pd_poll_at(work, row);
    if (i < later)
      __builtin_prefetch(bin + count + i, 0, 2);
    const valued_pair pair = bin[order[i].item];
    to.birth[row] = pair.birth;
    to.death[row] = pair.death;
    to.birth_node[row] = birth_node(pair.nodes);
    to.death_node[row] = death_node(pair.nodes);
  }
  pairs->count += count;
}

void pd_append_by_length(pd_work *work, const pd_pair_list *found, const double *values,
                         pd_pairs *pairs) {
  pd_keyed *const entries = found->entries;
  if (found->count < FEWEST_BINNED) {
    pd_sort(work, entries, found->count);
    for (size_t i = 0; i < found->count; i++)
      pd_append_pair(pairs, values, birth_node(entries[i].item), death_node(entries[i].item));
    return;
  }
  const size_t mark = pd_mark(work);
  valued_pair *const dealt = PD_NEW(work, valued_pair, found->count + AHEAD);
  const uint32_t *const end = deal(work, *found, values, dealt);
  for (size_t bin = 0, start = 0; bin < BINS; start = end[bin++])
    append_bin(work, dealt + start, end[bin] - start, found->count - end[bin], entries, pairs);
  pd_release(work, mark);
}
