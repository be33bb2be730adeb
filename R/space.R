# The coordinates in which a comparison sees the pooled rows. They ignore the labels, which keeps
# the test exact, and none changes with the units of a column.

# An unordered factor becomes indicators, and `column` says where each coordinate came from.
# * `shares` are the mid-ranks over the rows, and `scores` the standardised normal scores.
# * `standard` is standardised, with the scores in place of a column with heavy tails.
# * `white` is that with its correlations removed. A map keeps its proportions instead.
# * `cells` are those of `white`, with the `distances` between them and their `neighbourhoods`.
new_space <- function(cloud) {
  wide <- indicator_columns(cloud, function(category) is.factor(category) && !is.ordered(category))
  shares <- .Call(C_mid_shares, wide$points)
  scores <- standardise(stats::qnorm(shares))
  standard <- standardise(unit_range(wide))
  squares <- standard * standard
  heavy <- colMeans(squares * squares) > heavy_kurtosis
  standard[, heavy] <- scores[, heavy]
  white <- if (cloud$isotropic) {
    map <- map_columns(wide$points, colMeans(wide$points), max(column_spans(wide)))
    map / max(sqrt(mean(map^2)), .Machine$double.xmin)
  } else {
    ridge_whiten(standard)
  }
  cells <- find_cells(white)
  distances <- .Call(C_cell_distances, cells$centres)
  list(column = wide$column, shares = shares, scores = scores, standard = standard, white = white,
       cells = cells, distances = distances, neighbourhoods = find_neighbourhoods(cells, distances))
}

# The principal components of standardised columns, each divided by the root of its variance plus a
# ridge. The ridge, (columns / rows)^4, is negligible until the columns are a third of the rows, and
# leaves the distances as they were once they are twice as many.
ridge_whiten <- function(x) {
  if (ncol(x) == 1L || ncol(x) > most_whitened) {
    return(x)
  }
  sample <- spaced_rows(x, judging_rows)
  axes <- La.svd(sample, 0L)
  variance <- axes$d^2 / nrow(sample)
  ridge <- max((ncol(x) / nrow(sample))^4, least_variance_share)
  kept <- seq_len(max(1L, sum(variance > least_variance_share)))
  x %*% over_columns(oriented(t(axes$vt[kept, , drop = FALSE])), sqrt(variance[kept] + ridge))
}

# A sparse support for each of the `neighbourhood_spans`, with the `radius` of each node. A span
# counts the rows beside the centre, and never more than half of all. In a pool too large for a cell
# to be one row, it grows with the cells.
find_neighbourhoods <- function(cells, distances) {
  rows <- sum(cells$rows)
  spans <- (pmin.int(neighbourhood_spans, rows / 2) + 1) *
    max(1, rows / max(cells$count, usual_cells))
  found <- .Call(C_neighbourhoods, distances, cells$rows, sort(spans))
  lapply(found[order(order(spans))], sparse_support)
}

# Two columns with the pairs of coordinates whose products the `product_budget` allows.
product_pairs <- function(columns, units, rows) {
  most <- min(product_budget[["values"]] / units, product_budget[["work"]] / rows)
  crossed <- min(columns, max(max_grid_columns, floor(sqrt(2 * most))))
  unname(which(upper.tri(diag(crossed)), arr.ind = TRUE))
}
