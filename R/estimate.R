# Settles the bandwidth and the grid of a density estimate, before anything large is allocated.

# Densities and lifetimes below this share of the highest density are rounding error.
density_dust <- 1e-12

max_grid_columns <- 3L

# Plans a cloud's estimate. Returns the `lattice`, which C reads, and the description `about`, which
# results keep. With `close_gaps`, the lattice may skip empty stretches, so C must take its points
# from lattice_points(). `resampled` says that the plan will serve many resamples, and so must
# ignore the labels of a pooled cloud.
plan_estimate <- function(cloud, bandwidth, spacing, limits, arg, call, close_gaps = TRUE,
                          resampled = FALSE) {
  grid <- settle_grid(cloud, bandwidth, spacing, limits, resampled, arg, call)
  plan_together(cloud, grid, close_gaps, call)
}

# One plan for all the parts of a cloud; see also plan_apart().
plan_together <- function(cloud, grid, close_gaps, call) {
  plan <- plan_grid(cloud, grid, close_gaps, call)
  if (grid$automatic) warn_of_tails(plan$about, call)
  plan
}

# The user's settings, checked, with the defaults filled in.
settle_grid <- function(cloud, bandwidth, spacing, limits, resampled, arg, call) {
  check_grid_columns(cloud, arg, call)
  automatic <- is.null(bandwidth) && is.null(spacing) && is.null(limits)
  bandwidth <- if (is.null(bandwidth)) {
    default_bandwidth(cloud, arg, call, pooled = resampled)
  } else {
    per_axis(bandwidth, cloud, "bandwidth", call)
  }
  tile <- is.null(spacing)
  spacing <- if (is.null(spacing)) bandwidth / 2 else per_axis(spacing, cloud, "spacing", call)
  check_scales(bandwidth, spacing, call)
  list(bandwidth = bandwidth, spacing = spacing, automatic = automatic, resampled = resampled,
       tile = tile, limits = if (!is.null(limits)) read_limits(limits, cloud, call))
}

plan_grid <- function(cloud, grid, close_gaps, call) {
  lattice <- if (is.null(grid$limits)) {
    default_lattice(cloud, grid, close_gaps, call)
  } else {
    limited_lattice(grid$limits, cloud$ranges, grid$bandwidth, grid$spacing)
  }
  check_lattice_size(lattice$size, if (is.null(grid$limits)) cloud, call)
  lattice$axes <- lattice_axes(lattice, cloud$names)
  lattice$automatic <- grid$automatic
  # Given limits, or a spacing that steps over kernels, may miss the peak and show only far tails.
  lattice$holds_peak <- is.null(grid$limits) && all(lattice$spacing <= 2 * lattice$bandwidth)
  if (!is.null(cloud$window)) {
    lattice$correction <- edge_correction(cloud$window, lattice$axes, lattice$bandwidth)
    if (!any(lattice$correction > 0)) {
      pd_abort("No node of the grid lies in the window; check {.arg limits} and {.arg spacing}.",
               call = call)
    }
  }
  list(lattice = lattice, about = list(
    n = cloud$sizes, incomplete = cloud$incomplete, cropped = cloud$cropped,
    corrected = !is.null(cloud$window),
    bandwidth = `names<-`(lattice$bandwidth, cloud$names), spacing = lattice$spacing,
    size = lattice$size, widened = lattice$bandwidth / grid$bandwidth,
    outside = if (lattice$crops) count_outside(lattice_points(cloud, lattice), lattice) else 0L
  ))
}

# Chooses the first of these grids that is small enough: one that covers the window, one that covers
# the data, and one that skips empty stretches.
default_lattice <- function(cloud, grid, close_gaps, call) {
  most <- min(if (close_gaps) small_grid_nodes(cloud, grid),
              if (grid$automatic) grid_budget(cloud), max_grid_nodes)
  if (!is.null(cloud$window)) {
    lattice <- window_lattice(cloud$window, grid$bandwidth, grid$spacing, grid$tile)
    if (prod(lattice$size) <= most) {
      return(lattice)
    }
  }
  lattice <- covering_lattice(cloud$ranges, grid$bandwidth, grid$spacing)
  if (prod(lattice$size) <= most || !(close_gaps || grid$automatic)) {
    return(lattice)
  }
  columns <- outline_columns(cloud, grid$spacing)
  if (grid$automatic) budget_lattice(cloud, columns, grid$bandwidth, close_gaps, call) else
    close_lattice(lattice, columns)
}

# Looking for gaps takes a pass over the rows, which is worthwhile only if the grid is large or is
# used many times.
small_resampled_nodes <- 2^14
small_grid_nodes <- function(cloud, grid) {
  if (grid$resampled) small_resampled_nodes else clamp(4 * sum(cloud$sizes), c(2^16, 2^25))
}

check_grid_columns <- function(cloud, arg, call) {
  size <- dim(cloud$points)
  if (size[2L] > max_grid_columns) {
    pd_abort(c(
      "{.arg {arg[1]}} has {size[2]} columns, and a density on a grid can have at most three.",
      i = if (size[1L] <= max_grid_columns) "Each row is one point: transpose it with {.fn t}.",
      i = "Choose up to three columns, or project onto three with {.fn prcomp}; fit one \\
           projection to all the data that you will compare."
    ), call = call)
  }
}

lies_outside <- function(points, lattice) .Call(C_lies_outside, points, lattice)

count_outside <- function(points, lattice) sum(lies_outside(points, lattice))

per_axis <- function(values, cloud, arg, call) {
  rank <- dim(cloud$points)[2L]
  numbers <- check_number(values, min = 0, above = TRUE, lengths = c(1L, rank), arg = arg,
                          call = call)
  if (length(numbers) == 1L) rep.int(numbers, rank) else
    numbers[axis_order(names(values), cloud, arg, call)]
}

# Settings whose names are those of the columns are matched by name.
axis_order <- function(names, cloud, arg, call) {
  if (length(names) < 2L || !any(names %in% cloud$names)) {
    return(TRUE)
  }
  if (!setequal(names, cloud$names)) {
    pd_abort("{.arg {arg}} has the names {.val {names}}, but the columns are {.val {cloud$names}}.",
             call = call)
  }
  match(cloud$names, names)
}

check_scales <- function(bandwidth, spacing, call) {
  if (any(abs(c(log10(bandwidth), cumsum(log10(bandwidth)))) > 270)) {
    pd_abort(c("With a {.arg bandwidth} of {short_numbers(bandwidth)}, the density is beyond what \\
                a double holds.", i = "Rescale the columns."), call = call)
  }
  if (any(abs(log10(spacing / bandwidth)) > 9)) {
    pd_abort("{.arg spacing} must be within a factor of 1e9 of {.arg bandwidth}.", call = call)
  }
}

read_limits <- function(limits, cloud, call) {
  rank <- dim(cloud$points)[2L]
  if (is.data.frame(limits)) limits <- as.matrix(limits)
  shaped <- if (is.matrix(limits)) all(dim(limits) == c(2L, rank)) else
    any(length(limits) == c(2L, 2L * rank))
  if (!is.numeric(limits) || !shaped) {
    abort_argument(limits, sprintf("a 2 x %d matrix with each axis's low and high end", rank),
                   "limits", call)
  }
  names <- if (is.matrix(limits)) dimnames(limits)[[2L]]
  limits <- rep_len(as.double(limits), 2L * rank)
  dim(limits) <- c(2L, rank)
  if (!is.null(names)) limits <- limits[, axis_order(names, cloud, "limits", call), drop = FALSE]
  widths <- limits[2L, ] - limits[1L, ]
  if (!all(is.finite(widths) & widths >= 0)) {
    bad <- which(!is.finite(widths) | widths < 0) # nolint: object_usage_linter.
    pd_abort("{.arg limits} must run from a finite low end to a high one, but axis {bad[1]} runs \\
              from {limits[1, bad[1]]} to {limits[2, bad[1]]}.", call = call)
  }
  limits
}

covering_lattice <- function(ranges, bandwidth, spacing) {
  extent <- .Call(C_cover, ranges, bandwidth, spacing)
  list(origin = extent[1L, ], size = extent[2L, ], spacing = spacing, bandwidth = bandwidth,
       crops = FALSE)
}

# The nodes are those of seq(low, high, spacing).
limited_lattice <- function(limits, ranges, bandwidth, spacing) {
  low <- limits[1L, ]
  high <- limits[2L, ]
  list(origin = low, size = floor((high - low) / spacing + 1e-10) + 1, spacing = spacing,
       bandwidth = bandwidth, crops = any(ranges[1L, ] < low, ranges[2L, ] > high))
}

lattice_axes <- function(lattice, names) {
  axes <- vector("list", length(lattice$size))
  for (j in seq_along(axes)) {
    steps <- seq_len(lattice$size[j]) - 1
    runs <- lattice$runs[[j]]
    axes[[j]] <- if (is.null(runs)) lattice$origin[j] + steps * lattice$spacing[j] else
      run_coordinates(runs, steps, lattice$spacing[j])
  }
  names(axes) <- if (is.null(names)) c("x", "y", "z")[seq_along(axes)] else names
  axes
}

# `cloud` is NULL where the data did not set the grid's extent.
check_lattice_size <- function(size, cloud, call) {
  if (prod(size) <= max_grid_nodes) {
    return(invisible())
  }
  j <- which.max(size)
  ends <- short_numbers(cloud$ranges[, j], 7) # nolint: object_usage_linter.
  pd_abort(c(
    "The grid would have {paste(short_numbers(size), collapse = ' x ')} nodes, and the limit is \\
     {with_commas(max_grid_nodes)}.",
    x = if (!is.null(cloud)) {
      "Column {column_label(cloud$names, j)} runs from {ends[1]} to {ends[2]}. Set any outlier or \\
       missing-value code there to NA."
    },
    i = "Use a larger {.arg bandwidth} or {.arg spacing}, or narrower {.arg limits}."
  ), "pdcompare_limit_error", call = call)
}

describe_estimate <- function(about) {
  if (is.null(about)) {
    return(NULL)
  }
  bandwidth <- short_numbers(about$bandwidth)
  if (length(unique(bandwidth)) == 1L) {
    bandwidth <- bandwidth[1]
  } else if (!is.null(names(about$bandwidth))) {
    bandwidth <- paste0(bandwidth, " (", names(about$bandwidth), ")")
  }
  c(
    sprintf("Density of %s points; bandwidth %s; %s grid nodes.",
            paste(with_commas(about$n), collapse = " and "), number_list(bandwidth),
            paste(with_commas(about$size), collapse = " x ")),
    describe_omissions(about),
    if (isTRUE(about$corrected)) "The density is corrected at the edge of the window.",
    if (about$outside > 0) {
      sprintf("%s %s outside the grid's limits.", count_of(about$outside, "point"),
              if (about$outside == 1) "lies" else "lie")
    },
    if (any(about$widened > 1)) {
      sprintf("The default bandwidth was widened up to %s times, to keep the grid small.",
              short_numbers(max(about$widened), 2))
    }
  )
}

describe_omissions <- function(about) {
  c(if (any(about$incomplete > 0)) {
    sprintf("Left out: %s incomplete row%s.", and_list(with_commas(about$incomplete)),
            if (identical(about$incomplete, 1L)) "" else "s")
  }, describe_cropping(about$cropped))
}
