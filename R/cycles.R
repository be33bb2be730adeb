#' Where the features of a diagram lie on the data
#'
#' Finds a representative cycle for chosen pairs of the diagram of a grid or a density: the extent
#' of a peak, a closed loop, or the surface of a void. `lines()` adds them to a plot of the data.
#'
#' * **A component** (dimension 0) is given by all the nodes that it holds just before it dies. An
#'   essential component is all of its connected part of the grid.
#' * **A loop in the plane, or a void in space,** is the boundary of its hole at the level of its
#'   birth. This is the volume-optimal cycle, which is filled exactly when the pair dies. An island
#'   in the hole adds a piece to the boundary.
#' * **A loop in space, or an essential loop,** is the closed path with the fewest edges that passes
#'   through the edge which opens the loop, among the edges that are present by then. It is not
#'   filled before the pair dies. It can outlive the pair, if it also goes round an older hole.
#'
#' Essential classes above dimension 1, and loops or voids with an infinite birth, have no cycle
#' here and are an error. With `complex = "pixels"`, loops and surfaces run along the pixels' edges,
#' so their places lie halfway between the pixels' own.
#'
#' The time is that of the diagram and one sort of the nodes, plus the size of the cycles. Loops in
#' space and essential loops also need a matrix reduction, which takes about 300 bytes for each node
#' of a triangulated volume. One grid may give up to 100 million rows.
#'
#' @param values A grid in any form that [grid_diagram()] reads, such as a matrix or the result of
#'   [kde_grid()], or a list of grids.
#' @param pairs Rows of the diagram of `values`, as a `pd_diagram`. For a density they may come from
#'   [kde_diagram()] or [kde_band()] with the same bandwidth and grid. For a list of grids, a list
#'   with one such diagram for each.
#' @param ... For `pd_cycles()`, `complex` and `periodic` as they were given to [grid_diagram()].
#'   For `lines()`, graphical parameters such as `lty`.
#' @return A data frame of class `pd_cycles`, or a list of them with the names of `values`. It has a
#'   row for each node of each cycle, and these columns:
#'   * `pair` (integer): the row of `pairs`, counted from 1.
#'   * `dimension` (integer): that pair's dimension.
#'   * `piece` (integer): a closed path of a loop, or one face of a surface. Its rows are in order,
#'     and the last repeats the first. A component is one piece, in no order.
#'   * `x`, `y`, `z` (numeric): the node's place, named and measured as in the diagram's `birth_x`,
#'     `birth_y` and `birth_z`.
#'
#'   `lines()` returns `x` invisibly. It draws on the first two axes: the outline of a component,
#'   the path of a loop, and the edges of a surface. On a signal it draws each component as a bar at
#'   the level of its death.
#' @references Obayashi, I. (2018) Volume-optimal cycle: tightest representative cycle of a
#'   generator in persistent homology. *SIAM Journal on Applied Algebra and Geometry* 2, 508--534.
#' @seealso [pd_signal()] and [kde_band()] to choose the pairs that are more than noise.
#' @examples
#' # The rim of Maunga Whau's crater, and its second summit
#' diagram <- grid_diagram(volcano)
#' chosen <- diagram[c(2, match(1, diagram$dimension)), ]
#' image(1:87, 1:61, volcano, col = grey.colors(32, 0.5, 1), asp = 1, ann = FALSE)
#' lines(pd_cycles(volcano, chosen))
#'
#' # The ring of a density
#' set.seed(1)
#' density <- kde_grid(sample_circles(500, noise = 0.1), bandwidth = 0.2)
#' ring <- subset(grid_diagram(density), dimension == 1)[1, ]
#' plot(density, ring, asp = 1)
#' lines(pd_cycles(density, ring))
#' @export
pd_cycles <- function(values, pairs, ...) {
  if (missing(values)) abort_missing("values")
  if (missing(pairs)) abort_missing("pairs")
  call <- environment()
  settings <- grid_settings(check_dots(list(...), c("complex", "periodic")), call)
  several <- is_image_list(values)
  if (several && !(is_diagram_list(pairs) && length(pairs) == length(values))) {
    abort_argument(pairs, "a list with a diagram for each grid of `values`", "pairs", call)
  }
  images <- read_images(values, settings, "values", call, torus = TRUE)
  pairs <- if (several) read_diagrams(pairs, "pairs", call) else
    list(read_diagram(pairs, "pairs", call))
  check_same_direction(pairs, call)
  filtration <- settings$filtration
  filtration$superlevel <- !any(!unlist(lapply(pairs, attr, "superlevel")), na.rm = TRUE)
  filtration$max_dimension <- max(0L, unlist(lapply(pairs, .subset2, "dimension")))
  args <- if (several) sprintf("pairs[[%d]]", seq_along(pairs)) else "pairs"
  cycles <- in_image_batches(images, "Cycles", function(items) {
    own <- .Call(C_grid_diagrams, images[items], filtration)
    requests <- Map(cycle_request, images[items], pairs[items], own, args[items], list(call))
    Map(new_pd_cycles, .Call(C_cycles, requests, filtration), images[items], pairs[items],
        filtration$pixels)
  })
  if (several) stats::setNames(cycles, names(values)) else cycles[[1L]]
}

# The image without its axes of one node, and the nodes of the pairs, as C_cycles reads them.
cycle_request <- function(image, pairs, own, arg, call) {
  if (is.null(own)) abort_all_masked("values", call)
  untraced <- pairs$dimension > 0L & is.infinite(pairs$birth) |
    pairs$dimension > 1L & pairs$essential
  if (any(untraced)) {
    pd_abort("Row {which(untraced)[1]} of {.arg {arg}} has no cycle to draw: it is an essential \\
              class above dimension 1, or its birth is infinite.", call = call)
  }
  rows <- own_rows(pairs, own, image$axes, arg, call)
  never_dies <- own$essential[rows] & is.finite(own$birth[rows])
  long <- long_axes(image$axes)
  list(values = image$values, axes = image$axes[long], periodic = image$periodic[long],
       pairs = list(dimension = own$dimension[rows],
                    birth = pair_nodes(own, "birth_", image$axes)[rows],
                    death = pair_nodes(own, "death_", image$axes)[rows] * !never_dies))
}

# The axes of more than one node, or the first if there is none.
long_axes <- function(axes) {
  long <- which(axis_sizes(axes) > 1L)
  if (length(long)) long else 1L
}

# The index in the grid of the node at one `end` of each pair, or NA if it is at no node.
pair_nodes <- function(diagram, end, axes) {
  node <- integer(nrow(diagram))
  for (j in rev(seq_along(axes))) {
    place <- .subset2(diagram, paste0(end, names(axes)[j]))
    index <- if (is.null(place)) NA else match(place, axis_places(axes[[j]]))
    node <- node * axis_sizes(axes)[[j]] + index - 1L
  }
  node + 1L
}

# A density's diagram and that of its grid agree to 1e-10 of the peak, so this leaves some room.
same_pair_tolerance <- 1e-8

# The row of the grid's `own` diagram for each of `pairs`. It is the row with the same nodes or,
# where rounding has moved those, the one with the nearest birth and death.
own_rows <- function(pairs, own, axes, arg, call) {
  births <- function(x) 4 * pair_nodes(x, "birth_", axes) + x$dimension
  own_births <- births(own)
  key <- function(x) match(births(x), own_births) * max_grid_nodes + pair_nodes(x, "death_", axes)
  rows <- match(key(pairs), key(own))
  apart <- function(a, b) replace(abs(a - b), a == b, 0)
  gap <- function(i, row) {
    apart(pairs$birth[i], own$birth[row]) + apart(pairs$death[i], own$death[row])
  }
  limit <- same_pair_tolerance * max(abs(finite_range(c(own$birth, own$death))))
  for (i in which(is.na(rows) | gap(seq_along(rows), rows) > limit)) {
    alike <- which(own$dimension == pairs$dimension[i])
    rows[i] <- c(alike[which.min(gap(i, alike))], NA)[1L]
    if (!isTRUE(gap(i, rows[i]) <= limit)) {
      pd_abort(c("Row {i} of {.arg {arg}} is not a pair of the diagram of {.arg values}.",
                 i = "Give the same grid, {.arg complex} and {.arg periodic} as made the diagram."),
               call = call)
    }
  }
  rows
}

# `found` has the pair, the piece, and the index along each of the long axes.
new_pd_cycles <- function(found, image, pairs, pixels) {
  dimension <- pairs$dimension[found[[1L]]]
  long <- long_axes(image$axes)
  places <- lapply(image$axes, function(axis) rep(axis_places(axis)[1L], length(dimension)))
  places[long] <- Map(function(axis, index) {
    nodes <- axis_places(axis)
    if (pixels) c(nodes, cell_borders(nodes))[index + length(nodes) * (dimension > 0L)] else
      nodes[index]
  }, image$axes[long], found[-(1:2)])
  columns <- c(list(pair = found[[1L]], dimension = dimension, piece = found[[2L]]), places)
  structure(list2DF(stats::setNames(columns, make.unique(names(columns)))),
            class = c("pd_cycles", "data.frame"), axes = lapply(image$axes, axis_places),
            periodic = image$periodic, deaths = pairs$death)
}

# The places halfway between nodes, and half a step past each end.
cell_borders <- function(nodes) {
  steps <- if (length(nodes) > 1L) diff(nodes) else 1
  c(nodes[1L] - steps[1L] / 2, nodes + c(steps, steps[length(steps)])[seq_along(nodes)] / 2)
}
