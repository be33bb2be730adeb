/* Uniform edge correction. Near a window's edge part of the kernel lies where nothing was observed,
 * so the sum of kernels is divided by the part that lies inside, as spatstat's density.ppp() does
 * by default.
 *
 * By Green's theorem that part is the integral of Phi(x) dPhi(y) round the boundary, with x and y
 * in bandwidths from the node. It is exact along a vertical edge. Other edges are bisected until a
 * vertical segment approximates each piece. Time is linear in the nodes, plus for each piece the
 * nodes within the kernel's cut-off of it.
 *
 * Where nothing was observed the density is unknown, and must add no feature. The observed nodes
 * next to a patch of such nodes are called its shore, and the patch takes their lowest value. So it
 * is never a peak, it joins no two peaks before its shore has, and a loop round it dies as soon as
 * the shore closes. The patch's value changes no more than the shore's values do, so a confidence
 * band still holds. */
#include "kde/window.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

/* In bandwidths: Phi is within 1e-9 of 0 or 1 beyond this. */
static const double CUTOFF = 6;

/* The product of a piece's width and its height (at most 1), in bandwidths, bounds the error of
 * treating it as vertical. */
static const double LARGEST_PIECE = 1.0 / 256;

/* Bisecting more often than a double has binary digits gains nothing. */
enum { MOST_HALVINGS = 52 };

typedef struct {
  double x, y;
} vertex;

typedef struct {
  size_t first, end;
} span;

/* `steps` holds each row's differences, so that all the nodes left of a piece take one addition. */
typedef struct {
  pd_nodes x, y;
  double *steps, *across;
  size_t pieces;
} integral;

static double normal_below(const pd_nodes *nodes, size_t i, double value) {
  return 0.5 * erfc((nodes->at[i] - value) / (sqrt(2) * nodes->bandwidth));
}

static size_t count_below(const pd_nodes *nodes, double value) {
  size_t low = 0, high = nodes->count;
  while (low < high) {
    const size_t middle = (low + high) / 2;
    if (nodes->at[middle] < value)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static span nodes_near(const pd_nodes *nodes, double a, double b) {
  const double margin = CUTOFF * nodes->bandwidth;
  return (span){count_below(nodes, fmin(a, b) - margin), count_below(nodes, fmax(a, b) + margin)};
}

static void add_upright(integral *sum, vertex from, vertex to, span rows) {
  const double x = from.x / 2 + to.x / 2;
  const span columns = nodes_near(&sum->x, x, x);
  double before = 1;
  for (size_t i = columns.first; i <= columns.end; i++) {
    const double share = i < columns.end ? normal_below(&sum->x, i, x) : 0;
    sum->across[i] = share - before;
    before = share;
  }
  for (size_t j = rows.first; j < rows.end; j++) {
    const double rise = normal_below(&sum->y, j, to.y) - normal_below(&sum->y, j, from.y);
    double *const row = sum->steps + j * sum->x.count;
    row[0] += rise;
    for (size_t i = columns.first; i <= columns.end && i < sum->x.count; i++)
      row[i] += rise * sum->across[i];
  }
}

static void add_edge(pd_work *work, integral *sum, vertex from, vertex to, int halvings) {
  const span rows = nodes_near(&sum->y, from.y, to.y), columns = nodes_near(&sum->x, from.x, to.x);
  if (rows.first == rows.end || from.y == to.y)
    return;
  const double width = fabs(to.x - from.x) / sum->x.bandwidth;
  const double height = fmin(1, fabs(to.y - from.y) / sum->y.bandwidth);
  if (columns.first < columns.end && width * height > LARGEST_PIECE && halvings < MOST_HALVINGS) {
    const vertex middle = {from.x / 2 + to.x / 2, from.y / 2 + to.y / 2};
    add_edge(work, sum, from, middle, halvings + 1);
    add_edge(work, sum, middle, to, halvings + 1);
    return;
  }
  add_upright(sum, from, to, rows);
  if (++sum->pieces % 16 == 0)
    pd_poll(work);
}

void pd_window_mass(pd_work *work, const pd_boundary *boundary, pd_nodes x, pd_nodes y,
                    double *mass) {
  const size_t mark = pd_mark(work);
  integral sum = {x, y, mass, PD_NEW(work, double, x.count + 1), 0};
  memset(mass, 0, x.count * y.count * sizeof *mass);
  for (size_t e = 0; e < boundary->count; e++)
    add_edge(work, &sum, (vertex){boundary->x0[e], boundary->y0[e]},
             (vertex){boundary->x1[e], boundary->y1[e]}, 0);
  for (size_t j = 0; j < y.count; j++)
    for (size_t i = 1; i < x.count; i++)
      mass[j * x.count + i] += mass[j * x.count + i - 1];
  pd_release(work, mark);
}

typedef struct {
  uint32_t x, y;
  double level;
} gap;

/* Lists the patch that contains `patch[0]`, with its level, and returns its size. A listed node is
 * set to infinity, which is not NaN and is never the lowest value of a shore.
 *
 * The shore includes diagonal neighbours, so that it is connected in either complex. The patch does
 * not: a loop can pass between two nodes that meet only at a corner, and would then enclose one of
 * them down to the level of the other's shore. */
static size_t list_patch(pd_work *work, const pd_shape *shape, gap *patch, double *values) {
  const size_t width = shape->size[0], height = shape->size[1];
  double lowest = INFINITY;
  size_t count = 1;
  values[patch->y * width + patch->x] = INFINITY;
  for (size_t next = 0; next < count; next++) {
    pd_poll_at(work, next);
    const gap at = patch[next];
    for (uint32_t y = at.y - (at.y > 0); y <= at.y + 1 && y < height; y++)
      for (uint32_t x = at.x - (at.x > 0); x <= at.x + 1 && x < width; x++) {
        double *const value = values + y * width + x;
        if (isnan(*value) && (x == at.x || y == at.y)) {
          patch[count++] = (gap){.x = x, .y = y};
          *value = INFINITY;
        }
        lowest = *value < lowest ? *value : lowest;
      }
  }
  for (size_t i = 0; i < count; i++)
    patch[i].level = lowest < INFINITY ? lowest : 0;
  return count;
}

void pd_fill_unobserved(pd_work *work, const pd_shape *shape, double *values) {
  const size_t mark = pd_mark(work), width = shape->size[0];
  gap *const gaps = PD_NEW(work, gap, pd_node_count(shape));
  size_t count = 0;
  for (uint32_t y = 0; y < shape->size[1]; y++)
    for (uint32_t x = 0; x < width; x++)
      if (isnan(values[y * width + x])) {
        gaps[count] = (gap){.x = x, .y = y};
        count += list_patch(work, shape, gaps + count, values);
      }
  /* Patches are filled last, so that none becomes the shore of another. */
  for (size_t i = 0; i < count; i++)
    values[gaps[i].y * width + gaps[i].x] = gaps[i].level;
  pd_release(work, mark);
}

void pd_correct_edges(pd_work *work, const pd_shape *shape, const double *correction,
                      double *values) {
  const size_t nodes = pd_node_count(shape);
  for (size_t node = 0; node < nodes; node++)
    values[node] = correction[node] > 0 ? values[node] * correction[node] : NAN;
  pd_fill_unobserved(work, shape, values);
}
