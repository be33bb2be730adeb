/* The bridge between R and a workspace: the thread count, interrupts, errors and clean-up. */
#include "entry/entry.h"

#include "simd/dispatch.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int usable_cores = 1;
static long loading_process = 0;

/* During an errand, the crew of the call that waits for it. Calls that R makes meanwhile share it,
 * so that there are never more threads than were asked for. */
static pd_crew *lent_crew = NULL;

typedef struct {
  pd_work work;
  SEXP (*body)(pd_work *work, const SEXP *args);
  const SEXP *args;
  SEXP result;
  SEXP unwind; /* where R was jumping when a poll stopped it */
  bool jumped;
  double next_poll;
  const pd_crew *borrowed;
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

/* R answers an interrupt, a time limit or an error with a jump, which waits for the threads. */
static void call_holding_jump(session *current, SEXP (*function)(void *data), void *data) {
  jmp_buf back;
  if (setjmp(back))
    current->jumped = true;
  else
    R_UnwindProtect(function, data, hold_jump, &back, current->unwind);
}

static bool interrupted(void *host) {
  session *const current = host;
  const double now = pd_clock();
  if (!current->jumped && now >= current->next_poll) {
    current->next_poll = now + 0.01;
    call_holding_jump(current, check_interrupt, NULL);
  }
  return current->jumped;
}

static SEXP call_function(void *function) {
  Rf_eval(PROTECT(Rf_lang1(function)), R_BaseEnv);
  UNPROTECT(1);
  return R_NilValue;
}

static void run_errand(pd_work *work, void *function) {
  pd_crew *const lent_before = lent_crew;
  lent_crew = work->crew;
  call_holding_jump(work->host, call_function, function);
  lent_crew = lent_before;
  pd_poll(work);
}

pd_errand pd_read_errand(SEXP function) {
  return (pd_errand){Rf_isNull(function) ? NULL : run_errand, function};
}

static void run_body(pd_work *work, void *context) {
  session *const current = context;
  current->result = current->body(work, current->args);
}

static void end_session(void *context) {
  session *const current = context;
  if (current->work.crew == current->borrowed)
    current->work.crew = NULL;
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
  session current = {.body = body, .args = args, .borrowed = lent_crew};
  current.work = (pd_work){
      .threads = thread_count(), .crew = lent_crew, .interrupted = interrupted, .host = &current};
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

const double *pd_optional_doubles(SEXP values) {
  return Rf_isNull(values) ? NULL : REAL_RO(values);
}

const int *pd_indices(pd_work *work, SEXP indices) {
  if (Rf_isNull(indices))
    return NULL;
  const R_xlen_t count = XLENGTH(indices);
  const int *const from = INTEGER_RO(indices);
  int *const to = PD_NEW(work, int, count);
  for (R_xlen_t i = 0; i < count; i++)
    to[i] = from[i] - 1;
  return to;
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
