/* A representative cycle for each of some pairs of an image's diagram. */
#ifndef PD_CYCLES_H
#define PD_CYCLES_H

#include "persistence/image.h"

/* `birth` and `death` are the image's nodes, as its diagram has them. An essential class has no
 * `death`, and a dimension of 0 or 1. */
typedef struct {
  int dimension;
  int32_t birth, death;
} pd_chosen_pair;

enum { PD_NO_DEATH = -1 };

/* One node of a cycle. A piece is a component's nodes, or a closed path that ends where it began.
 */
typedef struct {
  int32_t pair, piece;
  int32_t place[PD_MAX_RANK]; /* the corners of pixels go one past the last pixel */
} pd_cycle_node;

typedef struct {
  size_t count;
  pd_cycle_node *nodes;
} pd_cycles;

/* The image's shape is squeezed. The result lives in `work`. */
pd_cycles pd_find_cycles(pd_work *work, const pd_image *image, const pd_chosen_pair *pairs,
                         size_t count);

#endif
