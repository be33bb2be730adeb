/* Sorting by 64-bit keys, for every stage. */
#ifndef PD_SORT_H
#define PD_SORT_H

#include "core/work.h"

#include <stdint.h>
#include <string.h>

typedef struct {
  uint64_t key;
  uint64_t item;
} pd_keyed;

/* A key that orders as the double does. The two zeros get one key. Not for NaN. */
static inline uint64_t pd_key(double value) {
  uint64_t bits;
  value += 0.0;
  memcpy(&bits, &value, sizeof bits);
  return bits ^ (-(bits >> 63) | (uint64_t)1 << 63);
}

static inline double pd_key_value(uint64_t key) {
  const uint64_t bits = key ^ (((key >> 63) - 1) | (uint64_t)1 << 63);
  double value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

/* Not for 0. */
static inline int pd_bit_width(uint64_t value) {
  return 64 - __builtin_clzll(value);
}

/* Replaces each count by the sum of those before it. */
static inline void pd_counts_to_starts(uint32_t *counts, size_t length) {
  uint32_t start = 0;
  for (size_t i = 0; i < length; i++) {
    const uint32_t count = counts[i];
    counts[i] = start;
    start += count;
  }
}

/* Stable, ascending, in place. Takes fewer than 2^32 entries. */
void pd_sort(pd_work *work, pd_keyed *entries, size_t count);

#endif
