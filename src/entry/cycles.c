/* Representative cycles for R. Each image also has `pairs`: a list of each one's `dimension` and of
 * its `birth` and `death` nodes, counted from 1. The death of an essential class is 0. */
#include "entry/cycles.h"

#include "entry/persistence.h"
#include "entry/shapes.h"
#include "persistence/cycles.h"

/* A rough time, from which a parallel loop decides whether threads pay. */
static const double SECONDS_PER_NODE = 1e-7;

typedef struct {
  pd_image image;
  const pd_chosen_pair *pairs;
  size_t count;
  pd_cycles cycles;
} request;

static request read_request(pd_work *work, SEXP image, pd_filtration filtration) {
  request job = {.image = pd_read_image(image, filtration)};
  const pd_shape *const shape = &job.image.shape;
  pd_require(pd_squeeze(shape).rank == shape->rank && pd_torus_fits(shape));
  SEXP list = pd_field(image, "pairs");
  SEXP dimensions = pd_require_field(list, "dimension", INTSXP, PD_ANY_LENGTH);
  const R_xlen_t count = XLENGTH(dimensions);
  const int *const dimension = INTEGER_RO(dimensions), nodes = (int)pd_node_count(shape);
  const int *const birth = INTEGER_RO(pd_require_field(list, "birth", INTSXP, count));
  const int *const death = INTEGER_RO(pd_require_field(list, "death", INTSXP, count));
  pd_chosen_pair *const pairs = PD_NEW(work, pd_chosen_pair, (size_t)count);
  for (R_xlen_t i = 0; i < count; i++) {
    pd_require(birth[i] >= 1 && birth[i] <= nodes && death[i] >= 0 && death[i] <= nodes);
    pairs[i] = (pd_chosen_pair){dimension[i], birth[i] - 1, death[i] - 1};
  }
  job.pairs = pairs;
  job.count = (size_t)count;
  return job;
}

static void keep_cycles(pd_work *work, size_t item, void *context) {
  request *const job = (request *)context + item;
  job->cycles = pd_find_cycles(work, &job->image, job->pairs, job->count);
  job->cycles.nodes = pd_keep(work, job->cycles.nodes, job->cycles.count, sizeof(pd_cycle_node));
}

/* Integer columns, counted from 1: the pair, the piece, and the place along each axis. */
static SEXP cycles_to_r(pd_work *work, const request *job) {
  SEXP columns = PROTECT(Rf_allocVector(VECSXP, 2 + job->image.shape.rank));
  const pd_cycle_node *const nodes = job->cycles.nodes;
  for (int j = 0; j < Rf_length(columns); j++) {
    pd_poll(work);
    int *const to =
        INTEGER(SET_VECTOR_ELT(columns, j, Rf_allocVector(INTSXP, (R_xlen_t)job->cycles.count)));
    for (size_t i = 0; i < job->cycles.count; i++)
      to[i] = 1 + (j == 0 ? nodes[i].pair : j == 1 ? nodes[i].piece : nodes[i].place[j - 2]);
  }
  UNPROTECT(1);
  return columns;
}

static SEXP cycles_body(pd_work *work, const SEXP *args) {
  const R_xlen_t count = XLENGTH(pd_require_vector(args[0], VECSXP, PD_ANY_LENGTH));
  request *const jobs = PD_NEW(work, request, (size_t)count);
  double nodes = 0;
  for (R_xlen_t i = 0; i < count; i++) {
    jobs[i] = read_request(work, VECTOR_ELT(args[0], i), pd_read_filtration(args[1]));
    nodes += (double)pd_node_count(&jobs[i].image.shape);
  }
  pd_parallel_for(work, (size_t)count, SECONDS_PER_NODE * nodes, keep_cycles, jobs);
  SEXP result = PROTECT(Rf_allocVector(VECSXP, count));
  for (R_xlen_t i = 0; i < count; i++)
    SET_VECTOR_ELT(result, i, cycles_to_r(work, &jobs[i]));
  UNPROTECT(1);
  return result;
}

SEXP cycles_call(SEXP images, SEXP filtration) {
  return pd_with_work(cycles_body, (SEXP[]){images, filtration});
}
