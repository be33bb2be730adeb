# The default bandwidth in more than three columns. Scott's rule would leave each point alone under
# its kernel there, so the common factor comes from the distances between the points.

# Enough rows to measure a column's shape and a typical distance, to a few per cent.
graph_pilot_rows <- 1024L

# The median point has a share n^(-1/4) of the others within this many bandwidths, where a kernel
# has all but ended.
neighbourhood_bandwidths <- 3

# With this bandwidth the kernel's height is 1, so a constant column does not change the density.
neutral_bandwidth <- 1 / sqrt(2 * pi)

# The geometric mean, by rows, of the bandwidths of the clouds in which a column varies.
graph_bandwidth <- function(clouds, call) {
  args <- if (length(clouds) > 1L) sprintf("x[[%d]]", seq_along(clouds)) else "x"
  own <- do.call(rbind, Map(own_graph_bandwidth, clouds, args, list(call)))
  rows <- field_of(clouds, "sizes", 0L) * !is.na(own)
  bandwidth <- exp(colSums(rows * log(own), na.rm = TRUE) / colSums(rows))
  replace(bandwidth, is.nan(bandwidth), neutral_bandwidth)
}

# One cloud's bandwidth in each column, which is NA for a constant column.
own_graph_bandwidth <- function(cloud, arg, call) {
  spread <- measure_spread(cloud)
  # One warning is enough to show how missing values are coded.
  for (j in utils::head(which(spread$strays), 1L)) {
    warn_of_strays(cloud, j, spread$rest[, j], call)
  }
  varies <- varying_columns(cloud)
  scale <- ifelse(spread$scale > 0, spread$scale, cloud$ranges[2L, ] - cloud$ranges[1L, ])
  if (!all(is.finite(scale))) {
    pd_abort("Column {column_label(cloud$names, which(!is.finite(scale))[1])} of {.arg {arg}} \\
              spans more than a double holds, so it gives no bandwidth.", call = call)
  }
  weights <- if (!is.null(cloud$weights)) capped_weights(cloud$weights)
  pilot <- pmax(scale * min(spread$size, graph_pilot_rows)^(-1 / 5), spread$step)
  information <- .Call(C_column_information, cloud$points, weights, replace(pilot, !varies, Inf),
                       graph_pilot_rows)
  # This is the Fisher information relative to a normal column's. A column with sharp modes or edges
  # gets a shorter unit, so that columns of noise do not dominate the distances.
  sharpness <- information * (1 + (scale / pilot)^2)
  unit <- replace(scale / sharpness, !varies, Inf)
  share <- spread$size^(-1 / 4)
  distance <- .Call(C_neighbour_distance, cloud$points, weights, unit, graph_pilot_rows, share)
  if (distance == 0) distance <- 1 # one row holds nearly all the weight
  # If the neighbours are few, the kernel widens until together they weigh as much as the point.
  bandwidths <- min(neighbourhood_bandwidths, sqrt(2 * log1p(share * spread$size)))
  replace(pmax(unit * distance / bandwidths, spread$step), !varies, NA)
}
