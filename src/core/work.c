/* A workspace's stack of memory blocks, and its non-local exit on failure. */
#include "core/work.h"

#include "core/crew.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#ifdef __linux__
#include <sys/mman.h>
#endif

enum { ALIGNMENT = 64, HUGE_PAGE = 2 << 20 };

/* Under AddressSanitizer no block is padded or reused, so that it sees every overrun. */
#ifdef PD_SANITIZE
static const size_t LARGEST_KEPT = 0;
#else
static const size_t LARGEST_KEPT = (size_t)32 << 20;
#endif

void pd_fail(pd_work *work, pd_status status) {
  longjmp(*work->escape, (int)status);
}

static size_t checked_bytes(pd_work *work, size_t count, size_t size) {
  size_t bytes;
  if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2)
    pd_fail(work, PD_NO_MEMORY);
  return bytes ? bytes : 1;
}

void pd_ask_for_huge_pages(void *block, size_t bytes) {
#ifdef MADV_HUGEPAGE
  const size_t skip = -(uintptr_t)block & (HUGE_PAGE - 1);
  if (bytes >= skip + HUGE_PAGE)
    madvise((char *)block + skip, (bytes - skip) & ~(size_t)(HUGE_PAGE - 1), MADV_HUGEPAGE);
#else
  (void)block;
  (void)bytes;
#endif
}

/* A large block is made of whole huge pages. */
static pd_block new_block(pd_work *work, size_t bytes) {
#ifdef PD_SANITIZE
  const size_t alignment = ALIGNMENT;
  void *raw = NULL;
  if (posix_memalign(&raw, ALIGNMENT, bytes))
    raw = NULL;
#else
  const size_t alignment = bytes < HUGE_PAGE / 2 ? ALIGNMENT : HUGE_PAGE;
  bytes += -bytes & (alignment - 1);
  void *const raw = malloc(bytes + alignment - 1);
#endif
  if (!raw)
    pd_fail(work, PD_NO_MEMORY);
  void *const aligned = (char *)raw + (-(uintptr_t)raw & (alignment - 1));
  pd_ask_for_huge_pages(aligned, bytes);
  return (pd_block){raw, aligned, bytes};
}

static void free_block(pd_block *block) {
  free(block->raw);
  *block = (pd_block){0};
}

void *pd_alloc(pd_work *work, size_t count, size_t size) {
  const size_t bytes = checked_bytes(work, count, size);
  if (work->used == work->capacity) {
    const size_t capacity = 2 * work->capacity + 32;
    pd_block *const blocks = realloc(work->blocks, capacity * sizeof *blocks);
    if (!blocks)
      pd_fail(work, PD_NO_MEMORY);
    memset(blocks + work->used, 0, (capacity - work->used) * sizeof *blocks);
    work->blocks = blocks;
    work->capacity = capacity;
  }
  pd_block *const block = &work->blocks[work->used];
  if (block->bytes < bytes) {
    free_block(block);
    *block = new_block(work, bytes);
  }
  work->used++;
  return block->aligned;
}

void *pd_alloc_zero(pd_work *work, size_t count, size_t size) {
  void *const block = pd_alloc(work, count, size);
  return memset(block, 0, count * size);
}

void *pd_grow(pd_work *work, void *block, size_t count, size_t size) {
  const size_t bytes = checked_bytes(work, count, size);
  pd_block *old = &work->blocks[work->used - 1];
  while (old->aligned != block)
    old--;
  if (old->bytes < bytes) {
    const pd_block larger = new_block(work, bytes);
    memcpy(larger.aligned, block, old->bytes);
    free_block(old);
    *old = larger;
  }
  return old->aligned;
}

void *pd_keep(pd_work *work, const void *from, size_t count, size_t size) {
  enum { HEADER = 8 };
  void **const block = malloc(HEADER + checked_bytes(work, count, size));
  if (!block)
    pd_fail(work, PD_NO_MEMORY);
  *block = work->kept;
  work->kept = (void *)block;
  if (count)
    memcpy((char *)block + HEADER, from, count * size);
  return (char *)block + HEADER;
}

size_t pd_mark(const pd_work *work) {
  return work->used;
}

void pd_release(pd_work *work, size_t mark) {
  while (work->used > mark) {
    pd_block *const block = &work->blocks[--work->used];
    if (block->bytes > LARGEST_KEPT)
      free_block(block);
  }
}

void pd_poll(pd_work *work) {
  const int shared =
      work->shared_status ? atomic_load_explicit(work->shared_status, memory_order_relaxed) : PD_OK;
  if (shared != PD_OK)
    pd_fail(work, (pd_status)shared);
  if (work->interrupted && work->interrupted(work->host))
    pd_fail(work, PD_INTERRUPTED);
}

double pd_clock(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

pd_status pd_run(pd_work *work, pd_job *job, void *context) {
  jmp_buf escape, *const outer = work->escape;
  work->escape = &escape;
  pd_status status;
  switch (setjmp(escape)) {
  case PD_OK:
    job(work, context);
    status = PD_OK;
    break;
  case PD_NO_MEMORY:
    status = PD_NO_MEMORY;
    break;
  default:
    status = PD_INTERRUPTED;
  }
  work->escape = outer;
  return status;
}

void pd_work_free(pd_work *work) {
  if (work->crew)
    pd_crew_dismiss(work->crew);
  for (size_t i = 0; i < work->capacity; i++)
    free(work->blocks[i].raw);
  free(work->blocks);
  while (work->kept) {
    void *const next = *(void **)work->kept;
    free(work->kept);
    work->kept = next;
  }
}
