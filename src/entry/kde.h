/* The .Call entries of kde.c. */
#ifndef PD_ENTRY_KDE_H
#define PD_ENTRY_KDE_H

#include "entry/entry.h"
#include "kde/kde.h"

/* A double matrix of points and NULL or their weights; and the lattice of plan_estimate(). */
pd_cloud pd_read_cloud(SEXP points, SEXP weights);
kde_lattice pd_read_lattice(SEXP lattice);

/* The same for a sample that is drawn in C, where sizes of 0 ask for its own default grid. */
kde_lattice pd_read_drawn_lattice(SEXP lattice);

/* As pd_read_cloud(), for points that must have a column for each axis of the lattice. */
pd_cloud pd_read_cloud_on(SEXP points, SEXP weights, const kde_lattice *lattice);

SEXP column_ranges_call(SEXP points);
SEXP column_spreads_call(SEXP points, SEXP weights);
SEXP cover_call(SEXP ranges, SEXP bandwidth, SEXP spacing);
SEXP kde_grid_call(SEXP points, SEXP weights, SEXP lattice);
SEXP kde_diagrams_call(SEXP points, SEXP weights, SEXP sizes, SEXP lattice, SEXP filtration,
                       SEXP seconds);
#define PD_KDE_CALLS                                                                               \
  PD_CALL(column_ranges, 1), PD_CALL(column_spreads, 2), PD_CALL(cover, 3), PD_CALL(kde_grid, 3),  \
      PD_CALL(kde_diagrams, 6),

#endif
