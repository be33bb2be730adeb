/* The groups' losses, of which every statistic of a test of diagrams is a function. */
#ifndef PD_STATISTIC_LOSS_H
#define PD_STATISTIC_LOSS_H

#include "engine/engine.h"

/* `loss`: for each group, half the mean cost between two of its rows. `costs` has one for each pair
 * of the pool's rows, in the order of a dist object. */
const pd_statistic *pd_loss_statistic(pd_work *work, int groups, const double *costs);

#endif
