/* The workspace that every kernel takes: memory, interrupts and threads, with no R API.
 *
 * Memory is a stack of blocks. A released block is kept for the next request, so a batch that
 * repeats one job allocates only in its first round. A failed allocation or an interrupt leaves
 * the kernel at once and becomes the status of the enclosing pd_run(), so kernels check neither,
 * and must own nothing but workspace blocks. */
#ifndef PD_WORK_H
#define PD_WORK_H

#include <setjmp.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

typedef enum { PD_OK, PD_NO_MEMORY, PD_INTERRUPTED } pd_status;

typedef struct {
  void *raw;
  void *aligned;
  size_t bytes;
} pd_block;

typedef struct pd_crew pd_crew;

typedef struct pd_work {
  pd_block *blocks;
  size_t used;
  size_t capacity;
  void *kept; /* a list, linked through each block's first word */
  jmp_buf *escape;
  int threads;                     /* how many a parallel loop may use; 1 inside such a loop */
  pd_crew *crew;                   /* the thread pool, started by the first parallel loop */
  atomic_int *shared_status;       /* inside a parallel loop, the first failure of any thread */
  bool (*interrupted)(void *host); /* set on the main thread only */
  void *host;
} pd_work;

/* Uninitialised, aligned to 64 bytes, never NULL. */
void *pd_alloc(pd_work *work, size_t count, size_t size);
void *pd_alloc_zero(pd_work *work, size_t count, size_t size);
#define PD_NEW(work, type, count) ((type *)pd_alloc(work, count, sizeof(type)))
#define PD_NEW_ZERO(work, type, count) ((type *)pd_alloc_zero(work, count, sizeof(type)))

/* Enlarges any live block, keeping its contents and its place in the stack. */
void *pd_grow(pd_work *work, void *block, size_t count, size_t size);

/* Returns a copy that pd_release() does not free, for a task's result whose size is not known in
 * advance. It is aligned to 8 bytes. */
void *pd_keep(pd_work *work, const void *from, size_t count, size_t size);

/* The first use of a large block costs mostly page faults, which huge pages make 500 times rarer.
 * The workspace requests them for its own blocks, and this function does so for the caller's. */
void pd_ask_for_huge_pages(void *block, size_t bytes);

/* pd_release() gives back every block allocated since the mark. */
size_t pd_mark(const pd_work *work);
void pd_release(pd_work *work, size_t mark);

/* Leaves the kernel if the user has interrupted or another thread has failed. Costs up to 100 ns;
 * call it at least every 50 ms. */
void pd_poll(pd_work *work);

/* Polls only occasionally, for loops whose iterations take up to a microsecond. */
static inline void pd_poll_at(pd_work *work, size_t turn) {
  if (turn % 65536 == 65535)
    pd_poll(work);
}

_Noreturn void pd_fail(pd_work *work, pd_status status);

/* Seconds since some fixed moment, never going back. */
double pd_clock(void);

typedef void pd_job(pd_work *work, void *context);
pd_status pd_run(pd_work *work, pd_job *job, void *context);
void pd_work_free(pd_work *work);

#endif
