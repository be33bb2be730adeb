# Centres and spreads that a few far rows cannot decide.

# Rows are pulled in to this many standard deviations. Fewer would let a change of shape pass for
# one of spread, as it does with the median deviation.
pull_limit <- 3

# Steps of pulling in, or of backfitting. Pulling stops sooner, once a step moves no column by more
# than `settled_share` of its sum of squares.
most_steps <- 25L
settled_share <- 1e-6

# Standardised values are cut off here, so that sums of their squares stay finite.
largest_standard <- 1e100

# Brings the columns to about unit size, so that no square overflows. `scale` is kept.
standardise_robustly <- function(points) {
  ends <- column_quantiles(spaced_rows(points, judging_rows), c(0, 0.1, 0.5, 0.9, 1))
  scale <- ifelse(ends[4L, ] > ends[2L, ], ends[4L, ] - ends[2L, ], ends[5L, ] - ends[1L, ])
  scale[scale == 0] <- 1
  structure(map_columns(points, ends[3L, ], scale, largest_standard), scale = scale)
}

# Huber's estimate: moves the rows that lie too far out in to the limit, until the mean and spread
# of the moved rows set that same limit. `pull(residuals, moved, weights)` does one step.
pull_in <- function(points, weights, pull) {
  moved <- points
  for (turn in seq_len(most_steps)) {
    centre <- column_means(moved, weights)
    before <- less_columns(moved, centre)
    after <- pull(less_columns(points, centre), before, weights)
    moved <- less_columns(after, -centre)
    if (all(colSums((after - before)^2) <= settled_share * colSums(before^2))) break
  }
  moved
}

# Where most rows share a value, Huber's limit can shrink to nothing, so it stays beyond the typical
# row that does not.
pull_in_columns <- function(points, weights) {
  least <- apply(points, 2L, function(column) {
    distances <- abs(column - stats::median(column))
    apart <- distances[distances > 0]
    if (length(apart) && mean(distances == 0) > 0.5) stats::median(apart) else 0
  })
  pull_in(points, weights, function(residuals, moved, weights) {
    limit <- pmax.int(least, pull_limit * sqrt(column_means(moved^2, weights)))
    map_columns(residuals, limit = limit)
  })
}

# The radius that holds as much of a white normal cloud as `pull_limit` does of one column.
pull_radius <- function(rank) sqrt(stats::qchisq(stats::pchisq(pull_limit^2, 1), rank))

pull_radially <- function(residuals, moved, weights) {
  white <- whitening(scatter(moved, weights))
  residuals * pmin.int(1, pull_radius(ncol(white)) / sqrt(rowSums((residuals %*% white)^2)))
}
