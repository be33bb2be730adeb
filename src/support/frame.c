/* Each iteration winsorises the points by their radius, and whitens them by the inverse of their
 * covariance's Cholesky factor. */
#include "support/frame.h"

#include <math.h>

/* The floor on the variance of a direction, which limits how far it is stretched. */
static const double LEAST_VARIANCE = 1e-4;

/* The iterations stop once the map changes by less than this. Light tails take two. With Cauchy
 * tails each one halves the error, so that after MOST_STEPS it is negligible. */
static const double SETTLED = 0.01;
enum { MOST_STEPS = 6 };

typedef struct {
  double mean[PD_MAX_RANK], covariance[PD_MAX_RANK][PD_MAX_RANK];
} moments;

static inline __attribute__((always_inline)) moments
pulled_moments(const pd_cloud *cloud, int rank, const size_t *chosen, const double *weights,
               size_t count, pd_affine_map map, double limit) {
  moments sums = {0};
  double total = 0;
  for (size_t i = 0; i < count; i++) {
    double x[PD_MAX_RANK] = {0}, square = 0;
    PD_UNROLL
    for (int a = 0; a < rank; a++) {
      x[a] = pd_map_coordinate(&map, cloud, a, chosen[i]);
      square += x[a] * x[a];
    }
    const double pull = square > limit * limit ? limit / sqrt(square) : 1;
    total += weights[i];
    PD_UNROLL
    for (int a = 0; a < rank; a++) {
      x[a] *= pull;
      sums.mean[a] += weights[i] * x[a];
      PD_UNROLL
      for (int b = 0; b <= a; b++)
        sums.covariance[a][b] += weights[i] * x[a] * x[b];
    }
  }
  for (int a = 0; total > 0 && a < PD_MAX_RANK; a++) {
    sums.mean[a] /= total;
    for (int b = 0; b <= a; b++)
      sums.covariance[a][b] = sums.covariance[a][b] / total - sums.mean[a] * sums.mean[b];
  }
  return sums;
}

/* Row a of the map is coordinate a less its regression on those before it, in standard units. */
static pd_affine_map whitening_of(moments of, int rank) {
  pd_affine_map map = pd_identity_map();
  for (int a = 0; a < rank; a++) {
    double variance = of.covariance[a][a];
    for (int b = 0; b < a; b++) {
      double slope = 0;
      for (int c = 0; c <= b; c++)
        slope += map.matrix[b][c] * of.covariance[a][c];
      for (int c = 0; c <= b; c++)
        map.matrix[a][c] -= slope * map.matrix[b][c];
      variance -= slope * slope;
    }
    for (int b = 0; b <= a; b++) {
      map.matrix[a][b] /= sqrt(fmax(variance, LEAST_VARIANCE));
      map.shift[a] -= map.matrix[a][b] * of.mean[b];
    }
  }
  return map;
}

static pd_affine_map compose(const pd_affine_map *outer, const pd_affine_map *inner) {
  pd_affine_map map = {0};
  for (int a = 0; a < PD_MAX_RANK; a++) {
    map.shift[a] = outer->shift[a];
    for (int k = 0; k <= a; k++) {
      map.shift[a] += outer->matrix[a][k] * inner->shift[k];
      for (int b = 0; b <= k; b++)
        map.matrix[a][b] += outer->matrix[a][k] * inner->matrix[k][b];
    }
  }
  return map;
}

static bool is_settled(const pd_affine_map *step) {
  bool settled = true;
  for (int a = 0; a < PD_MAX_RANK; a++) {
    settled &= fabs(step->shift[a]) < SETTLED;
    for (int b = 0; b <= a; b++)
      settled &= fabs(step->matrix[a][b] - (a == b)) < SETTLED;
  }
  return settled;
}

pd_affine_map pd_whitening_map(const pd_cloud *cloud, const size_t *chosen, const double *weights,
                               size_t count, double limit) {
  const int rank = cloud->coordinate[2] ? 3 : cloud->coordinate[1] ? 2 : 1;
  pd_affine_map map = pd_identity_map();
  for (int turn = 0; turn < MOST_STEPS; turn++) {
    const pd_affine_map step =
        whitening_of(rank == 1   ? pulled_moments(cloud, 1, chosen, weights, count, map, limit)
                     : rank == 2 ? pulled_moments(cloud, 2, chosen, weights, count, map, limit)
                                 : pulled_moments(cloud, 3, chosen, weights, count, map, limit),
                     rank);
    map = compose(&step, &map);
    if (is_settled(&step))
      break;
  }
  return map;
}
