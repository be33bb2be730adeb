/* The driver of a density estimate. It sorts the points into layers (the cells of the last axis),
 * groups the layers into slabs of equal cost, sums each slab's kernels on a grid of its own, and
 * adds those grids. Every step runs on threads. The slabs and rounds depend on the input alone, so
 * the sums are the same for any thread count. Time and memory are linear in points plus nodes. */
#include "core/parallel.h"
#include "kde/plan.h"
#include "kde/scan.h"
#include "kde/window.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

/* In bandwidths: how far the default grid extends past the data, where the kernel falls below 2e-14
 * of its peak, and where it underflows. */
static const double COVER = 5, CUTOFF = 8, LONGEST_CUTOFF = 38.6;
static const double SECONDS_PER_CYCLE = 3e-10;

/* ROUND_BYTES is the largest block that a workspace keeps for reuse. count_rounds() uses both. */
static const double ROUND_BYTES = 1 << 25, POINTS_PER_PLANE = 3;

enum { MOST_SLABS = 32, MOST_CHUNKS = 64, CHUNK_POINTS = 1 << 15, STRIP_NODES = 1 << 14 };

typedef struct {
  long first_layer, end_layer;
  kde_target target;
} slab;

typedef struct {
  const pd_cloud *cloud; /* of one round */
  bool adds;             /* to the values of earlier rounds */
  const kde_lattice *lattice;
  kde_plan plan;
  size_t chunks;
  uint32_t *cursor;      /* [chunk][layer]: a count, and later where the next point goes */
  uint32_t *layer_start; /* one more than there are layers */
  double *records;
  int slab_count;
  slab slabs[MOST_SLABS];
  double factor;
  const pd_shape *frame; /* of the array that holds `values` */
  double *values;
} estimate;

pd_extent pd_cover(double low, double high, double bandwidth, double spacing) {
  const double steps = (high - low + 2 * COVER * bandwidth) / spacing;
  return (pd_extent){low - COVER * bandwidth, ceil(steps - 1e-6) + 1};
}

static const kde_axis *last_axis(const estimate *e) {
  return &e->plan.axis[e->plan.rank - 1];
}

static size_t chunk_start(const estimate *e, size_t chunk) {
  return (size_t)((uint64_t)e->cloud->count * chunk / e->chunks);
}

enum { BATCH = 512 };

static void find_positions(const estimate *e, int a, size_t first, size_t count, double *to) {
  const kde_axis *const axis = &e->plan.axis[a];
  const pd_affine map = {e->lattice->origin[a], 1 / (e->lattice->spacing[a] * axis->cell_nodes),
                         axis->margin, (double)axis->cells - 1};
  PD_DISPATCH(pd_map_clamped)(e->cloud->coordinate[a] + first, count, &map, to);
}

static void count_chunk(pd_work *work, size_t chunk, void *context) {
  (void)work;
  const estimate *const e = context;
  uint32_t *const counts = e->cursor + chunk * (size_t)last_axis(e)->cells;
  const size_t end = chunk_start(e, chunk + 1);
  double position[BATCH];
  for (size_t first = chunk_start(e, chunk); first < end; first += BATCH) {
    const size_t count = end - first < BATCH ? end - first : BATCH;
    find_positions(e, e->plan.rank - 1, first, count, position);
    for (size_t i = 0; i < count; i++)
      counts[(long)position[i]]++;
  }
}

static void place_chunk(pd_work *work, size_t chunk, void *context) {
  (void)work;
  const estimate *const e = context;
  uint32_t *const cursor = e->cursor + chunk * (size_t)last_axis(e)->cells;
  const size_t end = chunk_start(e, chunk + 1), record = e->plan.record;
  const int last = e->plan.rank - 1;
  double position[BATCH], *place[BATCH];
  for (size_t first = chunk_start(e, chunk); first < end; first += BATCH) {
    const size_t count = end - first < BATCH ? end - first : BATCH;
    find_positions(e, last, first, count, position);
    for (size_t i = 0; i < count; i++) {
      place[i] = e->records + record * cursor[(long)position[i]]++;
      place[i][last] = position[i];
    }
    for (int a = 0; a < last; a++) {
      find_positions(e, a, first, count, position);
      for (size_t i = 0; i < count; i++)
        place[i][a] = position[i];
    }
    for (size_t i = 0; e->cloud->weight && i < count; i++)
      place[i][last + 1] = e->cloud->weight[first + i];
  }
}

static void sort_into_layers(pd_work *work, estimate *e) {
  const size_t count = e->cloud->count, layers = (size_t)last_axis(e)->cells;
  const size_t chunks = count / (CHUNK_POINTS + 16 * layers);
  e->chunks = chunks < 1 ? 1 : chunks < MOST_CHUNKS ? chunks : MOST_CHUNKS;
  e->cursor = PD_NEW_ZERO(work, uint32_t, e->chunks * layers);
  e->layer_start = PD_NEW(work, uint32_t, layers + 1);
  e->records = pd_alloc(work, count, e->plan.record * sizeof(double));
  pd_parallel_for(work, e->chunks, 1e-9 * (double)count, count_chunk, e);
  uint32_t placed = 0;
  for (size_t layer = 0; layer < layers; layer++) {
    e->layer_start[layer] = placed;
    for (size_t chunk = 0; chunk < e->chunks; chunk++) {
      const uint32_t here = e->cursor[chunk * layers + layer];
      e->cursor[chunk * layers + layer] = placed;
      placed += here;
    }
  }
  e->layer_start[layers] = placed;
  pd_parallel_for(work, e->chunks, 3e-9 * (double)count, place_chunk, e);
}

static double layer_cost(const estimate *e, long layer) {
  const double count = e->layer_start[layer + 1] - e->layer_start[layer];
  double cost = 0, per_point = 0, cells = 1;
  for (int a = e->plan.rank - 1; a >= 0; a--) {
    const kde_axis *const axis = &e->plan.axis[a];
    per_point = axis->point_cost;
    if (count < cells * axis->crowd)
      break;
    cost += cells * axis->cell_cost;
    cells *= a ? (double)e->plan.axis[a - 1].cells / 2 : 1;
    per_point = (double)axis->planes + 10;
  }
  return cost + count * per_point;
}

/* Neighbouring slabs overlap by a stencil, which must stay a small part of time and memory. */
static int count_slabs(const estimate *e, double cost) {
  const double overlap = (double)(kde_stencil_room(last_axis(e)) * last_axis(e)->stride);
  const double memory = fmax(1 << 23, (double)pd_node_count(&e->lattice->shape));
  int slabs = 1;
  while (slabs < MOST_SLABS && 2 * slabs * (5e5 + 20 * overlap) < cost && slabs * overlap < memory)
    slabs *= 2;
  return slabs;
}

/* Returns the estimated cycles of all the slabs. */
static double cut_into_slabs(pd_work *work, estimate *e) {
  const kde_axis *const axis = last_axis(e);
  double total = 0, done = 0;
  for (long layer = 0; layer < axis->cells; layer++)
    total += layer_cost(e, layer);
  e->slab_count = count_slabs(e, total);
  long layer = 0;
  for (int s = 0; s < e->slab_count; s++) {
    slab *const part = &e->slabs[s];
    part->first_layer = layer;
    if (s == e->slab_count - 1)
      layer = axis->cells;
    while (layer < axis->cells && done + layer_cost(e, layer) / 2 < total * (s + 1) / e->slab_count)
      done += layer_cost(e, layer++);
    part->end_layer = layer;
    long low = kde_stencil_of(axis, part->first_layer).low;
    long high = layer > part->first_layer ? kde_stencil_of(axis, layer - 1).high : low;
    if (e->plan.rank == 1) {
      low = kde_line_start(low);
      high = kde_padded(high);
    }
    part->target =
        (kde_target){PD_NEW(work, double, (size_t)(high - low) * axis->stride), low, high - low};
  }
  return total;
}

static void spread_slab(pd_work *work, size_t item, void *context) {
  const estimate *const e = context;
  const slab *const part = &e->slabs[item];
  const size_t mark = pd_mark(work), stride = last_axis(e)->stride;
  memset(part->target.values, 0, (size_t)part->target.length * stride * sizeof(double));
  for (long layer = part->first_layer; layer < part->end_layer; layer++) {
    const size_t first = e->layer_start[layer], count = e->layer_start[layer + 1] - first;
    if (layer % 1024 == 1023)
      pd_poll(work);
    if (!count)
      continue;
    const double **const points = PD_NEW(work, const double *, count);
    for (size_t i = 0; i < count; i++)
      points[i] = e->records + (first + i) * e->plan.record;
    kde_spread(work, &e->plan, e->plan.rank - 1, layer, points, count, &part->target);
    pd_release(work, mark);
  }
}

static long strip_length(const estimate *e) {
  return (long)(STRIP_NODES / last_axis(e)->stride) + 1;
}

/* Adds the slabs, in their order, on a strip of the last axis. Every node lies in some slab. */
static void join_strip(pd_work *work, size_t strip, void *context) {
  (void)work;
  const estimate *const e = context;
  const kde_axis *const axis = last_axis(e);
  const size_t *const size = e->lattice->shape.size;
  const bool flat = e->plan.rank == 1;
  const size_t rows = e->plan.rank == 3 ? size[1] : 1, padded = (size_t)kde_padded((long)size[0]);
  const size_t frame_rows = e->plan.rank == 3 ? e->frame->size[1] : 1;
  const long begin = (long)strip * strip_length(e);
  const long end = begin + strip_length(e) < axis->size ? begin + strip_length(e) : axis->size;
  long written = begin;
  for (int s = 0; s < e->slab_count; s++) {
    const kde_target *const part = &e->slabs[s].target;
    const long high = part->first + part->length < end ? part->first + part->length : end;
    long node = part->first > begin ? part->first : begin;
    for (long next; node < high; node = next) {
      const bool first = node >= written;
      const double *const from = part->values + (size_t)(node - part->first) * axis->stride;
      next = !flat ? node + 1 : first || high < written ? high : written;
      for (size_t row = 0; row < rows; row++) {
        double *const to =
            e->values +
            (flat ? (size_t)node : ((size_t)node * frame_rows + row) * e->frame->size[0]);
        const size_t count = flat ? (size_t)(next - node) : size[0];
        PD_DISPATCH(kde_add_row)(to, from + row * padded, count, e->factor, first && !e->adds);
      }
    }
    written = high > written ? high : written;
  }
}

static void run_round(pd_work *work, estimate *e) {
  const size_t mark = pd_mark(work);
  sort_into_layers(work, e);
  const double cycles = cut_into_slabs(work, e);
  pd_parallel_for(work, (size_t)e->slab_count, cycles * SECONDS_PER_CYCLE, spread_slab, e);
  const size_t strips = (size_t)((last_axis(e)->size - 1) / strip_length(e)) + 1;
  pd_parallel_for(work, strips, 1e-9 * (double)pd_node_count(&e->lattice->shape), join_strip, e);
  pd_release(work, mark);
}

/* The points of a large cloud are processed in rounds, which reuse one block for their sorted copy.
 * Threads would otherwise wait for fresh memory. Every round expands the cells' moments again, so
 * it needs a few points for each plane of moments at each node. */
static size_t count_rounds(const estimate *e, size_t points) {
  const double fitting = ROUND_BYTES / (double)(e->plan.record * sizeof(double));
  const double repaying =
      POINTS_PER_PLANE * (double)e->plan.axis[0].planes * (double)pd_node_count(&e->lattice->shape);
  return (size_t)((double)points / fmax(fitting, repaying)) + 1;
}

static void run_estimate(pd_work *work, const pd_cloud *cloud, estimate e, double cutoff,
                         bool moments) {
  const size_t mark = pd_mark(work);
  e.plan = kde_make_plan(work, cloud, e.lattice, cutoff, moments);
  const size_t rounds = count_rounds(&e, cloud->count);
  for (size_t round = 0, first = 0; round < rounds; round++) {
    const pd_cloud part = pd_cloud_rows(cloud, first, (cloud->count - first) / (rounds - round));
    e.cloud = &part;
    e.adds = round > 0;
    run_round(work, &e);
    first += part.count;
  }
  pd_release(work, mark);
}

pd_cloud pd_cloud_rows(const pd_cloud *cloud, size_t first, size_t count) {
  pd_cloud part = {.count = count, .weight = cloud->weight ? cloud->weight + first : NULL};
  for (int a = 0; a < PD_MAX_RANK && cloud->coordinate[a]; a++)
    part.coordinate[a] = cloud->coordinate[a] + first;
  return part;
}

double pd_cloud_mass(const pd_cloud *cloud) {
  double mass = cloud->weight ? 0 : (double)cloud->count;
  for (size_t i = 0; cloud->weight && i < cloud->count; i++)
    mass += cloud->weight[i];
  return mass;
}

long pd_kde_reach(const kde_lattice *lattice, int axis) {
  const kde_axis laid = kde_lay_out_axis(lattice, axis, CUTOFF);
  return (long)(laid.reach + laid.cell_nodes);
}

void pd_sum_kernels(pd_work *work, const pd_cloud *cloud, double mass, const kde_lattice *lattice,
                    const pd_shape *frame, double *values) {
  double kernel_peak = 1;
  bool may_miss_peak = lattice->crops;
  for (int a = 0; a < lattice->shape.rank; a++) {
    kernel_peak /= 2.5066282746310002 * lattice->bandwidth[a];
    may_miss_peak |= lattice->spacing[a] > 2 * lattice->bandwidth[a];
  }
  estimate e = {.lattice = lattice, .factor = kernel_peak / mass, .frame = frame};
  e.values = values;
  run_estimate(work, cloud, e, CUTOFF, true);
  if (lattice->holds_peak || !may_miss_peak)
    return;
  /* A grid that covers only the kernels' tails needs a longer cut-off for the same relative
   * error. */
  const double peak = pd_scan(work, values, pd_node_count(&lattice->shape)).high / kernel_peak;
  if (peak < 1e-3)
    run_estimate(work, cloud, e, fmin(LONGEST_CUTOFF, fmax(CUTOFF, sqrt(-2 * log(1e-12 * peak)))),
                 false);
}

void pd_kde(pd_work *work, const pd_cloud *cloud, const kde_lattice *lattice, double *values) {
  pd_sum_kernels(work, cloud, pd_cloud_mass(cloud), lattice, &lattice->shape, values);
  if (lattice->correction)
    pd_correct_edges(work, &lattice->shape, lattice->correction, values);
}
