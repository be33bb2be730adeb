/* Summaries of a diagram on a fixed grid, as vectors of numbers. */
#ifndef PD_VECTORS_H
#define PD_VECTORS_H

#include "core/work.h"

typedef enum { PD_LANDSCAPE, PD_BETTI, PD_SILHOUETTE, PD_PERSISTENCE_IMAGE } pd_summary_kind;

/* Finite and increasing. Those of an image are evenly spaced, and at least two. */
typedef struct {
  size_t count;
  const double *at;
} pd_levels;

typedef struct {
  pd_summary_kind kind;
  pd_levels levels;    /* of an image, its births */
  pd_levels lifetimes; /* of an image */
  int layers;          /* of a landscape */
  double power;        /* a bar's weight in a silhouette or an image is its length to this power */
  double bandwidth[2]; /* of an image */
} pd_summary;

/* Each birth is less than its death. Only landscapes and Betti curves take infinite ends. */
typedef struct {
  size_t count;
  double *birth, *death;
} pd_bars;

/* The levels run fastest, and then a landscape's layers or an image's lifetimes. */
size_t pd_summary_length(const pd_summary *summary);

/* Fills `values`. May overwrite the bars, and leaves its scratch in `work`. */
void pd_summarise(pd_work *work, const pd_summary *summary, pd_bars bars, double *values);

#endif
