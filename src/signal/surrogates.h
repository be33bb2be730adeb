/* Copies of an image with its Fourier amplitudes and random phases, and their diagrams. */
#ifndef PD_SURROGATES_H
#define PD_SURROGATES_H

#include "persistence/image.h"

/* Makes two copies from each of the `count` random streams, on threads, and returns their diagrams.
 * These keep only the pairs that can have the highest score: the essential classes, and those that
 * are born earlier than every longer pair. The image's values are finite. `seconds` is
 * a rough time for one stream. */
const pd_diagram *pd_surrogate_diagrams(pd_work *work, const pd_image *image, const int *streams,
                                        size_t count, double seconds);

#endif
