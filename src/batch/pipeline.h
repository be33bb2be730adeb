/* The stages joined up: points to a diagram, and two diagrams to their statistics. */
#ifndef PD_PIPELINE_H
#define PD_PIPELINE_H

#include "kde/kde.h"
#include "persistence/persistence.h"
#include "rst/rst.h"

/* The results live in `work` until the caller releases them. */
pd_diagram pd_kde_diagram(pd_work *work, const pd_cloud *cloud, const kde_lattice *lattice,
                          const pd_filtration *filtration);
const pd_diagram *pd_kde_diagrams(pd_work *work, const pd_cloud *clouds, size_t count,
                                  const kde_lattice *lattice, const pd_filtration *filtration);

/* A rough time for one diagram, to tell small loops from large ones. */
double pd_diagram_seconds(size_t points, const kde_lattice *lattice);

/* Distances are taken from `first_dimension` up to the filtration's highest, and the RST model is
 * fitted in `first_dimension`. */
typedef struct {
  pd_filtration filtration;
  int first_dimension;
  rst_options rst;
} pd_comparison;

/* The statistics are the bottleneck distance in each dimension, then the order-2 Wasserstein
 * distance in each, an rst_outcome, the k differences of theta, and their k variances. The last two
 * groups are NaN unless both fits exist. */
size_t pd_statistic_count(const pd_comparison *comparison);
void pd_compare_diagrams(pd_work *work, const pd_diagram diagrams[2],
                         const pd_comparison *comparison, double *statistics);

#endif
