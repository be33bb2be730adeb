/* Reduces an image to a grid that pd_persistence() can take, at the cost of one copy.
 *
 * "Never" is the infinity at the far end of the sweep. A masked cell takes that value, so the
 * classes that it would end are those that never die.
 *
 * Voxels go by Alexander duality. What those at a level leave uncovered retracts onto the
 * cubical complex of the remaining nodes, with a frame of nodes at "never" for the outside. So the
 * opposite sweep of the framed grid has the same pairs, with dimension d turned to 2 - d and
 * the ends exchanged. Its essential class is the outside, which has no counterpart. */
#include "persistence/image.h"

#include "core/parallel.h"
#include "core/sort.h"
#include "persistence/lattice.h"
#include "persistence/periodic.h"

#include <limits.h>
#include <math.h>

/* A rough time, from which a parallel loop decides whether threads pay. */
static const double SECONDS_PER_CELL = 1e-8;

enum { ROWS_PER_POLL = 1024 }; /* a millisecond's copying, in a cube of the largest size */

typedef struct {
  const double *values; /* "never" where masked */
  pd_shape shape;       /* without axes of one cell */
  double never;
  int32_t last;                      /* the cell that enters last, or -1 if all are masked */
  bool dual;                         /* the pairs were found on the framed grid */
  bool wraps, periodic[PD_MAX_RANK]; /* along any axis of `shape`, and along each */
} canvas;

static double cell_value(const pd_image *image, size_t cell) {
  if (image->type == PD_DOUBLES)
    return ((const double *)image->cells)[cell];
  if (image->type == PD_BYTES)
    return ((const uint8_t *)image->cells)[cell];
  const int value = ((const int *)image->cells)[cell];
  return value == INT_MIN ? NAN : (double)value;
}

double *pd_image_values(pd_work *work, const pd_image *image) {
  const size_t count = pd_node_count(&image->shape);
  double *const values = PD_NEW(work, double, count);
  for (size_t cell = 0; cell < count; cell++) {
    pd_poll_at(work, cell);
    values[cell] = cell_value(image, cell);
  }
  return values;
}

static void apply_mask(pd_work *work, canvas *grid, double *values) {
  const double sign = grid->never > 0 ? 1 : -1;
  double latest = -INFINITY;
  grid->last = -1;
  for (size_t cell = 0; cell < pd_node_count(&grid->shape); cell++) {
    pd_poll_at(work, cell);
    if (isnan(values[cell])) {
      values[cell] = grid->never;
    } else if (sign * values[cell] > latest || grid->last < 0) {
      latest = sign * values[cell];
      grid->last = (int32_t)cell;
    }
  }
  grid->values = values;
}

static const double *framed_values(pd_work *work, const canvas *grid, const pd_shape *framed) {
  const size_t *const size = grid->shape.size;
  double *const values = PD_NEW(work, double, pd_node_count(framed)), *to = values;
  const double *from = grid->values;
  for (size_t z = 0; z < framed->size[2]; z++)
    for (size_t y = 0; y < framed->size[1]; y++, to += framed->size[0]) {
      if ((z * framed->size[1] + y + 1) % ROWS_PER_POLL == 0)
        pd_poll(work);
      if (y >= 1 && y <= size[1] && z >= 1 && z <= size[2]) {
        to[0] = to[size[0] + 1] = grid->never;
        memcpy(to + 1, from, size[0] * sizeof *from);
        from += size[0];
      } else {
        for (size_t x = 0; x < framed->size[0]; x++)
          to[x] = grid->never;
      }
    }
  return values;
}

static pd_diagram dual_diagram(pd_work *work, const canvas *grid, const pd_filtration *filtration) {
  const size_t *const size = grid->shape.size;
  const pd_shape framed = {3, {size[0] + 2, size[1] + 2, size[2] + 2}};
  const pd_filtration opposite = {.superlevel = !filtration->superlevel,
                                  .cubical = true,
                                  .min_dimension = 2 - filtration->max_dimension,
                                  .max_dimension = 2};
  return pd_persistence(work, framed_values(work, grid, &framed), &framed, &opposite);
}

/* The cell at a node that lies inside the frame. */
static int32_t cell_at(const canvas *grid, int32_t node) {
  if (!grid->dual)
    return node;
  const int32_t width = (int32_t)grid->shape.size[0], height = (int32_t)grid->shape.size[1];
  const int32_t row = node / (width + 2), x = node % (width + 2) - 1;
  return x + width * (row % (height + 2) - 1 + height * (row / (height + 2) - 1));
}

/* The pairs of the image's dimension `d`, still at the nodes of the grid where they were `found`.
 */
static pd_pairs counterparts(const canvas *grid, const pd_diagram *found, int d) {
  if (!grid->dual)
    return found->dimension[d];
  const pd_pairs dual = found->dimension[2 - d];
  const size_t outside = dual.essential;
  return (pd_pairs){.count = dual.count - outside,
                    .birth = dual.death + outside,
                    .death = dual.birth + outside,
                    .birth_node = dual.death_node + outside,
                    .death_node = dual.birth_node + outside};
}

/* `found` is longest first, so the pairs that are essential here lead it. */
static void settle_pairs(pd_work *work, const canvas *grid, pd_pairs found, pd_pairs *pairs) {
  size_t essential = found.essential;
  while (essential < found.count && isinf(found.birth[essential] - found.death[essential]))
    essential++;
  pd_keyed *const order = PD_NEW(work, pd_keyed, essential);
  for (size_t i = 0; i < essential; i++) {
    const bool endless = i < found.essential || isinf(found.birth[i]) || isinf(found.death[i]);
    const uint64_t age = pd_key(grid->never > 0 ? found.birth[i] : -found.birth[i]);
    order[i] = (pd_keyed){endless ? age : UINT64_MAX, i}; /* a finite length can overflow */
    pairs->essential += endless;
  }
  pd_sort(work, order, essential);
  pd_reserve_pairs(work, pairs, found.count);
  for (size_t turn = 0; turn < found.count; turn++) {
    pd_poll_at(work, turn);
    const size_t i = turn < essential ? order[turn].item : turn;
    const int32_t death =
        found.death[i] == grid->never ? grid->last : cell_at(grid, found.death_node[i]);
    pd_append_pair(pairs, grid->values, cell_at(grid, found.birth_node[i]), death);
  }
}

static void fill_diagram(pd_work *work, const canvas *grid, const pd_filtration *filtration,
                         pd_diagram *diagram) {
  const size_t count = pd_node_count(&grid->shape);
  if (grid->values[grid->last] == grid->never &&
      grid->values[PD_DISPATCH(pd_extreme_node)(grid->values, count, grid->never > 0)] ==
          grid->never) {
    pd_append_pair(diagram->dimension, grid->values, grid->last, grid->last);
    diagram->dimension[0].essential = 1;
    return;
  }
  pd_diagram found;
  if (grid->wraps)
    found = pd_periodic_persistence(work, grid->values, &grid->shape, grid->periodic, filtration,
                                    grid->last);
  else if (grid->dual)
    found = dual_diagram(work, grid, filtration);
  else
    found = pd_persistence(work, grid->values, &grid->shape, filtration);
  for (int d = 0; d < diagram->dimensions; d++)
    settle_pairs(work, grid, counterparts(grid, &found, d), &diagram->dimension[d]);
}

pd_diagram pd_image_diagram(pd_work *work, const pd_image *image, const pd_store *store) {
  const pd_filtration *const filtration = &image->filtration;
  const size_t count = pd_node_count(&image->shape);
  double *copy = image->type == PD_DOUBLES ? NULL : pd_image_values(work, image);
  canvas grid = {.values = copy ? copy : image->cells,
                 .shape = pd_squeeze(&image->shape),
                 .never = filtration->superlevel ? -INFINITY : INFINITY};
  for (int axis = 0, kept = 0; axis < PD_MAX_RANK; axis++)
    if (image->shape.size[axis] > 1)
      grid.periodic[kept++] = image->periodic[axis];
  grid.wraps = pd_periodic_axes(image) > 0;
  grid.dual = filtration->pixels && grid.shape.rank == 3 && !grid.wraps;
  const bool finite = PD_DISPATCH(pd_all_finite)(grid.values, count);
  if (finite && !grid.dual && !grid.wraps)
    return pd_persistence_into(work, grid.values, &grid.shape, filtration, store);
  pd_diagram diagram = pd_new_diagram(work, filtration->max_dimension + 1);
  const size_t mark = pd_mark(work);
  if (finite)
    grid.last = (int32_t)PD_DISPATCH(pd_extreme_node)(grid.values, count, filtration->superlevel);
  else
    apply_mask(work, &grid, copy ? copy : pd_image_values(work, image));
  if (grid.last >= 0)
    fill_diagram(work, &grid, filtration, &diagram);
  pd_release(work, mark);
  return diagram;
}

typedef struct {
  const pd_image *images;
  pd_diagram *diagrams;
} album;

static void keep_image_diagram(pd_work *work, size_t item, void *context) {
  const album *const job = context;
  const pd_diagram diagram = pd_image_diagram(work, &job->images[item], NULL);
  job->diagrams[item] = pd_keep_diagram(work, &diagram);
}

const pd_diagram *pd_image_diagrams(pd_work *work, const pd_image *images, size_t count) {
  album job = {images, PD_NEW(work, pd_diagram, count)};
  double cells = 0;
  for (size_t i = 0; i < count; i++)
    cells += (double)pd_node_count(&images[i].shape);
  if (count == 1) /* keeps the threads to itself */
    job.diagrams[0] = pd_image_diagram(work, images, NULL);
  else
    pd_parallel_for(work, count, SECONDS_PER_CELL * cells, keep_image_diagram, &job);
  return job.diagrams;
}
