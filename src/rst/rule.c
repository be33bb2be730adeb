/* Composite Gauss-Legendre rules whose panels end at the cusps.
 *
 * On the product of two such rules each cusp is a corner of four cells, where a cone costs an error
 * of only order n^-6. Panels are graded towards the cusps, and get nodes by their length. */
#include "rst/rule.h"

#include <float.h>
#include <math.h>

/* A panel is at most about WIDEST_RATIO times as long as its distance from a cusp. A cusp narrower
 * than NARROWEST_CUSP of the window is lost in rounding, so MOST_PIECES always get to the end. */
static const double WIDEST_RATIO = 16, NARROWEST_CUSP = 1e-14;
enum { MOST_PIECES = 13, MOST_PANELS = MOST_PIECES * (2 * RST_MAX_K + 2) };

/* The limit on a rule's nodes at level 0, which keeps one integral to some milliseconds. It is
 * raised up to LONG_LIMIT where a long window needs that to resolve every mode of the density. */
static const double USUAL_LIMIT = 500, LONG_LIMIT = 2500;

/* A panel's nodes at level 0: for each unit of grading, at a cusp or in the smooth tail beyond, and
 * for each oscillation of the density. They give a point's log likelihood to about 0.003, and each
 * level gains a factor of 10. */
static const double CUSP_NODES = 5, TAIL_NODES = 3, RIPPLE_NODES = 0.7;
static const double GROWTH[RST_MAX_LEVEL + 1] = {1, 1.5, 2.2, 3.2, 4.7, 7, 10, 15, 22, 33, 50};

/* The extra nodes of every panel, and their increase at each level, so that short panels are
 * refined too. */
static const double FEWEST_NODES = 1.5, FEWEST_PER_LEVEL = 0.7;

/* A rule's limit rises by this share at each level, so that two levels are never identical. */
static const double LIMIT_PER_LEVEL = 0.2;

/* In widths of a cusp. Cusps nearer than SAME_CUSP count as one, and nearer than CLOSE_CUSPS need
 * no grading between them. A window of fewer than LEAST_WIDTHS is graded as one of that many, since
 * the law falls to nothing across it. */
static const double SAME_CUSP = 0.08, CLOSE_CUSPS = 3, LEAST_WIDTHS = 8;

/* The last piece may be this many times too long, which spares a short one after it. */
static const double LAST_STRETCH = 5;

typedef struct {
  const rst_span *span;
  int level;
  int most; /* nodes */
  double width;
  int count;
  size_t nodes;
  rst_panel panel[MOST_PANELS];
} layout;

static double extent_of(const rst_span *span) {
  return span->high - span->low;
}

static void add_piece(layout *plan, double anchor, double end, double width, bool graded) {
  const double length = fabs(end - anchor);
  const double grading = sqrt(sqrt(1 + length / width)) - 1;
  const double for_cusp = (graded && width > plan->width ? TAIL_NODES : CUSP_NODES) * grading;
  const double for_density = RIPPLE_NODES * length * plan->span->ripple;
  const double fewest = FEWEST_NODES + FEWEST_PER_LEVEL * plan->level;
  const double wanted = fewest + GROWTH[plan->level] * rst_max(for_cusp, for_density);
  const int nodes = wanted < plan->most ? (int)wanted : plan->most;
  const double kept = for_cusp > for_density ? 1 : for_cusp / for_density;
  plan->panel[plan->count++] =
      (rst_panel){anchor, end - anchor, graded ? kept * grading : 0, nodes};
  plan->nodes += (size_t)nodes;
}

/* Cuts a long stretch into pieces of geometrically growing length, and adds them in order. */
static void add_graded(layout *plan, double anchor, double end, double width) {
  const double piece = WIDEST_RATIO * width;
  if (!(fabs(end - anchor) > LAST_STRETCH * piece)) {
    add_piece(plan, anchor, end, width, true);
  } else if (end > anchor) {
    add_piece(plan, anchor, anchor + piece, width, true);
    add_graded(plan, anchor + piece, end, piece);
  } else {
    add_graded(plan, anchor - piece, end, piece);
    add_piece(plan, anchor, anchor - piece, width, true);
  }
}

static void add_between_cusps(layout *plan, double low, double high) {
  if (high - low < CLOSE_CUSPS * plan->width) {
    add_piece(plan, low, high, plan->width, false);
  } else {
    add_graded(plan, low, (low + high) / 2, plan->width);
    add_graded(plan, high, (low + high) / 2, plan->width);
  }
}

/* Cusps that nearly coincide with each other or with an end share one panel edge. "Nearly"
 * shrinks with the level as fast as the rules' other errors do. */
static void lay_out(layout *plan) {
  const rst_span *const span = plan->span;
  const double near = SAME_CUSP * plan->width / (GROWTH[plan->level] * GROWTH[plan->level]);
  double edge = span->low;
  bool at_cusp = false;
  for (int i = 0; i < span->cusps && span->cusp[i] < span->high; i++) {
    const double cusp = span->cusp[i];
    if (cusp > edge + near) {
      if (at_cusp)
        add_between_cusps(plan, edge, cusp);
      else
        add_graded(plan, cusp, edge, plan->width);
      edge = cusp;
    }
    at_cusp = cusp > span->low - plan->width;
  }
  if (at_cusp)
    add_graded(plan, edge, span->high, plan->width);
  else
    add_piece(plan, edge, span->high, extent_of(span) / LEAST_WIDTHS, false);
}

static void thin_out(layout *plan) {
  const size_t cap = (size_t)plan->most, wanted = plan->nodes;
  if (wanted <= cap)
    return;
  plan->nodes = 0;
  for (int i = 0; i < plan->count; i++) {
    plan->panel[i].nodes = 1 + (int)((size_t)plan->panel[i].nodes * cap / wanted);
    plan->nodes += (size_t)plan->panel[i].nodes;
  }
}

static int most_nodes(const rst_span *span, int level) {
  const double ripples = rst_min(extent_of(span), span->inhabited) * span->ripple;
  return (int)(rst_min(rst_max(ripples, USUAL_LIMIT), LONG_LIMIT) * (1 + LIMIT_PER_LEVEL * level));
}

rst_rule rst_rule_on(pd_work *work, const rst_span *span, int level) {
  const double extent = extent_of(span);
  layout plan;
  plan.span = span;
  plan.level = level;
  plan.most = most_nodes(span, level);
  plan.width =
      rst_max(rst_min(span->cusp_width, extent / LEAST_WIDTHS), NARROWEST_CUSP * extent + DBL_MIN);
  plan.count = 0;
  plan.nodes = 0;
  lay_out(&plan);
  thin_out(&plan);
  const size_t room = rst_padded(plan.nodes) + RST_LANES;
  double *const block = PD_NEW(work, double, 2 * room);
  const rst_rule rule = {plan.nodes, block, block + room};
  PD_DISPATCH(rst_place_nodes)(plan.panel, plan.count, extent, &rule);
  return rule;
}
