/* Diagrams whose points all lie on one line parallel to an axis, as in dimension 0 of a Rips
 * filtration. */
#ifndef PD_LINE_H
#define PD_LINE_H

#include "distance/side.h"

/* Points in order along the line. The arrays may be read a vector past their end. */
typedef struct {
  const double *place, *diagonal;
} pd_track;

/* `count` cells of an antidiagonal of the alignment table. Cell k ends at point k of both tracks,
 * and follows before_last[k] by their pair, last[k] by the point of x going to the diagonal, or
 * last[k + 1] by the point of y going there. Writes whole vectors. */
PD_DECLARE_KERNEL(void, pd_align_step,
                  (const pd_cost *cost, pd_track x, pd_track y, const double *before_last,
                   const double *last, double *next, int count));

bool pd_on_one_line(const pd_points *x, const pd_points *y);

/* Sets `partner` as pd_wasserstein() does. Neither side has an index or merged repeats. */
void pd_align(pd_work *work, const pd_cost *cost, const pd_side *x, const pd_side *y, int *partner);

#endif
