/* Asks the processor which kernels it can run. */
#include "simd/dispatch.h"

pd_target pd_current_target = PD_PORTABLE;

static pd_target widest_target(void) {
#ifdef PD_X86_TARGETS
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
      !__builtin_cpu_supports("bmi2"))
    return PD_PORTABLE;
  return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
                 __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl")
             ? PD_AVX512
             : PD_AVX2;
#else
  return PD_PORTABLE;
#endif
}

void pd_select_target(pd_target most) {
  const pd_target widest = widest_target();
  pd_current_target = widest < most ? widest : most;
}
