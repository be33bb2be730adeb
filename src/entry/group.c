/* Joint losses for R. A design is a list of `costs`, `labels` and `sizes`, as in groups.h. */
#include "entry/group.h"

#include "core/parallel.h"
#include "core/random.h"
#include "distance/groups.h"

#include <string.h>

enum { PERMUTATIONS_PER_TASK = 8 };

typedef struct {
  pd_grouping grouping;
  const int *labels;
  const int *seeds;
  double *losses;
  size_t count;
} design;

static design read_design(SEXP list) {
  SEXP labels = pd_field(list, "labels"), sizes = pd_field(list, "sizes");
  return (design){.grouping = {REAL(pd_field(list, "costs")), (size_t)XLENGTH(labels),
                               INTEGER(sizes), LENGTH(sizes)},
                  .labels = INTEGER(labels)};
}

static SEXP joint_loss_body(pd_work *work, const SEXP *args) {
  const design self = read_design(args[0]);
  return Rf_ScalarReal(pd_joint_loss(work, &self.grouping, self.labels));
}

SEXP joint_loss_call(SEXP list) {
  return pd_with_work(joint_loss_body, (SEXP[]){list});
}

static void permute(pd_work *work, size_t task, void *context) {
  const design *const self = context;
  const size_t items = self->grouping.count, start = task * PERMUTATIONS_PER_TASK;
  int *const labels = PD_NEW(work, int, items);
  for (size_t k = start; k < start + PERMUTATIONS_PER_TASK && k < self->count; k++) {
    pd_stream stream = pd_stream_from(self->seeds + k * PD_STREAM_LENGTH);
    memcpy(labels, self->labels, items * sizeof *labels);
    pd_shuffle(&stream, labels, items, items - 1);
    self->losses[k] = pd_joint_loss(work, &self->grouping, labels);
  }
}

static SEXP permuted_losses_body(pd_work *work, const SEXP *args) {
  design self = read_design(args[0]);
  self.seeds = INTEGER(args[1]);
  self.count = (size_t)XLENGTH(args[1]) / PD_STREAM_LENGTH;
  self.losses = PD_NEW(work, double, self.count);
  pd_parallel_for(work, (self.count + PERMUTATIONS_PER_TASK - 1) / PERMUTATIONS_PER_TASK,
                  Rf_asReal(pd_field(args[0], "seconds")) * (double)self.count, permute, &self);
  return pd_doubles(self.losses, self.count);
}

SEXP permuted_losses_call(SEXP list, SEXP streams) {
  return pd_with_work(permuted_losses_body, (SEXP[]){list, streams});
}

static SEXP all_losses_body(pd_work *work, const SEXP *args) {
  const design self = read_design(args[0]);
  const size_t room = (size_t)Rf_asReal(args[1]);
  double *const losses = PD_NEW(work, double, room);
  return pd_doubles(losses, pd_all_joint_losses(work, &self.grouping, losses, room));
}

SEXP all_losses_call(SEXP list, SEXP count) {
  return pd_with_work(all_losses_body, (SEXP[]){list, count});
}
