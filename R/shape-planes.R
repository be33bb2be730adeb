# The planes in which the shapes of more than three columns are compared.

# Each group's rows in the hollowest plane of all the groups, and in that of its own. `parts` has a
# matrix for each group.
shape_planes <- function(parts) {
  parts <- lapply(parts, function(x) centre_columns(winsorise(x, NULL)))
  pooled <- do.call(rbind, parts)
  axes <- whitening(scatter(pooled))
  plane_of <- function(white) {
    if (ncol(white) > 2L) hollowest_plane(white) else diag(1, ncol(white), 2L)
  }
  shared <- axes %*% plane_of(spaced_rows(pooled %*% axes, judging_rows))
  list(lapply(parts, `%*%`, shared), lapply(lapply(parts, whiten), function(x) x %*% plane_of(x)))
}

# Minimises the holes index of projection pursuit (Cook, Buja and Cabrera, 1993) over all planes
# through whitened rows. It is least for rings and for separate clusters. The fixed-point iteration
# starts from the first two axes and from the directions of least kurtosis.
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
