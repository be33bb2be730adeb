# Reads signals, images and volumes as users hold them.

max_grid_nodes <- 2^27

# `values` of a type that C reads, and `axes` as pd_diagram_to_r() takes them.
read_image <- function(x, pixels, arg, call) {
  if (!is.list(x)) {
    read_array(x, pixels, arg, call)
  } else if (inherits(x, "pd_grid")) {
    with_axes(read_array(filled_values(x), pixels, arg, call), x[["axes"]], arg, call)
  } else if (inherits(x, "im")) {
    read_spatstat_image(unclass(x), pixels, arg, call)
  } else {
    read_array(if (is.data.frame(x)) frame_as_grid(x, arg, call) else x, pixels, arg, call)
  }
}

read_array <- function(x, pixels, arg, call) {
  if (!is.numeric(x) && !is.logical(x) && !is.raw(x)) {
    abort_argument(x, "a numeric, logical or raw vector, matrix or array", arg, call)
  }
  size <- dim(x)
  if (is.null(size)) size <- length(x)
  check_grid_size(size, pixels, arg, call)
  if (is.object(x) && (isS4(x) || inherits(x, "integer64"))) x <- as.double(x)
  axes <- as.vector(as.integer(size), "list")
  names(axes) <- c("x", "y", "z")[seq_along(size)]
  list(values = x, axes = axes)
}

# The rows of its matrix run along y.
read_spatstat_image <- function(x, pixels, arg, call) {
  values <- if (is.matrix(x[["v"]])) t(x[["v"]]) else x[["v"]]
  axes <- list(x = x[["xcol"]], y = x[["yrow"]])
  with_axes(read_array(values, pixels, arg, call), axes, arg, call)
}

frame_as_grid <- function(frame, arg, call) {
  usable <- vapply(frame, function(column) is.numeric(column) || is.logical(column), NA)
  if (!all(usable)) {
    pd_abort("Column {.val {names(frame)[!usable][1]}} of {.arg {arg}} is not numeric.",
             call = call)
  }
  check_grid_size(dim(frame), FALSE, arg, call)
  matrix(unlist(lapply(frame, as.double), use.names = FALSE), nrow(frame))
}

check_grid_size <- function(size, pixels, arg, call) {
  if (length(size) > 3L) {
    pd_abort(c("{.arg {arg}} must have at most three dimensions, not {length(size)}.",
               i = "Take a slice, or remove dimensions of length 1 with {.fn drop}."), call = call)
  }
  if (prod(size) == 0) {
    pd_abort("{.arg {arg}} is empty.", call = call)
  }
  framed <- pixels && sum(size > 1) == 3L
  nodes <- prod(size + 2 * framed)
  if (nodes > max_grid_nodes) {
    counts <- with_commas(c(nodes, max_grid_nodes))
    pd_abort(c("{.arg {arg}} has {counts[1]} nodes, and the limit is {counts[2]}.",
               i = if (framed) "That counts the frame that {.code complex = \"pixels\"} adds.",
               i = "Crop the grid, or keep every second node along each axis."),
             "pdcompare_limit_error", counts = counts, call = call)
  }
}

with_axes <- function(image, axes, arg, call) {
  fits <- is.list(axes) && rlang::is_named(axes) && all(vapply(axes, is.numeric, NA)) &&
    identical(lengths(axes, FALSE), unlist(image$axes, use.names = FALSE))
  if (!fits) {
    pd_abort(paste("The {.field axes} of {.arg {arg}} must be a named list with the coordinates",
                   "of the nodes along each dimension."), call = call)
  }
  image$axes <- lapply(axes, as.double)
  image
}
