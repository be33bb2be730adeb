/* The diagrams of clouds' densities, with one parallel task for each cloud.
 *
 * Above 0, a superlevel set is the disjoint union of its parts on the cloud's islands (islands.h).
 * So the diagram is the union of the islands' diagrams, in which each island's highest peak dies at
 * 0. The cost depends on the islands' bounding boxes, and not on the whole lattice. */
#include "kde/diagrams.h"

#include "core/parallel.h"
#include "core/sort.h"
#include "kde/islands.h"
#include "kde/plan.h"

#include <float.h>
#include <math.h>

typedef struct {
  int dimension;
  int32_t birth_node, death_node;
  double birth, death;
} pair;

typedef struct {
  pair *at;
  size_t count, room;
} pair_list;

/* The lattice's index of a node of a patch. If `island` is not NULL, it is instead that of a node
 * of zero density beside the island. */
static int32_t lattice_node(const pd_patch *patch, int32_t node, const pd_shape *shape,
                            const pd_island *island) {
  size_t rest = (size_t)node, number = 0, stride = 1;
  for (int a = 0; a < shape->rank; a++) {
    const size_t own = patch->corner[a] + rest % patch->lattice.shape.size[a];
    number += stride * (island && a == island->sea_axis ? (size_t)island->sea_node : own);
    rest /= patch->lattice.shape.size[a];
    stride *= shape->size[a];
  }
  return (int32_t)number;
}

/* Breaks the ties among nodes of zero density. Their order changes no pair, but it sets the cost of
 * the rings in three dimensions. In index order, the zeros fill each ring with a surface that spans
 * the whole patch. Lowered just below 0 by their distance from the points' mean, they fill it with
 * a short cone, which takes a half to a quarter of the time on long tails. */
static void slope_sea_bed(pd_work *work, const pd_cloud *cloud, const kde_lattice *lattice,
                          double *values) {
  double centre[PD_MAX_RANK] = {0};
  for (int a = 0; a < PD_MAX_RANK; a++) {
    const double last = (double)lattice->shape.size[a] - 1, scale = 1 / lattice->spacing[a];
    for (size_t i = 0; i < cloud->count; i++) {
      const double steps = (cloud->coordinate[a][i] - lattice->origin[a]) * scale;
      centre[a] += steps < 0 ? 0 : steps < last ? steps : last;
    }
    centre[a] = round(centre[a] / (double)cloud->count);
  }
  const size_t *const size = lattice->shape.size;
  for (size_t z = 0; z < size[2]; z++) {
    for (size_t y = 0; y < size[1]; y++) {
      const double depth = fabs((double)y - centre[1]) + fabs((double)z - centre[2]);
      double *const row = values + (z * size[1] + y) * size[0];
      PD_DISPATCH(kde_sink_zeros)(row, size[0], centre[0], depth);
    }
    pd_poll(work);
  }
}

/* As pd_persistence(), but a ring or a void that dies at 0 may do so at another node. The first 0
 * stays the lowest node, where the essential class dies. */
static pd_diagram sloped_diagram(pd_work *work, const pd_cloud *cloud, const kde_lattice *lattice,
                                 double *values, const pd_filtration *filtration) {
  const size_t nodes = pd_node_count(&lattice->shape);
  size_t first_zero = lattice->shape.rank == 3 && filtration->max_dimension > 0 ? 0 : nodes;
  while (first_zero < nodes && values[first_zero] > 0)
    first_zero++;
  if (first_zero < nodes) {
    slope_sea_bed(work, cloud, lattice, values);
    values[first_zero] = -DBL_MIN * (double)nodes;
  }
  const pd_diagram diagram = pd_persistence(work, values, &lattice->shape, filtration);
  for (int d = 0; d < diagram.dimensions; d++) {
    const pd_pairs *const pairs = &diagram.dimension[d];
    for (size_t i = 0; i < pairs->count; i++) {
      pairs->birth[i] = fmax(pairs->birth[i], 0);
      pairs->death[i] = fmax(pairs->death[i], 0);
    }
  }
  return diagram;
}

/* An island of one point has no pair but its peak, so only the nodes around that are needed. */
static void add_island_pairs(pd_work *work, const pd_islands *islands, size_t which,
                             const kde_lattice *lattice, const pd_filtration *filtration,
                             pair_list *list) {
  const size_t mark = pd_mark(work);
  const pd_island *const island = &islands->island[which];
  const pd_patch patch = pd_island_patch(island, lattice, island->cloud.count == 1);
  const pd_shape *const shape = &patch.lattice.shape;
  double *const values = PD_NEW(work, double, pd_node_count(shape));
  pd_sum_kernels(work, &island->cloud, islands->mass, &patch.lattice, shape, values);
  const pd_diagram diagram =
      sloped_diagram(work, &island->cloud, &patch.lattice, values, filtration);
  const size_t needed = list->count + pd_pair_count(&diagram);
  if (needed > list->room)
    list->at = pd_grow(work, list->at, list->room = 2 * needed, sizeof(pair));
  for (int d = 0; d < diagram.dimensions; d++) {
    const pd_pairs *const pairs = &diagram.dimension[d];
    for (size_t i = 0; i < pairs->count; i++) {
      const bool sinks = i < pairs->essential && islands->count > 1;
      const int32_t birth = pairs->birth_node[i], death = sinks ? birth : pairs->death_node[i];
      list->at[list->count++] =
          (pair){d, lattice_node(&patch, birth, &lattice->shape, NULL),
                 lattice_node(&patch, death, &lattice->shape, sinks ? island : NULL),
                 pairs->birth[i], sinks ? 0 : pairs->death[i]};
    }
  }
  pd_release(work, mark);
}

/* The longest pair runs from the highest peak to the lowest node, and is the essential class. */
static pd_diagram diagram_of_pairs(pd_work *work, const pair_list *list,
                                   const pd_filtration *filtration) {
  const pd_diagram diagram = pd_new_diagram(work, filtration->max_dimension + 1);
  for (int d = 0; d < diagram.dimensions; d++)
    pd_reserve_pairs(work, &diagram.dimension[d], list->count);
  pd_keyed *const order = PD_NEW(work, pd_keyed, list->count);
  for (size_t i = 0; i < list->count; i++)
    order[i] = (pd_keyed){pd_key(list->at[i].death - list->at[i].birth), i};
  pd_sort(work, order, list->count);
  const double dust = filtration->dust * list->at[order[0].item].birth;
  for (size_t i = 0; i < list->count; i++) {
    const pair next = list->at[order[i].item];
    if (i && next.birth - next.death <= dust)
      break;
    pd_pairs *const pairs = &diagram.dimension[next.dimension];
    const size_t at = pairs->count++;
    pairs->birth[at] = next.birth;
    pairs->death[at] = next.death;
    pairs->birth_node[at] = next.birth_node;
    pairs->death_node[at] = next.death_node;
  }
  diagram.dimension[0].essential = 1;
  return diagram;
}

static pd_diagram cloud_diagram(pd_work *work, const pd_cloud *cloud, const kde_lattice *lattice,
                                const pd_filtration *filtration) {
  const size_t mark = pd_mark(work);
  const pd_islands islands = pd_find_islands(work, cloud, lattice);
  /* A cropped lattice can be far wider than its one island, because of rows left outside. */
  if (islands.count < (lattice->crops ? 1 : 2)) {
    pd_release(work, mark);
    double *const values = PD_NEW(work, double, pd_node_count(&lattice->shape));
    pd_kde(work, cloud, lattice, values);
    /* At the default bandwidth only long tails have a ring or a void that dies at 0. */
    return lattice->automatic ? sloped_diagram(work, cloud, lattice, values, filtration)
                              : pd_persistence(work, values, &lattice->shape, filtration);
  }
  pair_list list = {PD_NEW(work, pair, islands.count), 0, islands.count};
  for (size_t i = 0; i < islands.count; i++) {
    pd_poll(work);
    add_island_pairs(work, &islands, i, lattice, filtration, &list);
  }
  return diagram_of_pairs(work, &list, filtration);
}

typedef struct {
  const pd_cloud *clouds;
  const kde_lattice *lattice;
  const pd_filtration *filtration;
  pd_diagram *diagrams;
} cloud_list;

static void keep_diagram(pd_work *work, size_t item, void *context) {
  const cloud_list *const job = context;
  const pd_diagram diagram = cloud_diagram(work, &job->clouds[item], job->lattice, job->filtration);
  job->diagrams[item] = pd_keep_diagram(work, &diagram);
}

const pd_diagram *pd_kde_diagrams(pd_work *work, const pd_cloud *clouds, size_t count,
                                  const kde_lattice *lattice, const pd_filtration *filtration,
                                  double seconds) {
  cloud_list job = {clouds, lattice, filtration, PD_NEW(work, pd_diagram, count)};
  pd_parallel_for(work, count, seconds, keep_diagram, &job);
  return job.diagrams;
}
