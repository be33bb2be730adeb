/* The vector kernels of this stage. */
#include "distance/cost_kernels.h"

#include "distance/bottleneck_kernels.h"
#include "distance/frontier_kernels.h"
#include "distance/line_kernels.h"
#include "distance/shortlist_kernels.h"
#include "distance/threshold_kernels.h"
