/* Vectors of the current target's width, with C's operators, and the operations that C lacks.
 *
 * `vd` holds VD doubles and `vf` VF floats. A comparison gives a mask of all-ones lanes, which
 * casts to `vl` (64-bit lanes) or `vi` (32-bit). Loads and stores need no alignment. Every function
 * that touches a vector is declared with PD_INLINE or PD_KERNEL, which carry the target. */
#ifndef PD_VECTOR_H
#define PD_VECTOR_H

#include "simd/dispatch.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

#if PD_VECTOR_BYTES == 64
#include <immintrin.h>
#define PD_TARGET __attribute__((target("avx512f,avx512dq,avx512bw,avx512vl,fma,bmi,bmi2,popcnt")))
#define PD_KERNEL(type, name) PD_TARGET type name##_avx512
#define PD_X86(operation) _mm512_##operation
#elif PD_VECTOR_BYTES == 32
#include <immintrin.h>
#define PD_TARGET __attribute__((target("avx2,fma,bmi,bmi2,popcnt")))
#define PD_KERNEL(type, name) PD_TARGET type name##_avx2
#define PD_X86(operation) _mm256_##operation
#else
#define PD_TARGET
#define PD_KERNEL(type, name) type name##_portable
/* Every x86-64 processor has SSE2, and every 64-bit Arm has NEON. */
#if defined(__SSE2__)
#include <emmintrin.h>
#define PD_X86(operation) _mm_##operation
#elif defined(__aarch64__) && defined(__ARM_NEON)
#include <arm_neon.h>
#define PD_NEON
#endif
#endif

/* GCC has this from version 9. */
#if !defined(__clang__) && __GNUC__ < 9
#define __builtin_convertvector(vector, type)                                                      \
  __extension__({                                                                                  \
    type converted_ = {0};                                                                         \
    PD_UNROLL                                                                                      \
    for (size_t lane_ = 0; lane_ < sizeof converted_ / sizeof converted_[0]; lane_++)              \
      converted_[lane_] = (vector)[lane_];                                                         \
    converted_;                                                                                    \
  })
#endif

#define PD_INLINE static inline __attribute__((always_inline, unused)) PD_TARGET

/* PD_UNROLL for a loop over the vectors of a block. Narrow vectors make that loop long, and
 * unrolling it would only swell the library. */
#if PD_VECTOR_BYTES < 64
#define PD_UNROLL_VECTORS
#else
#define PD_UNROLL_VECTORS PD_UNROLL
#endif

enum { VD = PD_VECTOR_BYTES / 8, VF = PD_VECTOR_BYTES / 4 };

typedef double vd __attribute__((vector_size(PD_VECTOR_BYTES)));
typedef float vf __attribute__((vector_size(PD_VECTOR_BYTES)));
typedef int64_t vl __attribute__((vector_size(PD_VECTOR_BYTES)));
typedef int32_t vi __attribute__((vector_size(PD_VECTOR_BYTES)));

PD_INLINE vd vd_set(double value) {
  return value - (vd){0};
}

PD_INLINE vd vd_load(const double *from) {
  vd value;
  memcpy(&value, from, sizeof value);
  return value;
}

PD_INLINE void vd_store(double *to, vd value) {
  memcpy(to, &value, sizeof value);
}

PD_INLINE vf vf_load(const float *from) {
  vf value;
  memcpy(&value, from, sizeof value);
  return value;
}

PD_INLINE void vf_store(float *to, vf value) {
  memcpy(to, &value, sizeof value);
}

PD_INLINE vd vd_select(vl mask, vd yes, vd no) {
  return (vd)((mask & (vl)yes) | (~mask & (vl)no));
}

PD_INLINE vd vd_abs(vd value) {
  return (vd)((vl)value & INT64_MAX);
}

/* In vd_min() and vd_max(), a NaN in `a` gives `b`. A NaN in `b` gives either, by platform. */
PD_INLINE vd vd_min(vd a, vd b) {
#ifdef PD_X86
  return PD_X86(min_pd)(a, b);
#elif defined(PD_NEON)
  return vminnmq_f64(a, b);
#else
  return vd_select((vl)(a < b), a, b);
#endif
}

PD_INLINE vd vd_max(vd a, vd b) {
#ifdef PD_X86
  return PD_X86(max_pd)(a, b);
#elif defined(PD_NEON)
  return vmaxnmq_f64(a, b);
#else
  return vd_select((vl)(a > b), a, b);
#endif
}

PD_INLINE vd vd_sqrt(vd value) {
#ifdef PD_X86
  return PD_X86(sqrt_pd)(value);
#elif defined(PD_NEON)
  return vsqrtq_f64(value);
#else
  return (vd){sqrt(value[0]), sqrt(value[1])};
#endif
}

/* Bit i is set where a[i] < b[i]. */
PD_INLINE unsigned vd_less_bits(vd a, vd b) {
#if PD_VECTOR_BYTES == 64
  return _mm512_cmp_pd_mask(a, b, _CMP_LT_OQ);
#elif defined(PD_X86)
  return (unsigned)PD_X86(movemask_pd)((vd)(a < b));
#elif defined(PD_NEON)
  return (unsigned)vaddvq_u64(vcltq_f64(a, b) & (uint64x2_t){1, 2});
#else
  return (unsigned)(a[0] < b[0]) | (unsigned)(a[1] < b[1]) << 1;
#endif
}

PD_INLINE double vd_sum(vd value) {
  double sum = 0;
  PD_UNROLL
  for (int lane = 0; lane < VD; lane++)
    sum += value[lane];
  return sum;
}

PD_INLINE double vd_largest(vd value) {
  double largest = value[0];
  for (int lane = 1; lane < VD; lane++)
    largest = value[lane] > largest ? value[lane] : largest;
  return largest;
}

/* 0, 1, 2, ... */
PD_INLINE vd vd_lanes(void) {
  static const double lanes[8] = {0, 1, 2, 3, 4, 5, 6, 7};
  return vd_load(lanes);
}

/* exp() within 1e-15 relative for x up to 709; 0 below -708. */
PD_INLINE vd vd_exp(vd x) {
  static const double taylor[] = {
      1. / 479001600, 1. / 39916800, 1. / 3628800, 1. / 362880, 1. / 40320, 1. / 5040, 1. / 720,
      1. / 120,       1. / 24,       1. / 6,       1. / 2,      1.,         1.};
  const double rounder = 0x1.8p52 + 1023; /* leaves the biased exponent in the low bits */
  const vd bounded = vd_max(x, vd_set(-708));
  const vd shifted = bounded * 0x1.71547652b82fep0 + rounder;
  const vd power = shifted - rounder;
  const vd rest = bounded - power * 0x1.62e42feep-1 - power * 0x1.a39ef35793c76p-33;
  vd sum = vd_set(taylor[0]);
  PD_UNROLL
  for (int k = 1; k < 13; k++)
    sum = sum * rest + taylor[k];
  const vd scale = (vd)(((vl)shifted & 2047) << 52);
  return (vd)((vl)(sum * scale) & (vl)(x >= -708));
}

#endif
