/* Dimension 1 of a three-dimensional grid. */
#ifndef PD_LOOPS_H
#define PD_LOOPS_H

#include "persistence/merge.h"

/* Pairs the idle arms of the two slopes, which are equal in number, into `pairs`. */
void pd_pair_loops(pd_work *work, const pd_lattice *lattice, const uint32_t *lower,
                   const pd_merges *down, const pd_merges *up, pd_node_pair *pairs);

#endif
