#' @param x A `pd_cycles`.
#' @param col A vector of colours for the rows of `pairs`, which is recycled, or `NULL` to colour by
#'   dimension as [plot.pd_diagram()] does.
#' @param lwd A number: the width of the lines.
#' @rdname pd_cycles
#' @importFrom graphics lines
#' @export
lines.pd_cycles <- function(x, ..., col = NULL, lwd = 2) {
  axes <- attr(x, "axes")
  if (is.null(axes) || ncol(x) < 3L + length(axes)) {
    pd_abort("{.arg x} has lost some of the columns or attributes that {.fn pd_cycles} gave it.")
  }
  colours <- read_colours(col, NULL, environment())
  for (rows in split(seq_len(nrow(x)), x$pair)) {
    pair <- x$pair[rows[1L]]
    dimension <- x$dimension[rows[1L]]
    places <- lapply(unclass(x)[3L + seq_along(axes)], `[`, rows)
    ends <- if (length(axes) == 1L) {
      level_bar(places[[1L]], axes[[1L]], attr(x, "deaths")[pair])
    } else if (dimension == 0L) {
      outline(places, axes)
    } else {
      path_steps(places, x$piece[rows], axes, attr(x, "periodic"))
    }
    colour <- if (is.null(colours)) by_dimension(pd_colours, dimension) else
      by_dimension(colours, pair - 1L)
    graphics::segments(ends[, 1L], ends[, 2L], ends[, 3L], ends[, 4L], col = colour, lwd = lwd, ...)
  }
  invisible(x)
}

# Each of these three returns segments, as a matrix with the columns x0, y0, x1 and y1.
level_bar <- function(places, nodes, level) {
  borders <- cell_borders(nodes)
  at <- findInterval(places, borders)
  cbind(borders[at], level, borders[at + 1L], level)
}

# The borders between the cells of a set of nodes and the other cells, seen along any third axis.
outline <- function(places, axes) {
  at <- cbind(match(places[[1L]], axes[[1L]]), match(places[[2L]], axes[[2L]]))
  inside <- matrix(FALSE, length(axes[[1L]]) + 2L, length(axes[[2L]]) + 2L)
  inside[at + 1L] <- TRUE
  x <- cell_borders(axes[[1L]])
  y <- cell_borders(axes[[2L]])
  across <- which(diff(inside) != 0, arr.ind = TRUE)
  along <- which(diff(t(inside)) != 0, arr.ind = TRUE)
  rbind(cbind(x[across[, 1L]], y[across[, 2L] - 1L], x[across[, 1L]], y[across[, 2L]]),
        cbind(x[along[, 2L] - 1L], y[along[, 1L]], x[along[, 2L]], y[along[, 1L]]))
}

# The steps within each piece, but for those that wrap round from one end of an axis to the other.
path_steps <- function(places, piece, axes, periodic) {
  drawn <- diff(piece) == 0L
  for (j in intersect(which(as.logical(periodic)), 1:2)) {
    drawn <- drawn & abs(diff(places[[j]])) < 1.5 * max(abs(diff(axes[[j]])))
  }
  from <- which(drawn)
  cbind(places[[1L]][from], places[[2L]][from], places[[1L]][from + 1L], places[[2L]][from + 1L])
}
