/* A sample of a diagram that is spread as the whole is. */
#ifndef PD_THINNING_H
#define PD_THINNING_H

#include "distance/points.h"

/* One of every two points, in their order. */
pd_points pd_sample_points(pd_work *work, const pd_points *points);

#endif
