/* Pairs as they are found, and their way into a diagram. */
#ifndef PD_PAIRS_H
#define PD_PAIRS_H

#include "core/diagram.h"
#include "core/sort.h"

/* A key that sorts longest first. The bits of positive doubles order as the doubles do. */
static inline uint64_t pd_length_key(double length) {
  uint64_t bits;
  memcpy(&bits, &length, sizeof bits);
  return ~bits;
}

static inline pd_keyed pd_pair_entry(double length, int32_t birth, int32_t death) {
  return (pd_keyed){pd_length_key(length), (uint64_t)(uint32_t)birth << 32 | (uint32_t)death};
}

typedef struct {
  pd_keyed *entries;
  size_t count;
} pd_pair_list;

/* Appends the `found` to `pairs`, which has room, longest first and otherwise in their order.
 * Their entries serve as scratch. */
void pd_append_by_length(pd_work *work, const pd_pair_list *found, const double *values,
                         pd_pairs *pairs);

#endif
