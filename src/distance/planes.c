/* Fits a plane below the weights in each box, by least squares and then a shift. Linear time.
 *
 * Where mass moves far, the costs from a source climb steeply across a box and the optimal weights
 * fall as steeply. The least cost plus the least weight is then far below any sum of the two, and
 * rules no box out. A plane takes the common slope away. Any plane below the weights gives a true
 * bound, so the fit decides only the time. */
#include "distance/planes.h"

/* Keeps the fit finite where a box's points lie on a line. */
static const double RIDGE = 1e-6;

static double share_of(double value, double low, double high) {
  return high > low ? (value - low) / (high - low) : 0;
}

/* The box holds the points from `start` on, at most a group of them. */
static void fit_plane(const pd_side *side, int start, int count, const pd_boxes *boxes, int box) {
  const double *const weight = side->weight + start;
  double u[PD_FAN * PD_FAN], v[PD_FAN * PD_FAN]; /* places in the box, from 0 to 1 */
  double mean_u = 0, mean_v = 0;
  for (int k = 0; k < count; k++) {
    u[k] = share_of(side->birth[start + k], boxes->low_birth[box], boxes->high_birth[box]);
    v[k] = share_of(side->death[start + k], boxes->low_death[box], boxes->high_death[box]);
    mean_u += u[k] / count;
    mean_v += v[k] / count;
  }
  double uu = RIDGE, vv = RIDGE, uv = 0, uw = 0, vw = 0;
  for (int k = 0; k < count; k++) {
    const double du = u[k] - mean_u, dv = v[k] - mean_v, dw = weight[k] - weight[0];
    uu += du * du;
    vv += dv * dv;
    uv += du * dv;
    uw += du * dw;
    vw += dv * dw;
  }
  const double determinant = uu * vv - uv * uv;
  const double across = (uw * vv - vw * uv) / determinant, up = (vw * uu - uw * uv) / determinant;
  double base = INFINITY;
  for (int k = 0; k < count; k++)
    base = pd_smaller(weight[k] - across * u[k] - up * v[k], base);
  boxes->base[box] = base - PD_PLANE_MARGIN * (fabs(across) + fabs(up));
  boxes->birth_rise[box] = across;
  boxes->death_rise[box] = up;
}

/* Each box holds `size` points. */
static void fit_level(const pd_side *side, const pd_boxes *boxes, int size) {
  for (int start = 0; boxes->base && start < side->count; start += size)
    fit_plane(side, start, side->count - start < size ? side->count - start : size, boxes,
              start / size);
}

void pd_fit_planes(const pd_side *side) {
  fit_level(side, &side->leaf, PD_FAN);
  fit_level(side, &side->group, PD_FAN * PD_FAN);
}

static void add_level(pd_work *work, pd_boxes *boxes, int count) {
  const size_t size = (size_t)pd_fans(count) * PD_FAN;
  boxes->base = PD_NEW_ZERO(work, double, 3 * size);
  boxes->birth_rise = boxes->base + size;
  boxes->death_rise = boxes->birth_rise + size;
}

void pd_add_planes(pd_work *work, pd_side *side) {
  if (!side->groups)
    return;
  add_level(work, &side->leaf, pd_fans(side->count));
  add_level(work, &side->group, side->groups);
}
