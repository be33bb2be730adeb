/* Persistence of images as users hold them: of any type, with masked and infinite cells, and with
 * the values on nodes or on pixels. */
#ifndef PD_IMAGE_H
#define PD_IMAGE_H

#include "persistence/torus.h"

typedef enum { PD_DOUBLES, PD_INTEGERS, PD_BYTES } pd_cell_type;

/* A cell that is NaN, or the smallest integer, is masked and never enters.
 *
 * The filtration may have `pixels` in three dimensions too. The shape must then stay within a
 * grid's limit when each axis gains two nodes. An axis that is `periodic` has at least two nodes,
 * and the shape must then suit pd_new_torus(). */
typedef struct {
  const void *cells;
  pd_cell_type type;
  pd_shape shape;
  pd_filtration filtration;
  bool periodic[PD_MAX_RANK];
} pd_image;

static inline int pd_periodic_axes(const pd_image *image) {
  return image->periodic[0] + image->periodic[1] + image->periodic[2];
}

/* A copy of the cells, with NaN for those that are masked. */
double *pd_image_values(pd_work *work, const pd_image *image);

/* A class is essential if it is alive when the last cell that is not masked has entered, or has an
 * infinite end. Essential classes come oldest first. An image that is all masked has no pair. The
 * diagram lives in `work`, or in `store` if that is given and the image needs no reduction. */
pd_diagram pd_image_diagram(pd_work *work, const pd_image *image, const pd_store *store);

/* The images share the threads. */
const pd_diagram *pd_image_diagrams(pd_work *work, const pd_image *images, size_t count);

#endif
