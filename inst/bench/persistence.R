# grid_diagram() beside GUDHI, ripserr and TDA, and kde_diagram() in many columns beside ToMATo.
# Arguments pick parts: line, plane, 64, 128, tda, graph.
source("timing.R")
source("persistence-peers.R")
set.seed(1)

if (wanted("line")) {
  for_grids(1e6, function(values, input) {
    compare("1-D grid", input, run_ours(values, FALSE), "GUDHI", run_gudhi(values, "top"))
  })
}

if (wanted("plane")) {
  for_grids(c(1000, 1000), function(values, input) {
    ours <- run_ours(values, FALSE, complex = "pixels")
    compare("2-D grid", input, ours, "GUDHI", run_gudhi(values, "top"))
  })
}

for (side in Filter(wanted, c(64, 128))) {
  for_grids(rep(side, 3), function(values, input) {
    ours <- run_ours(values, FALSE, complex = "cubical")
    compare("3-D grid", input, ours, "GUDHI", run_gudhi(values))
    # ripserr needs over ten seconds for the smaller grid of noise, so it is spared the larger.
    if (side == 64 || endsWith(input, "smooth")) {
      compare("3-D grid", input, ours, "ripserr", run_ripserr(values))
    }
    report("3-D grid, triangulated", input, run_ours(values, FALSE)$seconds)
  })
}

if (wanted("tda")) {
  for (size in list(1e4, c(60, 60), c(300, 300), c(32, 32, 32))) {
    for_grids(size, function(values, input) {
      job <- paste0(length(size), "-D grid, triangulated")
      compare(job, input, run_ours(values), "TDA", run_tda(values, TRUE))
    })
  }
}

# Three normal clusters, eight standard deviations apart.
new_clusters <- function(rows, columns) {
  matrix(rnorm(rows * columns), rows) + 8 * diag(columns)[sample(3, rows, TRUE), ] / sqrt(2)
}

if (wanted("graph")) {
  label <- function(x) paste(format(nrow(x), big.mark = ","), "rows of", ncol(x), "columns")
  for (size in list(c(1000, 10), c(4000, 10), c(4000, 30))) {
    x <- new_clusters(size[1], size[2])
    bandwidth <- attr(kde_diagram(x, max_dimension = 0), "estimate")$bandwidth
    ours <- timed(function() kde_diagram(x, bandwidth, max_dimension = 0), our_seconds)
    theirs <- run_tomato(t(t(x) / bandwidth))
    peaks <- unname(cbind(ours$result$birth, ours$result$death)) * prod(bandwidth)
    stopifnot(all.equal(peaks[order(peaks[, 1]), ] / max(peaks), theirs$pairs / max(peaks)))
    report("Peaks in many columns", label(x), ours$seconds, "ToMATo", theirs$seconds)
  }
  for (rows in c(10000L, 100000L, 1000000L)) {
    x <- new_clusters(rows, 30)
    report("Peaks and rings, defaults", label(x), our_seconds(function() kde_diagram(x)))
  }
}
