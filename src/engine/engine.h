/* The one engine behind every test, band and study.
 *
 *   design --labels--> support --densities--> diagrams
 *      |                  |                      |
 *      +------------------+----------------------+----> statistics
 *
 * A design draws replicates (design.h). A support says where densities live, and is prepared from
 * the data without their labels, which keeps a permutation test exact. A statistic reduces a
 * replicate to a few named numbers. The kinds of support are in src/support and those of statistic
 * in src/statistic; each kind begins with the struct below, and knows no other kind. */
#ifndef PD_ENGINE_H
#define PD_ENGINE_H

#include "core/diagram.h"
#include "core/grid.h"
#include "core/parallel.h"
#include "engine/design.h"

/* The pooled rows of all the groups. A cell is a set of rows that supports treat as one point. */
typedef struct {
  size_t rows, cells;
  const int *unit;      /* of each row */
  const int *cell;      /* of each row */
  const double *weight; /* of each row, or NULL */
} pd_pool;

/* One number for each lane of a pack. */
typedef float pd_lanes[PD_LANES];

/* A pack of replicates on its way through the engine. */
typedef struct {
  const pd_design *design;
  const pd_pool *pool;
  pd_pack pack;
  pd_lanes *mass; /* [group][cell], if a support asks for it */
} pd_round;

/* The values at a support's nodes. Nodes that form no grid count as one row. */
typedef struct {
  const double *values;
  pd_shape shape;
} pd_density;

typedef struct pd_support pd_support;

/* What these return lives in `work` until the engine releases it. A kind leaves NULL what it cannot
 * give: `contrast`, or `density` and `diagram`. */
struct pd_support {
  size_t nodes; /* 0 if each density has nodes of its own */
  bool reads_mass;
  /* Optional: the work that the lanes share, whose result `density` gets. */
  const void *(*share)(pd_work *work, const pd_support *self, const pd_round *round);
  pd_density (*density)(pd_work *work, const pd_support *self, const pd_round *round,
                        const void *shared, int lane, int group);
  pd_diagram (*diagram)(pd_work *work, const pd_support *self, const pd_density *density);
  /* The image at the nodes of a signed mass on the cells, in every lane. */
  void (*contrast)(pd_work *work, const pd_support *self, const float *mass, float *image);
};

/* One replicate on one support: a density for each group, and diagrams if they were asked for. */
typedef struct {
  int groups;
  const pd_density *density;
  const pd_diagram *diagram;
} pd_replicate;

enum { PD_MAX_PARTS = 4 };

/* A run of `width` results, which R gets under `name`. */
typedef struct {
  const char *name;
  size_t width;
} pd_part;

typedef struct pd_statistic pd_statistic;

/* A kind has one of the two functions. `of_replicate` writes its parts one after another, and
 * `of_round` does so for lane after lane. */
struct pd_statistic {
  pd_part parts[PD_MAX_PARTS];
  const pd_support *support; /* or NULL */
  bool reads_diagrams;
  void (*of_replicate)(pd_work *work, const pd_statistic *self, const pd_replicate *replicate,
                       double *results);
  void (*of_round)(pd_work *work, const pd_statistic *self, const pd_round *round, double *results);
};

size_t pd_statistic_width(const pd_statistic *statistic);

typedef struct {
  pd_design design;
  pd_pool pool;
  pd_draws draws;
  size_t count;
  const pd_statistic *const *statistics;
  /* For each statistic, a matrix for each part, with a row for each replicate. */
  double *(*results)[PD_MAX_PARTS];
  double seconds; /* a rough time for one replicate */
} pd_experiment;

void pd_run_experiment(pd_work *work, const pd_experiment *experiment);

/* Adds the weight of rows `first` to `end` - 1 to the masses of their cells. */
PD_DECLARE_KERNEL(void, pd_add_masses, (const pd_round *round, size_t first, size_t end));

#endif
