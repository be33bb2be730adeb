# The plane in which a table of many columns is drawn, and searched for features.

# A plane's separation is Pearson's statistic on this many bins along each axis.
separation_bins <- 6L

# A pair of columns is easier to read, so a plane across them must separate this much better.
blend_penalty <- 1.2

# The candidate plane in which the groups differ most. It is a pair of `columns`, or else gives a
# row the coordinates (row - `centre`) %*% `basis`; `names` are its axes'.
display_plane <- function(cloud, design, outlook, column_scores) {
  group <- row_groups(design)
  members <- lapply(split(seq_along(group), group), spaced, judging_rows)
  rows <- sort.int(unlist(members, use.names = FALSE))
  group <- group[rows]
  standard <- standardise_robustly(cloud$points[rows, , drop = FALSE])
  clamped <- clip_farthest(standard)
  tame <- standardise(clamped)
  planes <- candidate_planes(tame, group, outlook, column_scores)
  is_pair <- vapply(planes, is_column_plane, NA)
  scores <- vapply(planes, function(plane) separation(tame %*% plane, group), 0)
  best <- which.max(scores / ifelse(is_pair, 1, blend_penalty))
  if (is_pair[best]) {
    return(pair_display(planes[[best]], cloud))
  }
  spread <- attr(standard, "scale") * apply(clamped, 2L, stats::sd)
  list(centre = middle_of(cloud$points, rows),
       basis = planes[[best]] / ifelse(spread > 0, spread, Inf), names = paste("blend", 1:2))
}

# The pairs of the four columns that differ most, the planes that were tested, and that of the
# largest difference of means.
candidate_planes <- function(tame, group, outlook, column_scores) {
  leading <- if (is.null(column_scores)) 1:4 else sort(order(-column_scores)[1:4])
  axes <- principal_axes(tame, max(2L, nrow(tame) %/% rows_per_direction^2))
  c(lapply(utils::combn(leading, 2L, simplify = FALSE), column_plane, ncol(tame)),
    Filter(length, lapply(outlook$views, `[[`, "plane")),
    if (ncol(axes) >= 2L) {
      list(oriented(axes %*% svd(means_by(tame %*% axes, as_codes(group)), 0L, 2L)$v))
    })
}

is_column_plane <- function(plane) sum(plane != 0) == 2L && all(plane %in% 0:1)

pair_display <- function(plane, cloud) {
  columns <- apply(plane != 0, 2L, which)
  list(columns = columns, names = axis_names(cloud)[columns])
}

# The display plane, if there is one, and then the other pairs of columns that were tested.
feature_planes <- function(display, outlook, cloud) {
  pairs <- Filter(is_column_plane, lapply(unname(outlook$views), `[[`, "plane"))
  if (!is.null(display)) unique(c(list(display), lapply(pairs, pair_display, cloud)))
}

separation <- function(coordinates, group) {
  bin <- floor(separation_bins * .Call(C_mid_shares, whiten(coordinates)))
  counts <- table(bin %*% separation_bins^(seq_len(ncol(bin)) - 1L), group)
  expected <- outer(rowSums(counts), colSums(counts)) / sum(counts)
  sum((counts - expected)^2 / expected)
}

project <- function(points, plane) {
  if (is.null(plane)) {
    return(points)
  }
  seen <- if (is.null(plane$columns)) less_columns(points, plane$centre) %*% plane$basis else
    points[, plane$columns, drop = FALSE]
  colnames(seen) <- plane$names
  seen
}

project_cloud <- function(cloud, plane) {
  if (!is.null(plane)) {
    cloud$points <- project(cloud$points, plane)
    cloud$ranges <- .Call(C_column_ranges, cloud$points)
    cloud$names <- plane$names
  }
  cloud
}

# The share of a group's rows, nearest to a place in the plane, that give it its other coordinates.
placing_share <- 0.05

# A place `at` in the plane, in all the columns of a group's `points`: the middle of the rows near
# it, moved along the group's regression on the plane until it lies there.
lift_place <- function(at, points, plane) {
  seen <- project(points, plane)
  map <- whitening(stats::cov(seen))
  nearest_first <- order(rowSums((less_columns(seen, at) %*% map)^2))
  near <- utils::head(nearest_first, max(fewest_neighbours, placing_share * nrow(points)))
  middle <- middle_of(points, near)
  slopes <- tcrossprod(map) %*% stats::cov(seen, points)
  middle + c((at - project(t(middle), plane)) %*% slopes)
}
