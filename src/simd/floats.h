/* Vector operations in single precision, beyond those of simd/vector.h. */
#ifndef PD_FLOATS_H
#define PD_FLOATS_H

#include "simd/vector.h"

typedef float half_vf __attribute__((vector_size(PD_VECTOR_BYTES / 2)));

PD_INLINE vf vf_set(float value) {
  return value - (vf){0};
}

PD_INLINE void vd_store_floats(float *to, vd value) {
  const half_vf half = __builtin_convertvector(value, half_vf);
  memcpy(to, &half, sizeof half);
}

PD_INLINE vd vd_from_floats(const float *from) {
  half_vf half;
  memcpy(&half, from, sizeof half);
  return __builtin_convertvector(half, vd);
}

PD_INLINE vf vf_from_doubles(const double *from) {
#if PD_VECTOR_BYTES == 64
  return _mm512_insertf32x8(_mm512_castps256_ps512(_mm512_cvtpd_ps(vd_load(from))),
                            _mm512_cvtpd_ps(vd_load(from + VD)), 1);
#elif PD_VECTOR_BYTES == 32
  return _mm256_set_m128(_mm256_cvtpd_ps(vd_load(from + VD)), _mm256_cvtpd_ps(vd_load(from)));
#else
  return (vf){(float)from[0], (float)from[1], (float)from[2], (float)from[3]};
#endif
}

PD_INLINE vf vf_max(vf a, vf b) {
#ifdef PD_X86
  return PD_X86(max_ps)(a, b);
#elif defined(PD_NEON)
  return vmaxnmq_f32(a, b);
#else
  const vi first = a > b;
  return (vf)((first & (vi)a) | (~first & (vi)b));
#endif
}

PD_INLINE vf vf_sqrt(vf value) {
#ifdef PD_X86
  return PD_X86(sqrt_ps)(value);
#elif defined(PD_NEON)
  return vsqrtq_f32(value);
#else
  return (vf){sqrtf(value[0]), sqrtf(value[1]), sqrtf(value[2]), sqrtf(value[3])};
#endif
}

PD_INLINE double vf_sum(vf value) {
#if PD_VECTOR_BYTES == 64
  return _mm512_reduce_add_ps(value);
#else
  float sum = 0;
  PD_UNROLL
  for (int lane = 0; lane < VF; lane += 2)
    sum += value[lane] + value[lane + 1];
  return sum;
#endif
}

PD_INLINE double vf_largest(vf value) {
#if PD_VECTOR_BYTES == 64
  return _mm512_reduce_max_ps(value);
#else
  float largest = value[0];
  PD_UNROLL
  for (int lane = 1; lane < VF; lane++)
    largest = value[lane] > largest ? value[lane] : largest;
  return largest;
#endif
}

/* exp() within 6e-6 relative up to 88. It stops falling at -48, so sums meet no subnormals. */
PD_INLINE vf vf_exp(vf x) {
  const float rounder = 0x1.8p23F + 127; /* leaves the biased exponent in the low bits */
  const vf power = vf_max(x, vf_set(-48)) * 1.44269504F;
  const vf shifted = power + rounder;
  const vf r = power - (shifted - rounder);
  const vf sum =
      (((0.00957010F * r + 0.05591786F) * r + 0.24024744F) * r + 0.69312181F) * r + 0.99999926F;
  typedef uint32_t bits __attribute__((vector_size(PD_VECTOR_BYTES)));
  return sum * (vf)((bits)shifted << 23);
}

#endif
