/* Dimension 1 of a three-dimensional grid. */
#ifndef PD_LOOPS_H
#define PD_LOOPS_H

#include "persistence/merge.h"

/* Pairs the idle arms downhill, of which there is at least one, with those uphill. The entries of
 * `pairs` are a block of `work`, and are grown. Only a torus has arms that stay unpaired. */
void pd_pair_loops(pd_work *work, const pd_lattice *lattice, const uint32_t *lower,
                   const pd_merges merges[2], pd_pair_list *pairs);

#endif
