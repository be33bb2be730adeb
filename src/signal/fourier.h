/* The discrete Fourier transform of a grid of any size. */
#ifndef PD_FOURIER_H
#define PD_FOURIER_H

#include "core/grid.h"
#include "core/work.h"

typedef struct {
  double re, im;
} pd_complex_number;

/* The tables for one shape. Threads may share them. */
typedef struct pd_fourier pd_fourier;

const pd_fourier *pd_new_fourier(pd_work *work, const pd_shape *shape);

/* In place, with the sign and the scale of R's fft(). Releases what it allocates. */
void pd_transform(pd_work *work, const pd_fourier *plan, pd_complex_number *values);

#endif
