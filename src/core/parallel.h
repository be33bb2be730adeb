/* The one parallel loop. Nothing else in the package runs on threads. */
#ifndef PD_PARALLEL_H
#define PD_PARALLEL_H

#include "core/work.h"

/* One item of a loop. `work` is its thread's own; what the task allocates is released after it. */
typedef void pd_task(pd_work *work, size_t item, void *context);

/* Runs items 0 to count - 1, handed out in order as threads come free, and polls between them, so
 * an item should take 10 us or more. `seconds` is a rough estimate of the whole loop on one thread:
 * small loops, and loops inside a task, stay on the calling thread. A result must not depend on
 * which thread ran an item, or on how many there were. */
void pd_parallel_for(pd_work *work, size_t count, double seconds, pd_task *task, void *context);

#endif
