/* From pairs to sites: change coordinates, scale, sort, merge repeats and measure the spread.
 * Scaling by a power of two is exact, and keeps squares of any diagram's values in range. */
#include "rst/sites.h"

#include "core/sort.h"

#include <float.h>
#include <math.h>

/* Points are collinear if their distance from a line is within rounding error. That is the error of
 * their own coordinates, or that of the line's slope as a share of their spread. */
static const double COORDINATE_ERROR = 4 * DBL_EPSILON, SLOPE_ERROR = 1e-9;

static double unit_of(const double *birth, const double *death, size_t count) {
  double largest = DBL_MIN;
  for (size_t i = 0; i < count; i++) {
    largest = fabs(birth[i]) > largest ? fabs(birth[i]) : largest;
    largest = fabs(death[i]) > largest ? fabs(death[i]) : largest;
  }
  return ldexp(1, ilogb(largest));
}

/* The end of the run of points in `order` that are equal to its `first` on one axis. */
static size_t end_of_equals(const rst_sites *sites, const rst_point *points, const pd_keyed *order,
                            size_t first, size_t count, int axis) {
  const rst_point own = points[order[first].item];
  size_t end = first + 1;
  for (; end < count; end++) {
    const rst_point next = points[order[end].item];
    if (next.at[axis] - own.at[axis] >
        rst_min(rst_rounding_at(sites, own), rst_rounding_at(sites, next)))
      break;
  }
  return end;
}

static void merge_sorted(pd_work *work, const rst_point *points, rst_sites *sites) {
  pd_keyed *const order = PD_NEW(work, pd_keyed, sites->points);
  for (size_t i = 0; i < sites->points; i++) {
    order[i] = (pd_keyed){pd_key(points[i].at[0]), i};
    sites->most_rounding = rst_max(sites->most_rounding, RST_MOST_ROUNDING_SHARE * points[i].at[1]);
  }
  pd_sort(work, order, sites->points);
  for (size_t start = 0, end; start < sites->points; start = end) {
    end = end_of_equals(sites, points, order, start, sites->points, 0);
    for (size_t i = start; i < end; i++)
      order[i].key = pd_key(points[order[i].item].at[1]);
    if (end - start > 1)
      pd_sort(work, order + start, end - start);
    for (size_t i = start, next; i < end; i = next) {
      next = end_of_equals(sites, points, order, i, end, 1);
      sites->site[sites->count] = points[order[i].item];
      sites->repeats[sites->count++] = (int)(next - i);
    }
  }
}

static void measure_spread(rst_sites *sites) {
  const rst_point first = sites->site[0];
  const double points = (double)sites->points;
  double mean[2] = {0, 0}, square[2] = {0, 0}, cross = 0, size = 0;
  for (int axis = 0; axis < 2; axis++) {
    sites->low[axis] = sites->high[axis] = first.at[axis];
    for (size_t i = 0; i < sites->count; i++) {
      const double value = sites->site[i].at[axis];
      sites->low[axis] = value < sites->low[axis] ? value : sites->low[axis];
      sites->high[axis] = value > sites->high[axis] ? value : sites->high[axis];
      mean[axis] += sites->repeats[i] * (value - first.at[axis]);
    }
    mean[axis] = first.at[axis] + mean[axis] / points;
    size += fmax(fabs(sites->low[axis]), fabs(sites->high[axis]));
  }
  for (size_t i = 0; i < sites->count; i++) {
    const double dx = sites->site[i].at[0] - mean[0], dy = sites->site[i].at[1] - mean[1];
    square[0] += sites->repeats[i] * dx * dx;
    square[1] += sites->repeats[i] * dy * dy;
    cross += sites->repeats[i] * dx * dy;
  }
  const int wide = square[1] > square[0];
  const double slope = square[wide] > 0 ? cross / square[wide] : 0;
  double departure = 0;
  for (size_t i = 0; i < sites->count; i++) {
    const double *const at = sites->site[i].at;
    const double off = fabs(at[!wide] - mean[!wide] - slope * (at[wide] - mean[wide]));
    departure = off > departure ? off : departure;
  }
  sites->collinear =
      departure <= COORDINATE_ERROR * size + SLOPE_ERROR * sqrt(square[!wide] / points);
  for (int axis = 0; axis < 2; axis++)
    sites->sd[axis] = sqrt(square[axis] / (points - 1));
}

rst_sites rst_sites_at(pd_work *work, const rst_point *points, size_t count, double unit) {
  rst_sites sites = {.points = count, .unit = unit};
  sites.site = PD_NEW(work, rst_point, count);
  sites.repeats = PD_NEW(work, int, count);
  const size_t mark = pd_mark(work);
  merge_sorted(work, points, &sites);
  pd_release(work, mark);
  measure_spread(&sites);
  return sites;
}

rst_sites rst_sites_of(pd_work *work, const double *birth, const double *death, size_t count) {
  const double unit = unit_of(birth, death, count);
  rst_point *const points = PD_NEW(work, rst_point, count);
  for (size_t i = 0; i < count; i++) {
    const double b = birth[i] / unit, d = death[i] / unit;
    points[i] = (rst_point){{rst_min(b, d), fabs(d - b)}};
  }
  return rst_sites_at(work, points, count, unit);
}
