/* The kernels in plain C on 16-byte vectors, for any processor. */
#define PD_VECTOR_BYTES 16
#include "simd/kernels.h"
