/* Scores how well a cloud fits a density under each of many rotations or reflections (turns). */
#ifndef PD_POOL_TURNS_H
#define PD_POOL_TURNS_H

#include "kde/kde.h"
#include "pool/table.h"

/* Each column of `turns` is a square matrix, which multiplies the rows of `points` from the right.
 * Its fit is the sum of `density` over the nodes nearest to those rows. */
void pd_fit_turns(pd_work *work, const pd_matrix *points, const pd_matrix *turns,
                  const kde_lattice *lattice, const double *density, double *fits);

#endif
