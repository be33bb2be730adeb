/* The passes of tails.h. None sorts all the rows, so each costs a few nanoseconds a row, and
 * fitting a lattice to long tails stays cheaper than choosing the bandwidth. */
#include "kde/tails.h"

#include "core/quantile.h"
#include "core/sort.h"

#include <math.h>

/* The ends of the values seen so far in one stretch. */
typedef struct {
  double stretch, low, high;
} span;

/* Where the quotient overflows, a value is a stretch by itself. */
static bool same_stretch(double a, double b) {
  return a == b && isfinite(a);
}

static size_t list_ends(span ends, pd_keyed *list) {
  list[0] = (pd_keyed){pd_key(ends.low), 0};
  if (ends.high == ends.low)
    return 1;
  list[1] = (pd_keyed){pd_key(ends.high), 0};
  return 2;
}

/* Lists the values that may be the least or greatest of their stretch. Most rows lie in a few
 * stretches, which stay in a small cache, so the list is short. A stretch that is evicted from the
 * cache is listed again. */
static size_t list_candidates(pd_work *work, const double *values, size_t count, double width,
                              pd_keyed *list) {
  size_t slots = 16, listed = 0;
  while (slots < count / 4 && slots < 1 << 16)
    slots *= 2;
  span *const table = PD_NEW(work, span, slots);
  for (size_t s = 0; s < slots; s++)
    table[s].stretch = NAN;
  for (size_t i = 0; i < count; i++) {
    pd_poll_at(work, i);
    const double value = values[i], stretch = floor(value / width);
    span *const slot = &table[fabs(stretch) < 0x1p62 ? (size_t)(int64_t)stretch & (slots - 1) : 0];
    if (same_stretch(slot->stretch, stretch)) {
      slot->low = value < slot->low ? value : slot->low;
      slot->high = value > slot->high ? value : slot->high;
    } else {
      listed += isnan(slot->stretch) ? 0 : list_ends(*slot, list + listed);
      *slot = (span){stretch, value, value};
    }
  }
  for (size_t s = 0; s < slots; s++)
    listed += isnan(table[s].stretch) ? 0 : list_ends(table[s], list + listed);
  return listed;
}

pd_outline pd_outline_of(pd_work *work, const double *values, size_t count, double width) {
  pd_keyed *const list = PD_NEW(work, pd_keyed, count);
  const size_t listed = list_candidates(work, values, count, width, list);
  pd_sort(work, list, listed);
  double *const outline = PD_NEW(work, double, listed), before = NAN;
  size_t kept = 0;
  for (size_t i = 0; i < listed; i++) {
    const double value = pd_key_value(list[i].key), stretch = floor(value / width);
    const double after = i + 1 < listed ? floor(pd_key_value(list[i + 1].key) / width) : NAN;
    if (!same_stretch(before, stretch) || !same_stretch(stretch, after))
      outline[kept++] = value;
    before = stretch;
  }
  return (pd_outline){kept, outline};
}

double pd_central_box(pd_work *work, const pd_cloud *cloud, int rank, const double *bandwidth,
                      double share, double *centre) {
  const size_t mark = pd_mark(work);
  double *const remoteness = PD_NEW_ZERO(work, double, cloud->count);
  for (int a = 0; a < rank; a++) {
    const double *const values = cloud->coordinate[a];
    const double median = pd_weighted_quantile(work, values, cloud->weight, cloud->count, 0.5);
    for (size_t i = 0; i < cloud->count; i++) {
      const double distance = fabs(values[i] - median) / bandwidth[a];
      remoteness[i] = distance > remoteness[i] ? distance : remoteness[i];
    }
    centre[a] = median;
  }
  const double radius = pd_weighted_quantile(work, remoteness, cloud->weight, cloud->count, share);
  pd_release(work, mark);
  return radius;
}

static size_t run_of(const pd_runs *runs, double value) {
  size_t run = 0;
  for (size_t end = runs->count; end - run > 1;) {
    const size_t middle = (run + end) / 2;
    *(runs->low[middle] <= value ? &run : &end) = middle;
  }
  return run;
}

/* Most rows lie in one run, so that of the row before is tried first. */
void pd_move_runs(pd_work *work, const pd_runs *runs, double *values, size_t count) {
  size_t run = 0;
  for (size_t i = 0; i < count; i++) {
    pd_poll_at(work, i);
    if (values[i] < runs->low[run] || (run + 1 < runs->count && values[i] >= runs->low[run + 1]))
      run = run_of(runs, values[i]);
    values[i] = (values[i] - runs->low[run]) + runs->start[run];
  }
}

void pd_mark_outside(pd_work *work, const pd_cloud *cloud, const kde_lattice *lattice,
                     int *outside) {
  memset(outside, 0, cloud->count * sizeof *outside);
  for (int a = 0; a < lattice->shape.rank; a++) {
    const double size = (double)lattice->shape.size[a];
    for (size_t i = 0; i < cloud->count; i++) {
      const double steps = (cloud->coordinate[a][i] - lattice->origin[a]) / lattice->spacing[a];
      outside[i] |= (steps < 0) | (steps > size);
    }
    pd_poll(work);
  }
}
