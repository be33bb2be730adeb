# Whether groups differ in spread: in the mean products of their residuals, which aspects.R has
# clipped, and by what ratio.

# The products that a test of spread may hold, and the columns among which it takes them.
most_aspect_values <- 2^23
most_spread_columns <- 64L

# A group's share of two groups' variance. At this many digits, no spread at all is exactly 0.
variance_digits <- 14

test_spread <- function(rows, frames, draws_for) {
  columns <- seq_len(ncol(rows$points))
  crossed <- min(length(columns), most_spread_columns)
  pairs <- rbind(cbind(columns, columns), which(lower.tri(diag(crossed)), arr.ind = TRUE))
  kept <- sample_rows(rows$design, most_aspect_values / nrow(pairs) / rows$design$groups)
  if (length(kept) < nrow(rows$points)) rows <- clipped_rows(rows$points, rows$design, frames, kept)
  design <- rows$design
  residuals <- residuals_by(rows$clipped, row_groups(design), design$weights)
  units <- spaced_rows(if (has_units(design)) unit_means(residuals, design) else residuals,
                       judging_rows)
  products_with <- shifted_products(rows, residuals, pairs, centre_slopes(rows, residuals, frames))
  p <- replicate(chance_draws(design, length(rows$bundles$group) * nrow(pairs)), {
    products <- products_with(chance_means(units, design))
    squares <- products[, columns, drop = FALSE]
    size <- rowMeans(over_columns(squares, pmax.int(colMeans(squares), .Machine$double.xmin)))
    welch_test(products, rows$bundles, draws_for, size = size)
  })
  list(effect = spread_ratio(frames, min(tabulate(rows$group))), p.value = stats::median(p))
}

# A function of a `shift` for each group. It gives each bundle's mean products of the `pairs` of
# residuals, so shifted and less their `slopes`, without another pass over the rows.
shifted_products <- function(rows, residuals, pairs, slopes) {
  means <- unit_means(residuals, rows$bundles)
  products <- unit_means(residuals, rows$bundles, pairs)
  group <- match(rows$bundles$level, rows$design$level)[rows$bundles$group]
  j <- pairs[, 1L]
  k <- pairs[, 2L]
  function(shift) {
    first <- take_rows(less_columns(shift[, j, drop = FALSE], slopes[cbind(k, j)]), group)
    second <- take_rows(less_columns(shift[, k, drop = FALSE], slopes[cbind(j, k)]), group)
    products + means[, j] * second + first * (means[, k] + second)
  }
}

# Where more is clipped on one side, an error in the centre changes the spread, by these slopes.
centre_slopes <- function(rows, residuals, frames) {
  some <- spaced(seq_len(nrow(residuals)), framing_rows)
  unclipped <- map_columns(take_rows(rows$points, some), frames$centres, group = rows$group[some])
  free <- is_free(unclipped, frames$limits)
  crossprod(free, take_rows(residuals, some)) / free_shares(colSums(free))
}

# Residuals about a group's own mean lack one degree of freedom, which sets its units apart from any
# others once they are few or the columns many. So each group gets back a chance mean, made of all
# the units' residuals.
chance_means <- function(units, design) {
  signs <- matrix(sample(c(-1, 1), nrow(units) * design$groups, TRUE), nrow(units))
  freedom <- max(1, nrow(units) - design$groups)
  crossprod(signs, units) / sqrt(freedom * tabulate(design$group))
}

# In a small group that draw moves the p-value more than the permutations' own error does. So the
# test takes the median of several, enough for the smallest group to have had this many units, while
# they hold few enough values in all to take some hundredths of a second.
steady_units <- 200
most_chance_draws <- 15
most_redrawn_values <- 2^17

# An odd number, so that the median is one of the p-values.
chance_draws <- function(design, values) {
  wanted <- min(steady_units / min(tabulate(design$group)), most_redrawn_values / values)
  2 * (clamp(wanted, c(1, most_chance_draws)) %/% 2) + 1
}

# The largest ratio of two groups' standard deviations: in any direction, or in any column if the
# smallest group has so few `rows` that some direction would have a large ratio by chance.
spread_ratio <- function(frames, rows) {
  columns <- ncol(frames$scales)
  needed <- if (columns > max_grid_columns) columns^2 * rows_per_direction else columns + 1L
  if (is.null(frames$covariances) || rows < needed) {
    return(max(1, apply(frames$scales, 2L, max) / apply(frames$scales, 2L, min), na.rm = TRUE))
  }
  max(1, utils::combn(frames$covariances, 2L, function(pair) {
    white <- whitening(pair[[1L]] + pair[[2L]])
    share <- eigen(crossprod(white, pair[[1L]] %*% white), TRUE, TRUE)$values
    share <- clamp(round(share, variance_digits), 0:1)
    if (any(white != 0)) sqrt(max(share / (1 - share), (1 - share) / share)) else 1
  }))
}
