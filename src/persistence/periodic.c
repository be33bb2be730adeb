/* Persistence on a torus, by the scan and the sweeps of persistence.c.
 *
 * The scan classifies the nodes of the period correctly, since their ghosts complete every link. A
 * path that steps onto a ghost goes on from its twin. Unlike a box, a torus has classes that never
 * die: a component at the first node, the whole torus at the last, and in between a class for each
 * arm of a saddle that is in no pair.
 *
 * Voxels go by Poincare duality. The opposite sweep of the cubical complex on their centres has the
 * same pairs, with dimension d turned to 2 - d and the ends exchanged, and the same essential
 * classes, with d turned to 3 - d. */
#include "persistence/periodic.h"

#include "persistence/line.h"
#include "persistence/merge.h"
#include "persistence/torus.h"

typedef struct {
  pd_torus torus;
  int rank;
  bool dual;
  const double *turn;                 /* of the nodes that `found` names */
  pd_pair_list found[PD_MAX_RANK];    /* by the sweep's dimension, as is the next */
  uint8_t *unpaired[PD_MAX_RANK + 1]; /* for each turn, the classes born at it that no pair has */
} sweep;

/* Cuts a circle open after its last node. */
static void pair_circle(pd_work *work, sweep *job) {
  const pd_torus *const torus = &job->torus;
  const size_t count = (size_t)torus->turns;
  const size_t head = (size_t)torus->node[count - 1] + 1 - PD_GHOSTS_BEFORE;
  const double *const period = torus->turn + PD_GHOSTS_BEFORE;
  double *const line = PD_NEW(work, double, count);
  memcpy(line, period + head, (count - head) * sizeof *line);
  memcpy(line + count - head, period, head * sizeof *line);
  pd_pair_line(work, line, count, false, &job->found[0]);
  job->turn = line;
}

/* Makes each ghost an extremum, where paths stop, and counts the arms of the other nodes. `arms`
 * may be NULL. */
static void settle_slope(pd_work *work, const pd_torus *torus, const pd_slope *slope,
                         uint8_t *arms) {
  for (size_t node = 0, count = pd_node_count(&torus->shape); node < count; node++) {
    pd_poll_at(work, node);
    if ((size_t)torus->twin[node] != node) {
      slope->way[node] = PD_STAY;
      pd_set_bit(slope->extrema, node);
      pd_clear_bit(slope->saddles, node);
    } else if (arms && pd_has_bit(slope->saddles, node)) {
      arms[(size_t)torus->turn[node]] = (uint8_t)(pd_count_bits(slope->note[node]) - 1);
    }
  }
}

static void pair_torus(pd_work *work, sweep *job, const pd_filtration *filtration) {
  const pd_torus *const torus = &job->torus;
  const size_t mark = pd_mark(work);
  const pd_filtration by_turn = {.superlevel = job->dual,
                                 .cubical = filtration->cubical,
                                 .pixels = filtration->pixels && !job->dual};
  pd_lattice lattice = pd_new_lattice(work, torus->turn, &torus->shape, &by_turn);
  lattice.twin = torus->twin;
  const pd_relief relief =
      pd_find_relief(work, &lattice, job->dual || filtration->max_dimension > 0);
  settle_slope(work, torus, &relief.down, job->unpaired[1]);
  if (relief.up.way)
    settle_slope(work, torus, &relief.up, job->rank == 3 ? job->unpaired[2] : NULL);
  pd_pair_relief(work, &lattice, relief, true, job->found);
  pd_release(work, mark);
  job->turn = torus->turn;
}

/* Rewrites the pairs from nodes to turns, earlier one first, and takes them from `unpaired`. */
static void count_off(pd_work *work, sweep *job, int dimension) {
  const pd_pair_list found = job->found[dimension];
  for (size_t i = 0; i < found.count; i++) {
    pd_poll_at(work, i);
    const int32_t birth = (int32_t)job->turn[found.entries[i].item >> 32];
    const int32_t death = (int32_t)job->turn[found.entries[i].item & UINT32_MAX];
    job->unpaired[dimension][birth] -= dimension > 0;
    job->unpaired[dimension + 1][death] -= dimension + 1 < job->rank;
    found.entries[i] = job->dual ? pd_pair_entry(0, death, birth) : pd_pair_entry(0, birth, death);
  }
}

/* Writes one dimension of the diagram. A pair that dies at a node which never enters is essential.
 */
static void write_pairs(pd_work *work, const sweep *job, int dimension, const double *values,
                        int32_t last, pd_pairs *pairs) {
  const pd_torus *const torus = &job->torus;
  uint8_t *const essential = job->unpaired[job->dual ? 3 - dimension : dimension];
  pd_pair_list finite = {NULL, 0}, found = finite;
  if (dimension < job->rank)
    found = job->found[job->dual ? 2 - dimension : dimension];
  finite.entries = found.entries;
  for (size_t i = 0; i < found.count; i++) {
    pd_poll_at(work, i);
    const int32_t born = (int32_t)(found.entries[i].item >> 32);
    const int32_t dead = (int32_t)(found.entries[i].item & UINT32_MAX);
    const int32_t birth = torus->source[born], death = torus->source[dead];
    if (dead >= torus->entering)
      essential[born]++;
    else if (values[birth] != values[death])
      finite.entries[finite.count++] =
          pd_pair_entry(fabs(values[death] - values[birth]), birth, death);
  }
  for (int32_t turn = 0; turn < torus->entering; turn++)
    pairs->essential += essential[turn];
  pd_reserve_pairs(work, pairs, pairs->essential + finite.count);
  for (int32_t turn = 0; turn < torus->entering; turn++)
    for (int i = 0; i < essential[turn]; i++)
      pd_append_pair(pairs, values, torus->source[turn], last);
  pd_append_by_length(work, &finite, values, pairs);
}

pd_diagram pd_periodic_persistence(pd_work *work, const double *values, const pd_shape *shape,
                                   const bool *periodic, const pd_filtration *filtration,
                                   int32_t last) {
  const pd_diagram diagram = pd_new_diagram(work, filtration->max_dimension + 1);
  const size_t mark = pd_mark(work);
  sweep job = {.torus = pd_new_torus(work, values, shape, periodic, filtration),
               .rank = shape->rank,
               .dual = filtration->pixels && shape->rank == 3};
  const size_t turns = (size_t)job.torus.turns;
  for (int d = 0; d < job.rank; d++)
    job.found[d].entries = PD_NEW(work, pd_keyed, 1);
  for (int d = 0; d <= PD_MAX_RANK; d++)
    job.unpaired[d] = PD_NEW_ZERO(work, uint8_t, turns);
  job.unpaired[job.dual ? job.rank : 0][0] = 1;
  job.unpaired[job.dual ? 0 : job.rank][turns - 1] = 1;
  if (job.rank == 1)
    pair_circle(work, &job);
  else
    pair_torus(work, &job, filtration);
  for (int d = 0; d < job.rank; d++)
    count_off(work, &job, d);
  for (int d = 0; d <= job.rank && d < diagram.dimensions; d++)
    write_pairs(work, &job, d, values, last, &diagram.dimension[d]);
  pd_release(work, mark);
  return diagram;
}
