/* The kernels for AVX2. */
#include "simd/dispatch.h"

#ifdef PD_X86_TARGETS
#define PD_VECTOR_BYTES 32
#include "simd/kernels.h"
#endif
