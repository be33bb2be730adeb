#' @section Threads and processes:
#' Large jobs use every core that [parallelly::availableCores()] grants.
#' `options(pdcompare.threads = 1)` caps that. A forked child, as in [parallel::mclapply()], uses
#' one thread. Under a [future::plan()] with several workers, batches go to the workers, and this
#' machine's thread count is divided among them, with at least one each. No result depends on the
#' number of threads or workers.
#'
#' @section Vector instructions:
#' AVX2 or AVX-512 code is chosen when the package loads, if the processor has it. The environment
#' variable `PDCOMPARE_SIMD` (`portable`, `avx2` or `avx512`) sets the widest one allowed.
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

simd_targets <- c("portable", "avx2", "avx512")

# Selects the widest vector code up to `most`, and returns the name of the one selected.
select_simd <- function(most = Sys.getenv("PDCOMPARE_SIMD")) {
  simd_targets[.Call(C_select_target, match(most, simd_targets, length(simd_targets)) - 1L) + 1L]
}

.onLoad <- function(libname, pkgname) {
  .Call(C_set_cores, if (parallelly::isForkedChild()) 1L else parallelly::availableCores())
  select_simd()
}
