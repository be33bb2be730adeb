/* A pool of POSIX threads, called the crew. It lasts as long as the workspace that started it,
 * which is one call from R, so no thread is left when R forks or unloads the library. Helper
 * threads start when a job first needs them, at some 30 us each. If the system refuses one, the job
 * runs with fewer.
 *
 * The main thread publishes a job with a count of the helpers that may join it (its seats), and
 * starts on it at once. When it has finished, it cancels the free seats and waits only for the
 * helpers that joined, so a helper that is slow to wake causes no delay. Taking a seat has acquire
 * ordering for what the main thread wrote before, and leaving has release ordering for what the
 * helper wrote. */
#include "core/crew.h"

#include <fenv.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

/* Waking a thread takes some 50 us, so a waiting thread spins for a few times that before it
 * sleeps. */
static const double SPIN_SECONDS = 2e-4;

/* The stack size of the main thread. macOS and musl would give other threads only 512 and 128
 * KB. */
static const size_t STACK_BYTES = (size_t)8 << 20;

enum { DISMISSED = -1, NANOSECONDS_BETWEEN_POLLS = 10000000, NANOSECONDS = 1000000000 };

struct pd_crew {
  pd_job *job;
  void *context;
  atomic_int status;   /* the job's first failure */
  atomic_int seats;    /* those still free, or DISMISSED */
  atomic_int finished; /* seats taken and left again */
  int taken;
  pthread_mutex_t lock; /* only for sleeping on the two conditions */
  pthread_cond_t offered, left;
  fenv_t arithmetic; /* which a new thread does not inherit on Windows */
  pd_work own;       /* the main thread's workspace within a job */
  int hired;
  pthread_t helpers[];
};

static void run_and_report(pd_crew *crew, pd_work *work, pd_job *job, void *context) {
  const pd_status status = pd_run(work, job, context);
  int none = PD_OK;
  atomic_compare_exchange_strong(&crew->status, &none, (int)status);
}

static void wake(pd_crew *crew, pthread_cond_t *condition, int sleepers) {
  pthread_mutex_lock(&crew->lock);
  for (int i = 0; i < sleepers; i++)
    pthread_cond_signal(condition);
  pthread_mutex_unlock(&crew->lock);
}

static bool has_offer(const pd_crew *crew) {
  return crew->seats != 0;
}

static bool all_have_left(const pd_crew *crew) {
  return crew->finished == crew->taken;
}

/* False if `ready` has not come true in SPIN_SECONDS. */
static bool spin_until(const pd_crew *crew, bool (*ready)(const pd_crew *crew)) {
  for (const double end = pd_clock() + SPIN_SECONDS; !ready(crew); sched_yield())
    if (pd_clock() > end)
      return false;
  return true;
}

/* Returns false once the pool is shutting down. */
static bool take_seat(pd_crew *crew) {
  for (;;) {
    if (!spin_until(crew, has_offer)) {
      pthread_mutex_lock(&crew->lock);
      while (!has_offer(crew))
        pthread_cond_wait(&crew->offered, &crew->lock);
      pthread_mutex_unlock(&crew->lock);
    }
    int seats = crew->seats;
    if (seats == DISMISSED)
      return false;
    if (seats > 0 && atomic_compare_exchange_strong(&crew->seats, &seats, seats - 1))
      return true;
  }
}

static void *help(void *context) {
  pd_crew *const crew = context;
  pd_work work = {.threads = 1, .shared_status = &crew->status};
  fesetenv(&crew->arithmetic);
  while (take_seat(crew)) {
    run_and_report(crew, &work, crew->job, crew->context);
    crew->finished++;
    wake(crew, &crew->left, 1);
  }
  pd_work_free(&work);
  return NULL;
}

/* R's signal handlers must run on R's thread, so a helper starts with every signal blocked. */
static bool start_helper(pd_crew *crew, const pthread_attr_t *attributes) {
#ifndef _WIN32
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
#endif
  const bool started = pthread_create(&crew->helpers[crew->hired], attributes, help, crew) == 0;
#ifndef _WIN32
  pthread_sigmask(SIG_SETMASK, &before, NULL);
#endif
  return started;
}

static void hire(pd_crew *crew, int helpers) {
  pthread_attr_t attributes;
  if (crew->hired >= helpers || pthread_attr_init(&attributes) != 0)
    return;
  pthread_attr_setstacksize(&attributes, STACK_BYTES);
  while (crew->hired < helpers && start_helper(crew, &attributes))
    crew->hired++;
  pthread_attr_destroy(&attributes);
}

static pd_crew *new_crew(pd_work *work) {
  pd_crew *const crew = malloc(sizeof *crew + (size_t)work->threads * sizeof(pthread_t));
  if (!crew)
    pd_fail(work, PD_NO_MEMORY);
  *crew = (pd_crew){.lock = PTHREAD_MUTEX_INITIALIZER,
                    .offered = PTHREAD_COND_INITIALIZER,
                    .left = PTHREAD_COND_INITIALIZER,
                    .own = {.threads = 1,
                            .shared_status = &crew->status,
                            .interrupted = work->interrupted,
                            .host = work->host}};
  fegetenv(&crew->arithmetic);
  return crew;
}

/* Waits for the helpers, but only until the next check for an interrupt is due. */
static void nap(pd_crew *crew) {
  struct timespec end;
  clock_gettime(CLOCK_REALTIME, &end);
  end.tv_nsec += NANOSECONDS_BETWEEN_POLLS;
  end.tv_sec += end.tv_nsec / NANOSECONDS;
  end.tv_nsec %= NANOSECONDS;
  pthread_mutex_lock(&crew->lock);
  if (!all_have_left(crew))
    pthread_cond_timedwait(&crew->left, &crew->lock, &end);
  pthread_mutex_unlock(&crew->lock);
}

static void poll_job(pd_work *work, void *unused) {
  (void)unused;
  pd_poll(work);
}

void pd_crew_run(pd_work *work, int threads, pd_job *job, void *context) {
  if (!work->crew)
    work->crew = new_crew(work);
  pd_crew *const crew = work->crew;
  crew->job = job;
  crew->context = context;
  crew->status = PD_OK;
  crew->finished = 0;
  crew->seats = threads - 1;
  wake(crew, &crew->offered, threads - 1);
  hire(crew, threads - 1);

  run_and_report(crew, &crew->own, job, context);

  crew->taken = threads - 1 - atomic_exchange(&crew->seats, 0);
  spin_until(crew, all_have_left);
  while (!all_have_left(crew)) {
    run_and_report(crew, &crew->own, poll_job, NULL);
    nap(crew);
  }
  if (crew->status != PD_OK)
    pd_fail(work, (pd_status)crew->status);
}

void pd_crew_dismiss(pd_crew *crew) {
  crew->seats = DISMISSED;
  wake(crew, &crew->offered, crew->hired);
  for (int i = 0; i < crew->hired; i++)
    pthread_join(crew->helpers[i], NULL);
  pthread_cond_destroy(&crew->left);
  pthread_cond_destroy(&crew->offered);
  pthread_mutex_destroy(&crew->lock);
  pd_work_free(&crew->own);
  free(crew);
}
