# Makes tests/testthat/fixtures/results-0.2.3.rds: one result of each class as release 0.2.3 saved
# it. It must be run with that release (commit d88209f), and the file must never be regenerated.
library(pdcompare)
stopifnot(packageVersion("pdcompare") == "0.2.3")

set.seed(1)
ring <- sample_circles(120, 2, noise = 0.1)
blob <- matrix(rnorm(240), 120)
diagrams <- kde_diagram(lapply(rep(1:3, each = 4), function(r) sample_circles(40, r)), 0.4)
groups <- rep(c("a", "b", "c"), each = 4)
fine <- kde_diagram(list(ring, blob), 0.1)
series <- function() c(arima.sim(list(ar = 0.7), 300))
comparison <- pd_compare(ring, blob, 39, seed = 1)
saveRDS(list(
  comparison = comparison,
  summary = summary(comparison),
  wide_comparison = pd_compare(. ~ Species, iris, permutations = 39, seed = 1),
  blend_comparison = pd_compare(cbind(FL, RW, CL, CW, BD) ~ sp, MASS::crabs, permutations = 39,
                                block = 1, seed = 1),
  fitted_comparison = pd_compare(ring, blob, 39, bandwidth = 0.2, seed = 1),
  paired_comparison = pd_compare(extra ~ group, sleep, subject = "ID", permutations = 39, seed = 1),
  series_comparison = pd_compare(series(), series(), 39, seed = 1),
  untested_comparison = pd_compare(c(1, 2, 4), c(2, 3, 9), seed = 1),
  group_test = pd_group_test(diagrams, groups, 39, seed = 1),
  subject_group_test = pd_group_test(diagrams, groups, 39, subject = rep(1:4, 3), seed = 1),
  distance_group_test = pd_group_test(pd_distance(diagrams), groups, 39, seed = 1),
  diagram = diagrams[[1]],
  graph_diagram = kde_diagram(iris[1:4]),
  band = kde_band(ring, replicates = 39, seed = 1),
  graph_band = kde_band(iris[1:4], replicates = 39, block = 1, seed = 1),
  curves = pd_curves(diagrams[1:2], "landscape"),
  grid = kde_grid(ring, 1, 1),
  matching = pd_matching(diagrams[[1]], diagrams[[6]]),
  fit = rst_fit(fine[[1]]),
  wald = rst_wald(rst_fit(fine[[1]]), rst_fit(fine[[2]])),
  table = simulate_table(1, 100, 5, seed = 1)
), "tests/testthat/fixtures/results-0.2.3.rds", compress = "xz")
