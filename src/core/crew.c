/* A crew of POSIX threads that lasts as long as the workspace that hired it: one call from R.
 *
 * So no thread is left when R forks or unloads the library. Helpers are hired when a loop
 * first needs them, at some 30 us each, and a helper that the system refuses is done without.
 *
 * Open loops form a stack, since an errand may run loops. A helper takes a seat at the newest that
 * has items left, and looks again after any item during which another was offered. The main thread
 * withdraws a loop when its items run out and waits only for those who are seated, so a helper that
 * is slow to wake, or busy with an older loop, delays nobody. */
#include "core/crew.h"

#include <fenv.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

/* Waking a thread takes some 50 us, so a thread that waits stays awake for a few times that. */
static const double SPIN_SECONDS = 2e-4;

/* macOS and musl would give a thread 512 and 128 KB, where the main one has this. */
static const size_t STACK_BYTES = (size_t)8 << 20;

enum { NANOSECONDS_BETWEEN_POLLS = 10000000, NANOSECONDS = 1000000000 };

struct pd_crew {
  pthread_mutex_t lock; /* guards the stack, and the taking and leaving of seats */
  pthread_cond_t offered, left;
  pd_loop *newest;
  atomic_uint offers; /* counts the loops, and the dismissal */
  atomic_bool dismissed;
  fenv_t arithmetic; /* which a new thread does not inherit on Windows */
  int hired, room;
  pthread_t helpers[];
};

/* A thread's stay at a loop, which a helper took when so many `offers` had been made. */
typedef struct {
  pd_crew *crew;
  pd_loop *loop;
  unsigned offers;
} seat;

bool pd_take_item(pd_work *work, pd_loop *loop) {
  const size_t item = atomic_fetch_add_explicit(&loop->next, 1, memory_order_relaxed);
  if (item >= loop->count)
    return false;
  const size_t mark = pd_mark(work);
  loop->task(work, item, loop->context);
  pd_release(work, mark);
  pd_poll(work);
  return true;
}

/* Runs `job` as a part of the loop: on one thread, and with a failure that all will hear of. */
static void run_in_loop(pd_work *work, pd_loop *loop, pd_job *job, void *context) {
  const int threads = work->threads;
  const size_t mark = pd_mark(work);
  work->threads = 1;
  work->shared_status = &loop->status;
  const pd_status status = pd_run(work, job, context);
  int none = PD_OK;
  atomic_compare_exchange_strong(&loop->status, &none, (int)status);
  work->shared_status = NULL;
  work->threads = threads;
  pd_release(work, mark);
}

static bool has_news(const seat *place) {
  return place->crew->offers != place->offers;
}

static bool all_have_left(const seat *place) {
  return place->loop->seated == 0;
}

/* False if `ready` has not come true in SPIN_SECONDS. */
static bool spin_until(const seat *place, bool (*ready)(const seat *place)) {
  for (const double end = pd_clock() + SPIN_SECONDS; !ready(place); sched_yield())
    if (pd_clock() > end)
      return false;
  return true;
}

static void announce(pd_crew *crew, int sleepers) {
  crew->offers++;
  pthread_mutex_lock(&crew->lock);
  for (int i = 0; i < sleepers; i++)
    pthread_cond_signal(&crew->offered);
  pthread_mutex_unlock(&crew->lock);
}

static void await_news(const seat *place) {
  if (spin_until(place, has_news))
    return;
  pthread_mutex_lock(&place->crew->lock);
  while (!has_news(place))
    pthread_cond_wait(&place->crew->offered, &place->crew->lock);
  pthread_mutex_unlock(&place->crew->lock);
}

static bool needs_help(const pd_loop *loop) {
  return loop->next < loop->count && loop->status == PD_OK && loop->seated < loop->seats;
}

/* Its `loop` is NULL if none needs help. */
static seat take_seat(pd_crew *crew, unsigned offers) {
  pthread_mutex_lock(&crew->lock);
  pd_loop *loop = crew->newest;
  while (loop && !needs_help(loop))
    loop = loop->outer;
  if (loop)
    loop->seated++;
  pthread_mutex_unlock(&crew->lock);
  return (seat){crew, loop, offers};
}

/* The loop may be gone as soon as the count falls. */
static void leave_seat(pd_work *work, const seat *place) {
  pthread_mutex_lock(&place->crew->lock);
  pd_hand_over(&work->kept, &place->loop->kept);
  place->loop->seated--;
  pthread_cond_signal(&place->crew->left);
  pthread_mutex_unlock(&place->crew->lock);
}

static void take_items_until_news(pd_work *work, void *context) {
  const seat *const place = context;
  while (pd_take_item(work, place->loop) && !has_news(place))
    continue;
}

static void *help(void *context) {
  pd_crew *const crew = context;
  pd_work work = {0};
  fesetenv(&crew->arithmetic);
  for (unsigned offers = crew->offers; !crew->dismissed; offers = crew->offers) {
    seat place = take_seat(crew, offers);
    if (place.loop) {
      run_in_loop(&work, place.loop, take_items_until_news, &place);
      leave_seat(&work, &place);
    } else {
      await_news(&place);
    }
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
  if (helpers > crew->room)
    helpers = crew->room;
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
                    .room = work->threads};
  fegetenv(&crew->arithmetic);
  return crew;
}

/* Waits for the helpers, but no longer than an interrupt may go unheard. */
static void nap(const seat *place) {
  struct timespec end;
  clock_gettime(CLOCK_REALTIME, &end);
  end.tv_nsec += NANOSECONDS_BETWEEN_POLLS;
  end.tv_sec += end.tv_nsec / NANOSECONDS;
  end.tv_nsec %= NANOSECONDS;
  pthread_mutex_lock(&place->crew->lock);
  if (!all_have_left(place))
    pthread_cond_timedwait(&place->crew->left, &place->crew->lock, &end);
  pthread_mutex_unlock(&place->crew->lock);
}

static void poll_job(pd_work *work, void *unused) {
  (void)unused;
  pd_poll(work);
}

static void take_all_items(pd_work *work, void *loop) {
  pd_poll(work);
  while (pd_take_item(work, loop))
    continue;
}

static void set_newest(pd_crew *crew, pd_loop *loop) {
  pthread_mutex_lock(&crew->lock);
  crew->newest = loop;
  pthread_mutex_unlock(&crew->lock);
}

void pd_crew_run(pd_work *work, pd_loop *loop, pd_errand errand) {
  if (!work->crew)
    work->crew = new_crew(work);
  pd_crew *const crew = work->crew;
  loop->outer = crew->newest;
  set_newest(crew, loop);
  announce(crew, loop->seats);
  hire(crew, loop->seats);

  if (errand.job)
    run_in_loop(work, loop, errand.job, errand.context);
  run_in_loop(work, loop, take_all_items, loop);

  set_newest(crew, loop->outer);
  const seat place = {crew, loop, 0};
  spin_until(&place, all_have_left);
  while (!all_have_left(&place)) {
    run_in_loop(work, loop, poll_job, NULL);
    nap(&place);
  }
  pd_hand_over(&loop->kept, &work->kept);
  if (loop->status != PD_OK)
    pd_fail(work, (pd_status)loop->status);
}

void pd_crew_dismiss(pd_crew *crew) {
  crew->dismissed = true;
  announce(crew, crew->hired);
  for (int i = 0; i < crew->hired; i++)
    pthread_join(crew->helpers[i], NULL);
  pthread_cond_destroy(&crew->left);
  pthread_cond_destroy(&crew->offered);
  pthread_mutex_destroy(&crew->lock);
  free(crew);
}
