/* Matches each of a list of diagrams to one centre, which is a round of the Frechet mean. */
#include "distance/partners.h"

#include "core/parallel.h"

typedef struct {
  const pd_spoke *centre;
  pd_spoke *spokes;
  double p, norm;
} wheel;

static void match_spoke(pd_work *work, size_t item, void *context) {
  const wheel *const job = context;
  pd_spoke *const spoke = &job->spokes[item];
  pd_matching matching = {PD_NEW(work, pd_edge, job->centre->count + spoke->count), 0};
  pd_strategy strategy = {pd_usual_budgets, 0};
  spoke->distance =
      pd_match(work, job->centre->points, spoke->points, job->p, job->norm, &strategy, &matching);
  for (size_t i = 0; i < spoke->count; i++)
    spoke->partner[i] = PD_UNMATCHED;
  for (size_t k = 0; k < matching.count; k++)
    if (matching.edges[k].y != PD_UNMATCHED)
      spoke->partner[matching.edges[k].y] = matching.edges[k].x;
}

void pd_match_to_centre(pd_work *work, const pd_spoke *centre, pd_spoke *spokes, size_t count,
                        double p, double norm, double seconds) {
  pd_parallel_for(work, count, seconds * (double)count, match_spoke,
                  &(wheel){centre, spokes, p, norm});
}
