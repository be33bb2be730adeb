/* A dynamic loop over an atomic counter, run by the threads of core/crew.h. */
#include "core/parallel.h"

#include "core/crew.h"

/* The least work for which starting a thread is worthwhile. */
static const double SECONDS_PER_THREAD = 1e-4;

typedef struct {
  pd_task *task;
  void *context;
  size_t count;
  atomic_size_t next;
} loop;

static void take_items(pd_work *work, void *context) {
  loop *const shared = context;
  const size_t mark = pd_mark(work);
  for (;;) {
    const size_t item = atomic_fetch_add_explicit(&shared->next, 1, memory_order_relaxed);
    if (item >= shared->count)
      return;
    shared->task(work, item, shared->context);
    pd_release(work, mark);
    pd_poll(work);
  }
}

void pd_parallel_for(pd_work *work, size_t count, double seconds, pd_task *task, void *context) {
  loop shared = {.task = task, .context = context, .count = count};
  int threads = (size_t)work->threads < count ? work->threads : (int)count;
  if (seconds < threads * SECONDS_PER_THREAD)
    threads = (int)(seconds / SECONDS_PER_THREAD);
  if (threads > 1)
    pd_crew_run(work, threads, take_items, &shared);
  else
    take_items(work, &shared);
}
