/* Lays a grid out as a torus, and replaces its values by their ranks. The cost is one sort. */
#include "persistence/torus.h"

#include "core/sort.h"

#include <math.h>

/* Along one axis, the place in the period that each place copies. */
static const int32_t *wrapped_places(pd_work *work, size_t period, size_t before, size_t size) {
  int32_t *const places = PD_NEW(work, int32_t, size);
  for (size_t i = 0; i < size; i++)
    places[i] = (int32_t)((i + 2 * period - before) % period);
  return places;
}

/* Fills `twin`, and lists the nodes of the period with their values. An entry's item holds the
 * node, and below it the grid's node plus 1. */
static void list_nodes(pd_work *work, const pd_torus *torus, const double *values,
                       const pd_shape *grid, double never, pd_keyed *entries) {
  const size_t *const size = torus->shape.size;
  const int32_t *place[PD_MAX_RANK];
  size_t first = 0, node = 0;
  for (int axis = PD_MAX_RANK - 1; axis >= 0; axis--) {
    const size_t used = axis < grid->rank, before = used * PD_GHOSTS_BEFORE;
    place[axis] = wrapped_places(work, size[axis] - used * PD_GHOSTS, before, size[axis]);
    first = first * size[axis] + before;
  }
  for (size_t k = 0; k < size[2]; k++)
    for (size_t j = 0; j < size[1]; j++)
      for (size_t i = 0; i < size[0]; i++, node++) {
        pd_poll_at(work, node);
        const size_t x = place[0][i], y = place[1][j], z = place[2][k];
        torus->twin[node] = (int32_t)(first + x + size[0] * (y + size[1] * z));
        if ((size_t)torus->twin[node] != node)
          continue;
        const bool inside = x < grid->size[0] && y < grid->size[1] && z < grid->size[2];
        const size_t source = x + grid->size[0] * (y + grid->size[1] * z);
        const double value = inside && !isnan(values[source]) ? values[source] : never;
        *entries++ = (pd_keyed){pd_key(value), (uint64_t)node << 32 | (inside ? source + 1 : 0)};
      }
}

pd_torus pd_new_torus(pd_work *work, const double *values, const pd_shape *shape,
                      const bool *periodic, const pd_filtration *filtration) {
  pd_torus torus = {.shape = *shape, .turns = 1};
  for (int axis = 0; axis < shape->rank; axis++) {
    size_t period = shape->size[axis];
    if (!periodic[axis])
      period += filtration->cubical ? 1 : 2 - period % 2;
    torus.shape.size[axis] = period + PD_GHOSTS;
    torus.turns *= (int32_t)period;
  }
  const size_t nodes = pd_node_count(&torus.shape), turns = (size_t)torus.turns;
  torus.turn = PD_NEW(work, double, nodes);
  torus.twin = PD_NEW(work, int32_t, nodes);
  torus.node = PD_NEW(work, int32_t, turns);
  torus.source = PD_NEW(work, int32_t, turns);

  const size_t mark = pd_mark(work);
  const double never = filtration->superlevel ? -INFINITY : INFINITY;
  pd_keyed *const entries = PD_NEW(work, pd_keyed, turns);
  list_nodes(work, &torus, values, shape, never, entries);
  pd_sort(work, entries, turns);
  for (size_t turn = 0; turn < turns; turn++) {
    pd_poll_at(work, turn);
    const pd_keyed entry = entries[filtration->superlevel ? turns - 1 - turn : turn];
    torus.node[turn] = (int32_t)(entry.item >> 32);
    torus.source[turn] = (int32_t)(entry.item & UINT32_MAX) - 1;
    torus.turn[torus.node[turn]] = (double)turn;
    torus.entering += entry.key != pd_key(never);
  }
  for (size_t node = 0; node < nodes; node++) {
    pd_poll_at(work, node);
    torus.turn[node] = torus.turn[torus.twin[node]];
  }
  pd_release(work, mark);
  return torus;
}
