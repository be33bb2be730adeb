/* The vector kernels of this stage. */
#include "persistence/compare.h"
#include "persistence/line_kernels.h"
#include "persistence/ring.h"
#include "persistence/shell.h"
