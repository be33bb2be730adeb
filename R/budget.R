# Keeps a default grid within its budget of nodes, however long the data's tails are.
#
# A wider bandwidth blurs all of the data for the sake of a few rows. So the grid first leaves out
# as few of the outermost rows as it can, and the bandwidth is widened only if that is not enough.

# A default grid has at most this many nodes, or four for each point if that is more.
default_grid_nodes <- 2^22

# The largest share of the data that a default grid may leave out, and the largest that gives no
# warning.
outside_shares <- c(most = 0.05, silent = 0.001)

# The factor by which each step widens the bandwidth, and the largest total that gives no warning.
widening <- c(step = 1.25, silent = 4)

grid_budget <- function(cloud) min(max(default_grid_nodes, 4 * max(cloud$sizes)), max_grid_nodes)

# `columns` are the cloud's, from outline_columns().
budget_lattice <- function(cloud, columns, bandwidth, close_gaps, call) {
  budget <- grid_budget(cloud)
  lay_out <- function(columns, bandwidth) {
    ranges <- vapply(columns, function(column) column[c(1L, length(column))], c(0, 0))
    lattice <- covering_lattice(ranges, bandwidth, bandwidth / 2)
    lattice$crops <- any(ranges != cloud$ranges)
    if (close_gaps) close_lattice(lattice, columns) else lattice
  }
  fits <- function(columns) prod(lay_out(columns, bandwidth)$size) <= budget
  if (!fits(columns)) columns <- central_columns(cloud, columns, bandwidth, fits)
  repeat {
    lattice <- lay_out(columns, bandwidth)
    if (prod(lattice$size) <= budget) {
      return(lattice)
    }
    j <- which.max(lattice$size)
    bandwidth[j] <- widening[["step"]] * bandwidth[j]
    check_scales(bandwidth, bandwidth / 2, call)
  }
}

# Cuts the `columns` to the largest box whose grid `fits`, or else to the smallest that holds enough
# of the data. A box is centred on the medians, and has the same width in bandwidths on every axis.
central_columns <- function(cloud, columns, bandwidth, fits) {
  box <- .Call(C_central_box, cloud$points, cloud$weights, bandwidth, 1 - outside_shares[["most"]])
  distances <- Map(function(x, at, h) abs(x - at) / h, columns, box[-1L], bandwidth)
  # outline_columns() keeps only some values, and each of the others is within a bandwidth of one.
  least <- box[1L] + 1
  within <- function(radius) Map(function(x, distance) x[distance <= radius], columns, distances)
  radii <- unlist(distances)
  radii <- c(least, sort(radii[radii > least]))
  low <- 1L
  high <- length(radii)
  while (high - low > 1L) {
    middle <- (low + high) %/% 2L
    if (fits(within(radii[middle]))) low <- middle else high <- middle
  }
  within(radii[low])
}

# `about` is from a plan with the default grid.
warn_of_tails <- function(about, call) {
  factor <- max(about$widened)
  widened <- factor > widening[["silent"]]
  cropped <- about$outside > outside_shares[["silent"]] * sum(about$n)
  if (widened || cropped) {
    warn_of_data(c(
      "The data have outliers or tails too long for the default grid.",
      if (cropped) sprintf("It leaves out the outermost %s of %s.", count_of(about$outside, "row"),
                           with_commas(sum(about$n))),
      if (widened) sprintf("Column %s had its bandwidth widened %s times, which blurs the centre.",
                           column_label(names(about$bandwidth), which.max(about$widened)),
                           short_numbers(factor, 2)),
      "Transform the columns, say with `asinh()`, or set `limits` to the part that matters."
    ), "pdcompare_tail_warning", call)
  }
}

# Whether each cloud should get a grid of its own. It should if a shared grid would exceed the
# budget, or would be large and over twice what the largest cloud needs.
lie_apart <- function(clouds, pooled, grid) {
  if (length(clouds) == 1L || !is.null(grid$limits)) {
    return(FALSE)
  }
  nodes <- function(cloud) prod(covering_lattice(cloud$ranges, grid$bandwidth, grid$spacing)$size)
  shared <- nodes(pooled)
  shared > grid_budget(pooled) ||
    (shared > small_grid_nodes(pooled, grid) && shared > 2 * max(vapply(clouds, nodes, 0)))
}

# A plan for each cloud, all with the widest bandwidth that any needs.
plan_apart <- function(clouds, grid, call) {
  asked <- grid$bandwidth
  repeat {
    plans <- lapply(clouds, plan_grid, grid, TRUE, call)
    bandwidths <- lapply(plans, function(plan) plan$lattice$bandwidth)
    if (length(unique(bandwidths)) == 1L) break
    grid$bandwidth <- do.call(pmax, bandwidths)
    grid$spacing <- grid$bandwidth / 2
  }
  for (i in seq_along(plans)) plans[[i]]$about$widened <- bandwidths[[1L]] / asked
  if (grid$automatic) {
    about <- plans[[1L]]$about
    about$n <- vapply(clouds, function(cloud) sum(cloud$sizes), 0)
    about$outside <- sum(vapply(plans, function(plan) plan$about$outside, 0))
    warn_of_tails(about, call)
  }
  plans
}
