/* The bridge between R and a workspace: the thread count, interrupts, errors and clean-up. */
#include "entry/entry.h"

#include "simd/dispatch.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int usable_cores = 1;
static long loading_process = 0;

typedef struct {
  pd_work work;
  SEXP (*body)(pd_work *work, const SEXP *args);
  const SEXP *args;
  SEXP result;
  SEXP unwind; /* where R was jumping when a poll stopped it */
  bool jumped;
  double next_poll;
} session;

static void call_package_function(const char *name) {
  SEXP package = PROTECT(Rf_mkString("pdcompare"));
  SEXP call = PROTECT(Rf_lang1(Rf_install(name)));
  Rf_eval(call, PROTECT(R_FindNamespace(package)));
  UNPROTECT(3);
}

static double threads_option(void) {
  SEXP option = Rf_GetOption1(Rf_install("pdcompare.threads"));
  if (option == R_NilValue)
    return INFINITY;
  const double cap = Rf_isNumeric(option) && Rf_length(option) == 1 ? Rf_asReal(option) : NAN;
  if (!(cap >= 1 && cap == floor(cap)))
    call_package_function("abort_threads_option");
  return cap;
}

/* The settings below are not ours, so one that makes no sense is ignored. */
static double cap_in_text(const char *text) {
  const long cap = text ? strtol(text, NULL, 10) : 0;
  return cap >= 1 ? (double)cap : INFINITY;
}

/* future sets this option in its workers. */
static double cores_option(void) {
  SEXP option = Rf_GetOption1(Rf_install("mc.cores"));
  if (Rf_isString(option))
    return cap_in_text(CHAR(Rf_asChar(option)));
  const double cap = Rf_isNumeric(option) ? Rf_asReal(option) : NAN;
  return cap >= 0 ? fmax(cap, 1) : INFINITY;
}

/* The least of all the caps as they stand now. A forked child leaves the cores to its siblings. */
static int thread_count(void) {
  const double options = fmin(threads_option(), cores_option());
  const double variables =
      fmin(cap_in_text(getenv("OMP_NUM_THREADS")), cap_in_text(getenv("OMP_THREAD_LIMIT")));
  return (long)getpid() == loading_process ? (int)fmin(usable_cores, fmin(options, variables)) : 1;
}

static SEXP check_interrupt(void *unused) {
  (void)unused;
  R_CheckUserInterrupt();
  return R_NilValue;
}

static void hold_jump(void *back, Rboolean jump) {
  if (jump)
    longjmp(*(jmp_buf *)back, 1);
}

/* R answers an interrupt or a time limit with a jump, which must wait for the threads. */
static void check_holding_jump(session *current) {
  jmp_buf back;
  if (setjmp(back))
    current->jumped = true;
  else
    R_UnwindProtect(check_interrupt, NULL, hold_jump, &back, current->unwind);
}

static bool interrupted(void *host) {
  session *const current = host;
  const double now = pd_clock();
  if (!current->jumped && now >= current->next_poll) {
    current->next_poll = now + 0.01;
    check_holding_jump(current);
  }
  return current->jumped;
}

static void run_body(pd_work *work, void *context) {
  session *const current = context;
  current->result = current->body(work, current->args);
}

static void end_session(void *context) {
  session *const current = context;
  pd_work_free(&current->work);
  current->work = (pd_work){0};
}

static SEXP run_session(void *context) {
  session *const current = context;
  const pd_status status = pd_run(&current->work, run_body, current);
  /* R needs memory to raise the error. */
  end_session(current);
  if (current->jumped)
    R_ContinueUnwind(current->unwind);
  if (status != PD_OK)
    call_package_function("abort_no_memory");
  return current->result;
}

SEXP pd_with_work(SEXP (*body)(pd_work *work, const SEXP *args), const SEXP *args) {
  /* R hears no interrupt between its own passes over long vectors, so every call is a chance. */
  R_CheckUserInterrupt();
  session current = {.body = body, .args = args};
  current.work = (pd_work){.threads = thread_count(), .interrupted = interrupted, .host = &current};
  current.unwind = PROTECT(R_MakeUnwindCont());
  SEXP result = R_ExecWithCleanup(run_session, &current, end_session, &current);
  UNPROTECT(1);
  return result;
}

SEXP pd_field(SEXP list, const char *name) {
  SEXP names = Rf_getAttrib(list, R_NamesSymbol);
  for (R_xlen_t i = 0; i < Rf_xlength(names); i++)
    if (strcmp(CHAR(STRING_ELT(names, i)), name) == 0)
      return VECTOR_ELT(list, i);
  return R_NilValue;
}

_Noreturn void pd_refuse_shapes(void) {
  call_package_function("abort_misshapen");
  Rf_error("abort_misshapen() returned");
}

const double *pd_optional_doubles(SEXP values) {
  return Rf_isNull(values) ? NULL : REAL_RO(values);
}

const double *pd_counted_doubles(SEXP values, size_t count) {
  pd_require(Rf_isReal(values) && (size_t)XLENGTH(values) == count);
  return REAL_RO(values);
}

const double *pd_optional_counted(SEXP values, size_t count) {
  return Rf_isNull(values) ? NULL : pd_counted_doubles(values, count);
}

const int *pd_checked_indices(SEXP indices, size_t count, size_t limit) {
  pd_require(TYPEOF(indices) == INTSXP && (size_t)XLENGTH(indices) == count);
  const int *const values = INTEGER_RO(indices);
  bool within = true;
  for (size_t i = 0; i < count; i++)
    within &= (size_t)values[i] - 1 < limit;
  pd_require(within);
  return values;
}

const int *pd_indices(pd_work *work, SEXP indices, size_t count, size_t limit) {
  const int *const from = pd_checked_indices(indices, count, limit);
  int *const to = PD_NEW(work, int, count);
  for (size_t i = 0; i < count; i++)
    to[i] = from[i] - 1;
  return to;
}

size_t pd_total_size(SEXP sizes) {
  pd_require(TYPEOF(sizes) == INTSXP);
  const int *const size = INTEGER_RO(sizes);
  size_t total = 0;
  for (R_xlen_t i = 0, count = XLENGTH(sizes); i < count; i++) {
    pd_require(size[i] >= 0);
    total += (size_t)size[i];
  }
  return total;
}

void pd_store_indices(SEXP to, const int *indices) {
  int *const values = INTEGER(to);
  for (R_xlen_t i = 0, count = XLENGTH(to); i < count; i++)
    values[i] = indices[i] + 1;
}

SEXP pd_doubles(const double *values, size_t count) {
  SEXP copy = Rf_allocVector(REALSXP, (R_xlen_t)count);
  if (count)
    memcpy(REAL(copy), values, count * sizeof *values);
  return copy;
}

SEXP pd_double_matrix(const double *values, int rows, int columns) {
  SEXP copy = Rf_allocMatrix(REALSXP, rows, columns);
  memcpy(REAL(copy), values, (size_t)rows * (size_t)columns * sizeof *values);
  return copy;
}

SEXP set_cores_call(SEXP cores) {
  usable_cores = Rf_asInteger(cores);
  loading_process = (long)getpid();
  return R_NilValue;
}

SEXP check_interrupt_call(void) {
  return check_interrupt(NULL);
}

SEXP thread_count_call(void) {
  return Rf_ScalarInteger(thread_count());
}

SEXP select_target_call(SEXP most) {
  pd_select_target((pd_target)Rf_asInteger(most));
  return Rf_ScalarInteger((int)pd_current_target);
}
