/* Composite Gauss-Legendre rules whose panels end at the cusps.
 *
 * On the product of two such rules each cusp is a corner of four cells, where a cone costs an error
 * of only order n^-6. Panels are graded towards the cusps, and get nodes by their length. */
#include "rst/rule.h"

#include <math.h>

enum { MOST_PANELS = 2 * RST_MAX_K + 2, MOST_NODES = 1500 };

static const double GROWTH[RST_MAX_LEVEL + 1] = {1, 1.5, 2.2, 3.2, 4.7, 7, 10, 15, 22, 33, 50};

typedef struct {
  const rst_span *span;
  int level;
  double width;
  int count;
  size_t nodes;
  rst_panel panel[MOST_PANELS];
} layout;

static void add_panel(layout *plan, double anchor, double end, bool graded) {
  const double length = fabs(end - anchor);
  const double grading = sqrt(sqrt(1 + length / plan->width)) - 1;
  const double for_cusp = 5 * grading, for_density = 0.7 * length * plan->span->ripple;
  const double wanted = 1.5 + 0.7 * plan->level +
                        GROWTH[plan->level] * (for_cusp > for_density ? for_cusp : for_density);
  const int nodes = wanted < MOST_NODES ? (int)wanted : MOST_NODES;
  const double kept = for_cusp > for_density ? 1 : for_cusp / for_density;
  plan->panel[plan->count++] =
      (rst_panel){anchor, end - anchor, graded ? kept * grading : 0, nodes};
  plan->nodes += (size_t)nodes;
}

static void add_between_cusps(layout *plan, double low, double high) {
  if (high - low < 3 * plan->width) {
    add_panel(plan, low, high, false);
  } else {
    add_panel(plan, low, (low + high) / 2, true);
    add_panel(plan, high, (low + high) / 2, true);
  }
}

/* Cusps that nearly coincide with each other or with an end share one panel edge. */
static void lay_out(layout *plan) {
  const rst_span *const span = plan->span;
  const double near = 0.08 * plan->width / (GROWTH[plan->level] * GROWTH[plan->level]);
  double edge = span->low;
  bool at_cusp = false;
  for (int i = 0; i < span->cusps && span->cusp[i] < span->high; i++) {
    const double cusp = span->cusp[i];
    if (cusp > edge + near) {
      if (at_cusp)
        add_between_cusps(plan, edge, cusp);
      else
        add_panel(plan, cusp, edge, true);
      edge = cusp;
    }
    at_cusp = cusp > span->low - plan->width;
  }
  add_panel(plan, edge, span->high, at_cusp);
}

/* The cap rises with the level, so that two levels never agree by having the same rule. */
static void thin_out(layout *plan) {
  const size_t cap = MOST_NODES - 100 * (size_t)(RST_MAX_LEVEL - plan->level), wanted = plan->nodes;
  if (wanted <= cap)
    return;
  plan->nodes = 0;
  for (int i = 0; i < plan->count; i++) {
    plan->panel[i].nodes = 1 + (int)((size_t)plan->panel[i].nodes * cap / wanted);
    plan->nodes += (size_t)plan->panel[i].nodes;
  }
}

rst_rule rst_rule_on(pd_work *work, const rst_span *span, int level) {
  const double extent = span->high - span->low;
  layout plan;
  plan.span = span;
  plan.level = level;
  plan.width = span->cusp_width < extent / 8 ? span->cusp_width : extent / 8;
  plan.width = plan.width > 1e-7 * extent ? plan.width : 1e-7 * extent;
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
