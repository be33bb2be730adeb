/* Each cell's mass is shared among the corners of its box of nodes (linear binning), and the bins
 * are convolved along each axis in turn, in single precision with a lane for each replicate. The
 * binning adds a variance of 1/6 square node steps, which is subtracted from the kernel's. */
#include "support/binned.h"

#include "kde/window.h"
#include "support/frame.h"

#include <math.h>
#include <string.h>

/* In bandwidths. The kernel has fallen to 0.2% there, far below a density's sampling error. */
static const double KERNEL_CUTOFF = 3.5;

enum { MOST_CORNERS = 1 << PD_MAX_RANK };

typedef struct {
  pd_grid_support grid;
  pd_cloud points;
  double whitening_limit;
  kde_lattice lattice; /* with the root of its correction */
  pd_blur blurs[PD_MAX_RANK];
  const float *ground;
} binned;

/* The corners of a point's box and their shares. Returns how many: none outside the lattice. */
static inline __attribute__((always_inline)) int corners_of(const pd_affine_map *map,
                                                            const binned *self, int rank,
                                                            size_t cell, size_t *node,
                                                            float *share) {
  int count = 1;
  node[0] = 0;
  share[0] = 1;
  PD_UNROLL
  for (int a = 0; a < rank; a++) {
    const double position = pd_map_coordinate(map, &self->points, a, cell);
    if (!(position >= 0 && position < (double)(long)self->blurs[a].length - 1))
      return 0;
    const long below = (long)position;
    const float part = (float)(position - (double)below);
    PD_UNROLL
    for (int c = 0; c < count; c++) {
      node[c] += (size_t)below * self->blurs[a].stride;
      node[count + c] = node[c] + self->blurs[a].stride;
      share[count + c] = share[c] * part;
      share[c] -= share[count + c];
    }
    count *= 2;
  }
  return count;
}

/* Composes a map with the one from coordinates to node steps. */
static pd_affine_map onto_lattice(pd_affine_map map, const kde_lattice *lattice) {
  for (int a = 0; a < lattice->shape.rank; a++) {
    map.shift[a] = (map.shift[a] - lattice->origin[a]) / lattice->spacing[a];
    for (int b = 0; b < lattice->shape.rank; b++)
      map.matrix[a][b] /= lattice->spacing[a];
  }
  return map;
}

static inline __attribute__((always_inline)) void bin_in_place(pd_work *work, const binned *self,
                                                               int rank, const float *restrict mass,
                                                               float *restrict bins) {
  const pd_affine_map map = onto_lattice(pd_identity_map(), &self->lattice);
  size_t node[MOST_CORNERS];
  float share[MOST_CORNERS];
  for (size_t cell = 0; cell < self->points.count; cell++) {
    pd_poll_at(work, cell);
    for (int c = corners_of(&map, self, rank, cell, node, share); c-- > 0;)
      for (size_t lane = 0; lane < PD_LANES; lane++)
        bins[node[c] * PD_LANES + lane] += share[c] * mass[cell * PD_LANES + lane];
  }
}

static inline __attribute__((always_inline)) void bin_whitened(pd_work *work, const binned *self,
                                                               int rank, int lanes,
                                                               const float *mass, float *bins) {
  size_t *const cells = PD_NEW(work, size_t, self->points.count);
  double *const weights = PD_NEW(work, double, self->points.count);
  size_t node[MOST_CORNERS];
  float share[MOST_CORNERS];
  for (size_t lane = 0; lane < (size_t)lanes; lane++) {
    size_t count = 0;
    for (size_t cell = 0; cell < self->points.count; cell++) {
      cells[count] = cell;
      weights[count] = mass[cell * PD_LANES + lane];
      count += weights[count] > 0;
    }
    const pd_affine_map map =
        onto_lattice(pd_whitening_map(&self->points, cells, weights, count, self->whitening_limit),
                     &self->lattice);
    for (size_t i = 0; i < count; i++)
      for (int c = corners_of(&map, self, rank, cells[i], node, share); c-- > 0;)
        bins[node[c] * PD_LANES + lane] += share[c] * (float)weights[i];
    pd_poll(work);
  }
}

static inline __attribute__((always_inline)) void
bin_rank(pd_work *work, const binned *self, int rank, int lanes, const float *mass, float *bins) {
  if (self->whitening_limit > 0)
    bin_whitened(work, self, rank, lanes, mass, bins);
  else
    bin_in_place(work, self, rank, mass, bins);
}

/* A constant rank lets the compiler unroll the corners, which halves the time. */
static void bin(pd_work *work, const binned *self, int lanes, const float *mass, float *bins) {
  if (self->lattice.shape.rank == 1)
    bin_rank(work, self, 1, lanes, mass, bins);
  else if (self->lattice.shape.rank == 2)
    bin_rank(work, self, 2, lanes, mass, bins);
  else
    bin_rank(work, self, 3, lanes, mass, bins);
}

/* Writes the square roots of one group's shares at the nodes, lane after lane. The convolutions
 * alternate between `roots` and the scratch, and start in the one that makes them end in
 * `roots`. */
static void estimate_group(pd_work *work, const binned *self, int lanes, const float *mass,
                           float *roots) {
  const size_t nodes = self->grid.base.nodes, mark = pd_mark(work);
  const int rank = self->lattice.shape.rank;
  float *const buffers[2] = {PD_NEW(work, float, nodes *PD_LANES), roots};
  bin(work, self, lanes, mass, memset(buffers[rank % 2], 0, nodes * sizeof(pd_lanes)));
  for (int a = 0; a < rank; a++)
    PD_DISPATCH(pd_blur_lines)
  (&self->blurs[a], buffers[(rank - a) % 2], buffers[(rank - a - 1) % 2]);
  double total[PD_LANES] = {0};
  for (size_t cell = 0; cell < self->points.count; cell++)
    for (size_t lane = 0; lane < PD_LANES; lane++)
      total[lane] += mass[cell * PD_LANES + lane];
  pd_roots how = {nodes, lanes, .ground = self->ground};
  for (int lane = 0; lane < lanes; lane++)
    how.share[lane] = total[lane] > 0 ? (float)(1 / total[lane]) : 0;
  PD_DISPATCH(pd_take_roots)(&how, buffers[0], roots);
  pd_release(work, mark);
}

/* As [group][lane][node]. */
static const void *estimate_pack(pd_work *work, const pd_support *support, const pd_round *round) {
  const binned *const self = (const binned *)support;
  const size_t groups = (size_t)round->design->groups, each = PD_LANES * support->nodes;
  float *const roots = PD_NEW(work, float, groups *each);
  for (size_t g = 0; g < groups; g++)
    estimate_group(work, self, round->pack.lanes, round->mass[g * self->points.count],
                   roots + g * each);
  return roots;
}

static pd_density density(pd_work *work, const pd_support *support, const pd_round *round,
                          const void *shared, int lane, int group) {
  (void)round;
  const kde_lattice *const lattice = &((const binned *)support)->lattice;
  const size_t first = (size_t)(group * PD_LANES + lane) * support->nodes;
  double *const values = PD_NEW(work, double, support->nodes), volume = 1;
  for (int a = 0; a < lattice->shape.rank; a++)
    volume *= lattice->spacing[a];
  PD_DISPATCH(pd_scale_floats)
  ((const float *)shared + first, support->nodes, 1 / sqrt(volume), values);
  if (lattice->correction)
    pd_correct_edges(work, &lattice->shape, lattice->correction, values);
  return (pd_density){values, lattice->shape};
}

static pd_blur new_blur(pd_work *work, const kde_lattice *lattice, int axis, size_t stride) {
  const double steps = lattice->bandwidth[axis] / lattice->spacing[axis];
  const double variance = steps * steps - 1. / 6;
  const int radius = (int)(KERNEL_CUTOFF * steps);
  float *const taps = PD_NEW(work, float, radius + 1);
  double total = 0;
  for (int k = -radius; k <= radius; k++)
    total += exp(-k * k / (2 * variance));
  for (int k = 0; k <= radius; k++)
    taps[k] = (float)(exp(-k * k / (2 * variance)) / total);
  const size_t length = lattice->shape.size[axis];
  return (pd_blur){length, stride, pd_node_count(&lattice->shape) / length, radius, taps};
}

/* Where no kernel reaches, all nodes would tie at 0, which makes the diagram four times as slow in
 * three dimensions. So a concave term, far too small to change any other value, breaks the ties. */
static const float *new_ground(pd_work *work, const kde_lattice *lattice) {
  const size_t *const size = lattice->shape.size;
  float *const ground = PD_NEW(work, float, pd_node_count(&lattice->shape)), *next = ground;
  for (size_t k = 0; k < size[2]; k++)
    for (size_t j = 0; j < size[1]; j++)
      for (size_t i = 0; i < size[0]; i++)
        *next++ = 1e-30F * (float)((i + 1) * (size[0] - i) + (j + 1) * (size[1] - j) +
                                   (k + 1) * (size[2] - k));
  return ground;
}

const pd_support *pd_binned_support(pd_work *work, const pd_cloud *points, double whitening_limit,
                                    const kde_lattice *lattice, const pd_filtration *filtration) {
  binned *const self = PD_NEW(work, binned, 1);
  const pd_support base = {
      pd_node_count(&lattice->shape), true, estimate_pack, density, pd_grid_diagram, NULL};
  *self = (binned){.grid = {base, *filtration},
                   .points = *points,
                   .lattice = *lattice,
                   .whitening_limit = whitening_limit};
  self->ground = new_ground(work, lattice);
  if (lattice->correction) {
    double *const root = PD_NEW(work, double, base.nodes);
    for (size_t node = 0; node < base.nodes; node++)
      root[node] = sqrt(lattice->correction[node]);
    self->lattice.correction = root;
  }
  size_t stride = 1;
  for (int a = 0; a < lattice->shape.rank; stride *= lattice->shape.size[a++])
    self->blurs[a] = new_blur(work, lattice, a, stride);
  return &self->grid.base;
}
