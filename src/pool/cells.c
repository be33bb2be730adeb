/* The cells are the leaves of a k-d tree. It splits the column of largest variance at its mean,
 * which tends to fall between clusters. Each level of the tree takes one pass over the rows, and
 * the column is chosen from a sample of each node's rows. */
#include "pool/cells.h"

enum { JUDGING_ROWS = 256 };

typedef struct {
  size_t first, end;
} span;

typedef struct {
  size_t column;
  double at, variance;
} cut;

static cut widest_cut(const pd_matrix *points, const int *rows, size_t count, size_t step) {
  cut best = {0};
  for (size_t j = 0; j < points->columns; j++) {
    const double *const column = pd_column(points, j), origin = column[rows[0]];
    double seen = 0, sum = 0, squares = 0;
    for (size_t i = 0; i < count; i += step) {
      const double value = column[rows[i]] - origin;
      seen++;
      sum += value;
      squares += value * value;
    }
    const double mean = sum / seen, variance = squares / seen - mean * mean;
    if (variance > best.variance)
      best = (cut){j, origin + mean, variance};
  }
  return best;
}

/* Moves the rows below the cut to the front, keeping both parts in order, and counts them. */
static size_t part_rows(const double *column, double at, int *rows, size_t count, int *scratch) {
  size_t low = 0, high = 0;
  for (size_t i = 0; i < count; i++) {
    const int row = rows[i], below = column[row] < at;
    rows[low] = scratch[high] = row;
    low += (size_t)below;
    high += (size_t)!below;
  }
  for (size_t i = 0; i < high; i++)
    rows[low + i] = scratch[i];
  return low;
}

/* Returns 0 if the rows cannot be split. */
static size_t split(const pd_matrix *points, int *rows, size_t count, int *scratch) {
  cut best = widest_cut(points, rows, count, count / JUDGING_ROWS + 1);
  if (best.variance == 0)
    best = widest_cut(points, rows, count, 1);
  if (best.variance == 0)
    return 0;
  const size_t low = part_rows(pd_column(points, best.column), best.at, rows, count, scratch);
  return low < count ? low : 0;
}

const int *pd_find_cells(pd_work *work, const pd_matrix *points, size_t most) {
  int *const cell = PD_NEW(work, int, points->rows), *const rows = PD_NEW(work, int, points->rows);
  int *const scratch = PD_NEW(work, int, points->rows);
  for (size_t i = 0; i < points->rows; i++)
    rows[i] = (int)i;
  size_t room = 64, waiting = 1;
  span *stack = PD_NEW(work, span, room);
  stack[0] = (span){0, points->rows};
  for (int cells = 0; waiting;) {
    pd_poll(work);
    const span part = stack[--waiting];
    const size_t count = part.end - part.first;
    const size_t low = count > most ? split(points, rows + part.first, count, scratch) : 0;
    if (low) {
      if (waiting + 2 > room)
        stack = pd_grow(work, stack, room *= 2, sizeof *stack);
      stack[waiting++] = (span){part.first + low, part.end};
      stack[waiting++] = (span){part.first, part.first + low};
    } else {
      for (size_t i = part.first; i < part.end; i++)
        cell[rows[i]] = cells;
      cells++;
    }
  }
  return cell;
}
