/* Cuts a cloud wherever a plane across an axis is beyond the reach of all its kernels, and then
 * cuts each part again, since a gap may open once the other parts are gone.
 *
 *     . . . . | . o .        The first cut is upright. It leaves a gap on the left,
 *     . o . . | . . .        which the point on the right had closed.
 *     --------| . . .
 *     . . o o | . o .        Outliers and long tails make a lattice mostly sea,
 *     . o o . | . . .        and the islands' boxes leave much of that out.
 *
 * Each round of cuts is a counting sort, linear in the points and in the length of the axis. */
#include "kde/islands.h"

#include <stdint.h>
#include <string.h>

/* The search costs about as much for one point as NODES_PER_POINT nodes do. A lattice smaller than
 * FEWEST_NODES takes a fraction of a millisecond, so it is not searched. */
enum { NODES_PER_POINT = 8, FEWEST_NODES = 1 << 16 };

typedef struct {
  int32_t node[PD_MAX_RANK];
  uint32_t row;
} member;

/* The members from `first` to `first + count - 1`. All fields of `island` but its cloud are set. */
typedef struct {
  size_t first, count;
  pd_island island;
} part;

typedef struct {
  const pd_cloud *cloud;
  int rank;
  long reach[PD_MAX_RANK];
  member *members, *scratch;
  double *coordinate[PD_MAX_RANK], *weight; /* in the order of the members */
  pd_islands found;
  size_t room;
} search;

/* Leaves out the points that reach no node. */
static part list_members(pd_work *work, search *s, const kde_lattice *lattice) {
  part all = {0};
  double scale[PD_MAX_RANK];
  for (int a = 0; a < s->rank; a++) {
    scale[a] = 1 / lattice->spacing[a];
    all.island.hull.low[a] = -s->reach[a];
    all.island.hull.high[a] = (long)lattice->shape.size[a] + s->reach[a];
  }
  for (size_t i = 0; i < s->cloud->count; i++) {
    pd_poll_at(work, i);
    member *const next = &s->members[all.count];
    bool reaches = true;
    for (int a = 0; a < s->rank && reaches; a++) {
      const double reach = (double)s->reach[a];
      const double steps = (s->cloud->coordinate[a][i] - lattice->origin[a]) * scale[a] + reach;
      reaches = steps >= 1 && steps < (double)lattice->shape.size[a] + 2 * reach - 1;
      next->node[a] = reaches ? (int32_t)((long)steps - s->reach[a]) : 0;
    }
    next->row = (uint32_t)i;
    all.count += reaches;
  }
  return all;
}

/* Lists the `pieces` into which gaps along an axis cut a part, each with a tight hull on that axis.
 * `at` has a count of members for each node of the part's hull, which becomes the node's piece. */
static size_t list_pieces(const part *whole, int axis, long reach, uint32_t *at, part *pieces) {
  const long low = whole->island.hull.low[axis];
  size_t count = 0, first = whole->first;
  for (long node = low, last = 0; node <= whole->island.hull.high[axis]; node++) {
    if (!at[node - low])
      continue;
    if (!count || node - last >= 2 * reach) {
      pieces[count] = (part){first, 0, whole->island};
      pieces[count].island.hull.low[axis] = node;
      if (count) {
        pieces[count - 1].island.sea_axis = pieces[count].island.sea_axis = axis;
        pieces[count - 1].island.sea_node = last + reach;
        pieces[count].island.sea_node = node - reach;
      }
      count++;
    }
    pieces[count - 1].island.hull.high[axis] = last = node;
    pieces[count - 1].count += at[node - low];
    first += at[node - low];
    at[node - low] = (uint32_t)count - 1;
  }
  return count;
}

/* Returns the number of pieces, and stably sorts the members by piece. */
static size_t cut_along(pd_work *work, search *s, const part *whole, int axis, part **pieces) {
  const long low = whole->island.hull.low[axis];
  const size_t length = (size_t)(whole->island.hull.high[axis] - low + 1);
  member *const members = s->members + whole->first;
  *pieces = PD_NEW(work, part, length / (size_t)(2 * s->reach[axis]) + 1);
  uint32_t *const at = PD_NEW_ZERO(work, uint32_t, length);
  for (size_t i = 0; i < whole->count; i++)
    at[members[i].node[axis] - low]++;
  const size_t count = list_pieces(whole, axis, s->reach[axis], at, *pieces);
  if (count > 1) {
    size_t *const next = PD_NEW(work, size_t, count);
    for (size_t p = 0; p < count; p++)
      next[p] = (*pieces)[p].first - whole->first;
    for (size_t i = 0; i < whole->count; i++)
      s->scratch[next[at[members[i].node[axis] - low]]++] = members[i];
    memcpy(members, s->scratch, whole->count * sizeof *members);
  }
  pd_poll(work);
  return count;
}

static void add_island(pd_work *work, search *s, const part *whole) {
  pd_island island = whole->island;
  const size_t end = whole->first + whole->count;
  island.cloud.count = whole->count;
  for (int a = 0; a < s->rank; a++) {
    island.cloud.coordinate[a] = s->coordinate[a] + whole->first;
    for (size_t i = whole->first; i < end; i++)
      s->coordinate[a][i] = s->cloud->coordinate[a][s->members[i].row];
  }
  island.cloud.weight = s->weight ? s->weight + whole->first : NULL;
  for (size_t i = whole->first; s->weight && i < end; i++)
    s->weight[i] = s->cloud->weight[s->members[i].row];
  if (s->found.count == s->room)
    s->found.island = pd_grow(work, s->found.island, s->room *= 2, sizeof island);
  s->found.island[s->found.count++] = island;
}

/* Tries the axes in turn from `axis`. The `settled` ones before it are known to have no gap. */
static void divide(pd_work *work, search *s, const part *whole, int axis, int settled) {
  if (settled >= s->rank) {
    add_island(work, s, whole);
    return;
  }
  const size_t mark = pd_mark(work);
  part *pieces;
  const size_t count = cut_along(work, s, whole, axis, &pieces);
  for (size_t p = 0; p < count; p++)
    divide(work, s, &pieces[p], (axis + 1) % s->rank, count > 1 ? 1 : settled + 1);
  pd_release(work, mark);
}

pd_islands pd_find_islands(pd_work *work, const pd_cloud *cloud, const kde_lattice *lattice) {
  const size_t nodes = pd_node_count(&lattice->shape);
  if (!lattice->holds_peak || lattice->correction || nodes < FEWEST_NODES ||
      nodes / NODES_PER_POINT < cloud->count)
    return (pd_islands){0};
  search s = {.cloud = cloud, .rank = lattice->shape.rank, .room = 16};
  for (int a = 0; a < s.rank; a++) {
    s.reach[a] = pd_kde_reach(lattice, a);
    s.coordinate[a] = PD_NEW(work, double, cloud->count);
  }
  s.weight = cloud->weight ? PD_NEW(work, double, cloud->count) : NULL;
  s.found = (pd_islands){0, PD_NEW(work, pd_island, s.room), pd_cloud_mass(cloud)};
  const size_t mark = pd_mark(work);
  s.members = PD_NEW(work, member, cloud->count);
  s.scratch = PD_NEW(work, member, cloud->count);
  const part all = list_members(work, &s, lattice);
  divide(work, &s, &all, 0, 0);
  pd_release(work, mark);
  return s.found;
}

static long nearest_node(long node, size_t size) {
  return node < 0 ? 0 : node < (long)size ? node : (long)size - 1;
}

pd_patch pd_island_patch(const pd_island *island, const kde_lattice *lattice, bool only_top) {
  pd_patch patch = {.lattice = *lattice};
  for (int a = 0; a < lattice->shape.rank; a++) {
    const long margin = only_top ? 1 : pd_kde_reach(lattice, a) - 1;
    const long low = nearest_node(island->hull.low[a] - margin, lattice->shape.size[a]) / 2 * 2;
    const long high = nearest_node(island->hull.high[a] + margin, lattice->shape.size[a]);
    patch.corner[a] = (size_t)low;
    patch.lattice.origin[a] += (double)low * lattice->spacing[a];
    patch.lattice.shape.size[a] = (size_t)(high - low + 1);
  }
  return patch;
}

static void clear_values(pd_work *work, double *values, size_t count) {
  enum { POLLED = 1 << 20 };
  for (size_t first = 0; first < count; first += POLLED) {
    memset(values + first, 0, (count - first < POLLED ? count - first : POLLED) * sizeof *values);
    pd_poll(work);
  }
}

void pd_kde_by_islands(pd_work *work, const pd_cloud *cloud, const kde_lattice *lattice,
                       double *values) {
  const size_t mark = pd_mark(work);
  const pd_islands islands = pd_find_islands(work, cloud, lattice);
  if (islands.count < 2) {
    pd_release(work, mark);
    pd_kde(work, cloud, lattice, values);
  } else {
    const size_t *const size = lattice->shape.size;
    clear_values(work, values, pd_node_count(&lattice->shape));
    for (size_t i = 0; i < islands.count; i++) {
      const pd_patch patch = pd_island_patch(&islands.island[i], lattice, false);
      const size_t first =
          (patch.corner[2] * size[1] + patch.corner[1]) * size[0] + patch.corner[0];
      pd_sum_kernels(work, &islands.island[i].cloud, islands.mass, &patch.lattice, &lattice->shape,
                     values + first);
    }
  }
  pd_release(work, mark);
}
