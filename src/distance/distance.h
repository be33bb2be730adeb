/* Exact bottleneck and Wasserstein distances between diagrams of one homology dimension. */
#ifndef PD_DISTANCE_H
#define PD_DISTANCE_H

#include "core/work.h"

/* A diagram made ready for any number of distances. Threads may share one. */
typedef struct pd_prepared pd_prepared;

/* Ends may be infinite but not NaN. The result lives in `work` until the caller releases it.
 * Points are counted in an int, and more than 2^29 of them fail as an allocation does. */
const pd_prepared *pd_prepare(pd_work *work, const double *birth, const double *death,
                              size_t count);

/* The order-p distance, root taken, under the ground norm `norm`. Both are at least 1 and may be
 * infinite; an infinite p is the bottleneck. Releases all that it allocates. */
double pd_distance(pd_work *work, const pd_prepared *x, const pd_prepared *y, double p,
                   double norm);

enum { PD_UNMATCHED = -1 };

/* Two points, by their positions in what pd_prepare() was given. One may be PD_UNMATCHED. */
typedef struct {
  int x, y;
  double length;
} pd_edge;

typedef struct {
  pd_edge *edges; /* the caller's, with room for the points of both diagrams together */
  size_t count;
} pd_matching;

/* When each solver gives way to the next. The distance does not depend on these, only the time. */
typedef struct {
  double most_on_a_line;     /* points; an alignment takes quadratic time */
  double most_without_index; /* distinct points */
  /* Factors on the usual work of the Hungarian method from each start (see assignment.c), and of
   * the bottleneck's augmenting paths. */
  double cold, sampled, warm, paths;
  double nearby; /* a factor on how much mass may move far before the index is fitted to that */
} pd_budgets;

extern const pd_budgets pd_usual_budgets;

enum {
  PD_ALIGNMENT = 1,
  PD_COLD_START = 2,
  PD_SAMPLED_START = 4,
  PD_AUCTION = 8,
  PD_INDEX = 16,
  PD_PATHS = 32,
  PD_THRESHOLD = 64,
  PD_PLANES = 128
};

typedef struct {
  pd_budgets budgets;
  unsigned used; /* gains the bit of each solver that a matching came from */
} pd_strategy;

/* As pd_distance(), and lists an optimal matching of all the points that are off the diagonal. */
double pd_match(pd_work *work, const pd_prepared *x, const pd_prepared *y, double p, double norm,
                pd_strategy *strategy, pd_matching *matching);

/* Puts the edges in order of decreasing length. */
void pd_sort_edges(pd_work *work, pd_matching *matching);

#endif
