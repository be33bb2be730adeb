/* A most-significant-digit radix sort. Each pass spreads the entries over about as many buckets as
 * there are entries, by the range of keys that is left; one insertion sort then settles the small
 * buckets. Linear time, and one copy of the entries as scratch. */
#include "core/sort.h"

enum { SMALL_BUCKET = 24, MOST_BITS = 11, POLLED_SIZE = 1 << 12 };

static void insertion_sort(pd_work *work, pd_keyed *entries, size_t count) {
  for (size_t i = 1; i < count; i++) {
    pd_poll_at(work, i);
    const pd_keyed entry = entries[i];
    size_t j = i;
    for (; j > 0 && entries[j - 1].key > entry.key; j--)
      entries[j] = entries[j - 1];
    entries[j] = entry;
  }
}

static int bit_width(uint64_t value) {
  return 64 - __builtin_clzll(value);
}

static void spread(pd_work *work, pd_keyed *entries, pd_keyed *scratch, size_t count) {
  uint64_t low = UINT64_MAX, high = 0;
  for (size_t i = 0; i < count; i++) {
    low = entries[i].key < low ? entries[i].key : low;
    high = entries[i].key > high ? entries[i].key : high;
  }
  if (low == high)
    return;
  if (count >= POLLED_SIZE)
    pd_poll(work);
  const int bits = bit_width(count) < MOST_BITS ? bit_width(count) : MOST_BITS;
  const int shift = bit_width(high - low) > bits ? bit_width(high - low) - bits : 0;
  const size_t buckets = (size_t)((high - low) >> shift) + 1;
  const size_t mark = pd_mark(work);
  size_t *const end = PD_NEW_ZERO(work, size_t, buckets + 1);
  for (size_t i = 0; i < count; i++)
    end[((entries[i].key - low) >> shift) + 1]++;
  for (size_t b = 1; b < buckets; b++)
    end[b] += end[b - 1];
  for (size_t i = 0; i < count; i++) {
    pd_poll_at(work, i);
    scratch[end[(entries[i].key - low) >> shift]++] = entries[i];
  }
  memcpy(entries, scratch, count * sizeof *entries);
  for (size_t b = 0, start = 0; b < buckets; start = end[b++])
    if (end[b] - start > SMALL_BUCKET)
      spread(work, entries + start, scratch, end[b] - start);
  pd_release(work, mark);
}

void pd_sort(pd_work *work, pd_keyed *entries, size_t count) {
  if (count > SMALL_BUCKET) {
    const size_t mark = pd_mark(work);
    spread(work, entries, PD_NEW(work, pd_keyed, count), count);
    pd_release(work, mark);
  }
  insertion_sort(work, entries, count);
}
