/* The diagrams of clouds' densities. One cloud is one task.
 *
 * Above 0, a superlevel set is the disjoint union of its parts on the cloud's islands, so the
 * diagram is the union of theirs, and each island's own highest peak dies at 0. The cost follows
 * the islands' boxes instead of the lattice. */
#include "kde/diagrams.h"

#include "core/parallel.h"
#include "core/sort.h"
#include "kde/islands.h"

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

/* The lattice's number for a node of a patch, or for the sea beside it on `island` if not NULL. */
static int32_t lattice_node(const pd_patch *patch, int32_t node, const pd_shape *shape,
                            const pd_island *island) {
  size_t rest = (size_t)node, number = 0, stride = 1;
  for (int a = 0; a < shape->rank; a++) {
    const size_t own = patch->corner[a] + rest % patch->shape.size[a];
    number += stride * (island && a == island->sea_axis ? (size_t)island->sea_node : own);
    rest /= patch->shape.size[a];
    stride *= shape->size[a];
  }
  return (int32_t)number;
}

/* A lone kernel has no pair but its peak, so it needs only the nodes about that. */
static void add_island_pairs(pd_work *work, const pd_islands *islands, size_t which,
                             const kde_lattice *lattice, const pd_filtration *filtration,
                             pair_list *list) {
  const size_t mark = pd_mark(work);
  const pd_island *const island = &islands->island[which];
  const pd_patch patch = pd_island_patch(work, islands, which, lattice, island->cloud.count == 1);
  const pd_diagram diagram = pd_persistence(work, patch.values, &patch.shape, filtration);
  const size_t needed = list->count + pd_pair_count(&diagram);
  if (needed > list->room)
    list->at = pd_grow(work, list->at, list->room = 2 * needed, sizeof(pair));
  for (int d = 0; d < diagram.dimensions; d++) {
    const pd_pairs *const pairs = &diagram.dimension[d];
    for (size_t i = 0; i < pairs->count; i++) {
      const bool highest = i < pairs->essential;
      const int32_t birth = pairs->birth_node[i], death = highest ? birth : pairs->death_node[i];
      list->at[list->count++] =
          (pair){d, lattice_node(&patch, birth, &lattice->shape, NULL),
                 lattice_node(&patch, death, &lattice->shape, highest ? island : NULL),
                 pairs->birth[i], highest ? 0 : pairs->death[i]};
    }
  }
  pd_release(work, mark);
}

/* The longest pair runs from the highest peak to 0, and is the essential class. */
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
  const pd_islands islands = pd_find_islands(work, cloud, lattice);
  if (islands.count < 2) {
    double *const values = PD_NEW(work, double, pd_node_count(&lattice->shape));
    pd_kde(work, cloud, lattice, values);
    return pd_persistence(work, values, &lattice->shape, filtration);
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
