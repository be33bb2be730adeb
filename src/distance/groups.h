/* Robinson and Turner's joint loss of a division of diagrams into groups. */
#ifndef PD_GROUPS_H
#define PD_GROUPS_H

#include "core/work.h"

typedef struct {
  const double *costs; /* of each pair of items, in the order of a dist object */
  size_t count;        /* items */
  const int *sizes;    /* of the groups, ascending, each at least 2 */
  int groups;
} pd_grouping;

/* The loss when each item is in the group that its label, from 0, names. */
double pd_joint_loss(pd_work *work, const pd_grouping *grouping, const int *labels);

/* Writes the loss of every division into groups of these sizes, up to `room` of them, and returns
 * how many it wrote. Exchanging two groups of one size makes no new division. */
size_t pd_all_joint_losses(pd_work *work, const pd_grouping *grouping, double *losses, size_t room);

#endif
