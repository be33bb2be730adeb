/* The pairs that connectivity settles: dimension 0 and, by duality, the top dimension. */
#ifndef PD_MERGE_H
#define PD_MERGE_H

#include "persistence/lattice.h"

typedef struct {
  int32_t birth, death;
} pd_node_pair;

typedef struct {
  pd_node_pair *pairs;
  size_t count;
} pd_pair_list;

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
  pd_pair_list found;
  int32_t survivor;  /* going downhill, the first node of the filtration */
  pd_idle_arm *idle; /* in the order of the nodes; NULL if not wanted */
  size_t idle_count;
} pd_merges;

/* Makes room for the results of pd_merge_basins(). */
pd_merges pd_new_merges(pd_work *work, const pd_lattice *lattice, const pd_slope *slope,
                        bool keep_idle);

/* Uses up the slope's ways and notes. */
void pd_merge_basins(pd_work *work, const pd_lattice *lattice, const pd_slope *slope, bool uphill,
                     pd_merges *merges);

#endif
