# Stores what TDA, ripserr and GUDHI return for small grids, for the tests of grid_diagram().
# Run from the top folder, with PDCOMPARE_PYTHON naming a Python that has GUDHI.
target <- file.path(getwd(), "tests/testthat/fixtures/grid-peers.rds")
setwd("inst/bench")
source("timing.R")
source("persistence-peers.R")
seconds_of <- function(job) system.time(job())[["elapsed"]]

set.seed(1)
sizes <- list(17, c(1, 9), c(9, 1), c(2, 11), c(11, 2), c(8, 13), c(13, 8), c(10, 6), c(7, 9),
              c(1, 6, 7), c(6, 1, 7), c(6, 7, 1), c(2, 5, 6), c(5, 2, 2), c(5, 6, 7), c(8, 5, 6))
cases <- Map(function(size, levels) {
  values <- array(as.double(sample(levels, prod(size), TRUE)), size)
  list(
    values = values,
    tda_superlevel = run_tda(values, TRUE)$pairs,
    tda_sublevel = run_tda(values, FALSE)$pairs,
    gudhi = run_gudhi(values)$pairs,
    ripserr = if (length(size) > 1 && all(size > 1)) run_ripserr(values)$pairs
  )
}, rep(sizes, 2), rep(c(4, 999), each = length(sizes)))
saveRDS(cases, target, compress = "xz")
