# The planes in which the shapes of many columns are compared.

# Each group's rows in the hollowest plane of all the groups, and in that of its own.
shape_planes <- function(points, members) {
  centred <- lapply(members, function(own) {
    centre_columns(pull_in_columns(points[own, , drop = FALSE], NULL))
  })
  pooled <- do.call(rbind, centred)
  scale <- pmax.int(sqrt(colMeans(pooled^2)), .Machine$double.xmin)
  axes <- principal_axes(spaced_rows(over_columns(pooled, scale), judging_rows),
                         max(2L, min(lengths(members)) %/% rows_per_direction)) / scale
  if (ncol(axes) <= 2L) {
    return(list(lapply(centred, `%*%`, if (ncol(axes)) axes else matrix(0, ncol(points)))))
  }
  white <- lapply(centred, function(x) whiten(x %*% axes))
  shared <- hollowest_plane(spaced_rows(whiten(pooled %*% axes), judging_rows))
  list(lapply(centred, function(x) x %*% axes %*% shared),
       lapply(white, function(x) if (ncol(x) > 2L) x %*% hollowest_plane(x) else widen(x, 2L)))
}

widen <- function(x, columns) cbind(x, matrix(0, nrow(x), columns - ncol(x)))
