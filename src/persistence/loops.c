/* Dimension 1 in three dimensions, from the saddles that union-find left idle.
 *
 * An idle downhill arm is an edge that opens a loop: a generator. An idle uphill arm caps a circle
 * in its node's lower link, and so closes a loop: a column. To write the circle in generators, each
 * edge slides down a discrete gradient. An edge belongs to its higher node, and the gradient there
 * is a spanning forest of the lower link. The edge to a root is a generator or counts as nothing;
 * any other equals the rest of the face that it spans with the edge to its parent. Only edges under
 * some circle are visited, each once. Reducing the columns then gives the pairs.
 *
 * Sliding keeps the pairing. The face enters with the same node as the edge, so the two are a pair
 * of zero length, and sliding adds that face's boundary to the circle: a step of the usual
 * reduction. It ends, since the face's other edges are nearer the root or belong to lower nodes.
 * The root edges that count as nothing are those that joined two components. They form a forest,
 * and a cycle is fixed by its edges outside a forest. Columns that would open a void are those that
 * union-find paired uphill; they would reduce to zero, and so change no other column by their
 * absence. */
#include "persistence/loops.h"

#include "persistence/chain.h"
#include "persistence/star.h"

typedef struct {
  int32_t node;
  int direction;
  uint32_t slot;
} edge;

/* An edge that waits for the other edges of its face. */
typedef struct {
  uint32_t slot;
  edge sides[3];
} face;

/* A visited node has a run of slots, one for each edge that it owns. A slot holds the edge's chain
 * or, until that is known, PD_NO_CHAIN plus the direction of its parent. */
typedef struct {
  const pd_lattice *lattice;
  const uint32_t *lower;
  pd_star star[2]; /* away from a hub, and at one */
  uint64_t *visited;
  uint32_t *first_slot;
  pd_chain *slots;
  uint32_t slot_count;
  face *waiting;
  size_t most_waiting, steps;
  pd_chains chains;
} gradient;

static inline const pd_star *star_at(const gradient *field, uint32_t lower) {
  return &field->star[(lower & PD_HUB) != 0];
}

static inline uint32_t place_among(uint32_t owned, int direction) {
  return pd_count_bits(owned & ((1U << direction) - 1));
}

/* Grows a tree from the first direction of each component. Two edges of a cubical complex span a
 * face only if its fourth node is lower too. */
static void visit(gradient *field, int32_t node) {
  const uint32_t lower = field->lower[node];
  const pd_star *const star = star_at(field, lower);
  const uint32_t owned = lower & star->joined;
  pd_chain *const slots = field->slots + field->slot_count;
  field->visited[node / PD_WORD] |= (uint64_t)1 << node % PD_WORD;
  field->first_slot[node] = field->slot_count;
  field->slot_count += pd_count_bits(owned);
  uint32_t unseen = owned, open = 0, seen = 0;
  for (; unseen; unseen &= ~seen) {
    const int direction = __builtin_ctz(open ? open : unseen);
    uint32_t near = star->near[direction];
    if (field->lattice->cubical)
      near &= (uint32_t)((uint64_t)lower << PD_CENTRE >> direction);
    slots[place_among(owned, direction)] =
        open ? PD_NO_CHAIN + (pd_chain)__builtin_ctz(near & seen) : PD_EMPTY;
    seen |= 1U << direction;
    open = (open | (near & owned)) & ~seen;
  }
}

static inline edge owned_edge(gradient *field, int32_t node, int direction) {
  if (!(field->visited[node / PD_WORD] >> node % PD_WORD & 1))
    visit(field, node);
  const uint32_t lower = field->lower[node];
  const uint32_t place = place_among(lower & star_at(field, lower)->joined, direction);
  return (edge){node, direction, field->first_slot[node] + place};
}

static inline int32_t neighbour(const pd_lattice *lattice, int32_t node, int direction) {
  const int32_t next = node + lattice->offset[direction];
  return lattice->twin ? lattice->twin[next] : next;
}

/* The edge between two neighbours of `centre`. */
static inline edge far_edge(gradient *field, int32_t centre, int from, int to) {
  const bool owns =
      field->lower[neighbour(field->lattice, centre, from)] >> (PD_CENTRE + to - from) & 1;
  const int higher = owns ? from : to, other = from + to - higher;
  return owned_edge(field, neighbour(field->lattice, centre, higher), PD_CENTRE + other - higher);
}

static face face_under(gradient *field, edge top) {
  const int parent = (int)(field->slots[top.slot] - PD_NO_CHAIN);
  face under = {top.slot, {owned_edge(field, top.node, parent)}};
  if (field->lattice->cubical) {
    const int corner = top.direction + parent - PD_CENTRE;
    under.sides[1] = far_edge(field, top.node, top.direction, corner);
    under.sides[2] = far_edge(field, top.node, parent, corner);
  } else {
    under.sides[1] = far_edge(field, top.node, top.direction, parent);
  }
  return under;
}

/* A depth-first search on a stack of its own, since a path may be as long as the grid is large. */
static pd_chain chain_of(pd_work *work, gradient *field, edge wanted) {
  pd_chain *const slots = field->slots;
  if (slots[wanted.slot] < PD_NO_CHAIN)
    return slots[wanted.slot];
  const int sides = field->lattice->cubical ? 3 : 2;
  size_t depth = 0;
  field->waiting[depth++] = face_under(field, wanted);
  while (depth) {
    pd_poll_at(work, field->steps++);
    const face *const top = &field->waiting[depth - 1];
    pd_chain terms[3];
    int known = 0;
    while (known < sides && (terms[known] = slots[top->sides[known].slot]) < PD_NO_CHAIN)
      known++;
    if (known == sides) {
      slots[top->slot] = pd_sum_chains(&field->chains, terms, sides);
      depth--;
      continue;
    }
    field->waiting[depth] = face_under(field, top->sides[known]);
    if (++depth == field->most_waiting)
      field->waiting = pd_grow(work, field->waiting, field->most_waiting *= 2, sizeof(face));
  }
  return slots[wanted.slot];
}

static pd_chain column_of(pd_work *work, gradient *field, int32_t node, int seed) {
  const pd_star *const star = star_at(field, field->lower[node]);
  pd_chain terms[PD_MOST_FAR_EDGES];
  int count = 0;
  for (uint64_t rest = pd_circle_round(star, field->lower[node], seed); rest; rest &= rest - 1) {
    const uint8_t *const ends = star->far[__builtin_ctzll(rest)];
    terms[count++] = chain_of(work, field, far_edge(field, node, ends[0], ends[1]));
  }
  return pd_sum_chains(&field->chains, terms, count);
}

static void start_gradient(pd_work *work, gradient *field) {
  const size_t nodes = (size_t)field->lattice->count;
  const bool cubical = field->lattice->cubical;
  field->star[0] = pd_new_star(cubical, false);
  if (!cubical)
    field->star[1] = pd_new_star(false, true);
  field->visited = PD_NEW_ZERO(work, uint64_t, nodes / PD_WORD + 1);
  field->first_slot = PD_NEW(work, uint32_t, nodes);
  field->slots = PD_NEW(work, pd_chain, (cubical ? 3 : 6) * nodes);
  field->most_waiting = 256; /* to begin with: the stack grows */
  field->waiting = PD_NEW(work, face, field->most_waiting);
}

/* Arms are taken in the order of their nodes, which keeps the gradient in cache. */
static void fill_columns(pd_work *work, gradient *field, const pd_merges merges[2],
                         pd_chain *columns) {
  const size_t mark = pd_mark(work), count = merges[1].idle_count;
  start_gradient(work, field);
  for (size_t i = 0; i < merges[0].idle_count; i++) {
    pd_poll_at(work, i);
    const pd_idle_arm idle = merges[0].idle[i];
    const edge generator = owned_edge(field, pd_arm_node(idle.arm), idle.arm % PD_DIRECTIONS);
    field->slots[generator.slot] = PD_SINGLE + idle.turn;
  }
  for (size_t i = 0; i < count; i++) {
    pd_poll_at(work, i);
    const pd_idle_arm idle = merges[1].idle[i];
    columns[count - 1 - idle.turn] =
        column_of(work, field, pd_arm_node(idle.arm), idle.arm % PD_DIRECTIONS);
  }
  pd_release(work, mark);
}

static void list_pairs(pd_work *work, const double *values, const pd_merges merges[2],
                       const uint32_t *pivots, pd_pair_list *pairs) {
  const size_t count = merges[1].idle_count;
  int32_t *const births = PD_NEW(work, int32_t, merges[0].idle_count);
  for (size_t i = 0; i < merges[0].idle_count; i++)
    births[merges[0].idle[i].turn] = pd_arm_node(merges[0].idle[i].arm);
  pairs->entries = pd_grow(work, pairs->entries, count, sizeof(pd_keyed));
  for (size_t i = 0; i < count; i++) {
    pd_poll_at(work, i);
    const pd_idle_arm idle = merges[1].idle[i];
    const uint32_t pivot = pivots[count - 1 - idle.turn];
    if (pivot == PD_NO_PIVOT)
      continue;
    const int32_t birth = births[pivot], death = pd_arm_node(idle.arm);
    if (values[birth] != values[death])
      pairs->entries[pairs->count++] =
          pd_pair_entry(fabs(values[death] - values[birth]), birth, death);
  }
}

void pd_pair_loops(pd_work *work, const pd_lattice *lattice, const uint32_t *lower,
                   const pd_merges merges[2], pd_pair_list *pairs) {
  const size_t mark = pd_mark(work), count = merges[1].idle_count;
  const size_t generators = merges[0].idle_count;
  pd_chain *const columns = PD_NEW(work, pd_chain, count);
  const size_t chains_mark = pd_mark(work);
  gradient field = {.lattice = lattice, .lower = lower, .chains = pd_new_chains(work, generators)};
  fill_columns(work, &field, merges, columns);
  pd_find_pivots(&field.chains, columns, count, generators);
  pd_release(work, chains_mark);
  list_pairs(work, lattice->values, merges, columns, pairs);
  pd_release(work, mark);
}
