/* The hash is the output function of SplitMix64 (Steele, Lea and Flood, 2014). */
#include "pool/lots.h"

static uint64_t mix(uint64_t bits) {
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

static double lot_of(const pd_lots *lots, uint64_t start, size_t row) {
  const uint64_t owner = lots->owner ? (uint64_t)lots->owner[row] : row + 1;
  return (double)(int64_t)(mix(start + owner * 0x9e3779b97f4a7c15) >> 16) * 0x1p-48;
}

size_t pd_choose_rows(pd_work *work, const pd_lots *lots, const double *chance,
                      const double *weight, int *chosen) {
  const uint64_t start = mix(lots->seed);
  size_t count = 0;
  for (size_t i = 0; i < lots->rows; i++) {
    pd_poll_at(work, i);
    chosen[count] = (int)i + 1;
    count += lot_of(lots, start, i) < chance[lots->part[i] - 1] * (weight ? weight[i] : 1);
  }
  return count;
}
