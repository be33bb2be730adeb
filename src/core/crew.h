/* The threads that help the main one through a call's parallel loops. */
#ifndef PD_CREW_H
#define PD_CREW_H

#include "core/work.h"

/* Calls `job` on this thread, and on up to `threads` - 1 others if they come before it returns
 * here. Each has a workspace of its own. Returns when all have left the job, and fails `work` with
 * the first failure among them. */
void pd_crew_run(pd_work *work, int threads, pd_job *job, void *context);

/* Ends the threads and frees their workspaces. */
void pd_crew_dismiss(pd_crew *crew);

#endif
