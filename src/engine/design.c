/* Draws the replicates of a design. Time is linear in the units. */
#include "engine/design.h"

/* Fisher and Yates's shuffle costs 4 ns a unit and jumps about in memory. Beyond this many units a
 * stratum is dealt in order instead, all lanes at once, which is over ten times faster. */
enum { LARGEST_SHUFFLED = 256 };

/* The lanes take each step together, so that none waits for its own generator. */
static void shuffle_stratum(const int *group, size_t units, pd_pack *pack,
                            pd_lot (*lot)[PD_LANES]) {
  const int lanes = pack->lanes;
  for (size_t u = 0; u < units; u++)
    for (int lane = 0; lane < PD_LANES; lane++)
      lot[u][lane] = (pd_lot)(lane < lanes ? group[u] : 0);
  for (size_t u = 0; u + 1 < units; u++)
    for (int lane = 0; lane < lanes; lane++) {
      const size_t other = u + pd_random_index(&pack->stream[lane], units - u);
      const pd_lot own = lot[u][lane];
      lot[u][lane] = lot[other][lane];
      lot[other][lane] = own;
    }
}

static void deal_stratum(pd_work *work, const int *group, size_t units, int groups, pd_pack *pack,
                         pd_lot (*lot)[PD_LANES]) {
  const size_t mark = pd_mark(work);
  int *const size = PD_NEW_ZERO(work, int, groups);
  for (size_t u = 0; u < units; u++)
    size[group[u]]++;
  double *const remaining = PD_NEW(work, double, (size_t)groups *PD_LANES);
  PD_DISPATCH(pd_deal)(size, groups, units, pack->stream, remaining, lot);
  pd_release(work, mark);
}

static void shuffle(pd_work *work, const pd_design *design, pd_pack *pack) {
  for (size_t s = 0, first = 0; s < design->strata; first += (size_t)design->stratum_size[s++]) {
    const size_t units = (size_t)design->stratum_size[s];
    if (units > LARGEST_SHUFFLED)
      deal_stratum(work, design->group + first, units, design->groups, pack, pack->lot + first);
    else
      shuffle_stratum(design->group + first, units, pack, pack->lot + first);
    if (units > 64 || s % 1024 == 1023)
      pd_poll(work);
  }
}

static void draw_again(pd_work *work, const pd_design *design, pd_pack *pack) {
  for (int lane = 0; lane < pack->lanes; lane++) {
    pd_stream stream = pack->stream[lane];
    for (size_t u = 0; u < design->units; u++) {
      pd_poll_at(work, u);
      pack->lot[pd_random_index(&stream, design->units)][lane]++;
    }
  }
}

static void copy_labels(const pd_design *design, const int *labels, pd_pack *pack) {
  for (int lane = 0; lane < pack->lanes; lane++)
    for (size_t u = 0; u < design->units; u++)
      pack->lot[u][lane] = (pd_lot)labels[(pack->first + (size_t)lane) * design->units + u];
}

pd_pack pd_draw_pack(pd_work *work, const pd_design *design, const pd_draws *draws, size_t first,
                     int lanes) {
  pd_pack pack = {.first = first, .lanes = lanes, .repeats = draws->kind == PD_BOOTSTRAP};
  pack.lot = pd_alloc_zero(work, design->units, sizeof *pack.lot);
  for (int lane = 0; draws->streams && lane < lanes; lane++)
    pack.stream[lane] = pd_stream_from(draws->streams + (first + (size_t)lane) * PD_STREAM_LENGTH);
  if (draws->kind == PD_SHUFFLE)
    shuffle(work, design, &pack);
  else if (draws->kind == PD_BOOTSTRAP)
    draw_again(work, design, &pack);
  else if (draws->kind == PD_LISTED)
    copy_labels(design, draws->labels, &pack);
  for (size_t u = 0; draws->observed_first && first == 0 && u < design->units; u++)
    pack.lot[u][0] = (pd_lot)design->group[u];
  return pack;
}

const double *pd_chances(pd_work *work, const pd_design *design, int group) {
  double *const chance = PD_NEW(work, double, design->units);
  for (size_t s = 0, first = 0; s < design->strata; s++) {
    const size_t end = first + (size_t)design->stratum_size[s];
    double members = 0;
    for (size_t u = first; u < end; u++)
      members += design->group[u] == group;
    for (; first < end; first++)
      chance[first] = members / design->stratum_size[s];
  }
  return chance;
}
