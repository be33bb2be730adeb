# The grids of the benchmarks, and grid_diagram() and its peers. Each run returns its `seconds` and
# its `pairs`, in our conventions.

parts <- commandArgs(trailingOnly = TRUE)
wanted <- function(part) !length(parts) || part %in% parts

# A few waves across a tilted grid, or independent noise.
new_grid <- function(kind, size) {
  if (kind == "noisy") {
    return(array(runif(prod(size)), size))
  }
  steps <- lapply(size, function(count) seq(0, 1, length.out = count))
  waves <- Map(function(x, pace) sin(pace * x + 1), steps, c(20, 17, 13)[seq_along(size)])
  slopes <- Map(`*`, steps, c(0.5, 0.3, 0.2)[seq_along(size)])
  array(Reduce(outer, waves) + Reduce(function(a, b) outer(a, b, "+"), slopes), size)
}

size_label <- function(size) {
  paste(format(size, big.mark = ",", scientific = FALSE), collapse = " x ")
}

for_grids <- function(size, compare) {
  for (kind in c("smooth", "noisy")) {
    compare(new_grid(kind, size), paste0(size_label(size), ", ", kind))
  }
}

compare <- function(job, input, ours, peer, theirs) {
  stopifnot(identical(ours$pairs, theirs$pairs))
  report(job, input, ours$seconds, peer, theirs$seconds)
}

# The pairs of positive length in a fixed order, with the essential class dying at `last`.
peer_pairs <- function(dimension, birth, death, last = NA) {
  death[death == Inf] <- last
  rows <- order(dimension, birth, death)
  rows <- rows[birth[rows] != death[rows]]
  unname(cbind(dimension, birth, death)[rows, , drop = FALSE])
}

timed <- function(job, time = seconds_of) {
  result <- NULL
  seconds <- time(function() result <<- job())
  list(seconds = seconds, result = result)
}

run_ours <- function(...) {
  run <- timed(function() grid_diagram(...), our_seconds)
  ends <- run$result
  list(seconds = run$seconds, pairs = peer_pairs(ends$dimension, ends$birth, ends$death))
}

run_tda <- function(values, superlevel) {
  run <- timed(function() {
    TDA::gridDiag(FUNvalues = values, sublevel = !superlevel,
                  maxdimension = length(dim(values)) - 1)$diagram
  })
  ends <- unclass(run$result)
  list(seconds = run$seconds,
       pairs = peer_pairs(ends[, 1], ends[, 2 + superlevel], ends[, 3 - superlevel]))
}

# ripserr leaves out the essential class.
run_ripserr <- function(values) {
  run <- timed(function() ripserr::cubical(values))
  ends <- as.data.frame(run$result)
  list(seconds = run$seconds,
       pairs = peer_pairs(c(0, ends$dimension), c(min(values), ends$birth),
                          c(max(values), ends$death)))
}

run_gudhi <- function(values, kind = "vertices") {
  files <- tempfile(c("grid", "pairs"))
  on.exit(unlink(files))
  writeBin(as.double(values), files[1])
  seconds <- as.numeric(run_python("persistence.py", kind, files, dim(values)))
  ends <- matrix(readBin(files[2], "double", file.size(files[2]) / 8), 3)
  list(seconds = seconds, pairs = peer_pairs(ends[1, ], ends[2, ], ends[3, ], max(values)))
}

# The peaks of the density with a bandwidth of 1, in order of birth.
run_tomato <- function(points) {
  files <- tempfile(c("points", "pairs"))
  on.exit(unlink(files))
  writeBin(c(points), files[1])
  seconds <- as.numeric(run_python("persistence.py", "tomato", files, dim(points)))
  ends <- matrix(readBin(files[2], "double", file.size(files[2]) / 8), 3)
  list(seconds = seconds, pairs = t(ends[2:3, order(ends[2, ]), drop = FALSE]))
}
