# Lints every R file and vignette. lintr does not follow source(), so the names that the tests and
# the benchmarks share are attached first.
library(testthat)
library(pdcompare)
library(lintr)
helpers <- attach(NULL, name = "helpers")
for (file in Sys.glob(c("tests/testthat/helper-*.R", "inst/bench/*.R"))) {
  for (line in parse(file)) {
    if (rlang::is_call(line, "<-") && is.name(line[[2]])) {
      assign(as.character(line[[2]]), function(...) NULL, helpers)
    }
  }
}
files <- list.files(c("R", "tests", "inst", "tools", "data-raw", "vignettes"), "\\.(R|Rmd)$",
                    recursive = TRUE, full.names = TRUE)
lints <- unlist(parallel::mclapply(files, lint), recursive = FALSE)
for (found in lints) print(found)
quit(status = as.integer(length(lints) > 0))
