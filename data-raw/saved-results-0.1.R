# Makes tests/testthat/fixtures/results-0.1.0.rds: one result of each class as release 0.1.0 saved
# it. It must be run with that release (commit 6463649), and the file must never be regenerated.
library(pdcompare)
stopifnot(packageVersion("pdcompare") == "0.1.0")

set.seed(1)
ring <- sample_circles(60, 2, noise = 0.1)
blob <- matrix(rnorm(120), 60)
diagrams <- kde_diagram(lapply(rep(1:2, each = 5), function(r) sample_circles(40, r)), 0.4)
fine <- kde_diagram(list(ring, blob), 0.1)
saveRDS(list(
  comparison = pd_compare(ring, blob, 39, seed = 1),
  fitted_comparison = pd_compare(ring, blob, 39, bandwidth = 0.1, seed = 1),
  line_comparison = pd_compare(rnorm(40), rnorm(40), 39, seed = 1),
  untested_comparison = pd_compare(c(1, 2, 4), c(2, 3, 9), seed = 1),
  block_comparison = pd_compare(ring, blob, 39, block = 5, seed = 1),
  group_test = pd_group_test(diagrams, rep(c("a", "b"), each = 5), 39, dimension = 0:1, seed = 1),
  exact_group_test = pd_group_test(diagrams, rep(c("a", "b"), each = 5)),
  diagram = diagrams[[1]],
  band = kde_band(ring, replicates = 39, seed = 1),
  grid = kde_grid(ring, 1, 1),
  matching = pd_matching(diagrams[[1]], diagrams[[6]]),
  fit = rst_fit(fine[[1]]),
  wald = rst_wald(rst_fit(fine[[1]]), rst_fit(fine[[2]])),
  table = simulate_table(1, 100, 5, seed = 1)
), "tests/testthat/fixtures/results-0.1.0.rds", compress = "xz")
