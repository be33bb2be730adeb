# The coordinates in which a comparison looks at the pooled rows. All ignore the labels, and none
# changes with the units of a column.

# A column has heavy tails if its middle 98% spans this many interquartile ranges: half as many
# again as a normal column's does.
heavy_tail_span <- 1.5 * stats::qnorm(0.99) / stats::qnorm(0.75)

# Standard units beyond which a light-tailed column's few outliers are pulled in.
farthest_coordinate <- 4

clip_farthest <- function(x) map_columns(x, limit = farthest_coordinate)

# The rows from which quantiles and planes are judged.
judging_rows <- 4096

normal_scores <- function(points) stats::qnorm(.Call(C_mid_shares, points))

# Each column in standard units, or as its normal scores if it has heavy tails. A map keeps its
# proportions.
tame_coordinates <- function(points, isotropic) {
  sample <- spaced_rows(points, judging_rows)
  ends <- column_quantiles(sample, c(0.01, 0.25, 0.75, 0.99))
  light <- isotropic | ends[4L, ] - ends[1L, ] < heavy_tail_span * (ends[3L, ] - ends[2L, ])
  centre <- (ends[2L, ] + ends[3L, ]) / 2
  spread <- vapply(seq_along(centre), function(j) {
    span <- ends[4L, j] - ends[1L, j]
    span * stats::sd((clamp(sample[, j], ends[c(1L, 4L), j]) - centre[j]) / span)
  }, 0)
  if (isotropic) spread[] <- max(spread, na.rm = TRUE)
  light <- light & is.finite(spread)
  tame <- map_columns(points, centre, spread, farthest_coordinate)
  if (!all(light)) tame[, !light] <- normal_scores(points[, !light, drop = FALSE])
  tame
}

# Column pairs that get a view of their own: all six of four columns, and three of more.
most_column_pairs <- function(columns) if (columns == 4L) 6L else 3L

# Planes in which a table of many `coordinates` may show structure, each as a matrix of two columns
# that projects them: the pairs of columns that are least like a normal cloud, the plane of most
# variance, and the hollowest plane of all.
interesting_planes <- function(coordinates, names) {
  sample <- standardise(spaced_rows(coordinates, judging_rows))
  pairs <- hollow_pairs(sample, most_column_pairs(ncol(sample)))
  planes <- lapply(pairs, column_plane, ncol(sample))
  names(planes) <- vapply(pairs, function(pair) paste(names[pair], collapse = ", "), "")
  axes <- principal_axes(sample, max(2L, nrow(sample) %/% rows_per_direction))
  if (ncol(axes) < 2L) {
    return(planes)
  }
  c(planes, list(`principal plane` = axes[, 1:2]),
    if (ncol(axes) > 2L) list(`hollowest plane` = axes %*% hollowest_plane(sample %*% axes)))
}

column_plane <- function(pair, columns) 1 * outer(seq_len(columns), pair, `==`)

# The share of a standard normal kernel that each pair of standardised columns holds is least for
# rings and for separate clusters. It is the "holes" index of projection pursuit.
hollow_pairs <- function(sample, count) {
  central <- crossprod(exp(-sample^2 / 2))
  central[lower.tri(central, diag = TRUE)] <- Inf
  at <- arrayInd(order(central)[seq_len(count)], dim(central))
  lapply(seq_len(count), function(i) at[i, ])
}

# A search among directions finds only noise unless it has this many rows for each, and it never
# takes more than `most_directions`.
rows_per_direction <- 8L
most_directions <- 64L

# Up to `most` principal axes of centred rows, each scaled to give unit variance. Subspace iteration
# finds them in time that is linear in the rows and in the columns.
principal_axes <- function(x, most) {
  most <- min(most, most_directions, dim(x))
  basis <- diag(ncol(x))
  if (ncol(x) > 2L * most) {
    basis <- t(spaced_rows(x, 2L * most))
    for (turn in 1:3) basis <- qr.Q(qr(crossprod(x, x %*% basis)))
  }
  parts <- eigen(scatter(x %*% basis), symmetric = TRUE)
  kept <- which(parts$values[seq_len(most)] > least_variance_share * parts$values[1L])
  oriented(basis %*% over_columns(parts$vectors[, kept, drop = FALSE], sqrt(parts$values[kept])))
}

# Minimises the holes index of white rows over all planes, by Newton's fixed-point iteration from a
# few starts: the first two axes, and the directions of least kurtosis. Starts often end at one
# plane with other axes, and then the first stands.
hollowest_plane <- function(white) {
  flattest <- eigen(scatter(white, pmin.int(rowSums(white^2), 4 * ncol(white))), TRUE)$vectors
  last <- ncol(white)
  starts <- list(diag(last)[, 1:2], flattest[, last - 0:1], flattest[, last - c(0L, 2L)],
                 flattest[, last - 1:2])
  best <- list(index = Inf)
  for (plane in starts) {
    for (turn in 1:20) {
      seen <- white %*% plane
      squares <- rowSums(seen^2)
      kernel <- exp(-squares / 2)
      if (mean(kernel) < least_tied(best$index)) best <- list(index = mean(kernel), plane = plane)
      step <- svd(crossprod(white, seen * kernel) - plane * sum(kernel * (1 - squares / 2)))
      plane <- tcrossprod(step$u, step$v)
    }
  }
  oriented(best$plane)
}
