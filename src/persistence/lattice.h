/* A grid as the persistence stage sees it, and what one scan of its nodes leaves behind.
 *
 * Nodes are ordered by value and then by index; a superlevel filtration takes the exact reverse.
 * "Lower" means earlier in the filtration. Everything outside the grid is higher than every node.
 *
 * A node enters with a cone over its lower link, so only that link's shape can change the homology:
 * an empty one starts a component, and each component after the first joins two basins or opens a
 * loop. By duality, the higher link's components do the same for what has yet to enter.
 *
 * A set of neighbours is a bit mask of directions, which ring.h draws for the plane and shell.h for
 * space. In the triangulated complex a node whose 0-based coordinates have an even sum is a hub,
 * joined to its neighbours across the faces' diagonals as well as along the axes. */
#ifndef PD_LATTICE_H
#define PD_LATTICE_H

#include "core/bits.h"
#include "persistence/persistence.h"
#include "simd/dispatch.h"

#include <stdint.h>

enum {
  PD_STAY = 27,    /* two more directions, which end a path where it is */
  PD_OUTSIDE = 28, /* (the second means that it leaves the grid) */
  PD_DIRECTIONS = 32,
  PD_BLOCK = 1024, /* the most nodes that a kernel classifies in one call */
};

/* Masks in the plane. PD_RING_HUB appears only in `two_rows`, on a bit that row ends leave free. */
enum {
  PD_RING_DIAGONALS = 0x55, /* 0, 2, 4, 6 */
  PD_RING_AXES = 0xAA,      /* 1, 3, 5, 7 */
  PD_RING_LATER = 0x78,     /* 3 to 6, which have a larger index than the node */
  PD_RING_X_BEFORE = 0xC1,  /* 6, 7, 0 */
  PD_RING_X_AFTER = 0x1C,   /* 2, 3, 4 */
  PD_RING_Y_BEFORE = 0x07,  /* 0, 1, 2 */
  PD_RING_Y_AFTER = 0x70,   /* 4, 5, 6 */
  PD_RING_HUB = 0x02,
};

/* Masks in three dimensions. The node's own bit is free, and marks a hub. */
enum {
  PD_CENTRE = 13,
  PD_HUB = 1 << PD_CENTRE,
  PD_SHELL = 0x7FFFFFF - PD_HUB,
  PD_AXIAL = 0x415410,    /* 4, 10, 12, 14, 16, 22 */
  PD_CORNERS = 0x5140145, /* 0, 2, 6, 8, 18, 20, 24, 26 */
  PD_DIAGONAL = PD_SHELL - PD_AXIAL - PD_CORNERS,
  PD_X_BEFORE = 0x1249249, /* 0, 3, 6, ..., 24 */
  PD_X_AFTER = PD_X_BEFORE << 2,
  PD_Y_BEFORE = 0x1C0E07, /* 0 to 2, 9 to 11, 18 to 20 */
  PD_Y_AFTER = PD_Y_BEFORE << 6,
  PD_Z_BEFORE = 0x1FF, /* 0 to 8 */
  PD_Z_AFTER = PD_Z_BEFORE << 18,
};

/* Without a compiler flag, the built-in is a library call on x86. */
static inline uint32_t pd_count_bits(uint32_t bits) {
  bits -= bits >> 1 & 0x55555555;
  bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333);
  return ((bits + (bits >> 4)) & 0x0F0F0F0F) * 0x01010101 >> 24;
}

typedef struct {
  const double *values;
  int rank;
  int32_t size[3], count, words;
  int32_t offset[PD_DIRECTIONS];
  int32_t farthest; /* the largest offset that leads to a neighbour */
  bool superlevel, cubical, pixels;
  const uint8_t *two_rows; /* in the plane, the repeating pattern of row ends and hubs */
  const int32_t *twin;     /* on a torus, as torus.h has it; otherwise NULL */
} pd_lattice;

/* The paths that lead downhill, or those that lead uphill. A node's link on that side has no
 * component at an extremum, and several at a saddle. */
typedef struct {
  uint8_t *way;      /* each node's next step */
  uint32_t *note;    /* at a saddle, the first direction of each component; otherwise unset */
  uint64_t *extrema; /* bit sets */
  uint64_t *saddles;
} pd_slope;

/* Arrays are padded to whole words. `up.way` and `lower` are NULL where they are not wanted. */
typedef struct {
  pd_slope down, up;
  uint32_t *lower; /* each node's lower neighbours, and PD_HUB */
} pd_relief;

/* The shape is squeezed, and of rank 2 or 3. The lattice lives in `work`. */
pd_lattice pd_new_lattice(pd_work *work, const double *values, const pd_shape *shape,
                          const pd_filtration *filtration);

/* Scans every node. The relief lives in `work`. */
pd_relief pd_find_relief(pd_work *work, const pd_lattice *lattice, bool uphill);

/* Marks, for each node from `first` to `end - 1`, the later neighbours with smaller values, each by
 * its own direction and the opposite one. A node has four bytes in three dimensions and one in
 * the plane. `first` and `end` are whole words, here and below. */
PD_DECLARE_KERNEL(void, pd_compare_later,
                  (const pd_lattice *lattice, int32_t first, int32_t end, void *marks));

/* These fill the relief for a block of nodes, whose bit sets must be clear. `marks` points at those
 * of node `first`, and has the `farthest` nodes before it. */
PD_DECLARE_KERNEL(void, pd_scan_rings,
                  (const pd_lattice *lattice, const pd_relief *relief, const void *marks,
                   int32_t first, int32_t end));
PD_DECLARE_KERNEL(void, pd_scan_shells,
                  (const pd_lattice *lattice, const pd_relief *relief, const void *marks,
                   int32_t first, int32_t end));

PD_DECLARE_KERNEL(bool, pd_all_finite, (const double *values, size_t count));

/* The first node of the largest value, or of the smallest. */
PD_DECLARE_KERNEL(size_t, pd_extreme_node, (const double *values, size_t count, bool smallest));

#endif
