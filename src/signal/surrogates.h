/* Copies of an image with its Fourier amplitudes and random phases, and their diagrams. */
#ifndef PD_SURROGATES_H
#define PD_SURROGATES_H

#include "persistence/image.h"

/* Makes two copies from each of the `count` random streams, on threads, and returns their diagrams.
 * In each dimension these keep the essential classes and the longest other pair. The image's values
 * are finite. `seconds` is a rough time for one stream. */
const pd_diagram *pd_surrogate_diagrams(pd_work *work, const pd_image *image, const int *streams,
                                        size_t count, double seconds);

#endif
