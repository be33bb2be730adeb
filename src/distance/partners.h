/* The optimal matchings between one diagram and each of several others. */
#ifndef PD_PARTNERS_H
#define PD_PARTNERS_H

#include "distance/distance.h"

typedef struct {
  const pd_prepared *points;
  size_t count;    /* of the positions that pd_prepare() was given */
  int *partner;    /* result: for each position, one of the centre's or PD_UNMATCHED */
  double distance; /* result */
} pd_spoke;

/* Fills the results of each spoke, on threads. `seconds` is a rough time for one matching. */
void pd_match_to_centre(pd_work *work, const pd_spoke *centre, pd_spoke *spokes, size_t count,
                        double p, double norm, double seconds);

#endif
