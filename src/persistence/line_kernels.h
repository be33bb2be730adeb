/* The vector kernels of line.c: comparisons into bits, and selections by bits. */
#include "core/bits.h"
#include "persistence/line.h"
#include "simd/vector.h"

PD_KERNEL(void, pd_mark_less)(const double *a, const double *b, size_t count, uint64_t *bits) {
  for (; count >= PD_WORD; count -= PD_WORD, a += PD_WORD, b += PD_WORD) {
    uint64_t word = 0;
    PD_UNROLL
    for (int i = 0; i < PD_WORD; i += VD)
      word |= (uint64_t)vd_less_bits(vd_load(a + i), vd_load(b + i)) << i;
    *bits++ = word;
  }
  *bits = 0;
  for (size_t i = 0; i < count; i++)
    *bits |= (uint64_t)(a[i] < b[i]) << i;
}

/* Copies the heights that `bits` picks, and their nodes, which without `node` count from `first`.
 */
PD_INLINE size_t line_select(const double *height, const int32_t *node, int32_t first,
                             uint64_t bits, double *to_height, int32_t *to_node) {
  size_t count = 0;
#if PD_VECTOR_BYTES == 64
  const vi lanes = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  PD_UNROLL
  for (int i = 0; i < PD_WORD; i += VF, bits >>= VF) {
    const __m512i nodes =
        node ? _mm512_maskz_loadu_epi32((__mmask16)bits, node + i) : (__m512i)(first + i + lanes);
    _mm512_storeu_si512(to_node + count, _mm512_mask_compress_epi32(nodes, (__mmask16)bits, nodes));
    PD_UNROLL
    for (int half = 0; half < VF; half += VD) {
      const __mmask8 picked = (__mmask8)(bits >> half);
      const vd heights = _mm512_maskz_loadu_pd(picked, height + i + half);
      vd_store(to_height + count, _mm512_mask_compress_pd(heights, picked, heights));
      count += (size_t)__builtin_popcount(picked);
    }
  }
#else
  for (; bits; bits &= bits - 1, count++) {
    const int i = __builtin_ctzll(bits);
    to_height[count] = height[i];
    to_node[count] = node ? node[i] : first + i;
  }
#endif
  return count;
}

PD_KERNEL(size_t, pd_read_turns)
(const double *values, const uint64_t *is_turn, size_t word, size_t words, double sign,
 pd_turns *turns) {
  double *const height = turns->height;
  size_t count = 0;
  for (; word < words && count <= PD_TURN_BLOCK - PD_WORD; word++)
    if (is_turn[word])
      count += line_select(values + word * PD_WORD, NULL, (int32_t)(word * PD_WORD), is_turn[word],
                           height + count, turns->node + count);
  static const double alternating[8] = {1, -1, 1, -1, 1, -1, 1, -1};
  const vd signs = sign * vd_load(alternating);
  vd_store(height + count, signs); /* so that the last vector is all numbers */
  for (size_t i = 0; i < count; i += VD)
    vd_store(height + i, signs * vd_load(height + i));
  turns->count = count;
  return word;
}

/* pd_add_wiggle() at each of the `bits`, counted from the even turn `first`. */
PD_INLINE void line_add_wiggles(const pd_turns *turns, size_t first, uint64_t bits,
                                pd_pair_list *pairs) {
#if PD_VECTOR_BYTES == 64
  /* Of each step, the maximum and then the minimum: the low and the high half of its item. */
  const vi ends = turns->first_minimum ? (vi){0, 1, 2, 1, 2, 3, 4, 3, 4, 5, 6, 5, 6, 7, 8, 7}
                                       : (vi){1, 0, 1, 2, 3, 2, 3, 4, 5, 4, 5, 6, 7, 6, 7, 8};
  const vl zip = {0, 8, 1, 9, 2, 10, 3, 11};
  PD_UNROLL
  for (size_t at = first; at < first + PD_WORD; at += VD, bits >>= VD) {
    const vd length = _mm512_maskz_loadu_pd((__mmask8)bits, turns->height + at) +
                      _mm512_maskz_loadu_pd((__mmask8)bits, turns->height + at + 1);
    const __mmask8 picked = (__mmask8)vd_less_bits(vd_set(0), length);
    __m512i keys = (__m512i) ~(vl)length;
    __m512i items = _mm512_permutexvar_epi32((__m512i)ends, _mm512_loadu_si512(turns->node + at));
    keys = _mm512_mask_compress_epi64(keys, picked, keys);
    items = _mm512_mask_compress_epi64(items, picked, items);
    /* No two wiggles share a turn, so the entries fill one vector at most. */
    _mm512_storeu_si512(pairs->entries + pairs->count,
                        _mm512_permutex2var_epi64(keys, (__m512i)zip, items));
    pairs->count += (size_t)__builtin_popcount(picked);
  }
#else
  for (; bits; bits &= bits - 1)
    pd_add_wiggle(turns, first + (size_t)__builtin_ctzll(bits), pairs);
#endif
}

/* Nothing that a later word reads is overwritten, since turns only move down. */
PD_KERNEL(void, pd_cancel_turns)
(pd_turns *shared, const uint64_t *wiggles, const uint64_t *kept, pd_pair_list *shared_pairs) {
  const pd_turns turns = *shared; /* copies, which the stores cannot alias */
  pd_pair_list pairs = *shared_pairs;
  size_t count = 0;
  for (size_t first = 0; first < turns.count; first += PD_WORD) {
    line_add_wiggles(&turns, first, *wiggles++, &pairs);
    count += line_select(turns.height + first, turns.node + first, 0, *kept++, turns.height + count,
                         turns.node + count);
  }
  shared->count = count;
  *shared_pairs = pairs;
}
