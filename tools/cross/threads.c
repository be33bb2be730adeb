/* The parallel loop: each item once, loop after loop, and a clean stop on failure or interrupt. */
#include "checks.h"

#include "core/parallel.h"

#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <time.h>

enum { THREADS = 5, ITEMS = 40, LOOPS = 500 };

static pthread_t main_thread;
static atomic_int arrived;
static atomic_bool signals_reach_helpers;

static bool on_helper(void) {
  return !pthread_equal(pthread_self(), main_thread);
}

static void count_visit(pd_work *work, size_t item, void *context) {
  int *const visits = context;
  visits[item] += 1 + *PD_NEW_ZERO(work, int, 1);
}

static void repeat_loops(pd_work *work, void *unused) {
  (void)unused;
  int *const visits = PD_NEW_ZERO(work, int, ITEMS);
  const struct timespec long_enough_to_sleep = {0, 2000000};
  for (int loop = 1; loop <= LOOPS; loop++) {
    pd_parallel_for(work, ITEMS, 1e-4 * (loop % 8), count_visit, visits);
    for (int item = 0; item < ITEMS; item++)
      CHECK(visits[item] == loop);
    if (loop % 50 == 0)
      nanosleep(&long_enough_to_sleep, NULL);
  }
}

/* Returns once every thread holds an item, so it would hang if one never came. */
static void meet(pd_work *work) {
  for (arrived++; arrived < THREADS;)
    pd_poll(work);
#ifndef _WIN32
  sigset_t blocked;
  pthread_sigmask(SIG_BLOCK, NULL, &blocked);
  if (on_helper() && !sigismember(&blocked, SIGINT))
    signals_reach_helpers = true;
#endif
}

static void exhaust_memory(pd_work *work, size_t item, void *unused) {
  (void)item;
  (void)unused;
  meet(work);
  if (on_helper())
    pd_alloc(work, SIZE_MAX, 2);
}

/* The main thread runs out of items, and must hear the interrupt while it waits. */
static void outlast_main(pd_work *work, size_t item, void *unused) {
  (void)item;
  (void)unused;
  meet(work);
  while (on_helper())
    pd_poll(work);
}

static bool interrupt_late(void *host) {
  int *const polls = host;
  CHECK(!on_helper());
  return arrived == THREADS && ++*polls > 5;
}

static void run_task(pd_work *work, void *context) {
  pd_task *const *const task = context;
  arrived = 0;
  pd_parallel_for(work, THREADS, 1, *task, NULL);
}

void check_threads(void) {
  int polls = 0;
  pd_task *tasks[] = {exhaust_memory, outlast_main};
  main_thread = pthread_self();
  pd_work work = {.threads = THREADS};
  CHECK(pd_run(&work, run_task, &tasks[0]) == PD_NO_MEMORY);
  CHECK(pd_run(&work, repeat_loops, NULL) == PD_OK);
  pd_work_free(&work);
  work = (pd_work){.threads = THREADS, .interrupted = interrupt_late, .host = &polls};
  CHECK(pd_run(&work, run_task, &tasks[1]) == PD_INTERRUPTED);
  pd_work_free(&work);
  CHECK(!signals_reach_helpers);
}
