/* Phase randomisation (Theiler and others, Physica D 58, 1992).
 *
 * The transform of a real image at frequency -k is the conjugate of that at k, so each such pair
 * draws one uniform phase, in the order of the nodes. A frequency that is its own opposite gets a
 * random sign, and frequency 0 keeps the mean. Two real copies are the real and imaginary parts of
 * one complex transform. The values are first centred and divided by their largest magnitude, so
 * that no sum overflows or loses the small differences. */
#include "signal/surrogates.h"

#include "core/parallel.h"
#include "core/random.h"
#include "signal/fourier.h"

#include <math.h>

static const double FULL_TURN = 6.28318530717958647693;

typedef struct {
  const pd_image *image;
  const pd_fourier *plan;
  double *amplitude; /* over the number of nodes */
  double mean, scale;
  const int *streams;
  pd_diagram *diagrams;
} source;

static void find_amplitudes(pd_work *work, source *job) {
  const size_t count = pd_node_count(&job->image->shape);
  double *const values = job->amplitude = pd_image_values(work, job->image);
  for (size_t i = 0; i < count; pd_poll_at(work, i++))
    job->mean += (values[i] - values[0]) / (double)count;
  job->mean += values[0];
  for (size_t i = 0; i < count; pd_poll_at(work, i++))
    job->scale = fmax(job->scale, fabs(values[i] - job->mean));
  const size_t mark = pd_mark(work);
  pd_complex_number *const spectrum = PD_NEW(work, pd_complex_number, count);
  for (size_t i = 0; i < count; pd_poll_at(work, i++))
    spectrum[i] = (pd_complex_number){job->scale > 0 ? (values[i] - job->mean) / job->scale : 0, 0};
  pd_transform(work, job->plan, spectrum);
  for (size_t i = 0; i < count; i++) {
    pd_poll_at(work, i);
    job->amplitude[i] = hypot(spectrum[i].re, spectrum[i].im) / (double)count;
  }
  pd_release(work, mark);
}

static pd_complex_number random_coefficient(pd_stream *stream, double amplitude, bool real) {
  const double uniform = pd_uniform(stream), phase = FULL_TURN * uniform;
  if (real)
    return (pd_complex_number){uniform < 0.5 ? amplitude : -amplitude, 0};
  return (pd_complex_number){amplitude * cos(phase), amplitude * sin(phase)};
}

/* The spectrum of one copy plus i times that of the other. */
static void draw_spectra(pd_work *work, const source *job, pd_stream stream,
                         pd_complex_number *spectrum) {
  const size_t *const size = job->image->shape.size;
  spectrum[0] = (pd_complex_number){0, 0};
  for (size_t row = 0, node = 0; row < size[1] * size[2]; row++) {
    const size_t y = (size[1] - row % size[1]) % size[1], z = (size[2] - row / size[1]) % size[2];
    for (size_t x = 0; x < size[0]; x++, node++) {
      pd_poll_at(work, node);
      const size_t opposite = (x ? size[0] - x : 0) + size[0] * (y + size[1] * z);
      if (node == 0 || opposite < node)
        continue;
      const pd_complex_number a =
          random_coefficient(&stream, job->amplitude[node], opposite == node);
      const pd_complex_number b =
          random_coefficient(&stream, job->amplitude[node], opposite == node);
      spectrum[node] = (pd_complex_number){a.re - b.im, a.im + b.re};
      spectrum[opposite] = (pd_complex_number){a.re + b.im, b.re - a.im};
    }
  }
}

/* Keeps the essential classes, and each pair that is born earlier than every longer one. `sign`
 * makes the levels rise. */
static void keep_records(pd_pairs *pairs, double sign) {
  double earliest = INFINITY;
  size_t kept = pairs->essential;
  for (size_t i = kept; i < pairs->count; i++) {
    if (sign * pairs->birth[i] >= earliest)
      continue;
    earliest = sign * pairs->birth[i];
    pairs->birth[kept] = pairs->birth[i];
    pairs->death[kept] = pairs->death[i];
    pairs->birth_node[kept] = pairs->birth_node[i];
    pairs->death_node[kept++] = pairs->death_node[i];
  }
  pairs->count = kept;
}

static void keep_two_diagrams(pd_work *work, size_t item, void *context) {
  const source *const job = context;
  const size_t count = pd_node_count(&job->image->shape);
  pd_complex_number *const both = PD_NEW(work, pd_complex_number, count);
  draw_spectra(work, job, pd_stream_from(job->streams + item * PD_STREAM_LENGTH), both);
  pd_transform(work, job->plan, both);
  double *const values = PD_NEW(work, double, count);
  pd_image copy = *job->image;
  copy.cells = values;
  copy.type = PD_DOUBLES;
  for (size_t part = 0, mark = pd_mark(work); part < 2; part++, pd_release(work, mark)) {
    for (size_t i = 0; i < count; pd_poll_at(work, i++))
      values[i] = job->mean + job->scale * (part ? both[i].im : both[i].re);
    const pd_diagram diagram = pd_image_diagram(work, &copy, NULL);
    for (int d = 0; d < diagram.dimensions; d++)
      keep_records(&diagram.dimension[d], copy.filtration.superlevel ? -1 : 1);
    job->diagrams[2 * item + part] = pd_keep_diagram(work, &diagram);
  }
}

const pd_diagram *pd_surrogate_diagrams(pd_work *work, const pd_image *image, const int *streams,
                                        size_t count, double seconds) {
  source job = {.image = image, .streams = streams};
  job.diagrams = PD_NEW(work, pd_diagram, 2 * count);
  job.plan = pd_new_fourier(work, &image->shape);
  find_amplitudes(work, &job);
  pd_parallel_for(work, count, seconds * (double)count, keep_two_diagrams, &job);
  return job.diagrams;
}
