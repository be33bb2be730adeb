# grid_diagram() and its peers. Each returns its `seconds` and its `pairs`, in our conventions.

# The pairs of positive length in a fixed order, with the essential class dying at `last`.
peer_pairs <- function(dimension, birth, death, last = NA) {
  death[is.infinite(death)] <- last
  rows <- order(dimension, birth, death)
  rows <- rows[birth[rows] != death[rows]]
  unname(cbind(dimension, birth, death)[rows, , drop = FALSE])
}

timed <- function(job) {
  result <- NULL
  seconds <- seconds_of(function() result <<- job())
  list(seconds = seconds, result = result)
}

run_ours <- function(...) {
  run <- timed(function() grid_diagram(...))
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

# GUDHI's fast path in the plane puts the values on squares. By duality its pairs are those of the
# opposite filtration on nodes, inside a high border, with dimensions and ends exchanged.
pairs_on_squares <- function(values) {
  framed <- array(max(values), dim(values) + 2)
  framed[seq_len(nrow(values)) + 1, seq_len(ncol(values)) + 1] <- values
  dual <- grid_diagram(framed, complex = "cubical")[-1, ]
  peer_pairs(1 - dual$dimension, dual$death, dual$birth)
}
