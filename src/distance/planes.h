/* Planes below the weights in each box of an index. */
#ifndef PD_PLANES_H
#define PD_PLANES_H

#include "distance/side.h"

/* The share of its terms by which a bound from a plane is lowered, to outweigh their rounding. */
#define PD_PLANE_MARGIN 0x1p-44

/* Gives a side's index, if it has one, planes that pd_weigh_boxes() fits. Its weights must then be
 * finite at each such call. */
void pd_add_planes(pd_work *work, pd_side *side);

void pd_fit_planes(const pd_side *side);

#endif
