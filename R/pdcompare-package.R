#' @section Where to start:
#' [pd_compare()] compares groups of rows, and [pd_group_test()] groups of persistence diagrams.
#' `vignette("pdcompare")` explains both, and assumes no topology.
#'
#' @section Threads and processes:
#' Large jobs run on threads on Linux, macOS and Windows alike, and use every core that
#' [parallelly::availableCores()] grants. The options `pdcompare.threads` and `mc.cores` and the
#' environment variables `OMP_NUM_THREADS` and `OMP_THREAD_LIMIT` each cap that, and are read at
#' each call. So inside your own futures, where `mc.cores` is 1, each worker uses one thread, as
#' does a forked child of [parallel::mclapply()].
#'
#' Under a [future::plan()] with several workers, batches go to the workers, and this machine's
#' thread count is divided among them, with at least one each. No result depends on the number of
#' threads or workers.
#'
#' @section Progress:
#' In an interactive session, a job that lasts more than two seconds shows a progress bar.
#' `options(progressr.enable = FALSE)` hides it, and `TRUE` shows it in scripts too. Inside
#' [progressr::with_progress()], or after `progressr::handlers(global = TRUE)`, the job reports to
#' your handlers instead, and a bar of your own that is under way carries on undisturbed.
#'
#' @section Vector instructions:
#' | Platform | Code |
#' |---|---|
#' | Linux and macOS on Intel or AMD | AVX-512 or AVX2 if the processor has it; else portable |
#' | Windows on Intel or AMD | Portable, with SSE2 |
#' | Apple silicon and other 64-bit Arm | Portable, with NEON |
#' | Any other | Portable, in plain C |
#'
#' The portable code works on 16 bytes at a time, AVX2 on 32 and AVX-512 on 64. The choice is made
#' when the package loads, and the environment variable `PDCOMPARE_SIMD` (`portable`, `avx2` or
#' `avx512`) sets the widest one allowed. Results agree to rounding.
#'
#' @section Errors:
#' Every error that the package raises has the class `pdcompare_error`.
#' @keywords internal
#' @useDynLib pdcompare, .registration = TRUE, .fixes = "C_"
"_PACKAGE"

#' @importFrom generics tidy
#' @export
generics::tidy

#' @importFrom generics glance
#' @export
generics::glance

#' @importFrom generics augment
#' @export
generics::augment

simd_targets <- c("portable", "avx2", "avx512")

# Selects the widest vector code up to `most`, and returns the name of the one selected.
select_simd <- function(most = Sys.getenv("PDCOMPARE_SIMD")) {
  simd_targets[.Call(C_select_target, match(most, simd_targets, length(simd_targets)) - 1L) + 1L]
}

# `mc.cores` is left out here because C reads it at each call, and it may yet be raised.
machine_cores <- function() {
  old <- options(mc.cores = NULL)
  on.exit(options(old))
  if (parallelly::isForkedChild()) 1L else parallelly::availableCores()
}

.onLoad <- function(libname, pkgname) {
  .Call(C_set_cores, machine_cores())
  select_simd()
}
