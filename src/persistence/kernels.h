/* The vector kernels of this stage. */
#include "simd/vector.h"
