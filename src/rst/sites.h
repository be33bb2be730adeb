/* A diagram in the model's coordinates, with repeated points merged into sites. */
#ifndef PD_RST_SITES_H
#define PD_RST_SITES_H

#include "rst/rst.h"

#include <math.h>

/* Axis 0 is the lower of birth and death, and axis 1 is the lifetime. */
typedef struct {
  double at[2];
} rst_point;

/* The sites are sorted by axis 0 and then axis 1, so nothing depends on the order of the rows. */
typedef struct {
  size_t count;
  size_t points; /* counting repeats */
  rst_point *site;
  int *repeats;
  double unit; /* a power of two: the diagram's values are the sites' times this */
  double low[2], high[2], sd[2];
  double most_rounding; /* see rst_rounding_at() */
  bool collinear;
} rst_sites;

/* Both need two points or more. */
rst_sites rst_sites_of(pd_work *work, const double *birth, const double *death, size_t count);
rst_sites rst_sites_at(pd_work *work, const rst_point *points, size_t count, double unit);

/* The sites of the k points nearest to a point of each site, nearest first, k to a row. The other
 * points of its own site come first, and a tie goes to the earlier site. Needs over k points. */
int *rst_neighbours(pd_work *work, const rst_sites *sites, int k);

/* The distances to those neighbours in the diagram's units, with a column for each rank. */
void rst_neighbour_distances(pd_work *work, const rst_sites *sites, int k, double *distances);

static inline double rst_distance(rst_point a, rst_point b) {
  const double dx = a.at[0] - b.at[0], dy = a.at[1] - b.at[1];
  return sqrt(dx * dx + dy * dy);
}

/* Unlike fmin() and fmax(), these compile to one instruction. */
static inline double rst_min(double a, double b) {
  return a < b ? a : b;
}

static inline double rst_max(double a, double b) {
  return a > b ? a : b;
}

/* A diagram of rounded readings has many ties, and the fit depends on how each is broken, so
 * rounding error must not decide that. The tolerance is the first share of a value's size, which is
 * a hundred times the error of a density. Far from 0 that would merge distinct values, so it is
 * capped at the second share of the longest lifetime. */
#define RST_ROUNDING_SHARE 1e-12
#define RST_MOST_ROUNDING_SHARE 1e-9

/* Coordinates and distances that differ by less than this at a point are equal. */
static inline double rst_rounding_at(const rst_sites *sites, rst_point point) {
  return rst_min(RST_ROUNDING_SHARE * (fabs(point.at[0]) + point.at[1]), sites->most_rounding);
}

#endif
