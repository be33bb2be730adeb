# The observation windows of spatial patterns: their intersection, and the edge correction of a
# density. A window is an `owin` of spatstat, which is a rectangle, polygons or a mask of pixels.

# A node counts as unobserved if its kernel's mass in the window is below this share of the largest
# such mass. One point there would make a peak ten times too high.
least_window_mass <- 0.1

# Crops the clouds to the intersection of their windows. A cloud with no window was observed
# everywhere. Each cloud's `cropped` counts the points that it has lost.
common_window <- function(clouds, args, call) {
  windows <- lapply(clouds, `[[`, "window")
  distinct <- unique(windows[lengths(windows) > 0L])
  if (!length(distinct) || (length(distinct) == 1L && all(lengths(windows) > 0L))) {
    return(clouds)
  }
  need_package("spatstat.geom", "to compare patterns in unlike windows", call)
  shared <- distinct[[1L]]
  for (window in distinct[-1L]) {
    shared <- spatstat.geom::intersect.owin(shared, window, fatal = FALSE)
    if (has_no_area(shared)) {
      abort_no_overlap("The window of {.arg {arg}} shares no part with all those before it.",
                       args[Position(function(own) identical(own, window), windows)], call)
    }
  }
  Map(crop_cloud, clouds, list(shared), args, list(call))
}

has_no_area <- function(window) {
  is.null(window) || spatstat.geom::is.empty(window) || spatstat.geom::area(window) == 0
}

crop_cloud <- function(cloud, window, arg, call) {
  inside <- spatstat.geom::inside.owin(cloud$points[, 1L], cloud$points[, 2L], window)
  if (!any(inside)) {
    abort_no_overlap("{.arg {arg}} has no point in the part that all the windows share.", arg, call)
  }
  cloud$window <- window
  cloud$cropped <- cloud$cropped + sum(!inside)
  keep_points(cloud, inside)
}

abort_no_overlap <- function(cause, arg, call) {
  pd_abort(c(
    cause, i = "Patterns are compared where all were observed, since a window is no difference.",
    i = "If the plots are replicates, give them one origin with \\
         {.code spatstat.geom::shift(pattern, origin = \"bottomleft\")}."
  ), "pdcompare_window_error", call = call)
}

# `cropped` has a count for each cloud.
describe_cropping <- function(cropped) {
  if (any(cropped > 0)) {
    sprintf("The windows differ, so only the part that they share is used. Left out: %s point%s.",
            and_list(with_commas(cropped)),
            if (identical(cropped, 1L)) "" else "s")
  }
}

# A grid on the window's frame, with a node in the middle of each cell. With `tile`, the spacing
# shrinks so that the cells fit the frame exactly.
window_lattice <- function(window, bandwidth, spacing, tile) {
  low <- c(window$xrange[1L], window$yrange[1L])
  widths <- c(window$xrange[2L], window$yrange[2L]) - low
  size <- pmax(1, ceiling(widths / spacing - 1e-10))
  if (tile) spacing <- pmax(widths / size, spacing / 2)
  list(origin = low + (widths - (size - 1) * spacing) / 2, size = size, spacing = spacing,
       bandwidth = bandwidth, crops = FALSE)
}

# The edge correction at each node of the grid with these two increasing `axes`. It is the
# reciprocal of the kernel's mass in the window, or 0 at a node that was not observed.
edge_correction <- function(window, axes, bandwidth) {
  edges <- window_edges(window)
  axes <- lapply(axes, as.double)
  mass_within <- function(scale) .Call(C_window_mass, edges, axes, rep_len(as.double(scale), 2L))
  spacing <- unlist(Map(function(axis, h) if (length(axis) > 1L) min(diff(axis)) else h, axes,
                        bandwidth))
  mass <- mass_within(bandwidth)
  # A node on the edge counts as inside. A window that is thinner than a cell may hold hardly any
  # node, so the nodes with the most window nearby also count.
  inside <- mass_within(1e-4 * spacing) > least_window_mass
  nearby <- mass_within(spacing / 2)
  observed <- (inside | nearby > max(nearby, 1e-6) / 2) & mass > least_window_mass * max(mass)
  ifelse(observed, 1 / mass, 0)
}

# A matrix with the columns x0, y0, x1 and y1 of the boundary's edges, as C takes them.
window_edges <- function(window) {
  if (window$type == "mask") {
    return(mask_edges(window))
  }
  rings <- if (window$type == "polygonal") window$bdry else
    list(list(x = window$xrange[c(1, 2, 2, 1)], y = window$yrange[c(1, 1, 2, 2)]))
  do.call(rbind, lapply(rings, function(ring) {
    following <- c(seq_along(ring$x)[-1L], 1L)
    cbind(as.double(ring$x), ring$y, ring$x[following], ring$y[following])
  }))
}

# The vertical edges between a pixel in the window and one outside it. A mask has a row for each y.
mask_edges <- function(window) {
  leaving <- cbind(FALSE, window$m) - cbind(window$m, FALSE)
  at <- which(leaving != 0, arr.ind = TRUE)
  x <- window$xcol[1L] + (at[, 2L] - 1.5) * window$xstep
  y <- window$yrow[at[, 1L]]
  half <- leaving[at] * window$ystep / 2
  cbind(x, y - half, x, y + half)
}

# The values of a `pd_grid` with its unobserved nodes filled as in kde_diagram(), so that they add
# no feature.
filled_values <- function(grid) {
  values <- grid[["values"]]
  windowed <- isTRUE(attr(grid, "estimate")$corrected) && is.double(values) && is.matrix(values)
  if (windowed) .Call(C_fill_unobserved, values) else values
}

# The ends of a window's frame, with a column for each axis.
window_ranges <- function(window) cbind(window$xrange, window$yrange)
