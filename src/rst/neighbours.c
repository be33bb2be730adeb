/* The k nearest neighbours of every site, from a k-d tree that is split at medians of the wider
 * axis. The tree is implicit: a node is a range of `entries`, cut at its middle. O(n log n). */
#include "rst/sites.h"

#include "core/parallel.h"
#include "core/sort.h"

#include <math.h>

/* Scanning a leaf is faster than splitting it, and a task takes longer than its scheduling. */
enum { LEAF = 12, QUERIES_PER_TASK = 256 };
static const double SECONDS_PER_NEIGHBOUR = 1e-7;

typedef struct {
  rst_point point;
  int site;
} entry;

typedef struct {
  double value;
  int axis;
} cut;

typedef struct {
  const rst_sites *sites;
  entry *entries;
  cut *cuts; /* by the middle of a node's range */
  int k;
  int *neighbours;
} tree;

/* A neighbour so far, and the square distances that tie with it. */
typedef struct {
  double least, most;
  int site;
} candidate;

typedef struct {
  entry from;
  int wanted;
  candidate nearest[RST_MAX_K];
} query;

static int wider_axis(const entry *entries, size_t count) {
  double extent[2];
  for (int axis = 0; axis < 2; axis++) {
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < count; i++) {
      const double value = entries[i].point.at[axis];
      low = value < low ? value : low;
      high = value > high ? value : high;
    }
    extent[axis] = high - low;
  }
  return extent[1] > extent[0];
}

static void sort_entries(pd_work *work, entry *entries, size_t count, int axis) {
  const size_t mark = pd_mark(work);
  pd_keyed *const order = PD_NEW(work, pd_keyed, count);
  entry *const copy = memcpy(PD_NEW(work, entry, count), entries, count * sizeof *entries);
  for (size_t i = 0; i < count; i++)
    order[i] = (pd_keyed){pd_key(entries[i].point.at[axis]), i};
  pd_sort(work, order, count);
  for (size_t i = 0; i < count; i++)
    entries[i] = copy[order[i].item];
  pd_release(work, mark);
}

/* A node of the tree, and the axis by which its entries are in order. */
typedef struct {
  const tree *t;
  size_t start, end;
  int sorted_axis;
} branch;

static void build(pd_work *work, size_t which, void *branches) {
  const branch own = ((const branch *)branches)[which];
  const size_t count = own.end - own.start, middle = own.start + count / 2;
  if (count <= LEAF)
    return;
  const int axis = wider_axis(own.t->entries + own.start, count);
  if (axis != own.sorted_axis)
    sort_entries(work, own.t->entries + own.start, count, axis);
  own.t->cuts[middle] = (cut){own.t->entries[middle].point.at[axis], axis};
  branch halves[2] = {{own.t, own.start, middle, axis}, {own.t, middle, own.end, axis}};
  pd_parallel_for(work, 2, SECONDS_PER_NEIGHBOUR * (double)count, build, halves);
}

static bool precedes(double square, int site, const candidate *other) {
  return square <= other->most && (square < other->least || site < other->site);
}

static void offer(const rst_sites *sites, query *q, const entry *to) {
  const double dx = to->point.at[0] - q->from.point.at[0];
  const double dy = to->point.at[1] - q->from.point.at[1];
  const double square = dx * dx + dy * dy;
  int rank = q->wanted - 1;
  if (!precedes(square, to->site, &q->nearest[rank]) || to->site == q->from.site)
    return;
  for (; rank > 0 && precedes(square, to->site, &q->nearest[rank - 1]); rank--)
    q->nearest[rank] = q->nearest[rank - 1];
  const double slack = 2 * sqrt(square) * rst_rounding_at(sites, to->point);
  q->nearest[rank] = (candidate){square - slack, square + slack, to->site};
}

static void search(const tree *t, size_t start, size_t end, query *q) {
  if (end - start <= LEAF) {
    for (size_t i = start; i < end; i++)
      offer(t->sites, q, &t->entries[i]);
    return;
  }
  const size_t middle = start + (end - start) / 2;
  const double gap = q->from.point.at[t->cuts[middle].axis] - t->cuts[middle].value;
  search(t, gap < 0 ? start : middle, gap < 0 ? middle : end, q);
  /* A square that underflows ties with every other, and need not be followed up. */
  if (gap * gap <= q->nearest[q->wanted - 1].most && q->nearest[q->wanted - 1].most > 0)
    search(t, gap < 0 ? middle : start, gap < 0 ? end : middle, q);
}

static void find_row(const tree *t, entry from) {
  const int *const repeats = t->sites->repeats;
  int *const row = t->neighbours + (size_t)from.site * (size_t)t->k;
  int filled = 0;
  for (; filled < t->k && filled < repeats[from.site] - 1; filled++)
    row[filled] = from.site;
  if (filled >= t->k)
    return;
  query q = {.from = from, .wanted = t->k - filled};
  for (int rank = 0; rank < q.wanted; rank++)
    q.nearest[rank] = (candidate){INFINITY, INFINITY, 0};
  search(t, 0, t->sites->count, &q);
  for (int rank = 0; filled < t->k; rank++)
    for (int copy = 0; copy < repeats[q.nearest[rank].site] && filled < t->k; copy++)
      row[filled++] = q.nearest[rank].site;
}

static void find_rows(pd_work *work, size_t task, void *context) {
  const tree *const t = context;
  (void)work;
  for (size_t i = task * QUERIES_PER_TASK; i < (task + 1) * QUERIES_PER_TASK; i++)
    if (i < t->sites->count)
      find_row(t, t->entries[i]);
}

int *rst_neighbours(pd_work *work, const rst_sites *sites, int k) {
  const size_t count = sites->count;
  tree t = {.sites = sites, .k = k, .neighbours = PD_NEW(work, int, count *(size_t)k)};
  const size_t mark = pd_mark(work);
  t.entries = PD_NEW(work, entry, count);
  t.cuts = PD_NEW(work, cut, count);
  for (size_t i = 0; i < count; i++)
    t.entries[i] = (entry){sites->site[i], (int)i};
  build(work, 0, &(branch){&t, 0, count, 0});
  pd_parallel_for(work, (count + QUERIES_PER_TASK - 1) / QUERIES_PER_TASK,
                  SECONDS_PER_NEIGHBOUR * k * (double)count, find_rows, &t);
  pd_release(work, mark);
  return t.neighbours;
}

void rst_neighbour_distances(pd_work *work, const rst_sites *sites, int k, double *distances) {
  const int *const neighbours = rst_neighbours(work, sites, k);
  for (size_t j = 0; j < (size_t)k; j++)
    for (size_t i = 0; i < sites->count; i++) {
      const rst_point neighbour = sites->site[neighbours[i * (size_t)k + j]];
      for (int copy = 0; copy < sites->repeats[i]; copy++)
        *distances++ = sites->unit * rst_distance(sites->site[i], neighbour);
    }
}
