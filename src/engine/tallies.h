/* Shuffles of a design whose units are tallies; see pd_design. */
#ifndef PD_TALLIES_H
#define PD_TALLIES_H

#include "engine/engine.h"

/* Puts the masses of a shuffle of the tallied rows in one lane of the round. */
void pd_deal_tallies(pd_work *work, pd_round *round, int lane);

#endif
