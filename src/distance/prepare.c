/* Puts a diagram into the canonical form of points.h: points on the diagonal are dropped, points
 * with an infinite end are set apart, and the rest are sorted. Linear time. */
#include "core/sort.h"
#include "distance/points.h"

static const size_t MOST_POINTS = (size_t)1 << 29;

pd_points pd_new_points(pd_work *work, int capacity) {
  const size_t size = (size_t)capacity;
  double *const values = PD_NEW(work, double, 3 * size);
  return (pd_points){0, values, values + size, values + 2 * size, PD_NEW(work, int, size)};
}

static double half_lifetime(double birth, double death) {
  const double lifetime = fabs(death - birth);
  return isinf(lifetime) ? fabs(death / 2 - birth / 2) : lifetime / 2;
}

/* Sorts each run of equal keys by columns[0], and what is still tied by the next column. */
static void break_ties(pd_work *work, pd_keyed *entries, size_t count, const double *const *columns,
                       int column_count) {
  for (size_t start = 0, end; start < count; start = end) {
    for (end = start + 1; end < count && entries[end].key == entries[start].key;)
      end++;
    if (end - start == 1)
      continue;
    for (size_t i = start; i < end; i++)
      entries[i].key = pd_key(columns[0][entries[i].item]);
    pd_sort(work, entries + start, end - start);
    if (column_count > 1)
      break_ties(work, entries + start, end - start, columns + 1, column_count - 1);
  }
}

static int infinite_sign(double value) {
  return (value == INFINITY) - (value == -INFINITY);
}

static pd_ray ray_at(const double *birth, const double *death, size_t i) {
  const double end = isfinite(birth[i]) ? birth[i] : isfinite(death[i]) ? death[i] : 0;
  return (pd_ray){4 + 3 * infinite_sign(birth[i]) + infinite_sign(death[i]), (int)i, end};
}

const pd_prepared *pd_prepare(pd_work *work, const double *birth, const double *death,
                              size_t count) {
  if (count > MOST_POINTS)
    pd_fail(work, PD_NO_MEMORY);
  size_t finite = 0, rays = 0;
  for (size_t i = 0; i < count; i++)
    rays += birth[i] != death[i] && (isinf(birth[i]) || isinf(death[i]));
  pd_prepared *const prepared = PD_NEW(work, pd_prepared, 1);
  *prepared = (pd_prepared){pd_new_points(work, (int)count), (int)rays, PD_NEW(work, pd_ray, rays)};

  const size_t mark = pd_mark(work);
  pd_keyed *const entries = PD_NEW(work, pd_keyed, count);
  pd_keyed *const ray_entries = entries + count - rays;
  for (size_t i = 0, ray = 0; i < count; i++) {
    if (birth[i] == death[i])
      continue;
    if (isinf(birth[i]) || isinf(death[i]))
      ray_entries[ray++] = (pd_keyed){(uint64_t)ray_at(birth, death, i).kind, i};
    else
      entries[finite++] = (pd_keyed){~pd_key(half_lifetime(birth[i], death[i])), i};
  }
  const double *const ends[] = {birth, death};
  pd_sort(work, entries, finite);
  break_ties(work, entries, finite, ends, 2);
  pd_sort(work, ray_entries, rays);
  break_ties(work, ray_entries, rays, ends, 2);

  pd_points *const points = &prepared->points;
  points->count = (int)finite;
  for (size_t k = 0; k < finite; k++) {
    const size_t i = entries[k].item;
    points->birth[k] = birth[i];
    points->death[k] = death[i];
    points->gap[k] = half_lifetime(birth[i], death[i]);
    points->origin[k] = (int)i;
  }
  for (size_t k = 0; k < rays; k++)
    prepared->rays[k] = ray_at(birth, death, ray_entries[k].item);
  pd_release(work, mark);
  return prepared;
}
