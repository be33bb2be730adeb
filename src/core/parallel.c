/* A dynamic loop over an atomic counter. The main thread keeps polling for interrupts until the
 * last worker is done, which OpenMP's own barrier would not let it do. */
#include "core/parallel.h"

#include <stdlib.h>

#ifdef _OPENMP
#include <omp.h>
#include <time.h>
#endif

typedef struct {
  pd_task *task;
  void *context;
  size_t count;
  size_t next;
  int working;
  int status;
} loop;

static void take_items(pd_work *work, void *context) {
  loop *const shared = context;
  const size_t mark = pd_mark(work);
  for (;;) {
    const size_t item = __atomic_fetch_add(&shared->next, 1, __ATOMIC_RELAXED);
    if (item >= shared->count)
      return;
    shared->task(work, item, shared->context);
    pd_release(work, mark);
    pd_poll(work);
  }
}

#ifdef _OPENMP
static const double SECONDS_PER_THREAD = 1e-4;

static void await_workers(pd_work *work, void *context) {
  const loop *const shared = context;
  const double spin_until = omp_get_wtime() + 1e-3;
  const struct timespec nap = {0, 100000};
  while (__atomic_load_n(&shared->working, __ATOMIC_RELAXED) > 0) {
    if (omp_get_wtime() > spin_until)
      nanosleep(&nap, NULL);
    pd_poll(work);
  }
}

static void run_and_report(pd_work *work, void (*job)(pd_work *, void *), loop *shared) {
  const pd_status status = pd_run(work, job, shared);
  if (status != PD_OK)
    __atomic_store_n(&shared->status, (int)status, __ATOMIC_RELAXED);
}

static void run_threads(pd_work *work, int threads, loop *shared) {
  if (!work->crew && !(work->crew = calloc((size_t)work->threads, sizeof *work->crew)))
    pd_fail(work, PD_NO_MEMORY);
  work->crew[0].interrupted = work->interrupted;
  work->crew[0].host = work->host;
#pragma omp parallel num_threads(threads)
  {
    /* A copy on the thread's stack keeps the workspaces off each other's cache lines. */
    const int thread = omp_get_thread_num();
    pd_work own = work->crew[thread];
    own.threads = 1;
    own.shared_status = &shared->status;
    __atomic_fetch_add(&shared->working, 1, __ATOMIC_RELAXED);
    run_and_report(&own, take_items, shared);
    __atomic_fetch_sub(&shared->working, 1, __ATOMIC_RELAXED);
    if (thread == 0)
      run_and_report(&own, await_workers, shared);
    work->crew[thread] = own;
  }
  if (shared->status != PD_OK)
    pd_fail(work, (pd_status)shared->status);
}
#endif

void pd_parallel_for(pd_work *work, size_t count, double seconds, pd_task *task, void *context) {
  loop shared = {.task = task, .context = context, .count = count};
#ifdef _OPENMP
  int threads = (size_t)work->threads < count ? work->threads : (int)count;
  if (seconds < threads * SECONDS_PER_THREAD)
    threads = (int)(seconds / SECONDS_PER_THREAD);
  if (threads > 1) {
    run_threads(work, threads, &shared);
    return;
  }
#else
  (void)seconds;
#endif
  take_items(work, &shared);
}
