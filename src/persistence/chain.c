/* Chains modulo 2 in one pool, added through a tree of bits, so that adding a short chain to a
 * long one costs only the short one's length. */
#include "persistence/chain.h"

#include "core/bits.h"

enum {
  POLL_EVERY = 1 << 17, /* generators added, or columns: some milliseconds */
  AHEAD = 16,           /* columns, whose chains are fetched while this one is reduced */
  FIRST_ROOM = 16       /* entries of the pool for each generator; it grows if need be */
};

pd_chains pd_new_chains(pd_work *work, size_t generators) {
  pd_chains chains = {.work = work, .used = 1, .capacity = FIRST_ROOM * generators + PD_WORD};
  chains.pool = PD_NEW(work, uint32_t, chains.capacity);
  chains.pool[PD_EMPTY] = 0;
  size_t words = generators;
  do {
    words = (words + PD_WORD - 1) / PD_WORD;
    chains.level[chains.levels++] = PD_NEW_ZERO(work, uint64_t, words);
  } while (words > 1);
  return chains;
}

static inline void toggle(const pd_chains *chains, uint32_t at) {
  uint64_t changed = 1;
  for (int level = 0; level < chains->levels; level++, at /= PD_WORD) {
    uint64_t *const word = &chains->level[level][at / PD_WORD];
    const uint64_t before = *word;
    *word ^= changed << at % PD_WORD;
    changed = (before == 0) != (*word == 0);
  }
}

static bool sum_is_empty(const pd_chains *chains) {
  return !chains->level[chains->levels - 1][0];
}

static uint32_t highest_in_sum(const pd_chains *chains) {
  uint32_t at = 0;
  for (int level = chains->levels - 1; level >= 0; level--)
    at = PD_WORD * at + PD_WORD - 1 - (uint32_t)__builtin_clzll(chains->level[level][at]);
  return at;
}

uint32_t pd_highest(const pd_chains *chains, pd_chain chain) {
  return chain >= PD_SINGLE ? chain - PD_SINGLE : chains->pool[chain + 1];
}

static void add(pd_chains *chains, pd_chain chain) {
  const uint32_t single[2] = {1, chain - PD_SINGLE};
  const uint32_t *const list = chain >= PD_SINGLE ? single : chains->pool + chain;
  for (uint32_t i = 1; i <= list[0]; i++)
    toggle(chains, list[i]);
  if ((chains->effort += list[0]) > POLL_EVERY) {
    chains->effort = 0;
    pd_poll(chains->work);
  }
}

static void append(pd_chains *chains, uint32_t entry) {
  if (chains->used == chains->capacity) {
    chains->capacity *= 2;
    chains->pool = pd_grow(chains->work, chains->pool, chains->capacity, sizeof *chains->pool);
  }
  chains->pool[chains->used++] = entry;
}

/* Empties the running sum into a chain. A generator that has a `relation` (which may be NULL) is
 * replaced by the rest of it. */
static pd_chain take_sum(pd_chains *chains, const pd_chain *relation) {
  const size_t start = chains->used;
  if (start >= PD_SINGLE)
    pd_fail(chains->work, PD_NO_MEMORY);
  append(chains, 0);
  while (!sum_is_empty(chains)) {
    const uint32_t generator = highest_in_sum(chains);
    if (relation && relation[generator] != PD_EMPTY) {
      add(chains, relation[generator]);
    } else {
      toggle(chains, generator);
      append(chains, generator);
    }
  }
  const size_t length = chains->used - start - 1;
  if (length > 1) {
    chains->pool[start] = (uint32_t)length;
    return (pd_chain)start;
  }
  chains->used = start;
  return length ? chains->pool[start + 1] + PD_SINGLE : PD_EMPTY;
}

pd_chain pd_sum_chains(pd_chains *chains, pd_chain *terms, int count) {
  int kept = 0;
  for (int i = 0; i < count; i++) {
    terms[kept] = terms[i];
    kept += terms[i] != PD_EMPTY;
  }
  if (kept < 2)
    return kept ? terms[0] : PD_EMPTY;
  if (kept == 2 && terms[0] == terms[1])
    return PD_EMPTY;
  for (int i = 0; i < kept; i++)
    add(chains, terms[i]);
  return take_sum(chains, NULL);
}

pd_chain pd_apply_relations(pd_chains *chains, pd_chain chain, const pd_chain *relation) {
  const uint32_t single[2] = {1, chain - PD_SINGLE};
  const uint32_t *const list = chain >= PD_SINGLE ? single : chains->pool + chain;
  for (uint32_t i = 1; i <= list[0]; i++)
    if (relation[list[i]] != PD_EMPTY) {
      add(chains, chain);
      return take_sum(chains, relation);
    }
  return chain;
}

void pd_find_pivots(pd_chains *chains, pd_chain *columns, size_t count, size_t generators) {
  pd_chain *const reduced = PD_NEW_ZERO(chains->work, pd_chain, generators); /* by pivot */
  for (size_t i = 0; i < count; i++) {
    if (i % POLL_EVERY == 0)
      pd_poll(chains->work);
    if (i + AHEAD < count && columns[i + AHEAD] < PD_SINGLE)
      __builtin_prefetch(chains->pool + columns[i + AHEAD]);
    pd_chain column = columns[i];
    uint32_t pivot = column == PD_EMPTY ? PD_NO_PIVOT : pd_highest(chains, column);
    if (pivot != PD_NO_PIVOT && reduced[pivot]) {
      add(chains, column);
      do {
        add(chains, reduced[pivot]);
        pivot = sum_is_empty(chains) ? PD_NO_PIVOT : highest_in_sum(chains);
      } while (pivot != PD_NO_PIVOT && reduced[pivot]);
      column = take_sum(chains, NULL);
    }
    if (pivot != PD_NO_PIVOT)
      reduced[pivot] = column;
    columns[i] = pivot;
  }
}
