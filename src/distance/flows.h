/* A matching of points with multiplicities, as a linked list for each target. */
#ifndef PD_FLOWS_H
#define PD_FLOWS_H

#include <string.h>

enum { PD_NO_FLOW = -1 };

/* Copies of a source that are matched to one target. */
typedef struct {
  int source, amount, next;
} pd_flow;

typedef struct {
  pd_flow *all;     /* room for as many as there can be matched pairs */
  int *first;       /* of each target */
  int unused, used; /* the list of those given back, and how many were ever taken */
} pd_flows;

static inline void pd_add_flow(pd_flows *flows, int source, int target, int amount) {
  int f = flows->first[target];
  while (f != PD_NO_FLOW && flows->all[f].source != source)
    f = flows->all[f].next;
  if (f != PD_NO_FLOW) {
    flows->all[f].amount += amount;
    return;
  }
  f = flows->unused;
  if (f == PD_NO_FLOW)
    f = flows->used++;
  else
    flows->unused = flows->all[f].next;
  flows->all[f] = (pd_flow){source, amount, flows->first[target]};
  flows->first[target] = f;
}

static inline void pd_reduce_flow(pd_flows *flows, int f, int target, int amount) {
  flows->all[f].amount -= amount;
  if (flows->all[f].amount)
    return;
  int *link = &flows->first[target];
  while (*link != f)
    link = &flows->all[*link].next;
  *link = flows->all[f].next;
  flows->all[f].next = flows->unused;
  flows->unused = f;
}

/* Makes the sources targets, with their lists starting in `first`. */
static inline void pd_reverse_flows(pd_flows *flows, int sources, int targets, int *first) {
  memset(first, PD_NO_FLOW, (size_t)sources * sizeof *first);
  for (int j = 0; j < targets; j++)
    for (int f = flows->first[j], next; f != PD_NO_FLOW; f = next) {
      const int i = flows->all[f].source;
      next = flows->all[f].next;
      flows->all[f] = (pd_flow){j, flows->all[f].amount, first[i]};
      first[i] = f;
    }
  flows->first = first;
}

#endif
