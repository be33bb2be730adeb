# The RST model: fits, the choice of k, and replicates. No other package fits it, so the peer is
# the tests' R twin. Arguments pick parts: paper, growth, shapes, model.
source("timing.R")
source("../../tests/testthat/helper-rst.R")
parts <- commandArgs(trailingOnly = TRUE)
wanted <- function(part) !length(parts) || part %in% parts
set.seed(1)

# The twin's time grows with the square of the size, so it is timed on small diagrams only.
time_fit <- function(diagram, label, k = 3) {
  fit <- rst_fit(diagram, k)
  ours <- our_seconds(function() rst_fit(diagram, k))
  input <- sprintf("%s, %d points (%.1f us each)", label, nobs(fit), 1e6 * ours[1] / nobs(fit))
  if (nobs(fit) > 200) {
    scaled <- rst_fit(3 * cbind(fit$birth, fit$death), k)
    stopifnot(theta_gap(fit, scaled, 3) < 0.03)
    return(report("RST fit", input, ours))
  }
  theirs <- system.time(twin <- twin_rst_fit(fit$birth, fit$death, k))[["elapsed"]]
  stopifnot(theta_gap(fit, list(coefficients = twin)) < 0.03)
  report("RST fit", input, ours, "R twin", theirs)
}

circle_diagram <- function(n, radius) kde_diagram(sample_circles(n, radius), 0.1, 0.05)

if (wanted("paper")) {
  time_fit(circle_diagram(1000, 1), "unit circle")
  time_fit(circle_diagram(1000, 3), "circle of radius 3")
  time_fit(circle_diagram(30000, 4), "circle of radius 4")
}

if (wanted("growth")) {
  for (n in c(20, 200, 2000, 20000, 200000)) time_fit(rst_shapes$near_diagonal(n), "near diagonal")
}

if (wanted("shapes")) {
  for (shape in c("uniform", "heavy_tails", "flat", "outlier", "repeats", "many_scales")) {
    time_fit(rst_shapes[[shape]](20000), sub("_", " ", shape))
  }
}

if (wanted("model")) {
  for (n in c(50, 5000)) {
    diagram <- as_pd_diagram(rst_shapes$near_diagonal(n))
    fit <- rst_fit(diagram)
    stopifnot(AIC(rst_select(diagram)) <= AIC(fit), attr(simulate(fit), "acceptance") > 0.5)
    report("RST choice of k", sprintf("k = 1 to 5, %d points", n),
           our_seconds(function() rst_select(diagram)))
    report("RST replicates", sprintf("20 replicates of %d points", n),
           our_seconds(function() simulate(fit, 20)))
  }
}
