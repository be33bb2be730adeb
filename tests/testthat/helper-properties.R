# Runs `check()` on `cases` seeded random cases. `check()` draws its own input and returns TRUE, or
# a text that says what is wrong. `make fuzz` and `make torture` set the option.
expect_property <- function(check, cases = 50) {
  fuzz <- getOption("pdcompare.fuzz", list(first_seed = 1, seconds = 0))
  cases <- min(cases, fuzz$most_cases)
  until <- proc.time()[["elapsed"]] + fuzz$seconds
  withr::local_preserve_seed()
  failures <- character()
  done <- 0
  while (done < cases || (fuzz$seconds > 0 && proc.time()[["elapsed"]] < until)) {
    seed <- fuzz$first_seed + done
    set.seed(seed)
    outcome <- tryCatch(check(), error = conditionMessage)
    if (!isTRUE(outcome)) failures <- c(failures, paste0("seed ", seed, ": ", toString(outcome)))
    done <- done + 1
  }
  if (!is.null(fuzz$count)) fuzz$count(done, length(failures))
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
