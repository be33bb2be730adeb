/* Dimension 1 of a three-dimensional grid. */
#ifndef PD_LOOPS_H
#define PD_LOOPS_H

#include "persistence/merge.h"

/* Pairs the idle arms downhill and uphill, which are equal in number, into `pairs`, whose entries
 * are a block of `work` and are grown. There is at least one. */
void pd_pair_loops(pd_work *work, const pd_lattice *lattice, const uint32_t *lower,
                   const pd_merges merges[2], pd_pair_list *pairs);

#endif
