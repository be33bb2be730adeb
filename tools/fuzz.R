# Runs the tests' properties on fresh seeds, round after round, until enough cases have passed.
#
#   Rscript tools/fuzz.R [cases] [first round] [pattern of test files]
arguments <- c(commandArgs(trailingOnly = TRUE), NA, NA, NA)
target <- if (is.na(arguments[1])) 1e6 else as.numeric(arguments[1])
round <- if (is.na(arguments[2])) 1 else as.numeric(arguments[2])
files <- list.files("tests/testthat", "^test-", full.names = TRUE)
files <- Filter(function(file) any(grepl("expect_property", readLines(file))), files)
if (!is.na(arguments[3])) files <- grep(arguments[3], files, value = TRUE)
filter <- paste0("^(", paste(sub(".*test-(.*)\\.R", "\\1", files), collapse = "|"), ")$")

totals <- c(cases = 0, failures = 0)
while (totals[["cases"]] < target) {
  options(pdcompare.threads = 1, pdcompare.fuzz = list(
    first_seed = 1e6 * round, seconds = 4,
    count = function(cases, failures) totals <<- totals + c(cases, failures)
  ))
  testthat::test_dir("tests/testthat", filter, reporter = "summary", package = "pdcompare",
                     load_package = "installed", stop_on_failure = FALSE)
  message(sprintf("After round %d: %.0f cases, %.0f failures", round, totals[1], totals[2]))
  round <- round + 1
}
quit(status = as.integer(totals[["failures"]] > 0))
