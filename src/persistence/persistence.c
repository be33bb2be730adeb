/* Persistence of the lower-star filtration of a grid, without building the complex.
 *
 * One vector scan finds the extrema and saddles (lattice.c). Union-find pairs them in dimension 0
 * and the top dimension (merge.c), and in three dimensions the saddles that are left pair with each
 * other (loops.c). Conventions are in lattice.h. A line takes a shorter way (line.c).
 *
 * The plan is that of Guillou, Vidal and Tierny, "Discrete Morse Sandwich" (IEEE TVCG 30, 2024).
 * Here the saddles come from the components of each link, so the gradient is needed only under the
 * loops. For duality in images, see Bleile, Garin, Heiss, Maggs and Robins (arXiv:2102.11397). */
#include "persistence/persistence.h"

#include "core/parallel.h"
#include "persistence/line.h"
#include "persistence/loops.h"

/* A rough time, from which a parallel loop decides whether threads pay. */
static const double SECONDS_PER_SADDLE = 2e-8;

/* Shorter sweeps take less time than it costs to start a second thread. */
static const double LEAST_SHARED_SECONDS = 1e-3;

/* A grid has pairs in the dimensions below its rank. */
enum { MOST_DIMENSIONS = PD_MAX_RANK };

typedef struct {
  pd_lattice lattice;
  pd_relief relief;
  pd_merges merges[2]; /* downhill and uphill */
  pd_pair_list *found;
} sweeps;

/* The pairs of one dimension wait in `found`, keyed by length, until the relief is released. */
typedef struct {
  const double *values;
  int32_t first, last; /* the nodes that enter first and last */
  pd_pair_list found[MOST_DIMENSIONS];
  pd_diagram diagram;
} job;

static void merge_task(pd_work *work, size_t uphill, void *context) {
  sweeps *const grid = context;
  const pd_slope *const slope = uphill ? &grid->relief.up : &grid->relief.down;
  pd_merge_basins(work, &grid->lattice, slope, uphill, &grid->merges[uphill]);
}

static void prepare_merges(pd_work *work, sweeps *grid, bool uphill) {
  const pd_slope *const slope = uphill ? &grid->relief.up : &grid->relief.down;
  pd_pair_list *const pairs = &grid->found[uphill ? grid->lattice.rank - 1 : 0];
  grid->merges[uphill] = pd_new_merges(work, &grid->lattice, slope, pairs, grid->relief.lower);
}

/* In the plane, only a saddle with an idle downhill arm can join basins uphill. That halves the
 * second sweep, but a second thread does better by running it alongside the first. */
static void merge(pd_work *work, sweeps *grid) {
  pd_merges *const down = &grid->merges[0];
  prepare_merges(work, grid, false);
  const double seconds = 2 * SECONDS_PER_SADDLE * (double)down->arm_count;
  if (!grid->relief.up.way) {
    merge_task(work, false, grid);
  } else if (grid->lattice.rank == 2 && (work->threads == 1 || seconds < LEAST_SHARED_SECONDS)) {
    down->idle_nodes = PD_NEW_ZERO(work, uint64_t, (size_t)grid->lattice.words);
    merge_task(work, false, grid);
    for (int32_t word = 0; word < grid->lattice.words; word++)
      grid->relief.up.saddles[word] &= down->idle_nodes[word];
    prepare_merges(work, grid, true);
    merge_task(work, true, grid);
  } else {
    prepare_merges(work, grid, true);
    pd_parallel_for(work, 2, seconds, merge_task, grid);
  }
}

int32_t pd_pair_relief(pd_work *work, const pd_lattice *lattice, pd_relief relief, bool loops,
                       pd_pair_list *found) {
  sweeps grid = {.lattice = *lattice, .relief = relief, .found = found};
  merge(work, &grid);
  if (grid.merges[0].idle_count && loops)
    pd_pair_loops(work, lattice, relief.lower, grid.merges, &found[1]);
  return grid.merges[0].survivor;
}

static void drop_dust(pd_pair_list *pairs, double dust) {
  const uint64_t limit = pd_length_key(dust);
  size_t kept = 0;
  for (size_t i = 0; i < pairs->count; i++)
    if (pairs->entries[i].key < limit)
      pairs->entries[kept++] = pairs->entries[i];
  pairs->count = kept;
}

static void pair_saddles(pd_work *work, job *grid, const pd_shape *shape,
                         const pd_filtration *filtration) {
  const size_t mark = pd_mark(work);
  const pd_lattice lattice = pd_new_lattice(work, grid->values, shape, filtration);
  const pd_relief relief = pd_find_relief(work, &lattice, filtration->max_dimension > 0);
  grid->first = pd_pair_relief(work, &lattice, relief, filtration->min_dimension <= 1, grid->found);
  pd_release(work, mark);
}

static void find_pairs(pd_work *work, job *grid, const pd_shape *shape,
                       const pd_filtration *filtration) {
  const double *const values = grid->values;
  const size_t count = pd_node_count(shape);
  if (shape->rank == 1)
    grid->first = pd_pair_line(work, values, count, filtration->superlevel, &grid->found[0]);
  else
    pair_saddles(work, grid, shape, filtration);
  grid->last = (int32_t)PD_DISPATCH(pd_extreme_node)(values, count, filtration->superlevel);
  const double dust = filtration->dust * fmax(fabs(values[grid->first]), fabs(values[grid->last]));
  for (int dimension = 0; dust > 0 && dimension < shape->rank; dimension++)
    drop_dust(&grid->found[dimension], dust);
}

static void order_task(pd_work *work, size_t dimension, void *context) {
  job *const grid = context;
  pd_pairs *const pairs = &grid->diagram.dimension[dimension];
  if (dimension == 0)
    pd_append_pair(pairs, grid->values, grid->first, grid->last);
  pd_append_by_length(work, &grid->found[dimension], grid->values, pairs);
}

pd_diagram pd_persistence_into(pd_work *work, const double *values, const pd_shape *shape,
                               const pd_filtration *filtration, const pd_store *store) {
  job grid = {.values = values, .diagram = pd_new_diagram(work, filtration->max_dimension + 1)};
  const size_t mark = pd_mark(work);
  for (int dimension = 0; dimension < MOST_DIMENSIONS; dimension++)
    grid.found[dimension].entries = PD_NEW(work, pd_keyed, 1);
  const pd_shape squeezed = pd_squeeze(shape);
  find_pairs(work, &grid, &squeezed, filtration);
  grid.diagram.dimension[0].essential = 1;
  const int filled =
      squeezed.rank < grid.diagram.dimensions ? squeezed.rank : grid.diagram.dimensions;
  size_t counts[MOST_DIMENSIONS] = {1}, total = 0; /* with the essential class */
  for (int dimension = 0; dimension < filled; dimension++) {
    counts[dimension] += grid.found[dimension].count;
    total += counts[dimension];
    if (!store)
      pd_reserve_pairs(work, &grid.diagram.dimension[dimension], counts[dimension]);
  }
  if (store)
    store->reserve(store->host, &grid.diagram, counts);
  pd_parallel_for(work, (size_t)filled, SECONDS_PER_SADDLE * (double)total, order_task, &grid);
  pd_release(work, mark);
  return grid.diagram;
}

pd_diagram pd_persistence(pd_work *work, const double *values, const pd_shape *shape,
                          const pd_filtration *filtration) {
  return pd_persistence_into(work, values, shape, filtration, NULL);
}
