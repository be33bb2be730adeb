# Sums, means and whitening of matrices with a row for each point. `weights` may always be NULL.

# A matrix with the weighted sum of the rows of `values` for each `index` from 1 to `count`. With
# `pairs`, it has a column for each row of those: that of the product of two columns.
sums_by <- function(values, index, weights = NULL, count = max(index), pairs = NULL) {
  .Call(C_add_rows, values, list(to = index, weights = weights, pairs = pairs), count)
}

weights_by <- function(index, weights = NULL, count = max(index)) {
  if (is.null(weights)) {
    return(as.double(tabulate(index, count)))
  }
  c(sums_by(weights, index, NULL, count))
}

means_by <- function(values, index, weights = NULL, count = max(index), pairs = NULL) {
  sums_by(values, index, weights, count, pairs) / weights_by(index, weights, count)
}

# For each row, the mean of the rows that share its `index`.
fitted_by <- function(values, index, weights = NULL) {
  means_by(values, index, weights)[index, , drop = FALSE]
}

residuals_by <- function(values, index, weights = NULL) {
  map_columns(values, means_by(values, index, weights), group = index)
}

# Each column less its `shift`, over its `scale`, and within its `limit` of 0, in one pass. Each of
# those is NULL, a number, or one for each column. With a `group` for each row, the shift is a
# matrix with a row for each group, as the others may be.
map_columns <- function(x, shift = NULL, scale = NULL, limit = NULL, group = NULL) {
  groups <- if (is.null(group)) 1L else nrow(shift)
  size <- groups * NCOL(x)
  spread <- function(values) {
    if (!length(values)) NULL else if (length(values) == size) as.double(values) else
      rep(as.double(values), each = groups, length.out = size)
  }
  .Call(C_map_columns, as_doubles(x), list(shift = spread(shift), scale = spread(scale),
                                           limit = spread(limit), group = group, groups = groups))
}

# As `x[rows, , drop = FALSE]` for whole numbers within the matrix, without its names.
take_rows <- function(x, rows) .Call(C_take_rows, as_doubles(x), as.integer(rows))

less_columns <- function(x, values) map_columns(x, shift = values)
over_columns <- function(x, values) map_columns(x, scale = values)
centre_columns <- function(x) less_columns(x, colMeans(x))

# Orders finite rows by their last column, then by those before it, and then by `extra`. Unlike
# order(), it can be interrupted.
row_order <- function(x, extra = NULL) .Call(C_row_order, as_doubles(x), extra)

# A row for each of the `shares`, by the default rule of quantile(), without the missing values.
column_quantiles <- function(x, shares) {
  sorted <- if (nrow(x)) .Call(C_sort_columns, x) else matrix(NA_real_, 1L, ncol(x))
  place <- 1 + outer(shares, pmax.int(colSums(!is.na(x)) - 1, 0))
  at <- function(rows) sorted[cbind(c(rows), c(col(place)))]
  low <- at(floor(place))
  high <- at(ceiling(place))
  part <- place - floor(place)
  matrix(ifelse(is.na(low), NA_real_, ifelse(low == high, low, (1 - part) * low + part * high)),
         length(shares))
}

column_means <- function(x, weights = NULL) {
  if (is.null(weights)) colMeans(x) else c(crossprod(weights, x)) / sum(weights)
}

# The mean of the outer products of the rows.
scatter <- function(x, weights = NULL) {
  if (is.null(weights)) crossprod(x) / nrow(x) else crossprod(x * sqrt(weights)) / sum(weights)
}

# The sign of an eigenvector turns on rounding error, and a grid is not its own mirror image. So
# each of the `axes` is made to lean along one direction, to which no usual axis is perpendicular.
oriented <- function(axes) {
  over_columns(axes, ifelse(c(sqrt(1 + seq_len(nrow(axes))) %*% axes) < 0, -1, 1))
}

# A direction with less than this share of the largest variance is only rounding error.
least_variance_share <- 1e-10

# The matrix that gives rows of this `covariance` unit covariance, with the least turning. It has a
# column for each direction in which they vary, and at least one.
whitening <- function(covariance) {
  parts <- eigen(covariance, symmetric = TRUE)
  varies <- parts$values > least_variance_share * max(parts$values[1L], 0)
  if (!any(varies)) {
    return(matrix(0, nrow(covariance), 1L))
  }
  axes <- parts$vectors[, varies, drop = FALSE]
  stretch <- over_columns(axes, sqrt(parts$values[varies]))
  if (all(varies)) tcrossprod(stretch, axes) else oriented(stretch)
}

whiten <- function(x) {
  x <- centre_columns(x)
  x %*% whitening(scatter(x))
}

# Columns of mean 0 and variance 1, or of zeros.
standardise <- function(x) {
  x <- centre_columns(x)
  over_columns(x, pmax.int(sqrt(colMeans(x^2)), .Machine$double.xmin))
}

# Each column on the scale from 0 to 1, where no square overflows or vanishes.
unit_range <- function(cloud) {
  map_columns(cloud$points, cloud$ranges[1L, ], column_spans(cloud))
}

column_spans <- function(cloud) {
  spans <- cloud$ranges[2L, ] - cloud$ranges[1L, ]
  replace(spans, spans == 0, 1)
}

# At most `most` evenly spaced elements, or rows.
spaced <- function(x, most) {
  if (length(x) <= most) x else x[ceiling((seq_len(most) - 0.5) * length(x) / most)]
}

spaced_rows <- function(x, most) {
  if (nrow(x) <= most) x else x[spaced(seq_len(nrow(x)), most), , drop = FALSE]
}

# The median of each column, over some of the `rows`.
middle_of <- function(points, rows) {
  c(column_quantiles(points[spaced(rows, judging_rows), , drop = FALSE], 0.5))
}
