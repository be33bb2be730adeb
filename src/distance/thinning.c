/* A balanced sample. Duals follow the imbalance of mass between two diagrams, so those of a sample
 * serve the whole only if it has its share of each region. A plain sample misses that share by
 * about the root of the region's count, and this one by a few points.
 *
 * One point is kept of each run in the order of the gaps, which balances the sample in that
 * direction. It is the one around which the sample so far falls shortest along the other three
 * directions in which the sup norm and the sum norm measure. O(n log n) time. */
#include "distance/thinning.h"

#include "core/sort.h"

enum { RUN = 2, DIRECTIONS = 3, BRANCHES = 4 };

/* The shares of birth and death in each direction. */
static const double DIRECTION[DIRECTIONS][2] = {{1, 0}, {0, 1}, {0.5, 0.5}};

/* A tree of intervals of the ranks along one direction. Node k has the parent k / BRANCHES. */
typedef struct {
  int *leaf;    /* of each point */
  int *deficit; /* of each node: the points seen, less RUN for each that was kept */
} tally;

static tally new_tally(pd_work *work, const pd_points *points, const double *direction) {
  const size_t count = (size_t)points->count;
  size_t first_leaf = 1;
  while (first_leaf < count)
    first_leaf *= 2;
  const tally self = {PD_NEW(work, int, count), PD_NEW_ZERO(work, int, first_leaf + count)};
  const size_t mark = pd_mark(work);
  pd_keyed *const entries = PD_NEW(work, pd_keyed, count);
  for (size_t i = 0; i < count; i++)
    entries[i] =
        (pd_keyed){pd_key(direction[0] * points->birth[i] + direction[1] * points->death[i]), i};
  pd_sort(work, entries, count);
  for (size_t rank = 0; rank < count; rank++)
    self.leaf[entries[rank].item] = (int)(first_leaf + rank);
  pd_release(work, mark);
  return self;
}

static void add_deficit(const tally *tallies, int point, int amount) {
  for (const tally *along = tallies; along < tallies + DIRECTIONS; along++)
    for (int node = along->leaf[point]; node; node /= BRANCHES)
      along->deficit[node] += amount;
}

static int64_t deficit_around(const tally *tallies, int point) {
  int64_t sum = 0;
  for (const tally *along = tallies; along < tallies + DIRECTIONS; along++)
    for (int node = along->leaf[point]; node; node /= BRANCHES)
      sum += along->deficit[node];
  return sum;
}

/* Of all choices, this one leaves the least sum of squared deficits. */
static int choose_point(const tally *tallies, int start, int end) {
  for (int i = start; i < end; i++)
    add_deficit(tallies, i, 1);
  int chosen = start;
  int64_t most = INT64_MIN;
  for (int i = start; i < end; i++) {
    const int64_t deficit = deficit_around(tallies, i);
    chosen = deficit > most ? i : chosen;
    most = deficit > most ? deficit : most;
  }
  add_deficit(tallies, chosen, -RUN);
  return chosen;
}

pd_points pd_sample_points(pd_work *work, const pd_points *points) {
  pd_points sample = pd_new_points(work, points->count / RUN + 1);
  const size_t mark = pd_mark(work);
  tally tallies[DIRECTIONS];
  for (int k = 0; k < DIRECTIONS; k++)
    tallies[k] = new_tally(work, points, DIRECTION[k]);
  for (int start = 0; start < points->count; start += RUN) {
    const int end = start + RUN < points->count ? start + RUN : points->count;
    pd_keep_point(&sample, points, choose_point(tallies, start, end));
    pd_poll_at(work, (size_t)sample.count);
  }
  pd_release(work, mark);
  return sample;
}
