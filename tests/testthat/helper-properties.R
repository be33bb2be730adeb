# Runs `check()` on `cases` seeded random cases. `check()` draws its own input and returns TRUE, or
# a text that says what is wrong. `make fuzz` multiplies the cases and moves the seeds.
expect_property <- function(check, cases = 50) {
  cases <- ceiling(cases * as.numeric(Sys.getenv("PDCOMPARE_CASE_FACTOR", "1")))
  first <- as.integer(Sys.getenv("PDCOMPARE_FIRST_SEED", "1"))
  withr::local_preserve_seed()
  failures <- character()
  for (seed in seq(first, length.out = cases)) {
    set.seed(seed)
    outcome <- tryCatch(check(), error = conditionMessage)
    if (!isTRUE(outcome)) failures <- c(failures, paste0("seed ", seed, ": ", toString(outcome)))
  }
  log <- Sys.getenv("PDCOMPARE_CASE_LOG")
  if (nzchar(log)) cat(cases, length(failures), "\n", file = log, append = TRUE)
  testthat::expect(!length(failures), paste(utils::head(failures), collapse = "\n"))
}

# Calls `check()` under each kind of vector code that this processor has.
for_each_simd <- function(check) {
  on.exit(select_simd())
  for (target in simd_targets) {
    if (select_simd(target) == target) check()
  }
}

with_threads <- function(threads, code) withr::with_options(list(pdcompare.threads = threads), code)

expect_refusal <- function(code, pattern, ...) {
  testthat::expect_error(code, pattern, class = "pdcompare_error", ...)
}
