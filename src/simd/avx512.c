/* The kernels for AVX-512. */
#include "simd/dispatch.h"

#ifdef PD_X86_TARGETS
#define PD_VECTOR_BYTES 64
#include "simd/kernels.h"
#endif
