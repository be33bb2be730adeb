/* Decides how many threads a loop repays. Those of core/crew.h run it. */
#include "core/parallel.h"

#include "core/crew.h"

/* The least work that repays a thread's start. */
static const double SECONDS_PER_THREAD = 1e-4;

void pd_parallel_beside(pd_work *work, size_t count, double seconds, pd_task *task, void *context,
                        pd_errand errand) {
  int threads = (size_t)work->threads < count ? work->threads : (int)count;
  if (seconds < threads * SECONDS_PER_THREAD)
    threads = (int)(seconds / SECONDS_PER_THREAD);
  pd_loop loop = {.task = task, .context = context, .count = count, .seats = threads - 1};
  if (threads > 1) {
    pd_crew_run(work, &loop, errand);
    return;
  }
  if (errand.job)
    errand.job(work, errand.context);
  while (pd_take_item(work, &loop))
    continue;
}

void pd_parallel_for(pd_work *work, size_t count, double seconds, pd_task *task, void *context) {
  pd_parallel_beside(work, count, seconds, task, context, (pd_errand){0});
}
