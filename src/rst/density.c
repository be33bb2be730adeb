/* The table of the log density.
 *
 * Knots are a fraction of a bandwidth apart near the sites and spread out geometrically away from
 * them, where the logarithm is nearly quadratic. Past the last knot it continues with the curvature
 * of one kernel. The kernel is separable, so the table is a matrix product; its size grows as the
 * cube root of the number of points. */
#include "rst/density.h"

#include "core/parallel.h"
#include "core/sort.h"

#include <math.h>

/* Fewer sources than this are summed faster than they are merged. */
enum { MERGED_ABOVE = 512, ROWS_PER_TASK = 64 };

/* In bandwidths. Knots are SPACING apart within FINE_RANGE of a site, where the logarithm bends
 * most, and the spacing grows by GROWTH of the distance beyond. The table ends MARGIN past the
 * sites, where the density is below exp(-72). */
static const double SPACING = 0.3, FINE_RANGE = 1.5, GROWTH = 0.3, MARGIN = 12;

/* In bandwidths. A window shorter than LONG_AXIS is not worth trimming. LONGEST_AXIS bounds the
 * index of the knots, and is beyond any default bandwidth's. */
static const double LONG_AXIS = 14, LONGEST_AXIS = 1e5, MERGED_CELL = 1. / 24;

/* Each isolated point of a heavy tail takes some fifty knots, and large diagrams have more of them.
 * The most on both axes make a table of 256 MB. */
enum { SPARE_KNOTS = 2048, SITES_PER_KNOT = 64, MOST_KNOTS = 8192 };

/* The share of a knot's largest value (its crest) that is trusted, since the knots of the other
 * axis may miss the true maximum. */
static const double CREST_SHARE = 0.9;

/* A rough time, from which a parallel loop decides whether threads pay. */
static const double SECONDS_PER_PRODUCT = 4e-11;

static double spacing_at(double distance) {
  return SPACING + (distance > FINE_RANGE ? GROWTH * (distance - FINE_RANGE) : 0);
}

static bool place_knots(pd_work *work, const double *at, size_t count, rst_knots *knots) {
  const size_t wanted = SPARE_KNOTS + count / SITES_PER_KNOT;
  const size_t most = wanted < MOST_KNOTS ? wanted : MOST_KNOTS;
  knots->knot = PD_NEW(work, double, most + RST_LANES);
  const size_t mark = pd_mark(work);
  pd_keyed *const order = PD_NEW(work, pd_keyed, count);
  for (size_t i = 0; i < count; i++)
    order[i] = (pd_keyed){pd_key(at[i]), i};
  pd_sort(work, order, count);
  const double end = at[order[count - 1].item] + MARGIN;
  double knot = -MARGIN;
  size_t next = 0, placed = 0;
  while (placed < most && (knots->knot[placed++] = knot) < end) {
    while (next < count && at[order[next].item] < knot)
      next++;
    const double behind = next ? spacing_at(knot - at[order[next - 1].item]) : INFINITY;
    const double ahead =
        next < count ? spacing_at((at[order[next].item] - knot) / (1 + GROWTH)) : INFINITY;
    knot += behind < ahead ? behind : ahead;
  }
  pd_release(work, mark);
  knots->count = placed;
  for (size_t i = placed; i < rst_padded(placed); i++)
    knots->knot[i] = knot;
  return placed < most;
}

static void index_knots(pd_work *work, rst_knots *knots) {
  const size_t last = knots->count - 4;
  knots->cubic = PD_NEW(work, rst_cubic, last + 1);
  for (size_t first = 0; first <= last; first++) {
    const double *const t = knots->knot + first;
    const float a = (float)(t[0] - t[1]), c = (float)(t[2] - t[1]), d = (float)(t[3] - t[1]);
    const rst_four at = {a, 0, c, d}, p = {0, c, d, a}, q = {c, d, a, 0}, r = {d, a, 0, c};
    knots->cubic[first] = (rst_cubic){{p, q, r}, 1 / ((at - p) * (at - q) * (at - r))};
  }
  const size_t stretches = (size_t)((knots->knot[last + 3] + MARGIN) / SPACING) + 2;
  knots->first = PD_NEW(work, unsigned short, stretches);
  for (size_t i = 0, first = 0; i < stretches; i++) {
    first += first < last && knots->knot[first + 2] + MARGIN <= (double)i * SPACING;
    knots->first[i] = (unsigned short)first;
  }
}

static rst_sources new_sources(pd_work *work, size_t capacity) {
  double *const block = PD_NEW_ZERO(work, double, 3 * capacity);
  return (rst_sources){.at = {block, block + capacity}, .weight = block + 2 * capacity};
}

/* Moves bit i to bit 2i, for the Morton order, which keeps near points close in the sequence. */
static uint64_t spread_bits(uint64_t value) {
  for (int shift = 16; shift > 0; shift /= 2)
    value = (value | value << shift) & (UINT64_MAX / (((uint64_t)1 << shift) + 1));
  return value;
}

/* Replaces the sources in each small cell by their centroid. This narrows the kernel by less than
 * a part in 4,000, and bounds the work for diagrams that crowd into a few bandwidths. */
static rst_sources merge_sources(pd_work *work, const rst_sources *all) {
  rst_sources merged = new_sources(work, all->count);
  pd_keyed *const order = PD_NEW(work, pd_keyed, all->count);
  for (size_t i = 0; i < all->count; i++) {
    const uint64_t column = (uint64_t)(all->at[0][i] / MERGED_CELL);
    const uint64_t row = (uint64_t)(all->at[1][i] / MERGED_CELL);
    order[i] = (pd_keyed){spread_bits(row) << 1 | spread_bits(column), i};
  }
  pd_sort(work, order, all->count);
  for (size_t i = 0; i < all->count; i++) {
    merged.count += i == 0 || order[i].key != order[i - 1].key;
    const size_t from = order[i].item, to = merged.count - 1;
    merged.weight[to] += all->weight[from];
    for (int axis = 0; axis < 2; axis++)
      merged.at[axis][to] +=
          (all->at[axis][from] - merged.at[axis][to]) * all->weight[from] / merged.weight[to];
  }
  return merged;
}

static const rst_box *boxes_around(pd_work *work, const rst_sources *sources, size_t run) {
  rst_box *const boxes = PD_NEW(work, rst_box, sources->count / run + 1);
  for (size_t start = 0; start < sources->count; start += run) {
    rst_box box = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (size_t i = start; i < start + run && i < sources->count; i++)
      for (int axis = 0; axis < 2; axis++) {
        box.low[axis] = rst_min(box.low[axis], sources->at[axis][i]);
        box.high[axis] = rst_max(box.high[axis], sources->at[axis][i]);
      }
    boxes[start / run] = box;
  }
  return boxes;
}

typedef struct {
  const rst_sources *sources;
  const rst_density *density;
} filling;

static void fill_task(pd_work *work, size_t task, void *context) {
  const filling *const job = context;
  const size_t first = task * ROWS_PER_TASK, left = job->density->axis[1].count - first;
  PD_DISPATCH(rst_fill_rows)
  (work, job->sources, job->density, first, left < ROWS_PER_TASK ? left : ROWS_PER_TASK);
}

static void find_crests(pd_work *work, rst_density *density) {
  for (int axis = 0; axis < 2; axis++) {
    rst_knots *const knots = &density->axis[axis];
    if (knots->extent < LONG_AXIS * knots->bandwidth)
      continue;
    const size_t along = axis ? density->stride : 1, across = axis ? 1 : density->stride;
    knots->crest = PD_NEW(work, float, knots->count);
    for (size_t i = 0; i < knots->count; i++) {
      double crest = -INFINITY;
      for (size_t j = 0; j < density->axis[!axis].count; j++)
        crest = rst_max(density->value[i * along + j * across], crest);
      knots->crest[i] = (float)crest;
    }
  }
}

bool rst_tabulate(pd_work *work, const rst_sites *sites, const double bandwidth[2],
                  rst_density *density) {
  rst_sources sources = new_sources(work, sites->count);
  sources.count = sites->count;
  for (size_t i = 0; i < sites->count; i++)
    sources.weight[i] = sites->repeats[i] / (double)sites->points;
  for (int axis = 0; axis < 2; axis++) {
    rst_knots *const knots = &density->axis[axis];
    *knots = (rst_knots){.origin = sites->low[axis], .bandwidth = bandwidth[axis]};
    knots->extent = sites->high[axis] - sites->low[axis];
    if (!(knots->extent < LONGEST_AXIS * bandwidth[axis]))
      return false;
    for (size_t i = 0; i < sites->count; i++)
      sources.at[axis][i] = (sites->site[i].at[axis] - knots->origin) / bandwidth[axis];
    if (!place_knots(work, sources.at[axis], sites->count, knots))
      return false;
    index_knots(work, knots);
  }
  const size_t rows = density->axis[1].count;
  density->stride = rst_padded(density->axis[0].count);
  density->value = PD_NEW(work, float, rows * density->stride);
  if (sources.count > MERGED_ABOVE)
    sources = merge_sources(work, &sources);
  sources.box = boxes_around(work, &sources, RST_SOURCE_BLOCK);
  sources.group_box = boxes_around(work, &sources, RST_SOURCE_GROUP);
  pd_parallel_for(work, (rows + ROWS_PER_TASK - 1) / ROWS_PER_TASK,
                  SECONDS_PER_PRODUCT * (double)(rows * density->stride) * (double)sources.count,
                  fill_task, &(filling){&sources, density});
  find_crests(work, density);
  return true;
}

/* The least of the bound in rst_trim() between knots i and i + 1, all in bandwidths. The curvature
 * of the log density is at least -1, which limits how far it can rise between knots. */
static double least_energy(const rst_knots *knots, size_t i, double centre, double pull,
                           double alpha) {
  const double *const t = knots->knot + i, width = t[1] - t[0];
  const double crest = rst_max(knots->crest[i], knots->crest[i + 1]);
  return pull * rst_max(0, rst_max(t[0] - centre, centre - t[1])) -
         alpha * (CREST_SHARE * crest + width * width / 8);
}

void rst_trim(const rst_knots *knots, double centre, double pull, double alpha, double slack,
              double *low, double *high) {
  const double h = knots->bandwidth, u = (centre - knots->origin) / h;
  if (!knots->crest || *high - *low < LONG_AXIS * h)
    return;
  size_t first = 0, last = knots->count - 2;
  while (first < last && least_energy(knots, first, u, pull * h, alpha) > slack)
    first++;
  while (first < last && least_energy(knots, last, u, pull * h, alpha) > slack)
    last--;
  if (first > 0)
    *low = rst_max(*low, knots->origin + h * knots->knot[first] - centre);
  if (last < knots->count - 2)
    *high = rst_min(*high, knots->origin + h * knots->knot[last + 1] - centre);
}

/* The parabola of curvature -1 through the two knots at one end of the table. */
static rst_stencil extrapolate(const rst_knots *knots, double u) {
  const bool above = u > 0;
  rst_stencil stencil = {.first = above ? (unsigned)knots->count - 4 : 0};
  const double *const t = knots->knot + (above ? knots->count - 2 : 0);
  const double share = (u - t[0]) / (t[1] - t[0]);
  stencil.weight[above ? 2 : 0] = (float)(1 - share);
  stencil.weight[above ? 3 : 1] = (float)share;
  const double lowest = -1e37; /* so that a sum of a few stays a finite float */
  stencil.add = (float)fmax(-0.5 * (u - t[0]) * (u - t[1]), lowest);
  return stencil;
}

void rst_stencils(const rst_knots *knots, double offset, const double *at, size_t count,
                  rst_stencil *stencils) {
  const double scale = 1 / knots->bandwidth, shift = offset - knots->origin;
  const double *const knot = knots->knot, end = knot[knots->count - 1];
  const unsigned last = (unsigned)knots->count - 4;
  double u = -INFINITY;
  for (size_t i = 0; i < count; i++) {
    u = rst_max((shift + at[i]) * scale, u); /* rounding must not undo the order */
    if (!(u >= -MARGIN && u <= end)) {
      stencils[i] = extrapolate(knots, u);
      continue;
    }
    unsigned first = knots->first[(int)((u + MARGIN) * (1 / SPACING))];
    first += (first < last) & (knot[first + 2] <= u);
    const rst_cubic *const cubic = &knots->cubic[first];
    const float v = (float)(u - knot[first + 1]);
    stencils[i].weight =
        (v - cubic->root[0]) * (v - cubic->root[1]) * ((v - cubic->root[2]) * cubic->scale);
    stencils[i].add = 0;
    stencils[i].first = first;
  }
}

double rst_log_density(const rst_density *density, rst_point point) {
  rst_stencil x, y;
  rst_stencils(&density->axis[0], point.at[0], &(double){0}, 1, &x);
  rst_stencils(&density->axis[1], point.at[1], &(double){0}, 1, &y);
  const float *const corner = density->value + y.first * density->stride + x.first;
  const double base = corner[density->stride + 1];
  double sum = base + x.add + y.add;
  for (size_t row = 0; row < 4; row++) {
    double along = 0;
    for (size_t column = 0; column < 4; column++)
      along += x.weight[column] * (corner[row * density->stride + column] - base);
    sum += y.weight[row] * along;
  }
  return sum;
}
