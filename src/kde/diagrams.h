/* From a list of clouds to the diagrams of their densities. */
#ifndef PD_KDE_DIAGRAMS_H
#define PD_KDE_DIAGRAMS_H

#include "kde/kde.h"
#include "persistence/persistence.h"

/* The filtration is superlevel, and `seconds` is a rough time for all the clouds. The result lives
 * in `work` until the caller releases it. */
const pd_diagram *pd_kde_diagrams(pd_work *work, const pd_cloud *clouds, size_t count,
                                  const kde_lattice *lattice, const pd_filtration *filtration,
                                  double seconds);

#endif
