/* The range of a long column, on threads. */
#include "kde/scan.h"

#include "core/parallel.h"

#include <math.h>

enum { PART = 1 << 17 };

typedef struct {
  const double *values;
  size_t count;
  pd_range *parts;
} column;

static void scan_part(pd_work *work, size_t part, void *context) {
  (void)work;
  const column *const c = context;
  const size_t left = c->count - part * PART;
  c->parts[part] = PD_DISPATCH(pd_range_of)(c->values + part * PART, left < PART ? left : PART);
}

pd_range pd_scan(pd_work *work, const double *values, size_t count) {
  if (count <= PART)
    return PD_DISPATCH(pd_range_of)(values, count);
  const size_t mark = pd_mark(work), parts = (count - 1) / PART + 1;
  column c = {values, count, PD_NEW(work, pd_range, parts)};
  pd_parallel_for(work, parts, 3e-10 * (double)count, scan_part, &c);
  pd_range all = {INFINITY, -INFINITY, true};
  for (size_t part = 0; part < parts; part++)
    all = (pd_range){fmin(all.low, c.parts[part].low), fmax(all.high, c.parts[part].high),
                     all.finite && c.parts[part].finite};
  pd_release(work, mark);
  return all;
}
