# Lints every R file and vignette. testthat and the tests' helpers are attached, so that lintr
# knows the names that the tests use.
library(testthat)
library(pdcompare)
helpers <- attach(NULL, name = "helpers")
for (file in Sys.glob(c("tests/testthat/helper-*.R", "inst/bench/timing.R"))) {
  sys.source(file, helpers)
}
files <- list.files(c("R", "tests", "inst", "tools", "data-raw", "vignettes"), "\\.(R|Rmd)$",
                    recursive = TRUE, full.names = TRUE)
lints <- unlist(parallel::mclapply(files, lintr::lint), recursive = FALSE)
for (lint in lints) print(lint)
quit(status = as.integer(length(lints) > 0))
