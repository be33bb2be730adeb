# Reads signals, images and volumes as users hold them.

max_grid_nodes <- 2^27

is_image_list <- function(x) is.list(x) && !inherits(x, c("data.frame", "pd_grid", "im"))

# A list of images, from one image or from a list of them.
read_images <- function(x, settings, arg, call, torus = FALSE) {
  if (!is_image_list(x)) {
    return(list(read_image(x, settings, arg, call, torus)))
  }
  if (!length(x)) pd_abort("{.arg {arg}} is an empty list.", call = call)
  lapply(seq_along(x), function(i) {
    read_image(.subset2(x, i), settings, sprintf("%s[[%d]]", arg, i), call, torus)
  })
}

# The list that pd_read_image() reads in C: `values`, `axes` as pd_diagram_to_r() takes them, and
# `periodic` if any axis is. `torus` says that C will lay the grid out as one even if none is.
read_image <- function(x, settings, arg, call, torus = FALSE) {
  pixels <- settings$filtration$pixels
  image <- if (!is.list(x)) {
    read_array(x, pixels, arg, call)
  } else if (inherits(x, "pd_grid")) {
    with_axes(read_array(filled_values(x), pixels, arg, call), x[["axes"]], arg, call)
  } else if (inherits(x, "im")) {
    read_spatstat_image(unclass(x), pixels, arg, call)
  } else {
    read_array(if (is.data.frame(x)) frame_as_grid(x, arg, call) else x, pixels, arg, call)
  }
  if (torus || settings$wraps) {
    size <- axis_sizes(image$axes)
    image$periodic <- periodic_axes(size, settings, arg, call)
    nodes <- prod(size[size > 1L] + torus_margin)
    if (nodes > max_grid_nodes && (torus || any(image$periodic))) {
      abort_many_nodes(nodes, arg, call, "That counts {torus_margin} more nodes along each axis.")
    }
  }
  image
}

# C closes an axis with up to two layers of nodes, and copies three more (see torus.h).
torus_margin <- 5

periodic_axes <- function(size, settings, arg, call) {
  periodic <- settings$periodic
  if (!length(periodic) %in% c(1L, length(size))) {
    pd_abort("{.arg periodic} has {length(periodic)} values, but {.arg {arg}} has \\
              {length(size)} ax{?is/es}.", call = call)
  }
  periodic <- rep_len(as.vector(periodic), length(size))
  if (any(periodic & size == 1L)) {
    pd_abort("Axis {which(periodic & size == 1L)[1]} of {.arg {arg}} has one node, so it cannot \\
              be {.arg periodic}.", call = call)
  }
  odd <- which(periodic & size %% 2L == 1L)[1L]
  if (!is.na(odd) && !settings$filtration$cubical && sum(size > 1L) > 1L) {
    pd_abort(c("Axis {odd} of {.arg {arg}} has an odd number of nodes ({size[[odd]]}), so the \\
                chessboard of the triangulated complex cannot be {.arg periodic} along it.",
               i = "Use {.code complex = \"cubical\"} or {.code complex = \"pixels\"}."),
             call = call)
  }
  periodic
}

# An axis is its nodes' coordinates (double), or their number (integer).
axis_places <- function(axis) if (is.double(axis)) axis else seq_len(axis)

axis_sizes <- function(axes) lengths(lapply(axes, axis_places), use.names = FALSE)

# A rough time for the diagram of a rough image, from which batches choose their chunks.
seconds_per_node <- 5e-8

# Joins the lists that `run(items)` gives for chunks of the images, with a progress bar. Images stay
# in this session, since sending one to a worker takes about as long as its diagram.
in_image_batches <- function(images, label, run) {
  seconds <- seconds_per_node * mean(lengths(lapply(images, .subset2, "values")))
  chunks <- split_items(seq_along(images), seconds)
  if (length(chunks) == 1L) {
    return(run(chunks[[1L]]))
  }
  unlist(recursive = FALSE, with_progress_bar(length(images), label, function(advance) {
    lapply(chunks, run_chunk, run, advance = advance)
  }))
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
    abort_many_nodes(nodes, arg, call,
                     if (framed) "That counts the frame that {.code complex = \"pixels\"} adds.")
  }
}

abort_many_nodes <- function(nodes, arg, call, remark) {
  counts <- with_commas(c(nodes, max_grid_nodes))
  pd_abort(c("{.arg {arg}} has {counts[1]} nodes, and the limit is {counts[2]}.",
             i = remark, i = "Crop the grid, or keep every second node along each axis."),
           "pdcompare_limit_error", counts = counts, call = call)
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
