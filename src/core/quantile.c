/* A radix selection. Each round subtracts the least key, sums the weights by the next digit, and
 * keeps the keys with the digit that holds the quantile. Linear time. */
#include "core/quantile.h"

#include "core/sort.h"

/* A digit has about as many values as there are keys, but no more than fit in the fastest cache. */
enum { MOST_BITS = 12 };

double pd_weighted_quantile(pd_work *work, const double *values, const double *weight, size_t count,
                            double share) {
  const size_t mark = pd_mark(work);
  uint32_t *const rows = PD_NEW(work, uint32_t, count);
  double *const mass = PD_NEW(work, double, 1 << MOST_BITS), wanted = 0;
  uint64_t low = UINT64_MAX, high = 0;
  for (size_t i = 0; i < count; i++) {
    const uint64_t key = pd_key(values[i]);
    low = key < low ? key : low;
    high = key > high ? key : high;
    wanted += weight ? weight[i] : 1;
    rows[i] = (uint32_t)i;
  }
  wanted *= share * PD_SHARE_REACHED;
  while (low < high) {
    const int bits = pd_bit_width(count) < MOST_BITS ? pd_bit_width(count) : MOST_BITS;
    const int shift = pd_bit_width(high - low) > bits ? pd_bit_width(high - low) - bits : 0;
    const uint64_t origin = low, last = (high - origin) >> shift;
    memset(mass, 0, (size_t)(last + 1) * sizeof *mass);
    for (size_t i = 0; i < count; i++)
      mass[(pd_key(values[rows[i]]) - origin) >> shift] += weight ? weight[rows[i]] : 1;
    size_t digit = 0, kept = 0;
    while (digit < last && (mass[digit] == 0 || mass[digit] < wanted))
      wanted -= mass[digit++];
    low = UINT64_MAX;
    high = 0;
    for (size_t i = 0; i < count; i++) {
      const uint64_t key = pd_key(values[rows[i]]);
      if ((key - origin) >> shift == digit) {
        rows[kept++] = rows[i];
        low = key < low ? key : low;
        high = key > high ? key : high;
      }
    }
    count = kept;
    pd_poll(work);
  }
  pd_release(work, mark);
  return pd_key_value(low);
}
