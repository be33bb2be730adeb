/* Affine maps of up to three coordinates, and the robust whitening map. */
#ifndef PD_SUPPORT_FRAME_H
#define PD_SUPPORT_FRAME_H

#include "kde/kde.h"
#include "simd/dispatch.h"

/* The matrix is lower triangular. */
typedef struct {
  double matrix[PD_MAX_RANK][PD_MAX_RANK], shift[PD_MAX_RANK];
} pd_affine_map;

static inline pd_affine_map pd_identity_map(void) {
  return (pd_affine_map){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {0}};
}

static inline double pd_map_coordinate(const pd_affine_map *map, const pd_cloud *cloud, int axis,
                                       size_t point) {
  double value = map->shift[axis];
  PD_UNROLL
  for (int b = 0; b <= axis; b++)
    value += map->matrix[axis][b] * cloud->coordinate[b][point];
  return value;
}

/* Huber's M-estimate of location and scatter: the map that gives the `count` chosen points mean 0
 * and unit covariance, once they are winsorised at the radius `limit`. The points must be nearly
 * whitened already. */
pd_affine_map pd_whitening_map(const pd_cloud *cloud, const size_t *chosen, const double *weights,
                               size_t count, double limit);

#endif
