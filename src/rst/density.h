/* The logarithm of the diagram's own kernel density, tabulated once and then interpolated. */
#ifndef PD_RST_DENSITY_H
#define PD_RST_DENSITY_H

#include "rst/sites.h"
#include "simd/dispatch.h"

/* Arrays that kernels read or write are padded to a multiple of this many elements. */
enum { RST_LANES = 16 };

static inline size_t rst_padded(size_t count) {
  return (count + RST_LANES - 1) / RST_LANES * RST_LANES;
}

typedef float rst_four __attribute__((vector_size(16)));

/* Lagrange's four weights, each a scale times three factors in the distance from the second knot.
 */
typedef struct {
  rst_four root[3], scale;
} rst_cubic;

/* An axis of the table. Knots are in bandwidths from `origin`. */
typedef struct {
  double origin, extent; /* the lowest site, and the range of the sites */
  double bandwidth;
  size_t count;
  double *knot;
  rst_cubic *cubic;      /* by the first of four knots */
  unsigned short *first; /* that knot, for each stretch of the least spacing */
  float *crest;          /* the largest value at each knot; NULL unless the axis is long */
} rst_knots;

/* The kernel's peak is taken as 1, so the values are at most 0. Axis 0 runs fastest. */
typedef struct {
  rst_knots axis[2];
  size_t stride;
  float *value;
} rst_density;

/* Cubic interpolation at one coordinate: weights on four knots, and a term to add. */
typedef struct {
  rst_four weight;
  float add;
  unsigned first;
} rst_stencil;

/* False if the bandwidth is too small for a table to cover the sites. */
bool rst_tabulate(pd_work *work, const rst_sites *sites, const double bandwidth[2],
                  rst_density *density);

/* The stencils of `offset + at[i]`, where `at` ascends. */
void rst_stencils(const rst_knots *knots, double offset, const double *at, size_t count,
                  rst_stencil *stencils);

/* Narrows [low, high], measured from `centre`, to where pull |x - centre| - alpha log density can
 * be at most `slack`. */
void rst_trim(const rst_knots *knots, double centre, double pull, double alpha, double slack,
              double *low, double *high);

double rst_log_density(const rst_density *density, rst_point point);

enum { RST_SOURCE_BLOCK = 32, RST_SOURCE_GROUP = 16 * RST_SOURCE_BLOCK };

typedef struct {
  double low[2], high[2];
} rst_box;

/* Weighted points in bandwidths from the table's origin, with boxes around blocks and groups. */
typedef struct {
  size_t count;
  double *at[2], *weight;
  const rst_box *box, *group_box;
} rst_sources;

/* Fills `rows` rows of the table, from `first_row`. */
PD_DECLARE_KERNEL(void, rst_fill_rows,
                  (pd_work * work, const rst_sources *sources, const rst_density *density,
                   size_t first_row, size_t rows));

/* The table less `base` on the product of two sets of stencils, in rows of rst_padded(nx). */
PD_DECLARE_KERNEL(void, rst_interpolate,
                  (pd_work * work, const rst_density *density, float base, const rst_stencil *x,
                   size_t nx, const rst_stencil *y, size_t ny, float *values));

#endif
