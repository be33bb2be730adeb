/* A radix sort by the leading bits of the range of the keys. Two counting passes, which have no
 * branch to mispredict, order the entries by a rank that few of them share. Each run of one rank
 * that is still out of order is then sorted recursively, by its own range. If the entries do not
 * fit in the cache, they are first distributed by one digit into buckets, which are sorted in
 * parallel. Time is linear, and the scratch is one copy of the entries. */
#include "core/sort.h"

#include "core/parallel.h"

enum {
  FEW = 24,              /* entries, for which insertion is quicker */
  SPARE_BITS = 6,        /* of a rank, so that one in 64 evenly spread keys shares its rank */
  MOST_DIGIT_BITS = 11,  /* more places to write at than this would not stay in the cache */
  CACHED_SIZE = 1 << 19, /* entries, which with their scratch fill the last cache */
  POLLED_SIZE = 1 << 16
};

static const double SECONDS_PER_ENTRY = 5e-9;

/* A key's rank is (key - low) >> shift, and has one or two digits of `bits` each. */
typedef struct {
  uint64_t low;
  int shift, bits;
} ranking;

static void insertion_sort(pd_keyed *entries, size_t count) {
  for (size_t i = 1; i < count; i++) {
    const pd_keyed entry = entries[i];
    size_t j = i;
    for (; j > 0 && entries[j - 1].key > entry.key; j--)
      entries[j] = entries[j - 1];
    entries[j] = entry;
  }
}

static size_t rank_of(pd_keyed entry, ranking by) {
  return (size_t)((entry.key - by.low) >> by.shift);
}

static void count_out(pd_work *work, const pd_keyed *from, size_t count, ranking by, uint32_t *next,
                      pd_keyed *to) {
  const size_t digits = (size_t)1 << by.bits;
  pd_counts_to_starts(next, digits);
  for (size_t start = 0; start < count; start += POLLED_SIZE) {
    const size_t end = count - start < POLLED_SIZE ? count : start + POLLED_SIZE;
    if (end - start == POLLED_SIZE)
      pd_poll(work);
    for (size_t i = start; i < end; i++)
      to[next[rank_of(from[i], by) & (digits - 1)]++] = from[i];
  }
}

static void sort_by_rank(pd_work *work, pd_keyed *entries, pd_keyed *scratch, size_t count,
                         ranking by) {
  const size_t mark = pd_mark(work), digits = (size_t)1 << by.bits;
  uint32_t *const minor = PD_NEW_ZERO(work, uint32_t, 2 * digits), *const major = minor + digits;
  for (size_t i = 0; i < count; i++) {
    const size_t rank = rank_of(entries[i], by);
    minor[rank & (digits - 1)]++;
    major[rank >> by.bits]++;
  }
  count_out(work, entries, count, by, minor, scratch);
  by.shift += by.bits;
  count_out(work, scratch, count, by, major, entries);
  pd_release(work, mark);
}

/* Moves the keys whose top bit is 0 to the front, and counts them. */
static size_t split_by_sign(pd_work *work, pd_keyed *entries, pd_keyed *scratch, size_t count) {
  size_t upper = 0;
  for (size_t i = 0; i < count; i++) {
    pd_poll_at(work, i);
    const pd_keyed entry = entries[i];
    entries[i - upper] = scratch[upper] = entry;
    upper += entry.key >> 63;
  }
  memcpy(entries + count - upper, scratch, upper * sizeof *entries);
  return count - upper;
}

/* Takes the keys in pairs, which halves the chain of dependent comparisons. */
static void find_range(const pd_keyed *entries, size_t count, uint64_t *low, uint64_t *high) {
  uint64_t least = entries[0].key, most = least;
  for (size_t i = count % 2; i < count; i += 2) {
    const uint64_t a = entries[i].key, b = entries[i + 1].key;
    const uint64_t lesser = a < b ? a : b, greater = a < b ? b : a;
    least = lesser < least ? lesser : least;
    most = greater > most ? greater : most;
  }
  *low = least;
  *high = most;
}

static ranking ranking_for(uint64_t low, uint64_t high, size_t count, int digits) {
  const int wanted = (pd_bit_width(count) + SPARE_BITS) / 2;
  const int bits = wanted < MOST_DIGIT_BITS ? wanted : MOST_DIGIT_BITS;
  const int unranked = pd_bit_width(high - low) - digits * bits;
  return (ranking){low, unranked > 0 ? unranked : 0, bits};
}

static void sort_with(pd_work *work, pd_keyed *entries, pd_keyed *scratch, size_t count);

typedef struct {
  pd_keyed *entries, *dealt;
  const uint32_t *end; /* of each bucket */
} buckets;

static void sort_bucket(pd_work *work, size_t bucket, void *context) {
  const buckets *const all = context;
  const size_t first = bucket ? all->end[bucket - 1] : 0, count = all->end[bucket] - first;
  memcpy(all->entries + first, all->dealt + first, count * sizeof *all->entries);
  sort_with(work, all->entries + first, all->dealt + first, count);
}

static void sort_by_buckets(pd_work *work, pd_keyed *entries, pd_keyed *scratch, size_t count,
                            ranking by) {
  const size_t mark = pd_mark(work), digits = (size_t)1 << by.bits;
  uint32_t *const next = PD_NEW_ZERO(work, uint32_t, digits);
  for (size_t i = 0; i < count; i++)
    next[rank_of(entries[i], by)]++;
  count_out(work, entries, count, by, next, scratch);
  pd_parallel_for(work, digits, SECONDS_PER_ENTRY * (double)count, sort_bucket,
                  &(buckets){entries, scratch, next});
  pd_release(work, mark);
}

static void sort_with(pd_work *work, pd_keyed *entries, pd_keyed *scratch, size_t count) {
  if (count <= FEW) {
    insertion_sort(entries, count);
    return;
  }
  uint64_t low, high;
  find_range(entries, count, &low, &high);
  if (low == high)
    return;
  /* Doubles of both signs leave most of their keys' range empty. */
  if ((low ^ high) >> 63) {
    const size_t negative = split_by_sign(work, entries, scratch, count);
    sort_with(work, entries, scratch, negative);
    sort_with(work, entries + negative, scratch, count - negative);
    return;
  }
  if (count > CACHED_SIZE) {
    sort_by_buckets(work, entries, scratch, count, ranking_for(low, high, count, 1));
    return;
  }
  const ranking by = ranking_for(low, high, count, 2);
  sort_by_rank(work, entries, scratch, count, by);
  for (size_t i = 1; i < count; i++) {
    if (entries[i - 1].key <= entries[i].key)
      continue;
    const size_t rank = rank_of(entries[i], by);
    size_t first = i - 1;
    while (first > 0 && rank_of(entries[first - 1], by) == rank)
      first--;
    while (i + 1 < count && rank_of(entries[i + 1], by) == rank)
      i++;
    sort_with(work, entries + first, scratch, i + 1 - first);
  }
}

void pd_sort(pd_work *work, pd_keyed *entries, size_t count) {
  const size_t mark = pd_mark(work);
  sort_with(work, entries, count > FEW ? PD_NEW(work, pd_keyed, count) : NULL, count);
  pd_release(work, mark);
}
