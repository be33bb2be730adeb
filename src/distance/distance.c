/* From two prepared diagrams to their distance and matching.
 *
 * The diagrams are put in a canonical order, so that swapping them changes no bit. Points with an
 * infinite end match in sorted order within their kind, and a solver matches the rest. A
 * Wasserstein distance is then summed from the matched pairs, relative to the longest of them, so
 * that it neither overflows nor inherits any rounding from the solver's duals. */
#include "core/sort.h"
#include "distance/points.h"

/* Past this order the bottleneck matching is optimal to within 1e-12. */
static const double LARGEST_ORDER = 1e14;

const pd_budgets pd_usual_budgets = {.most_on_a_line = 400000,
                                     .most_without_index = 600,
                                     .cold = 1,
                                     .sampled = 1,
                                     .warm = 1,
                                     .paths = 1,
                                     .nearby = 1};

static bool comes_first(const pd_points *x, const pd_points *y) {
  if (x->count != y->count)
    return x->count < y->count;
  int order = 0;
  for (int i = 0; i < x->count && order == 0; i++)
    order = pd_compare_points(x, i, y, i);
  return order <= 0;
}

static double ground_length(double across, double up, double norm) {
  const double longer = pd_larger(across, up), shorter = across > up ? up : across;
  if (isinf(norm) || shorter == 0 || isinf(longer))
    return longer;
  if (norm == 1)
    return across + up;
  return norm == 2 ? hypot(across, up) : longer * pow(1 + pow(shorter / longer, norm), 1 / norm);
}

static void add_pair(pd_matching *matching, int x, int y, double length) {
  matching->edges[matching->count++] = (pd_edge){x, y, length};
}

/* A ray that is left over goes to the diagonal, infinitely far away. */
static void pair_rays(const pd_prepared *x, const pd_prepared *y, pd_matching *matching) {
  const pd_ray *a = x->rays, *b = y->rays;
  const pd_ray *const a_end = a + x->ray_count, *const b_end = b + y->ray_count;
  while (a < a_end || b < b_end) {
    if (b == b_end || (a < a_end && a->kind < b->kind)) {
      add_pair(matching, a++->origin, PD_UNMATCHED, INFINITY);
    } else if (a == a_end || b->kind < a->kind) {
      add_pair(matching, PD_UNMATCHED, b++->origin, INFINITY);
    } else {
      add_pair(matching, a->origin, b->origin, fabs(a->end - b->end));
      a++;
      b++;
    }
  }
}

static void pair_points(pd_work *work, const pd_points *x, const pd_points *y, double p,
                        double norm, pd_strategy *strategy, pd_matching *matching) {
  int *const partner = PD_NEW(work, int, x->count);
  bool *const taken = PD_NEW_ZERO(work, bool, y->count);
  if (p > LARGEST_ORDER)
    pd_bottleneck(work, x, y, norm, strategy, partner);
  else
    pd_wasserstein(work, x, y, p, norm, strategy, partner);
  const double factor = pd_gap_factor(norm);
  for (int i = 0; i < x->count; i++) {
    const int j = partner[i];
    if (j == PD_UNMATCHED) {
      add_pair(matching, x->origin[i], PD_UNMATCHED, factor * x->gap[i]);
      continue;
    }
    const double across = fabs(x->birth[i] - y->birth[j]), up = fabs(x->death[i] - y->death[j]);
    add_pair(matching, x->origin[i], y->origin[j], ground_length(across, up, norm));
    taken[j] = true;
  }
  for (int j = 0; j < y->count; j++)
    if (!taken[j])
      add_pair(matching, PD_UNMATCHED, y->origin[j], factor * y->gap[j]);
}

static double longest_pair(const pd_matching *matching) {
  double longest = 0;
  for (size_t k = 0; k < matching->count; k++)
    longest = pd_larger(matching->edges[k].length, longest);
  return longest;
}

static double total_length(const pd_matching *matching, double p) {
  const double longest = longest_pair(matching);
  if (isinf(p) || longest == 0 || isinf(longest))
    return longest;
  double sum = 0;
  for (size_t k = 0; k < matching->count; k++) {
    const double length = matching->edges[k].length, share = length / longest;
    sum += p == 1 ? length : p == 2 ? share * share : pow(share, p);
  }
  return p == 1 ? sum : longest * (p == 2 ? sqrt(sum) : pow(sum, 1 / p));
}

double pd_match(pd_work *work, const pd_prepared *x, const pd_prepared *y, double p, double norm,
                pd_strategy *strategy, pd_matching *matching) {
  const bool swapped = !comes_first(&x->points, &y->points);
  const pd_prepared *const first = swapped ? y : x, *const second = swapped ? x : y;
  const size_t mark = pd_mark(work);
  matching->count = 0;
  pair_rays(first, second, matching);
  pair_points(work, &first->points, &second->points, p, norm, strategy, matching);
  pd_release(work, mark);
  for (pd_edge *pair = matching->edges; swapped && pair < matching->edges + matching->count; pair++)
    *pair = (pd_edge){pair->y, pair->x, pair->length};
  return total_length(matching, p);
}

void pd_sort_edges(pd_work *work, pd_matching *matching) {
  const size_t mark = pd_mark(work), count = matching->count;
  const pd_edge *const edges =
      memcpy(PD_NEW(work, pd_edge, count), matching->edges, count * sizeof *edges);
  pd_keyed *const order = PD_NEW(work, pd_keyed, count);
  for (size_t k = 0; k < count; k++)
    order[k] = (pd_keyed){~pd_key(edges[k].length), k};
  pd_sort(work, order, count);
  for (size_t k = 0; k < count; k++)
    matching->edges[k] = edges[order[k].item];
  pd_release(work, mark);
}

double pd_distance(pd_work *work, const pd_prepared *x, const pd_prepared *y, double p,
                   double norm) {
  const size_t mark = pd_mark(work);
  const size_t rays = (size_t)x->ray_count + (size_t)y->ray_count;
  const size_t points = isinf(p) ? 0 : (size_t)x->points.count + (size_t)y->points.count;
  pd_matching matching = {PD_NEW(work, pd_edge, rays + points), 0};
  pd_strategy strategy = {pd_usual_budgets, 0};
  pair_rays(x, y, &matching);
  double distance = longest_pair(&matching);
  if (isfinite(distance) && isinf(p)) {
    const pd_points *const a = &x->points, *const b = &y->points;
    const bool ordered = comes_first(a, b);
    distance = pd_larger(
        distance, pd_bottleneck(work, ordered ? a : b, ordered ? b : a, norm, &strategy, NULL));
  } else if (isfinite(distance)) {
    distance = pd_match(work, x, y, p, norm, &strategy, &matching);
  }
  pd_release(work, mark);
  return distance;
}
