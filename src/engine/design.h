/* Designs: which units make up the data, and how a replicate draws them again.
 *
 * A unit is what moves whole: a row, a block of rows, a subject, or a subject's rows in one group.
 * Replicates are drawn in packs of up to PD_LANES, so that a statistic that is linear in the labels
 * can give each replicate a vector lane. No result depends on the lane that a replicate gets. */
#ifndef PD_DESIGN_H
#define PD_DESIGN_H

#include "core/random.h"
#include "core/work.h"
#include "simd/dispatch.h"

enum { PD_LANES = 16 };

/* Units are numbered stratum by stratum, and groups in the order of their first units. */
typedef struct {
  size_t units, strata;
  int groups;
  const int *group;        /* of each unit */
  const int *stratum_size; /* in units */
} pd_design;

typedef enum {
  PD_SHUFFLE,   /* labels are shuffled within each stratum */
  PD_LISTED,    /* labels are given: the observed ones, or an enumeration */
  PD_BOOTSTRAP, /* the units of one group are drawn with replacement */
  PD_FRESH      /* there are no units: a support draws new samples */
} pd_draw_kind;

typedef struct {
  pd_draw_kind kind;
  size_t count;
  bool observed_first; /* replicate 0 takes the observed labels, whatever it drew */
  const int *streams;  /* PD_STREAM_LENGTH words for each replicate; NULL if there is no chance */
  const int *labels;   /* for PD_LISTED, a label for each unit of each replicate */
} pd_draws;

/* What a replicate gives a unit: its label, or in a bootstrap how often it was drawn. */
typedef uint16_t pd_lot;

typedef struct {
  size_t first; /* the replicate in lane 0 */
  int lanes;    /* the other lanes hold lots of 0 */
  bool repeats; /* the lots are a bootstrap's */
  pd_lot (*lot)[PD_LANES];
  pd_stream stream[PD_LANES];
} pd_pack;

pd_pack pd_draw_pack(pd_work *work, const pd_design *design, const pd_draws *draws, size_t first,
                     int lanes);

/* How many times a replicate puts a unit in a group. */
static inline int pd_times(const pd_pack *pack, size_t unit, int lane, int group) {
  return pack->repeats ? pack->lot[unit][lane] : pack->lot[unit][lane] == group;
}

/* The chance that a shuffle puts each unit in a group. */
const double *pd_chances(pd_work *work, const pd_design *design, int group);

/* Writes up to `room` labellings, the observed one first, and returns how many there are. Two
 * groups with the same count in every stratum are twins, and exchanging them makes no new
 * labelling: `twin` gives each group's last twin before it, or -1. */
size_t pd_enumerate(pd_work *work, const pd_design *design, const int *twin, int *labels,
                    size_t room);

/* Shuffles one stratum in every lane. `remaining` is scratch for groups * PD_LANES numbers. */
PD_DECLARE_KERNEL(void, pd_deal,
                  (const int *group_size, int groups, size_t units, pd_stream *streams,
                   double *remaining, pd_lot (*lot)[PD_LANES]));

#endif
