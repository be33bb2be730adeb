/* R's L'Ecuyer-CMRG generator, for threads.
 *
 * R seeds one stream for each replicate on the main thread. The replicate's thread then draws the
 * very numbers that runif() would draw from that stream, so no thread waits for the main one. */
#ifndef PD_RANDOM_H
#define PD_RANDOM_H

#include <stddef.h>
#include <stdint.h>

enum { PD_STREAM_LENGTH = 6 };

typedef struct {
  int64_t state[PD_STREAM_LENGTH];
} pd_stream;

/* `seed` is .Random.seed without its first element. */
static inline pd_stream pd_stream_from(const int *seed) {
  pd_stream stream;
  for (int i = 0; i < PD_STREAM_LENGTH; i++)
    stream.state[i] = (uint32_t)seed[i];
  return stream;
}

/* Strictly between 0 and 1. */
static inline double pd_uniform(pd_stream *stream) {
  const int64_t m1 = 4294967087, m2 = 4294944443;
  int64_t *const s = stream->state;
  const int64_t first = (int64_t)((uint64_t)(1403580 * s[1] + 810728 * (m1 - s[0])) % m1);
  const int64_t second = (int64_t)((uint64_t)(527612 * s[5] + 1370589 * (m2 - s[3])) % m2);
  *stream = (pd_stream){{s[1], s[2], first, s[4], s[5], second}};
  return (double)(first - second + (first > second ? 0 : m1)) * 2.328306549295727688e-10;
}

/* One of 0 to count - 1, each with the same chance to within count / 2^32 of that chance. */
static inline size_t pd_random_index(pd_stream *stream, size_t count) {
  return (size_t)(pd_uniform(stream) * (double)count);
}

#endif
