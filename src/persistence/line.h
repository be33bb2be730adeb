/* The pairs of a line. */
#ifndef PD_PERSISTENCE_LINE_H
#define PD_PERSISTENCE_LINE_H

#include "persistence/pairs.h"
#include "simd/dispatch.h"

/* Lists the pairs of positive length in `pairs`, whose entries are a block of `work` and are grown.
 * Returns the node at which the essential class is born. */
int32_t pd_pair_line(pd_work *work, const double *values, size_t count, bool superlevel,
                     pd_pair_list *pairs);

/* Minima and maxima in turn. */
typedef struct {
  double *height;
  int32_t *node;
  size_t count;
  size_t first_minimum; /* 0 or 1 */
} pd_turns;

/* Adds the pair of the turns `at` and `at + 1`, unless its length is 0. */
static inline void pd_add_wiggle(const pd_turns *turns, size_t at, pd_pair_list *pairs) {
  const double length = turns->height[at] + turns->height[at + 1];
  const size_t minimum = (at ^ turns->first_minimum) & 1;
  pairs->entries[pairs->count] =
      pd_pair_entry(length, turns->node[at + minimum], turns->node[at + 1 - minimum]);
  pairs->count += length > 0;
}

/* A block of this many turns stays in the first cache. Its arrays have a word of turns to spare. */
enum { PD_TURN_BLOCK = 2048 };

/* Sets bit i where a[i] < b[i], in `count / 64 + 1` words. */
PD_DECLARE_KERNEL(void, pd_mark_less,
                  (const double *a, const double *b, size_t count, uint64_t *bits));

/* Fills a block with the turns from `word` on, and returns the first word left unread. The first
 * height is its value times `sign`. */
PD_DECLARE_KERNEL(size_t, pd_read_turns,
                  (const double *values, const uint64_t *is_turn, size_t word, size_t words,
                   double sign, pd_turns *turns));

/* Adds the `wiggles` of a block to `pairs`, which has a word of entries to spare, and closes up the
 * turns that are `kept`. */
PD_DECLARE_KERNEL(void, pd_cancel_turns,
                  (pd_turns * turns, const uint64_t *wiggles, const uint64_t *kept,
                   pd_pair_list *pairs));

#endif
