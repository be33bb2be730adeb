/* Vector operations on the lanes of a pack. A loop steps through them VF, or VD, at a time. */
#ifndef PD_LANES_H
#define PD_LANES_H

#include "engine/engine.h"
#include "simd/vector.h"

typedef pd_lot lots_for_floats __attribute__((vector_size(VF * sizeof(pd_lot))));
typedef pd_lot lots_for_doubles __attribute__((vector_size(VD * sizeof(pd_lot))));

/* A loop in which `v` is the first lane of each vector. */
#define PD_EACH_VECTOR(width) PD_UNROLL for (int v = 0; v < PD_LANES; v += (width))

/* pd_times() for VF lanes. */
PD_INLINE vf lanes_times(const pd_pack *pack, size_t unit, int lane, int group) {
  lots_for_floats narrow;
  memcpy(&narrow, &pack->lot[unit][lane], sizeof narrow);
  const vi lots = __builtin_convertvector(narrow, vi);
  return __builtin_convertvector(pack->repeats ? lots : -(lots == group), vf);
}

#endif
