# Okabe and Ito's colours, and the paper's symbols for H0, H1 and H2.
pd_colours <- c("#000000", "#D55E00", "#0072B2", "#009E73", "#CC79A7", "#E69F00", "#56B4E9")
pd_symbols <- c(19, 2, 5, 0, 6, 4, 3)
band_colour <- "grey88"

by_dimension <- function(styles, dimension) styles[dimension %% length(styles) + 1]

#' Plot a persistence diagram
#'
#' Black circles are components (H0), red triangles holes (H1) and blue diamonds voids (H2), as in
#' the paper. Pairs lie above the diagonal, so a superlevel diagram has its births on the vertical
#' axis. An infinite end is drawn at the edge of the plot. The grey band of a diagram from
#' [kde_band()] covers the pairs that may be noise; in a barcode those bars are pale.
#'
#' @param x A `pd_diagram`.
#' @param type A string: `"diagram"`; `"rotated"`, for lifetime against midpoint; or `"barcode"`.
#' @param legend `TRUE` or `FALSE`: whether to draw a key.
#' @param ... Graphical parameters for the frame, such as `main` and `xlim`.
#' @return `x`, invisibly.
#' @seealso [plot.pd_grid()], which marks the features on the density.
#' @examples
#' set.seed(1)
#' diagram <- kde_diagram(sample_circles(300, noise = 0.1), bandwidth = 0.15)
#' plot(diagram)
#' plot(diagram, type = "rotated")
#' plot(diagram, type = "barcode")
#' @export
plot.pd_diagram <- function(x, type = c("diagram", "rotated", "barcode"), legend = TRUE, ...) {
  diagram <- read_diagram(x, "x", rlang::current_env())
  type <- check_choice(type, c("diagram", "rotated", "barcode"))
  check_flag(legend)
  band <- if (is.null(attr(x, "band")$reason)) attr(x, "band")
  draw <- switch(type, diagram = draw_diagram, rotated = draw_rotated, barcode = draw_barcode)
  corner <- draw(diagram, if (is.null(band)) 0 else 2 * band$half_width, ...)
  if (legend && nrow(diagram)) {
    dimension_legend(corner, diagram$dimension, bars = type == "barcode",
                     level = if (type != "barcode") band$level)
  }
  invisible(x)
}

# Each of the three returns the corner that it leaves free for the key.
draw_diagram <- function(x, noise, ...) {
  superlevel <- attr(x, "superlevel")
  diagram_frame(c(x$birth, x$death), superlevel, ..., noise = noise)
  draw_pairs(diagram_xy(x$birth, x$death, superlevel), x$dimension)
  "bottomright"
}

draw_rotated <- function(x, noise, ...) {
  span <- finite_range(c(x$birth, x$death))
  lifetime <- lifetimes(x)
  top <- max(lifetime[is.finite(lifetime)], noise, diff(span) / 100)
  open_frame(list(xlim = span, ylim = c(0, 1.1 * top), xlab = "Midpoint", ylab = "Lifetime"), ...)
  edge <- graphics::par("usr")
  if (noise > 0) graphics::rect(edge[1], 0, edge[2], noise, col = band_colour, border = NA)
  graphics::abline(h = 0, col = "grey50")
  graphics::box()
  middle <- ifelse(is.finite(x$death), x$birth / 2 + x$death / 2, x$birth)
  draw_pairs(list(x = clamp(middle, edge[1:2]), y = clamp(lifetime, edge[3:4])), x$dimension)
  "topright"
}

draw_barcode <- function(x, noise, ...) {
  x <- x[order(-x$dimension, lifetimes(x)), ]
  open_frame(list(xlim = finite_range(c(x$birth, x$death)), ylim = c(0.5, nrow(x) + 0.6),
                  xlab = "Level", ylab = "", yaxt = "n"), ...)
  edge <- graphics::par("usr")[1:2]
  colour <- paste0(by_dimension(pd_colours, x$dimension), ifelse(lifetimes(x) <= noise, "4D", "FF"))
  row <- seq_len(nrow(x))
  graphics::segments(clamp(x$birth, edge), row, clamp(x$death, edge), row, col = colour,
                     lwd = clamp(80 / (nrow(x) + 1), c(0.5, 3)), lend = "butt")
  if (isTRUE(attr(x, "superlevel"))) "bottomright" else "bottomleft"
}

draw_pairs <- function(xy, dimension, colour = by_dimension(pd_colours, dimension)) {
  graphics::points(xy, pch = by_dimension(pd_symbols, dimension), col = colour, lwd = 1.5,
                   xpd = FALSE)
}

dimension_legend <- function(corner, dimension, bars = FALSE, level = NULL, ...) {
  shown <- sort(unique(dimension))
  graphics::legend(
    corner, inset = 0.02, bty = "n", lty = as.integer(bars), lwd = 1.5 + bars, ...,
    legend = c(paste0("H", shown), if (length(level)) paste0(100 * level, "% band")),
    col = c(by_dimension(pd_colours, shown), band_colour), seg.len = 1,
    pch = if (!bars) c(by_dimension(pd_symbols, shown), 15)
  )
}

# An empty plot, where the user's graphical parameters override `defaults`.
open_frame <- function(defaults, ...) {
  do.call(graphics::plot.default, c(list(NA, type = "n"), utils::modifyList(defaults, list(...))),
          quote = TRUE)
}

# The frame of a diagram that holds `values`, with the diagonal and a band `noise` high above it.
diagram_frame <- function(values, superlevel, ..., noise = 0) {
  span <- finite_range(values)
  if (any(is.infinite(values))) span <- span + c(-0.05, 0.05) * diff(span)
  labels <- if (isTRUE(superlevel)) c("Death", "Birth") else c("Birth", "Death")
  open_frame(list(xlim = span, ylim = span, xlab = labels[1], ylab = labels[2]), ...)
  if (noise > 0) {
    edge <- graphics::par("usr")[c(1, 2, 2, 1)]
    graphics::polygon(edge, edge + c(0, 0, noise, noise), col = band_colour, border = NA)
    graphics::box()
  }
  graphics::abline(0, 1, col = "grey50")
  if (any(values == Inf)) mark_infinity(Inf)
  if (any(values == -Inf)) mark_infinity(-Inf)
}

mark_infinity <- function(end) {
  at <- diagram_xy(end, end, FALSE)
  graphics::abline(h = if (end > 0) at$y, v = if (end < 0) at$x, lty = 3, col = "grey50")
  graphics::mtext(format(end), if (end > 0) 4 else 3, 0.2, at = if (end > 0) at$y else at$x,
                  las = 1, cex = 0.8 * graphics::par("cex"))
}

diagram_xy <- function(birth, death, superlevel) {
  edge <- graphics::par("usr")
  place <- function(value, limits) {
    inner <- limits + c(0.015, -0.015) * diff(limits)
    replace(value, is.infinite(value), clamp(value[is.infinite(value)], inner))
  }
  ends <- if (isTRUE(superlevel)) list(death, birth) else list(birth, death)
  list(x = place(ends[[1]], edge[1:2]), y = place(ends[[2]], edge[3:4]))
}

finite_range <- function(values) {
  values <- values[is.finite(values)]
  span <- if (length(values)) range(values) else c(0, 1)
  if (span[1] < span[2]) span else span + c(-0.5, 0.5) * max(abs(span), span == 0)
}

clamp <- function(x, limits) pmin.int(pmax.int(x, limits[1]), limits[2])
