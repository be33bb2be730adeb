/* One replicate is one task, sampling included, so that no thread waits for random numbers. */
#include "batch/study.h"

#include "core/parallel.h"
#include "core/random.h"
#include "kde/scan.h"

size_t pd_circle_points(const pd_circles *circles) {
  size_t points = 0;
  for (size_t c = 0; c < circles->count; c++)
    points += (size_t)circles->size[c];
  return points;
}

void pd_place_on_circles(const pd_circles *circles, double *x, double *y) {
  PD_DISPATCH(pd_unit_circle)(x, y, pd_circle_points(circles));
  for (size_t c = 0, first = 0; c < circles->count; first += (size_t)circles->size[c++]) {
    const double radius = circles->radius[c];
    const double centre_x = circles->centre_x[c], centre_y = circles->centre_y[c];
    for (size_t i = first; i < first + (size_t)circles->size[c]; i++) {
      x[i] = centre_x + radius * x[i];
      y[i] = centre_y + radius * y[i];
    }
  }
}

static void draw_circles(pd_work *work, pd_stream *stream, pd_sample *sample) {
  const size_t count = pd_circle_points(&sample->circles);
  double *const x = PD_NEW(work, double, count), *const y = PD_NEW(work, double, count);
  pd_stream local = *stream;
  for (size_t i = 0; i < count; i++)
    x[i] = pd_uniform(&local);
  *stream = local;
  pd_place_on_circles(&sample->circles, x, y);
  sample->cloud = (pd_cloud){count, {x, y}, NULL};
  kde_lattice *const lattice = &sample->lattice;
  for (int a = 0; a < 2; a++)
    if (!lattice->shape.size[a]) {
      const pd_range range = pd_scan(work, sample->cloud.coordinate[a], count);
      const pd_extent extent =
          pd_cover(range.low, range.high, lattice->bandwidth[a], lattice->spacing[a]);
      lattice->origin[a] = extent.origin;
      lattice->shape.size[a] = (size_t)extent.size;
    }
}

typedef struct {
  const pd_sample *samples;
  const int *streams;
  const pd_comparison *comparison;
  double *statistics;
} study;

static void run_replicate(pd_work *work, size_t item, void *context) {
  const study *const job = context;
  pd_stream stream = {{0}};
  if (job->streams)
    stream = pd_stream_from(job->streams + item * PD_STREAM_LENGTH);
  pd_diagram diagrams[2];
  for (size_t side = 0; side < 2; side++) {
    pd_sample sample = job->samples[job->streams ? side : 2 * item + side];
    if (job->streams)
      draw_circles(work, &stream, &sample);
    diagrams[side] =
        pd_kde_diagram(work, &sample.cloud, &sample.lattice, &job->comparison->filtration);
  }
  pd_compare_diagrams(work, diagrams, job->comparison,
                      job->statistics + item * pd_statistic_count(job->comparison));
}

void pd_run_study(pd_work *work, const pd_sample *samples, const int *streams, size_t replicates,
                  const pd_comparison *comparison, double *statistics) {
  const double least_seconds_each = 1e-4;
  study job = {.samples = samples, .streams = streams, .comparison = comparison};
  job.statistics = statistics;
  pd_parallel_for(work, replicates, least_seconds_each * (double)replicates, run_replicate, &job);
}
