# The paper's whole study, beside TDA.
source("timing.R")
set.seed(1)

# TDA would take most of a day, so its time is extrapolated: it is linear in n, and is measured for
# one pair of each example at two sizes. It covers the diagrams and distances, and no RST fit.
tda_pair_seconds <- function(example, n) {
  shapes <- pdcompare:::paper_shapes[unlist(pdcompare:::paper_examples[example, c("x", "y")])]
  seconds_of(function() {
    pair <- lapply(shapes, function(shape) {
      x <- do.call(sample_circles, c(n = n, shape))
      TDA::gridDiag(x, TDA::kde, h = 0.1, lim = apply(x, 2, range) + c(-0.5, 0.5), by = 0.05,
                    sublevel = FALSE, maxdimension = 0)$diagram
    })
    c(TDA::bottleneck(pair[[1]], pair[[2]], 0), TDA::wasserstein(pair[[1]], pair[[2]], 2, 0))
  })
}
tda_study <- 1000 * sum(vapply(1:7, function(example) {
  ends <- c(tda_pair_seconds(example, 100), tda_pair_seconds(example, 3000))
  sum(ends[1] + diff(ends) * (paper_sizes - 100) / 2900)
}, 0))
study <- NULL
seconds <- our_seconds(function() study <<- simulate_table(seed = 2020))
stopifnot(all.equal(study, reproduced_tables, check.attributes = FALSE, tolerance = 0.01))
report("The paper's whole study", "77 rows of 1,000 pairs", seconds, "TDA, extrapolated", tda_study)
