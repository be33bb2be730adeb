/* Run-time choice of vector instructions.
 *
 * A kernel is written once, in a stage's kernels.h, on the types of simd/vector.h. portable.c,
 * avx2.c and avx512.c each compile it for their own target, with no compiler flag:
 *
 *   PD_DECLARE_KERNEL(void, scale, (double *x, size_t n));     in a header of the stage
 *   PD_KERNEL(void, scale)(double *x, size_t n) { ... }        in its kernels.h
 *   PD_DISPATCH(scale)(x, n);                                  anywhere
 */
#ifndef PD_DISPATCH_H
#define PD_DISPATCH_H

typedef enum { PD_PORTABLE, PD_AVX2, PD_AVX512 } pd_target;

extern pd_target pd_current_target;

/* Selects the widest target that this processor has, up to `most`. */
void pd_select_target(pd_target most);

/* MinGW can misalign vector spills, so Windows gets the portable kernels. */
#if defined(__x86_64__) && !defined(_WIN32)
#define PD_X86_TARGETS
#define PD_DISPATCH(name)                                                                          \
  (pd_current_target == PD_AVX512 ? name##_avx512                                                  \
   : pd_current_target == PD_AVX2 ? name##_avx2                                                    \
                                  : name##_portable)
#else
#define PD_DISPATCH(name) name##_portable
#endif

/* Goes before a short loop of fixed length, which gcc does not unroll at R's -O2. */
#ifdef __clang__
#define PD_UNROLL
#else
#define PD_UNROLL _Pragma("GCC unroll 16")
#endif

#define PD_DECLARE_KERNEL(type, name, parameters)                                                  \
  type name##_portable parameters;                                                                 \
  type name##_avx2 parameters;                                                                     \
  type name##_avx512 parameters

#endif
