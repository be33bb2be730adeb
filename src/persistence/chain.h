/* Sums of generators modulo 2, and the reduction of a matrix whose columns are such sums. */
#ifndef PD_CHAIN_H
#define PD_CHAIN_H

#include "core/work.h"

#include <stdint.h>

/* A chain never changes, so it can be shared. It is empty, or one generator plus PD_SINGLE, or the
 * place in the pool of a length followed by that many generators, the highest first. The values
 * from PD_NO_CHAIN up are no chains, and are free for the caller's use. */
typedef uint32_t pd_chain;
#define PD_EMPTY 0U
#define PD_SINGLE 0x80000000U
#define PD_NO_CHAIN 0xFFFFFF00U
#define PD_NO_PIVOT PD_NO_CHAIN

enum { PD_MOST_LEVELS = 6 };

/* The running sum is a tree of 64-bit words, each bit telling whether the word below has any. */
typedef struct {
  pd_work *work;
  uint32_t *pool;
  size_t used, capacity;
  uint64_t *level[PD_MOST_LEVELS];
  int levels;
  size_t effort; /* since the last poll */
} pd_chains;

pd_chains pd_new_chains(pd_work *work, size_t generators);

/* Reorders `terms`. */
pd_chain pd_sum_chains(pd_chains *chains, pd_chain *terms, int count);

/* The chain is not empty. */
uint32_t pd_highest(const pd_chains *chains, pd_chain chain);

/* `relation` has for each generator PD_EMPTY, or a chain that counts as nothing and has it as its
 * highest. Returns the equivalent of `chain` in the generators without one. */
pd_chain pd_apply_relations(pd_chains *chains, pd_chain chain, const pd_chain *relation);

/* Reduces `count` columns from left to right, and replaces each by its pivot: the highest generator
 * left in it, or PD_NO_PIVOT if none is left. */
void pd_find_pivots(pd_chains *chains, pd_chain *columns, size_t count, size_t generators);

#endif
