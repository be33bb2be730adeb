/* Disjoint sets, as a forest in which a root is its own parent. */
#ifndef PD_FOREST_H
#define PD_FOREST_H

#include <stdint.h>

/* Uses path halving. */
static inline int32_t pd_find_root(int32_t *parent, int32_t member) {
  while (parent[member] != member)
    member = parent[member] = parent[parent[member]];
  return member;
}

#endif
