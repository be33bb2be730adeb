# Periodic grids, cycles, means, vectors and the test of signal, beside GUDHI, TDA and TDAvec.
# Arguments pick parts: periodic, cycles, mean, vectors, signal.
source("timing.R")
source("persistence-peers.R")
source("distance-diagrams.R")
set.seed(1)

if (wanted("periodic")) {
  for (size in list(c(100, 100), c(500, 500), rep(16, 3), rep(64, 3))) {
    for_grids(size, function(values, input) {
      ours <- run_ours(values, FALSE, complex = "pixels", periodic = TRUE)
      compare("Periodic grid", input, ours, "GUDHI", run_gudhi(values, "periodic"))
    })
  }
}

# Both sides find the diagram and a cycle for every loop and void. TDA has no extents of components.
if (wanted("cycles")) {
  for (size in list(c(60, 60), c(300, 300), rep(16, 3), rep(32, 3))) {
    for_grids(size, function(values, input) {
      ours <- timed(time = our_seconds, function() {
        diagram <- grid_diagram(values)
        pd_cycles(values, diagram[diagram$dimension > 0, ])
      })
      theirs <- timed(function() {
        TDA::gridDiag(FUNvalues = values, lim = rbind(1, size), by = 1, sublevel = FALSE,
                      maxdimension = length(size) - 1, library = "Dionysus", location = TRUE)
      })
      stopifnot(length(unique(ours$result$pair)) == sum(theirs$result$diagram[, 1] > 0))
      report("Cycles", input, ours$seconds, "TDA", theirs$seconds)
    })
  }
}

gudhi_summary <- function(kind, diagrams, rows, settings) {
  files <- tempfile(c("diagrams", "result"))
  on.exit(unlink(files))
  writeBin(as.double(c(length(diagrams), vapply(diagrams, nrow, 0L), unlist(diagrams))), files[1])
  seconds <- as.numeric(run_python("toolbox.py", kind, files, sprintf("%.17g", settings)))
  values <- readBin(files[2], "double", file.size(files[2]) / 8)
  list(seconds = seconds, result = matrix(values, if (is.na(rows)) length(values) / 2 else rows))
}

list_label <- function(count, points) {
  paste(format(count, big.mark = ","), "diagrams of", format(points, big.mark = ","), "points")
}

# Each makes `count` diagrams of `n` points.
mean_kinds <- list(
  "spread out" = function(count, n) replicate(count, spread_out(n), simplify = FALSE),
  "at the diagonal" = function(count, n) {
    replicate(count, bars(runif(n), 0.1 * rexp(n)), simplify = FALSE)
  },
  "noisy copies" = function(count, n) {
    shared <- spread_out(n)
    replicate(count, t(apply(shared + rnorm(2 * n, 0, 0.02), 1, sort)), simplify = FALSE)
  }
)

if (wanted("mean")) {
  for (size in list(c(10, 20), c(50, 100), c(10, 500))) {
    for (kind in names(mean_kinds)) {
      diagrams <- lapply(mean_kinds[[kind]](size[1], size[2]), unname)
      ours <- timed(function() pd_mean(diagrams), our_seconds)
      theirs <- gudhi_summary("mean", diagrams, NA, 0)
      share <- attr(ours$result, "variance") /
        mean(pd_distance(list(theirs$result), diagrams, norm = 2)^2)
      input <- sprintf("%s, %s (variance %.3f of GUDHI's)", list_label(size[1], size[2]), kind,
                       share)
      report("Mean diagram", input, ours$seconds, "GUDHI", theirs$seconds)
    }
  }
}

# TDAvec's function for one diagram. Its images are means over pixels, and so are other numbers.
tdavec_job <- function(grid) {
  if (grid$type == "image") {
    borders <- lapply(grid[c("levels", "lifetimes")], pdcompare:::cell_borders)
    return(function(x) {
      x[, 3] <- x[, 3] - x[, 2]
      TDAvec::computePersistenceImage(x, 0, borders[[1]], borders[[2]], grid$bandwidth[1])
    })
  }
  compute <- getExportedValue("TDAvec", c(landscape = "computePersistenceLandscape",
                                          betti = "computeBettiCurve",
                                          silhouette = "computePersistenceSilhouette")[[grid$type]])
  if (grid$type == "landscape") function(x) compute(x, 0, grid$levels, k = 3) else
    function(x) compute(x, 0, grid$levels, evaluate = "points")
}

time_vectors <- function(type, pairs, input) {
  diagrams <- lapply(pairs, as_pd_diagram)
  tables <- lapply(pairs, function(x) cbind(0, x))
  ours <- timed(function() pd_vectors(diagrams, type, bandwidth = 0.05), our_seconds)
  grid <- attr(ours$result, "grid")$H0
  axes <- grid[intersect(c("levels", "lifetimes"), names(grid))]
  gudhi <- gudhi_summary(type, pairs, length(pairs),
                         c(sapply(axes, function(x) c(length(x), range(x))), 0.05))
  job <- tdavec_job(grid)
  tdavec <- timed(function() t(vapply(tables, job, numeric(ncol(ours$result)))))
  scale <- if (type %in% c("landscape", "silhouette")) sqrt(2) else 1
  agrees <- function(theirs) max(abs(theirs - ours$result)) < 1e-9 * max(theirs)
  stopifnot(agrees(gudhi$result / scale), type == "image" || agrees(tdavec$result))
  seconds <- c(GUDHI = gudhi$seconds, TDAvec = tdavec$seconds)
  report(paste("Vectors,", type), input, ours$seconds, names(which.min(seconds)), min(seconds))
}

if (wanted("vectors")) {
  for (size in list(c(50, 20), c(1000, 100), c(20, 10000))) {
    pairs <- replicate(size[1], spread_out(size[2]), simplify = FALSE)
    for (type in c("landscape", "betti", "silhouette", "image")) {
      time_vectors(type, pairs, list_label(size[1], size[2]))
    }
  }
}

if (wanted("signal")) {
  for (size in list(1000, c(64, 64), c(509, 509), rep(32, 3))) {
    values <- new_grid("noisy", size)
    report("Signal, 199 replicates", size_label(size), our_seconds(function() pd_signal(values)))
  }
}
