/* The pairs that connectivity settles: dimension 0 and, by duality, the top dimension. */
#ifndef PD_MERGE_H
#define PD_MERGE_H

#include "persistence/lattice.h"
#include "persistence/pairs.h"

#include <math.h>

/* A saddle and one component of its link, other than the first: node * PD_DIRECTIONS + seed. */
typedef uint32_t pd_arm;

static inline int32_t pd_arm_node(pd_arm arm) {
  return (int32_t)(arm / PD_DIRECTIONS);
}

/* An arm that joined a basin to itself, and how many such came before it in the sweep. */
typedef struct {
  pd_arm arm;
  uint32_t turn;
} pd_idle_arm;

typedef struct {
  size_t arm_count, extremum_count;
  pd_pair_list *pairs; /* those of positive length */
  pd_idle_arm *idle;   /* in the order of the nodes; NULL if not wanted */
  size_t idle_count;
  uint64_t *idle_nodes; /* if not NULL, gets a bit for each saddle that has an idle arm */
  int32_t survivor;     /* going downhill, the first node of the filtration */
} pd_merges;

/* Makes room for the results of pd_merge_basins(), which may then run in another thread. The
 * entries of `pairs` are a block of `work`, and are grown. */
pd_merges pd_new_merges(pd_work *work, const pd_lattice *lattice, const pd_slope *slope,
                        pd_pair_list *pairs, bool keep_idle);

/* Uses up the slope's ways and notes. */
void pd_merge_basins(pd_work *work, const pd_lattice *lattice, const pd_slope *slope, bool uphill,
                     pd_merges *merges);

/* Finds the pairs of each dimension that the relief serves, and returns the first node of the
 * filtration. The entries of `found` are blocks of `work`, and are grown. Without `loops`,
 * dimension 1 of a volume is left empty. Uses up the relief. Defined in persistence.c. */
int32_t pd_pair_relief(pd_work *work, const pd_lattice *lattice, pd_relief relief, bool loops,
                       pd_pair_list *found);

#endif
