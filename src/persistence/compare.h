/* The kernels that read a grid's values.
 *
 * The grid is read as one flat array, so thin grids cost no more than square ones: neighbours that
 * wrap round an edge are compared like the rest, and masked out later. Each node is compared with
 * the neighbours after it only; those before it hold the other half of its link. */
#ifndef PD_COMPARE_H
#define PD_COMPARE_H

#include "persistence/lattice.h"
#include "simd/vector.h"

/* The directions to later nodes in three dimensions. Triangulations need no corners. */
static const int link_later[] = {14, 15, 16, 17, 19, 21, 22, 23, 25, 18, 20, 24, 26};
enum { LINK_WITHOUT_CORNERS = 9, LINK_WITH_CORNERS = 13 };

/* Bit i is set where lane i is not zero. */
PD_INLINE unsigned link_bits(vi lanes) {
#if PD_VECTOR_BYTES == 64
  return _mm512_test_epi32_mask((__m512i)lanes, (__m512i)lanes);
#elif defined(PD_X86)
  return (unsigned)PD_X86(movemask_ps)((vf)(lanes != 0));
#elif defined(PD_NEON)
  return (unsigned)vaddvq_s32((lanes != 0) & (vi){1, 2, 4, 8});
#else
  const vi bits = (lanes != 0) & (vi){1, 2, 4, 8};
  return (unsigned)(bits[0] | bits[1] | bits[2] | bits[3]);
#endif
}

PD_INLINE vi link_narrow(vl first, vl second) {
#if PD_VECTOR_BYTES == 64
  const vi even = {0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30};
  return (vi)_mm512_permutex2var_epi32((__m512i)first, (__m512i)even, (__m512i)second);
#elif PD_VECTOR_BYTES == 32
  const __m256 halves = _mm256_shuffle_ps((__m256)first, (__m256)second, 0x88);
  return (vi)_mm256_permute4x64_epi64((__m256i)halves, 0xD8);
#elif defined(PD_X86)
  return (vi)_mm_shuffle_ps((vf)first, (vf)second, 0x88);
#elif defined(PD_NEON)
  return vcombine_s32(vmovn_s64(first), vmovn_s64(second));
#else
  return (vi){(int32_t)first[0], (int32_t)first[1], (int32_t)second[0], (int32_t)second[1]};
#endif
}

/* Each lane is less than 256. */
PD_INLINE void link_store_bytes(uint8_t *to, vi lanes) {
#if PD_VECTOR_BYTES == 64
  const __m128i bytes = _mm512_cvtepi32_epi8((__m512i)lanes);
#elif PD_VECTOR_BYTES == 32
  const __m128i shorts = _mm_packs_epi32(_mm256_castsi256_si128((__m256i)lanes),
                                         _mm256_extracti128_si256((__m256i)lanes, 1));
  const __m128i bytes = _mm_packus_epi16(shorts, shorts);
#elif defined(PD_X86)
  const __m128i shorts = _mm_packs_epi32((__m128i)lanes, (__m128i)lanes);
  const __m128i bytes = _mm_packus_epi16(shorts, shorts);
#elif defined(PD_NEON)
  const int16x4_t shorts = vmovn_s32(lanes);
  const int8x8_t bytes = vmovn_s16(vcombine_s16(shorts, shorts));
#else
  const uint8_t bytes[] = {(uint8_t)lanes[0], (uint8_t)lanes[1], (uint8_t)lanes[2],
                           (uint8_t)lanes[3]};
#endif
  memcpy(to, &bytes, VF);
}

/* If `guarded`, lanes past the end of the grid read as zero. */
PD_INLINE vd link_load(const pd_lattice *lattice, ptrdiff_t node, bool guarded) {
  if (!guarded || node + VD <= lattice->count)
    return vd_load(lattice->values + node);
  vd lanes = {0};
  if (node < lattice->count) {
    PD_UNROLL
    for (int i = 0; i < VD; i++)
      lanes[i] = node + i < lattice->count ? lattice->values[node + i] : 0;
  }
  return lanes;
}

PD_INLINE vl link_mark_less(vl marks, vd neighbour, vd own, int64_t bits) {
#if PD_VECTOR_BYTES == 64
  return (vl)_mm512_mask_or_epi64((__m512i)marks, (__mmask8)vd_less_bits(neighbour, own),
                                  (__m512i)marks, _mm512_set1_epi64(bits));
#else
  return marks | ((vl)(neighbour < own) & bits);
#endif
}

PD_INLINE void link_compare(const pd_lattice *lattice, ptrdiff_t node, int directions, bool guarded,
                            uint8_t *to) {
  const bool solid = directions > 4;
  const vd own[2] = {link_load(lattice, node, guarded), link_load(lattice, node + VD, guarded)};
  vl marks[2] = {{0}, {0}};
  PD_UNROLL
  for (int i = 0; i < directions; i++) {
    const int later = solid ? link_later[i] : 3 + i;
    const int64_t bits = 1 << later | 1 << (solid ? 26 - later : (later + 4) % 8);
    const ptrdiff_t other = node + lattice->offset[later];
    marks[0] = link_mark_less(marks[0], link_load(lattice, other, guarded), own[0], bits);
    marks[1] = link_mark_less(marks[1], link_load(lattice, other + VD, guarded), own[1], bits);
  }
  const vi both = link_narrow(marks[0], marks[1]);
  if (solid)
    memcpy(to, &both, sizeof both);
  else
    link_store_bytes(to, both);
}

PD_INLINE void link_compare_all(const pd_lattice *shared, ptrdiff_t node, ptrdiff_t end,
                                int directions, uint8_t *to) {
  const pd_lattice lattice = *shared; /* a copy, which the stores cannot alias */
  const size_t bytes = directions > 4 ? sizeof(vi) : VF;
  for (; node < end && node + VF + lattice.farthest <= lattice.count; node += VF, to += bytes)
    link_compare(&lattice, node, directions, false, to);
  for (; node < end; node += VF, to += bytes)
    link_compare(&lattice, node, directions, true, to);
}

PD_KERNEL(void, pd_compare_later)
(const pd_lattice *lattice, int32_t first, int32_t end, void *marks) {
  if (lattice->rank == 2)
    link_compare_all(lattice, first, end, 4, marks);
  else if (lattice->cubical)
    link_compare_all(lattice, first, end, LINK_WITH_CORNERS, marks);
  else
    link_compare_all(lattice, first, end, LINK_WITHOUT_CORNERS, marks);
}

/* Zero times a value is NaN unless the value is finite. Several sums spare the wait for each. */
PD_KERNEL(bool, pd_all_finite)(const double *values, size_t count) {
  enum { SUMS = 4 };
  vd zeros[SUMS] = {{0}};
  size_t i = 0;
  for (; i + (size_t)SUMS * VD <= count; i += (size_t)SUMS * VD) {
    PD_UNROLL
    for (size_t sum = 0; sum < SUMS; sum++)
      zeros[sum] += 0 * vd_load(values + i + sum * VD);
  }
  double zero = 0;
  for (size_t sum = 0; sum < SUMS; sum++)
    zero += vd_sum(zeros[sum]);
  for (; i < count; i++)
    zero += 0 * values[i];
  return zero == 0;
}

/* Finds the block that holds the extreme value, and then searches that block alone. */
PD_KERNEL(size_t, pd_extreme_node)(const double *values, size_t count, bool smallest) {
  const int64_t negate = smallest ? INT64_MIN : 0;
  const size_t block = 16 * VD, whole = count - count % block;
  size_t best = 0;
  double record = smallest ? -values[0] : values[0];
  for (size_t start = 0; start < whole; start += block) {
    vd most = vd_set(record);
    PD_UNROLL
    for (size_t i = 0; i < block; i += VD)
      most = vd_max(most, (vd)((vl)vd_load(values + start + i) ^ negate));
    if (vd_less_bits(vd_set(record), most)) {
      best = start;
      for (int lane = 0; lane < VD; lane++)
        record = most[lane] > record ? most[lane] : record;
    }
  }
  while (values[best] != (smallest ? -record : record))
    best++;
  for (size_t i = whole; i < count; i++)
    if (smallest ? values[i] < values[best] : values[i] > values[best])
      best = i;
  return best;
}

#endif
