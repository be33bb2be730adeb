/* The thread pool that runs a call's parallel loops together with the main thread. */
#ifndef PD_CREW_H
#define PD_CREW_H

#include "core/work.h"

/* Calls `job` on this thread, and on up to `threads` - 1 others if they wake before it returns
 * here. Each has a workspace of its own. Returns when all have left the job. If any failed, `work`
 * fails with the first such status. */
void pd_crew_run(pd_work *work, int threads, pd_job *job, void *context);

/* Ends the threads and frees their workspaces. */
void pd_crew_dismiss(pd_crew *crew);

#endif
