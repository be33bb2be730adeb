/* The threads that help the main one through its parallel loops. */
#ifndef PD_CREW_H
#define PD_CREW_H

#include "core/parallel.h"

typedef struct pd_loop {
  pd_task *task;
  void *context;
  size_t count;
  int seats; /* for helpers */
  /* The rest starts as 0. */
  atomic_size_t next;
  atomic_int status; /* the first failure */
  atomic_int seated;
  void *kept;            /* what helpers kept, as in pd_work */
  struct pd_loop *outer; /* the loop whose errand runs this one */
} pd_loop;

/* Offers the loop to the helpers, runs the errand, and joins them. Returns when all have left the
 * loop, and fails `work` with the first failure among them. */
void pd_crew_run(pd_work *work, pd_loop *loop, pd_errand errand);

/* Runs the loop's next item, or returns false if there is none. */
bool pd_take_item(pd_work *work, pd_loop *loop);

/* Ends the threads and frees their workspaces. */
void pd_crew_dismiss(pd_crew *crew);

#endif
