/* Builds a star octant by octant. With the node's own direction as the origin, directions add and
 * subtract like the vectors that they stand for. */
#include "persistence/star.h"

static uint64_t far_edge(pd_star *star, int from, int to) {
  const uint8_t low = (uint8_t)(from < to ? from : to), high = (uint8_t)(from + to - low);
  int edge = 0;
  while (edge < star->far_count && (star->far[edge][0] != low || star->far[edge][1] != high))
    edge++;
  star->far_count += edge == star->far_count;
  star->far[edge][0] = low;
  star->far[edge][1] = high;
  return (uint64_t)1 << edge;
}

/* `rim` lists the directions round the cell's far edges; `inner` is a mask of any others. */
static void add_cell(pd_star *star, const int *rim, int length, uint32_t inner) {
  const int cell = star->cell_count++;
  uint32_t members = inner;
  for (int i = 0; i < length; i++) {
    members |= 1U << rim[i];
    star->rim[cell] |= far_edge(star, rim[i], rim[(i + 1) % length]);
  }
  for (uint32_t rest = members; rest; rest &= rest - 1) {
    star->near[__builtin_ctz(rest)] |= members;
    star->cells[__builtin_ctz(rest)] |= 1U << cell;
  }
}

pd_star pd_new_star(bool cubical, bool hub) {
  pd_star star = {.joined = hub ? PD_AXIAL | PD_DIAGONAL : PD_AXIAL};
  for (int octant = 0; octant < 8; octant++) {
    const int dx = octant & 1 ? 1 : -1, dy = octant & 2 ? 3 : -3, dz = octant & 4 ? 9 : -9;
    const int x = PD_CENTRE + dx, y = PD_CENTRE + dy, z = PD_CENTRE + dz;
    const int xy = x + dy, yz = y + dz, zx = z + dx;
    if (cubical) {
      add_cell(&star, (int[]){x, xy, y, yz, z, zx}, 6, 1U << (xy + dz));
    } else if (hub) {
      add_cell(&star, (int[]){xy, yz, zx}, 3, 0);
      add_cell(&star, (int[]){x, xy, zx}, 3, 0);
      add_cell(&star, (int[]){y, xy, yz}, 3, 0);
      add_cell(&star, (int[]){z, yz, zx}, 3, 0);
    } else {
      add_cell(&star, (int[]){x, y, z}, 3, 0);
    }
  }
  return star;
}

uint64_t pd_circle_round(const pd_star *star, uint32_t lower, int seed) {
  uint32_t open = 1U << seed, seen = lower | open, cells = 0;
  while (open) {
    const int direction = __builtin_ctz(open);
    cells |= star->cells[direction];
    open = (open & (open - 1)) | (star->near[direction] & ~seen);
    seen |= open;
  }
  uint64_t circle = 0;
  for (; cells; cells &= cells - 1)
    circle ^= star->rim[__builtin_ctz(cells)];
  return circle;
}
