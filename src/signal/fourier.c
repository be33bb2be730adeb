/* Stockham's self-sorting fast Fourier transform, with a pass for each prime factor of a length.
 * A length with a large prime factor becomes a convolution whose length is a power of two, by
 * Bluestein's method. So every length n takes time of the order of n log n. */
#include "signal/fourier.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

typedef pd_complex_number number;

/* A pass costs its prime for each value. Beyond this one, Bluestein's method is cheaper. */
enum { LARGEST_RADIX = 61 };

enum { PRODUCTS_PER_POLL = 1 << 22 }; /* some milliseconds */

static const double HALF_TURN = 3.14159265358979323846;

typedef struct {
  size_t length, inner;   /* the axis's length, and that of the transform which serves it */
  number *root;           /* exp(-2 pi i j / inner) */
  number *chirp, *filter; /* for Bluestein's method: exp(-pi i j^2 / length), and a transform */
} axis_plan;

struct pd_fourier {
  pd_shape shape;
  axis_plan axis[PD_MAX_RANK];
};

static inline number times(number a, number b) {
  return (number){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

static inline number conjugate(number a) {
  return (number){a.re, -a.im};
}

static number clockwise(double half_turns) {
  return (number){cos(HALF_TURN * half_turns), -sin(HALF_TURN * half_turns)};
}

/* The smallest prime factor, or 0 if that is too large for a pass. */
static size_t radix_of(size_t length) {
  for (size_t radix = 2; radix <= LARGEST_RADIX; radix++)
    if (length % radix == 0)
      return radix;
  return 0;
}

/* Turns `width` interleaved transforms of `radix * part` values into `radix` times as many of
 * `part` values. Root `step` is the first root of unity of the longer length. */
static void pass(pd_work *work, const axis_plan *plan, size_t radix, size_t part, size_t width,
                 const number *from, number *to) {
  const size_t step = plan->inner / (radix * part), gap = part * width;
  for (size_t j = 0, products = 0; j < part; j++, from += width, to += radix * width) {
    if (radix == 2) {
      pd_poll_at(work, j);
      const number twiddle = plan->root[j * step];
      for (size_t q = 0; q < width; q++) {
        const number a = from[q], b = from[q + gap];
        to[q] = (number){a.re + b.re, a.im + b.im};
        to[q + width] = times((number){a.re - b.re, a.im - b.im}, twiddle);
      }
      continue;
    }
    for (size_t k = 0; k < radix; k++) {
      if ((products += radix * width) > PRODUCTS_PER_POLL) {
        products = 0;
        pd_poll(work);
      }
      number factor[LARGEST_RADIX];
      for (size_t r = 0, at = k * j * step; r < radix; r++, at += k * part * step)
        factor[r] = plan->root[at -= at >= plan->inner ? plan->inner : 0];
      for (size_t q = 0; q < width; q++) {
        number sum = {0, 0};
        for (size_t r = 0; r < radix; r++) {
          const number term = times(from[q + r * gap], factor[r]);
          sum = (number){sum.re + term.re, sum.im + term.im};
        }
        to[q + k * width] = sum;
      }
    }
  }
}

/* Transforms `width` interleaved lines of the inner length. `spare` has room for as many. */
static void stockham(pd_work *work, const axis_plan *plan, size_t width, number *values,
                     number *spare) {
  const size_t count = plan->inner * width;
  number *from = values, *to = spare;
  for (size_t length = plan->inner; length > 1;) {
    const size_t radix = radix_of(length);
    pass(work, plan, radix, length /= radix, width, from, to);
    number *const done = to;
    to = from;
    from = done;
    width *= radix;
    if (count > PRODUCTS_PER_POLL / LARGEST_RADIX)
      pd_poll(work);
  }
  if (from != values)
    memcpy(values, from, count * sizeof *values);
}

/* The inverse transform is the forward one between two conjugations. */
static void bluestein(pd_work *work, const axis_plan *plan, size_t width, number *lines,
                      number *spare) {
  for (size_t j = 0; j < plan->inner; pd_poll_at(work, j++))
    for (number *at = lines + j * width; at < lines + (j + 1) * width; at++)
      *at = j < plan->length ? times(*at, plan->chirp[j]) : (number){0, 0};
  stockham(work, plan, width, lines, spare);
  for (size_t j = 0; j < plan->inner; pd_poll_at(work, j++))
    for (number *at = lines + j * width; at < lines + (j + 1) * width; at++)
      *at = conjugate(times(*at, plan->filter[j]));
  stockham(work, plan, width, lines, spare);
  for (size_t j = 0; j < plan->length; pd_poll_at(work, j++))
    for (number *at = lines + j * width; at < lines + (j + 1) * width; at++)
      *at = times(conjugate(*at), plan->chirp[j]);
}

static void plan_chirp(pd_work *work, axis_plan *plan) {
  const size_t length = plan->length, inner = plan->inner;
  plan->chirp = PD_NEW(work, number, length);
  plan->filter = PD_NEW_ZERO(work, number, inner);
  for (size_t j = 0; j < length; j++) {
    pd_poll_at(work, j);
    plan->chirp[j] = clockwise((double)((uint64_t)j * j % (2 * length)) / (double)length);
    plan->filter[j] = plan->filter[(inner - j) % inner] =
        times(conjugate(plan->chirp[j]), (number){1 / (double)inner, 0});
  }
  const size_t mark = pd_mark(work);
  stockham(work, plan, 1, plan->filter, PD_NEW(work, number, inner));
  pd_release(work, mark);
}

static axis_plan plan_axis(pd_work *work, size_t length) {
  size_t rest = length;
  while (radix_of(rest))
    rest /= radix_of(rest);
  axis_plan plan = {.length = length, .inner = rest == 1 ? length : 1};
  while (rest > 1 && plan.inner < 2 * length - 1)
    plan.inner *= 2;
  plan.root = PD_NEW(work, number, plan.inner);
  for (size_t j = 0; j < plan.inner; j++) {
    pd_poll_at(work, j);
    plan.root[j] = clockwise(2 * (double)j / (double)plan.inner);
  }
  if (rest > 1)
    plan_chirp(work, &plan);
  return plan;
}

const pd_fourier *pd_new_fourier(pd_work *work, const pd_shape *shape) {
  pd_fourier *const plan = PD_NEW(work, pd_fourier, 1);
  plan->shape = *shape;
  for (int axis = 0; axis < shape->rank; axis++)
    plan->axis[axis] = plan_axis(work, shape->size[axis]);
  return plan;
}

/* Lines are copied out in batches, which stay in the cache and share their roots. */
enum { LINES_PER_BATCH = 16 };

static void transform_axis(pd_work *work, const axis_plan *plan, size_t stride, size_t count,
                           number *values) {
  const size_t mark = pd_mark(work), lines = count / plan->length;
  const size_t most = lines < LINES_PER_BATCH ? lines : LINES_PER_BATCH;
  number *const batch = PD_NEW(work, number, 2 * most * plan->inner);
  for (size_t first = 0; first < lines; first += most) {
    pd_poll(work);
    const size_t width = lines - first < most ? lines - first : most;
    number *start[LINES_PER_BATCH];
    for (size_t q = 0; q < width; q++)
      start[q] = values + (first + q) % stride + (first + q) / stride * stride * plan->length;
    for (size_t j = 0; j < plan->length; pd_poll_at(work, j++))
      for (size_t q = 0; q < width; q++)
        batch[j * width + q] = start[q][j * stride];
    (plan->chirp ? bluestein : stockham)(work, plan, width, batch, batch + most * plan->inner);
    for (size_t j = 0; j < plan->length; pd_poll_at(work, j++))
      for (size_t q = 0; q < width; q++)
        start[q][j * stride] = batch[j * width + q];
  }
  pd_release(work, mark);
}

void pd_transform(pd_work *work, const pd_fourier *plan, pd_complex_number *values) {
  size_t stride = 1;
  for (int axis = 0; axis < plan->shape.rank; stride *= plan->shape.size[axis++])
    transform_axis(work, &plan->axis[axis], stride, pd_node_count(&plan->shape), values);
}
