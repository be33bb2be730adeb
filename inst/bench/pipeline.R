# From points to diagrams and bands, beside TDA.
source("timing.R")
set.seed(1)

tda_diagram <- function(x, h, limits) {
  TDA::gridDiag(x, TDA::kde, h = h, lim = limits, by = h / 2, sublevel = FALSE)
}
around <- function(x, h) apply(x, 2, range) + c(-5, 5) * h

expect_same <- function(ours, theirs) {
  gap <- pd_distance(ours, theirs, "bottleneck", dimension = 0:2)
  stopifnot(gap < 1e-10 * ours$birth[1])
}

diagram_row <- function(job, input, x, h) {
  limits <- around(x, h)
  theirs <- NULL
  seconds <- seconds_of(function() theirs <<- tda_diagram(x, h, limits))
  expect_same(kde_diagram(x, h, h / 2, limits), theirs)
  report(job, input, our_seconds(function() kde_diagram(x, h, h / 2, limits)), "TDA", seconds)
}

normal <- function(n, rank) matrix(rnorm(n * rank), n)
diagram_row("Points to 2-D diagram", "unit circle, 100 points", sample_circles(100), 0.1)
diagram_row("Points to 2-D diagram", "unit circle, 1,000 points", sample_circles(1000), 0.1)
diagram_row("Points to 2-D diagram", "unit circle, 30,000 points", sample_circles(30000), 0.1)
diagram_row("Points to 2-D diagram", "radius 3, 1,000 points", sample_circles(1000, 3), 0.1)
diagram_row("Points to 2-D diagram", "radius 3, 30,000 points", sample_circles(30000, 3), 0.1)
diagram_row("Points to 2-D diagram", "normal, 1,000 points", normal(1000, 2), 0.1)
diagram_row("Points to 2-D diagram", "normal, 30,000 points", normal(30000, 2), 0.2)
diagram_row("Points to 2-D diagram", "quakes, 1,000 points", as.matrix(quakes[1:2]), 0.5)
diagram_row("Points to 1-D diagram", "normal, 100 points", normal(100, 1), 0.1)
diagram_row("Points to 1-D diagram", "normal, 100,000 points", normal(1e5, 1), 0.02)
diagram_row("Points to 3-D diagram", "normal, 100 points", normal(100, 3), 0.8)
diagram_row("Points to 3-D diagram", "normal, 3,000 points", normal(3000, 3), 0.6)

limits <- cbind(c(-1.5, 1.5), c(-1.5, 1.5))
nodes <- expand.grid(seq(-1.5, 1.5, 0.05), seq(-1.5, 1.5, 0.05))
for (n in c(100, 10000)) {
  x <- sample_circles(n)
  stopifnot(abs(kde_grid(x, 0.1, 0.05, limits)$values - c(TDA::kde(x, nodes, 0.1))) < 1e-10)
  report("kde_grid()", sprintf("circle, %s points", format(n, big.mark = ",")),
         our_seconds(function() kde_grid(x, 0.1, 0.05, limits)), "TDA",
         seconds_of(function() TDA::kde(x, nodes, 0.1)))
}

for (size in list(c(5, 100), c(20, 1000))) {
  clouds <- replicate(size[1], sample_circles(size[2]), simplify = FALSE)
  theirs <- NULL
  seconds <- seconds_of(function() theirs <<- lapply(clouds, tda_diagram, 0.1, limits))
  Map(expect_same, kde_diagram(clouds, 0.1, 0.05, limits), theirs)
  report("List of clouds",
         sprintf("%d circles of %s points", size[1], format(size[2], big.mark = ",")),
         our_seconds(function() kde_diagram(clouds, 0.1, 0.05, limits)), "TDA", seconds)
}

# Two bootstraps agree only to within their own noise.
for (n in c(100, 1000)) {
  x <- sample_circles(n)
  theirs <- NULL
  seconds <- seconds_of(function() {
    theirs <<- TDA::bootstrapBand(x, TDA::kde, nodes, B = 199, h = 0.1)
  })
  band <- function() kde_band(x, bandwidth = 0.1, limits = limits, replicates = 199)
  stopifnot(abs(attr(band(), "band")$half_width / theirs$width - 1) < 0.2)
  report("kde_band()", sprintf("circle, %s points, 199 resamples", format(n, big.mark = ",")),
         our_seconds(band), "TDA", seconds)
}

for (n in c(50, 50000)) {
  table <- cbind(dimension = rep(0:1, n / 2), birth = runif(n), death = 1 + runif(n))
  stopifnot(pd_distance(table, phutil::as_persistence(table), dimension = 0:1) == 0)
  report("as_pd_diagram()", sprintf("matrix of %s pairs", format(n, big.mark = ",")),
         our_seconds(function() as_pd_diagram(table)), "phutil",
         seconds_of(function() phutil::as_persistence(table)))
}
