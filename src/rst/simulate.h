/* Replicates of a diagram from its RST fit. */
#ifndef PD_RST_SIMULATE_H
#define PD_RST_SIMULATE_H

#include "core/random.h"
#include "rst/conditional.h"

typedef struct {
  const double *coef; /* alpha, then the thetas */
  int steps;          /* of Metropolis-Hastings, for each point in each round */
  int rounds;         /* each after the first takes its neighbours from the round before */
} rst_chain;

/* After one round, pair i is drawn from the law of the diagram's point i, in the sites' order. */
typedef struct {
  pd_stream stream;
  double *lower, *higher; /* the two ends of each pair */
  double acceptance;
} rst_replicate;

/* False if some law cannot be integrated, or some pair is out of a double's range. */
bool rst_simulate(pd_work *work, const rst_model *model, const rst_chain *chain,
                  rst_replicate *replicates, size_t count);

#endif
