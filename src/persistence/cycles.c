/* Representative cycles, by breadth-first search over the cells of a torus.
 *
 * A component is flooded from its birth up to the level of its death. A hole of the top dimension
 * is flooded from its death through the cells that are absent at its birth; the boundary of those
 * is born and dies with the pair (Obayashi's volume-optimal cycle). Any other loop is the shortest
 * one through the edge that opens it, among the older edges. That edge is its youngest, so it
 * cannot bound before the face that is paired with the edge has entered.
 *
 * After one sort of the nodes, each cycle costs as much as the cells that its search visits. */
#include "persistence/cycles.h"

#include "core/bits.h"
#include "persistence/edges.h"

/* More nodes than this would make a data frame of several gigabytes. */
enum { MOST_NODES = 100000000 };

/* The node from which a search came to another, and the end of the edge at which it began. */
typedef struct {
  pd_cell from, end;
} arrival;

typedef struct {
  pd_work *work;
  const pd_complex *cells;
  const double *values;
  int32_t *turn_of; /* each of the image's nodes */
  pd_edge_pairs edges;
  uint64_t *seen;  /* the cells in `queue`; clear between searches */
  uint64_t *taken; /* the edges of a boundary that wait to be traced */
  uint64_t *given; /* the places of the edges whose loops have been traced */
  pd_cell *queue;
  arrival *reached; /* for each node in the queue of a loop's search */
  size_t queued, steps, room;
  pd_cycle_node next;
  pd_cycles cycles;
} search;

static void emit(search *job, int32_t node) {
  if (job->cycles.count == MOST_NODES)
    pd_fail(job->work, PD_NO_MEMORY);
  if (job->cycles.count == job->room)
    job->cycles.nodes = pd_grow(job->work, job->cycles.nodes, job->room *= 2, sizeof job->next);
  const pd_shape *const shape = &job->cells->torus.shape;
  for (int axis = 0; axis < shape->rank; node /= (int32_t)shape->size[axis++])
    job->next.place[axis] = node % (int32_t)shape->size[axis] - PD_GHOSTS_BEFORE;
  job->cycles.nodes[job->cycles.count++] = job->next;
}

static void enqueue(search *job, pd_cell cell) {
  pd_poll_at(job->work, job->steps++);
  pd_set_bit(job->seen, cell);
  job->queue[job->queued++] = cell;
}

static void end_search(search *job) {
  while (job->queued)
    pd_clear_bit(job->seen, job->queue[--job->queued]);
}

/* The first turn with the value of this one. */
static int32_t first_tied(const search *job, int32_t turn) {
  const int32_t *const source = job->cells->torus.source;
  int32_t low = 0;
  while (low < turn) {
    const int32_t middle = low + (turn - low) / 2;
    if (job->values[source[middle]] == job->values[source[turn]])
      turn = middle;
    else
      low = middle + 1;
  }
  return turn;
}

/* The nodes that are joined to that of `birth` before the turn `limit`. */
static void trace_component(search *job, int32_t birth, int32_t limit) {
  const pd_torus *const torus = &job->cells->torus;
  enqueue(job, (pd_cell)torus->node[birth]);
  for (size_t at = 0; at < job->queued; at++) {
    const pd_cell node = job->queue[at];
    if (torus->turn[node] < limit)
      emit(job, (int32_t)node);
    pd_cell edges[PD_MOST_INCIDENT], others[PD_MOST_INCIDENT];
    for (int i = pd_incident_cells(job->cells, 0, node, PD_COFACES, edges, others); i-- > 0;)
      if (!pd_has_bit(job->seen, others[i]) && pd_cell_turn(job->cells, 1, edges[i]) < limit)
        enqueue(job, others[i]);
  }
}

/* Follows `taken` edges from an end of this one until the path is closed, and clears them. Each
 * node has an even number of them, so the path can stop only where it began. */
static void trace_path(search *job, pd_cell edge) {
  if (!pd_has_bit(job->taken, edge))
    return;
  pd_cell edges[PD_MOST_INCIDENT], others[PD_MOST_INCIDENT];
  pd_incident_cells(job->cells, 1, edge, PD_FACES, others, NULL);
  const pd_cell start = others[0];
  pd_cell node = others[1];
  emit(job, (int32_t)start);
  for (pd_clear_bit(job->taken, edge); node != start; pd_clear_bit(job->taken, edge)) {
    emit(job, (int32_t)node);
    for (int i = pd_incident_cells(job->cells, 0, node, PD_COFACES, edges, others); i-- > 0;)
      if (pd_has_bit(job->taken, edges[i])) {
        edge = edges[i];
        node = others[i];
      }
  }
  emit(job, (int32_t)start);
  job->next.piece++;
}

static void trace_face(search *job, pd_cell face) {
  int32_t nodes[PD_CUBE_CORNERS];
  const int count = pd_cell_nodes(job->cells, 2, face, nodes);
  for (int i = 0; i <= count; i++)
    emit(job, nodes[i % count]);
  job->next.piece++;
}

/* Fills the queue with the top cells round the node of `death` that no face present at `birth`
 * parts. The first of them has that node as its anchor and as a corner. */
static void flood_hole(search *job, int top, int32_t birth, int32_t death) {
  pd_cell first = (pd_cell)job->cells->torus.node[death] * job->cells->kinds[top];
  while (!(pd_kind_of(job->cells, top, first)->corners & 1))
    first++;
  enqueue(job, first);
  for (size_t at = 0; at < job->queued; at++) {
    pd_cell faces[PD_MOST_INCIDENT], others[PD_MOST_INCIDENT];
    for (int i = pd_incident_cells(job->cells, top, job->queue[at], PD_FACES, faces, others); i--;)
      if (!pd_has_bit(job->seen, others[i]) && pd_cell_turn(job->cells, top - 1, faces[i]) > birth)
        enqueue(job, others[i]);
  }
}

/* Calls `visit` for each face between a top cell in the queue and one outside it. */
static inline void visit_boundary(search *job, int top, void (*visit)(search *job, pd_cell face)) {
  for (size_t at = 0; at < job->queued; at++) {
    pd_poll_at(job->work, job->steps++);
    pd_cell faces[PD_MOST_INCIDENT], others[PD_MOST_INCIDENT];
    for (int i = pd_incident_cells(job->cells, top, job->queue[at], PD_FACES, faces, others); i--;)
      if (!pd_has_bit(job->seen, others[i]))
        visit(job, faces[i]);
  }
}

static void take_edge(search *job, pd_cell edge) {
  pd_set_bit(job->taken, edge);
}

static void trace_hole(search *job, int32_t birth, int32_t death) {
  const int top = job->cells->torus.shape.rank;
  flood_hole(job, top, birth, death);
  if (top == 3) {
    visit_boundary(job, top, trace_face);
  } else {
    visit_boundary(job, top, take_edge);
    visit_boundary(job, top, trace_path);
  }
}

/* The place of the edge that opens this pair's loop, or UINT32_MAX. Two pairs can share both their
 * nodes, and then each gets an edge of its own. */
static uint32_t opening_edge(const search *job, int32_t birth, int32_t fate) {
  const uint32_t *const end = job->edges.order.end;
  uint32_t found = UINT32_MAX;
  for (uint32_t place = birth ? end[birth - 1] : 0; place < end[birth]; place++)
    if (job->edges.fate[place] == fate && (found == UINT32_MAX || pd_has_bit(job->given, found)))
      found = place;
  return found;
}

/* Gives the nodes on the way back from one to the end at which its search began. */
static void trace_back(search *job, pd_cell node) {
  for (emit(job, (int32_t)node); job->reached[node].end != node; emit(job, (int32_t)node))
    node = job->reached[node].from;
}

/* The searches from the two ends meet at the edge between nodes `a` and `b`. */
static void close_loop(search *job, pd_cell a, pd_cell b) {
  size_t first = job->cycles.count;
  trace_back(job, a);
  for (size_t last = job->cycles.count - 1; first < last; first++, last--) {
    const pd_cycle_node swapped = job->cycles.nodes[first];
    job->cycles.nodes[first] = job->cycles.nodes[last];
    job->cycles.nodes[last] = swapped;
  }
  trace_back(job, b);
  emit(job, (int32_t)job->reached[a].end);
}

/* Searches from both ends of the edge at this place, a step from each in turn. */
static void trace_loop(search *job, uint32_t place) {
  if (place == UINT32_MAX)
    return;
  pd_set_bit(job->given, place);
  pd_cell edges[PD_MOST_INCIDENT], others[PD_MOST_INCIDENT];
  for (int i =
           pd_incident_cells(job->cells, 1, job->edges.order.cell[place], PD_FACES, others, NULL);
       i--;) {
    job->reached[others[i]].end = others[i];
    enqueue(job, others[i]);
  }
  for (size_t at = 0; at < job->queued; at++) {
    const pd_cell node = job->queue[at], end = job->reached[node].end;
    for (int i = pd_incident_cells(job->cells, 0, node, PD_COFACES, edges, others); i-- > 0;) {
      if (job->edges.order.place[edges[i]] >= place)
        continue;
      if (!pd_has_bit(job->seen, others[i])) {
        job->reached[others[i]] = (arrival){node, end};
        enqueue(job, others[i]);
      } else if (job->reached[others[i]].end != end) {
        close_loop(job, node, others[i]);
        return;
      }
    }
  }
}

static bool is_hole(const search *job, pd_chosen_pair pair) {
  return pair.dimension == job->cells->torus.shape.rank - 1 && pair.death != PD_NO_DEATH;
}

static int32_t death_turn(const search *job, pd_chosen_pair pair) {
  return pair.death == PD_NO_DEATH ? job->cells->torus.entering : job->turn_of[pair.death];
}

static void trace_pair(search *job, pd_chosen_pair pair) {
  const int32_t birth = job->turn_of[pair.birth], death = death_turn(job, pair);
  const bool dies = death < job->cells->torus.entering;
  if (birth >= death)
    return;
  if (pair.dimension == 0)
    trace_component(job, birth, dies ? first_tied(job, death) : death);
  else if (is_hole(job, pair))
    trace_hole(job, birth, death);
  else if (pair.dimension == 1 && job->edges.order.end)
    trace_loop(job, opening_edge(job, birth, dies ? death : PD_STAYS_OPEN));
  end_search(job);
}

/* Edges are paired only as far as the last loop that needs one. */
static void pair_edges(search *job, const pd_chosen_pair *pairs, size_t count) {
  int32_t limit = 0;
  for (size_t i = 0; i < count; i++)
    if (pairs[i].dimension == 1 && !is_hole(job, pairs[i]) && death_turn(job, pairs[i]) >= limit)
      limit = death_turn(job, pairs[i]) + (pairs[i].death != PD_NO_DEATH);
  if (limit > 0)
    job->edges = pd_pair_edges(job->work, job->cells, limit);
  job->given = PD_NEW_ZERO(job->work, uint64_t, job->edges.order.count / PD_WORD + 1);
}

pd_cycles pd_find_cycles(pd_work *work, const pd_image *image, const pd_chosen_pair *pairs,
                         size_t count) {
  search job = {.work = work, .room = 1024}; /* to begin with: the list grows */
  job.cycles.nodes = PD_NEW(work, pd_cycle_node, job.room);
  const size_t mark = pd_mark(work);
  job.values = pd_image_values(work, image);
  const pd_torus torus =
      pd_new_torus(work, job.values, &image->shape, image->periodic, &image->filtration);
  job.cells = pd_new_complex(work, &torus, &image->filtration);
  job.turn_of = PD_NEW(work, int32_t, pd_node_count(&image->shape));
  for (int32_t turn = 0; turn < torus.turns; turn++) {
    pd_poll_at(work, (size_t)turn);
    if (torus.source[turn] >= 0)
      job.turn_of[torus.source[turn]] = turn;
  }
  const size_t most = pd_cell_count(job.cells, torus.shape.rank);
  job.seen = PD_NEW_ZERO(work, uint64_t, most / PD_WORD + 1);
  job.taken = PD_NEW_ZERO(work, uint64_t, pd_cell_count(job.cells, 1) / PD_WORD + 1);
  job.queue = PD_NEW(work, pd_cell, most);
  job.reached = PD_NEW(work, arrival, pd_cell_count(job.cells, 0));
  pair_edges(&job, pairs, count);
  for (size_t i = 0; i < count; i++) {
    job.next = (pd_cycle_node){.pair = (int32_t)i};
    trace_pair(&job, pairs[i]);
  }
  pd_release(work, mark);
  return job.cycles;
}
