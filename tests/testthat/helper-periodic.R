# Slow twins for periodic grids and for cycles. A periodic complex is the quotient of an ordinary
# one that has one more node along each periodic axis.

# A complex as in helper-persistence.R. Each cell also has the indices of its `corners`.
twin_torus <- local({
  known <- new.env()
  function(size, periodic, complex) {
    key <- toString(c(complex, size, periodic))
    if (is.null(known[[key]])) known[[key]] <- glue_complex(size, periodic, complex)
    known[[key]]
  }
})

glue_complex <- function(size, periodic, complex) {
  pixels <- complex == "pixels"
  open_size <- size + (periodic | pixels)
  open <- twin_complex(open_size, if (pixels) "cubical" else complex)
  index <- function(at, extent) c((at - 1) %*% cumprod(c(1, extent))[seq_along(extent)]) + 1
  wrap <- function(at) t((t(at) - 1) %% ifelse(periodic, size, Inf) + 1)
  corners <- lapply(open$nodes, arrayInd, open_size)
  keys <- vapply(corners, function(at) {
    at_far_end <- periodic & apply(at, 2, min) > size
    toString(sort(index(t(t(at) - size * at_far_end), open_size)))
  }, "")
  kept <- !duplicated(keys)
  cell <- match(keys, keys[kept])
  cells <- list(dimension = open$dimension[kept], corners = lapply(corners[kept], wrap),
                faces = lapply(open$faces[kept], function(faces) cell[faces]))
  cells$nodes <- lapply(cells$corners, index, size)
  if (pixels) {
    top <- which(cells$dimension == length(size))
    cells$nodes <- rep(list(NULL), sum(kept))
    cells$nodes[top] <- lapply(corners[kept][top], function(at) index(t(apply(at, 2, min)), size))
    for (i in order(-cells$dimension)) {
      for (face in cells$faces[[i]]) cells$nodes[[face]] <- c(cells$nodes[[face]], cells$nodes[[i]])
    }
  }
  cells
}

# When each cell enters, in levels that rise along the filtration; NA for never.
twin_heights <- function(cells, values, superlevel, complex) {
  heights <- as.vector(values) * if (superlevel) -1 else 1
  entry <- if (complex == "pixels") function(x) sort(x)[1] else max
  vapply(cells$nodes, function(nodes) entry(heights[nodes]), 0)
}

# The pairs as sorted_pairs() gives them, with an infinite death for the essential classes.
twin_periodic_pairs <- function(values, superlevel, complex, periodic) {
  cells <- twin_torus(dim(values), periodic, complex)
  pairs <- twin_reduction(cells, twin_heights(cells, values, superlevel, complex), Inf)
  sorted_pairs(pairs$dimension, pairs$birth, pairs$death)
}

rising_pairs <- function(diagram, superlevel) {
  sign <- if (superlevel) -1 else 1
  sorted_pairs(diagram$dimension, sign * diagram$birth,
               ifelse(diagram$essential, Inf, sign * diagram$death))
}

# A small grid with the other arguments of grid_diagram(). A few sizes recur, so that their
# complexes are built once. Periodic axes have at least `shortest` nodes.
random_torus_case <- function(shortest = 2, wraps = TRUE) {
  sizes <- list(11, c(4, 6), c(2, 5), c(7, 4), c(4, 4, 3), c(2, 3, 4))
  size <- sample(sizes, 1, prob = c(1, 2, 1, 2, 3, 2))[[1]]
  complex <- random_complex()
  allowed <- size >= shortest & (size %% 2 == 0 | complex != "triangulated" | length(size) == 1)
  patterns <- list(TRUE, c(TRUE, FALSE, FALSE), c(FALSE, TRUE, TRUE))
  periodic <- wraps & allowed & rep_len(sample(patterns, 1)[[1]], length(size))
  values <- random_grid(size)
  if (stats::runif(1) < 0.3) values[sample(length(values), length(values) %/% 6)] <- NA
  list(values = values, superlevel = stats::runif(1) < 0.5, complex = complex, periodic = periodic)
}

# The level at which a cycle (a set of cells) becomes a boundary, or Inf: a cone on it is attached
# after every other cell, and the youngest column that its reduction needs tells the level.
twin_bounding_level <- function(cells, height, cycle) {
  entering <- order(height, cells$dimension)
  turn <- order(entering)
  reduced <- vector("list", length(turn))
  level <- numeric(length(turn))
  reduce <- function(column, latest) {
    while (length(column) && length(reduced[[max(column)]])) {
      other <- reduced[[max(column)]]
      latest <- max(latest, level[max(column)])
      column <- c(column[!column %in% other], other[!other %in% column])
    }
    list(column = column, latest = latest)
  }
  above <- cells$dimension[entering] == cells$dimension[cycle[1]] + 1 & !is.na(height[entering])
  for (cell in entering[above]) {
    column <- reduce(turn[cells$faces[[cell]]], 0)$column
    if (length(column)) {
      reduced[[max(column)]] <- column
      level[max(column)] <- height[cell]
    }
  }
  left <- reduce(turn[cycle], -Inf)
  if (length(left$column)) Inf else left$latest
}
