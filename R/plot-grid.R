#' Plot a density with its features marked
#'
#' Draws a curve in one dimension and an image in two. In three it shows the highest density along
#' the third axis. A component is marked at its peak, and a hole or a void at the bottom, where it
#' dies. Longer-lived features get larger marks.
#'
#' @param x A `pd_grid` from [kde_grid()].
#' @param diagram A `pd_diagram` of the same cloud whose pairs are marked, such as the significant
#'   rows of [kde_band()]. `NULL` marks the pairs that live for at least a hundredth of the peak.
#' @param legend `TRUE` or `FALSE`: whether to draw a key.
#' @param ... Graphical parameters for the frame, such as `main` and `asp`.
#' @return The `pd_diagram` of the marked pairs, invisibly.
#' @examples
#' set.seed(1)
#' rings <- sample_circles(1000, c(0.5, 1.2), rbind(c(0, 0), c(1.5, 1.5)), c(0.4, 0.6), 0.05)
#' plot(kde_grid(rings, bandwidth = 0.2), asp = 1)
#' plot(kde_grid(faithful$eruptions))
#' @export
plot.pd_grid <- function(x, diagram = NULL, legend = TRUE, ...) {
  call <- environment()
  check_flag(legend)
  if (is.null(diagram)) {
    diagram <- grid_diagram(x)
    diagram <- diagram[lifetimes(diagram) >= max(x$values) / 100, ]
  }
  diagram <- read_diagram(diagram, "diagram", call)
  marks <- lapply(utils::head(names(x$axes), 2), feature_position, diagram, call)
  if (length(x$axes) == 1L) {
    draw_density_curve(x, diagram, marks[[1]], ...)
    marks[[2]] <- diagram$birth
  } else {
    draw_density_image(x, ...)
  }
  scale <- clamp(6 / sqrt(nrow(diagram)), c(0.25, 1))
  graphics::points(marks[[1]], marks[[2]], pch = by_dimension(pd_symbols, diagram$dimension),
                   col = by_dimension(pd_colours, diagram$dimension), lwd = 2 * scale,
                   cex = scale * (0.6 + 1.2 * sqrt(lifetimes(diagram) / max(x$values))))
  if (legend && nrow(diagram)) dimension_legend("topleft", diagram$dimension)
  invisible(diagram)
}

feature_position <- function(axis, diagram, call) {
  columns <- paste0(c("birth_", "death_"), axis)
  if (!all(columns %in% names(diagram))) {
    pd_abort("{.arg diagram} has no columns {.val {columns}}, so its features cannot be placed.",
             call = call)
  }
  ifelse(diagram$dimension == 0L, diagram[[columns[1]]], diagram[[columns[2]]])
}

draw_density_curve <- function(x, diagram, peaks, ...) {
  open_frame(list(xlim = range(x$axes[[1]]), ylim = c(0, 1.05 * max(x$values)),
                  xlab = names(x$axes), ylab = "Density"), ...)
  graphics::segments(peaks, diagram$death, peaks, diagram$birth, lty = 3)
  graphics::lines(x$axes[[1]], x$values, col = pd_colours[3], lwd = 2)
}

draw_density_image <- function(x, ...) {
  size <- dim(x$values)
  values <- matrix(Reduce(pmax, table_columns(matrix(x$values, size[1] * size[2]))), size[1])
  # Devices fail on a very wide image, so a long axis keeps the highest of each run of nodes.
  for (j in 1:2) {
    run <- ceiling(size[j] / 1000)
    starts <- seq(1, size[j], by = run)
    values <- t(Reduce(pmax, lapply(seq_len(run) - 1, function(step) {
      values[pmin(starts + step, size[j]), , drop = FALSE]
    })))
    x$axes[[j]] <- x$axes[[j]][starts]
  }
  open_frame(list(xlim = range(x$axes[[1]]), ylim = range(x$axes[[2]]), xlab = names(x$axes)[1],
                  ylab = names(x$axes)[2], xaxs = "i", yaxs = "i"), ...)
  shades <- grDevices::colorRampPalette(c("white", "#CFE8D5", "#5FB8A5"))(64)
  raster <- identical(grDevices::dev.capabilities("rasterImage")$rasterImage, "yes")
  graphics::image(x$axes[[1]], x$axes[[2]], values, col = shades, add = TRUE,
                  useRaster = raster && length(values) > 1e4 && all(size > 1))
  if (all(size[1:2] > 1) && min(values) < max(values)) {
    levels <- seq(0, max(values), length.out = 7)[2:6]
    graphics::contour(x$axes[[1]], x$axes[[2]], values, levels = levels, drawlabels = FALSE,
                      col = "grey55", lwd = 0.6, add = TRUE)
  }
  graphics::box()
}
