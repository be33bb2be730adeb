/* Lays out one side of a matching problem. The index is a k-d tree, cut across the longer edge of
 * each cell at a whole number of leaves or groups, of which only those two levels are kept.
 * O(n log n) time with an index and linear time without. */
#include "distance/side.h"

#include "core/sort.h"
#include "distance/planes.h"

#include <float.h>

pd_cost pd_new_cost(double p, double norm, double scale) {
  const bool invertible = scale >= DBL_MIN && scale <= 1 / DBL_MIN;
  const bool plain = isinf(norm) && invertible && (p == 1 || p == 2);
  const pd_cost_form form = !plain ? PD_ANY_COST : p == 1 ? PD_SUP_LINEAR : PD_SUP_SQUARE;
  return (pd_cost){form, p, norm, scale, 1 / scale, invertible};
}

/* A cell has a heavy tail if its range is over HEAVY times its interquartile range; a normal law's
 * is about 6 times. No part of a cell is under one in MOST_UNEVEN, which bounds the tree's depth.
 */
enum { HEAVY = 12, MOST_UNEVEN = 32 };

/* The same items in order of birth and in order of death. */
typedef struct {
  const double *value[2], *lean;
  int *order[2], *scratch;
  bool *is_low, tails_apart;
} sorted_twice;

/* Where to cut `count` items, sorted by `value`, into whole units: at the median, or with
 * `tails_apart` near the middle of a heavy-tailed cell. */
static int cut_position(const double *value, const int *items, int count, int unit,
                        bool tails_apart) {
  const double first = value[items[0]], last = value[items[count - 1]];
  const int units = (count + unit - 1) / unit, quarter = count / 4;
  if (!tails_apart ||
      last - first <= HEAVY * (value[items[count - 1 - quarter]] - value[items[quarter]]))
    return units / 2 * unit;
  const int fewest = (units + MOST_UNEVEN - 1) / MOST_UNEVEN;
  int low = fewest;
  while (low < units - fewest && value[items[low * unit + unit / 2]] < first / 2 + last / 2)
    low++;
  return low * unit;
}

static void split_cell(pd_work *work, const sorted_twice *cell, int start, int end) {
  const int count = end - start, unit = count > PD_FAN * PD_FAN ? PD_FAN * PD_FAN : PD_FAN;
  if (count <= PD_FAN)
    return;
  if (unit > PD_FAN)
    pd_poll(work);
  double extent[2];
  for (int axis = 0; axis < 2; axis++)
    extent[axis] =
        cell->value[axis][cell->order[axis][end - 1]] - cell->value[axis][cell->order[axis][start]];
  double lean = 0;
  for (int k = start; cell->lean && k < end; k++)
    lean += cell->lean[cell->order[0][k]];
  const int longer = extent[1] + lean / count > extent[0];
  const int *const along = cell->order[longer];
  int *const across = cell->order[!longer];
  const int middle =
      start + cut_position(cell->value[longer], along + start, count, unit, cell->tails_apart);
  for (int k = start; k < end; k++)
    cell->is_low[along[k]] = k < middle;
  for (int k = start, low = start, high = middle; k < end; k++) {
    const bool is_low = cell->is_low[across[k]];
    cell->scratch[is_low ? low : high] = across[k];
    low += is_low;
    high += !is_low;
  }
  memcpy(across + start, cell->scratch + start, (size_t)count * sizeof *across);
  split_cell(work, cell, start, middle);
  split_cell(work, cell, middle, end);
}

static void order_in_space(pd_work *work, const pd_points *points, const double *lean,
                           bool tails_apart, int *items, int count) {
  const size_t mark = pd_mark(work);
  const sorted_twice cell = {{points->birth, points->death},
                             lean,
                             {PD_NEW(work, int, count), PD_NEW(work, int, count)},
                             PD_NEW(work, int, count),
                             PD_NEW(work, bool, points->count),
                             tails_apart};
  pd_keyed *const entries = PD_NEW(work, pd_keyed, count);
  for (int axis = 0; axis < 2; axis++) {
    for (int k = 0; k < count; k++)
      entries[k] = (pd_keyed){pd_key(cell.value[axis][items[k]]), (uint64_t)items[k]};
    pd_sort(work, entries, (size_t)count);
    for (int k = 0; k < count; k++)
      cell.order[axis][k] = (int)entries[k].item;
  }
  split_cell(work, &cell, 0, count);
  memcpy(items, cell.order[0], (size_t)count * sizeof *items);
  pd_release(work, mark);
}

/* The least of each fan of values, or with a sign of -1 the greatest. */
static void fan_extremes(const double *values, int count, double sign, double *extremes) {
  for (int start = 0; start < count; start += PD_FAN) {
    double least = INFINITY;
    for (int k = start; k < start + PD_FAN && k < count; k++)
      least = sign * values[k] < least ? sign * values[k] : least;
    extremes[start / PD_FAN] = sign * least;
  }
}

static pd_boxes enclose(pd_work *work, const pd_boxes *inner, int count) {
  const size_t size = (size_t)pd_fans(pd_fans(count)) * PD_FAN;
  double *const values = PD_NEW_ZERO(work, double, 5 * size);
  const pd_boxes boxes = {values, values + size, values + 2 * size, values + 3 * size,
                          .weight = values + 4 * size};
  fan_extremes(inner->low_birth, count, 1, boxes.low_birth);
  fan_extremes(inner->high_birth, count, -1, boxes.high_birth);
  fan_extremes(inner->low_death, count, 1, boxes.low_death);
  fan_extremes(inner->high_death, count, -1, boxes.high_death);
  for (size_t k = (size_t)pd_fans(count); k < size; k++)
    boxes.weight[k] = INFINITY;
  return boxes;
}

void pd_weigh_boxes(pd_side *side) {
  if (!side->groups)
    return;
  fan_extremes(side->weight, side->count, 1, side->leaf.weight);
  fan_extremes(side->leaf.weight, pd_fans(side->count), 1, side->group.weight);
  pd_fit_planes(side);
}

pd_side pd_new_side(pd_work *work, const pd_points *points, const pd_cost *cost, int options,
                    const double *lean) {
  const bool merge = options & PD_MERGE_REPEATS;
  pd_side side = {.first = PD_NEW(work, int, 2 * (size_t)points->count)};
  side.copies = side.first + points->count;
  for (int i = 0; i < points->count; i++)
    if (!merge || i == 0 || !pd_repeats_previous(points, i))
      side.first[side.count++] = i;
  if (options & PD_INDEXED)
    order_in_space(work, points, lean, options & PD_TAILS_APART, side.first, side.count);

  const size_t size = (size_t)pd_fans(side.count) * PD_FAN;
  side.birth = PD_NEW_ZERO(work, double, 4 * size);
  side.death = side.birth + size;
  side.diagonal = side.death + size;
  side.weight = side.diagonal + size;
  const double factor = pd_gap_factor(cost->norm);
  for (int k = 0; k < side.count; k++) {
    const int i = side.first[k];
    int end = i + 1;
    while (merge && end < points->count && pd_repeats_previous(points, end))
      end++;
    side.copies[k] = end - i;
    side.birth[k] = points->birth[i];
    side.death[k] = points->death[i];
    side.diagonal[k] = factor * points->gap[i];
  }
  for (size_t k = (size_t)side.count; k < size; k++)
    side.weight[k] = INFINITY;
  PD_DISPATCH(pd_length_costs)(cost, side.diagonal, side.count);

  if (options & PD_INDEXED) {
    const pd_boxes singles = {side.birth, side.birth, side.death, side.death,
                              .weight = side.weight};
    side.groups = pd_fans(pd_fans(side.count));
    side.leaf = enclose(work, &singles, side.count);
    side.group = enclose(work, &side.leaf, pd_fans(side.count));
    side.group_bound = PD_NEW(work, double, pd_fans(side.groups) * PD_FAN);
  }
  return side;
}

double pd_largest_weight(const pd_side *side, double largest) {
  for (int i = 0; i < side->count; i++)
    largest = pd_larger(fabs(side->weight[i]), largest);
  return largest;
}
