#' Plot a persistence diagram
#'
#' Black circles are components (H0), red triangles holes (H1) and blue diamonds voids (H2), as in
#' the paper. For a density these are its peaks, rings and voids, and the key says so.
#'
#' Pairs lie above the diagonal, so a superlevel diagram has its births on the vertical
#' axis. An infinite end is drawn at the edge of the plot. The grey band of a diagram from
#' [kde_band()] covers the pairs that may be noise; in a barcode those bars are pale.
#'
#' @param x,object A `pd_diagram`.
#' @param type A string: `"diagram"`; `"rotated"`, for lifetime against midpoint; or `"barcode"`.
#' @param legend `TRUE` or `FALSE`: whether to draw a key.
#' @param ... Graphical parameters for the frame, such as `main` and `xlim`. `autoplot()` takes
#'   none.
#' @param col A vector of colours for the dimensions from H0 upwards, which is recycled, or `NULL`.
#' @return `plot()` returns `x`, invisibly. [ggplot2::autoplot()] returns a ggplot.
#' @seealso [plot.pd_grid()], which marks the features on the density.
#' @examples
#' set.seed(1)
#' diagram <- kde_diagram(sample_circles(300, noise = 0.1), bandwidth = 0.15)
#' plot(diagram)
#' plot(diagram, type = "rotated")
#' plot(diagram, type = "barcode")
#' @export
plot.pd_diagram <- function(x, type = c("diagram", "rotated", "barcode"), legend = TRUE, ...,
                            col = NULL) {
  diagram <- read_diagram(x, "x", rlang::current_env())
  type <- check_choice(type, c("diagram", "rotated", "barcode"))
  check_flag(legend)
  colours <- read_colours(col, pd_colours, rlang::current_env())
  band <- noise_band(x)
  draw <- switch(type, diagram = draw_diagram, rotated = draw_rotated, barcode = draw_barcode)
  corner <- draw(diagram, band, colours, ...)
  if (legend && nrow(diagram)) {
    dimension_legend(corner, diagram$dimension, is_density_diagram(x), colours,
                     bars = type == "barcode", level = if (type != "barcode") band$level)
  }
  invisible(x)
}

# A diagram's band, if it has one: its confidence `level`, its `edge` as a curve of pairs, and which
# pairs are `pale` because they may be noise.
noise_band <- function(x) {
  band <- attr(x, "band")
  if (is.null(band) || !is.null(band$reason)) {
    return(list(pale = logical(nrow(x))))
  }
  # The steps are even in the root of the density, and the curve runs on past the frame.
  death <- 2 * max(x$birth, band$half_width) * seq(0, 1, length.out = 200L)^2
  list(level = band$level, edge = list2DF(list(birth = least_significant_birth(death, band),
                                               death = death)),
       pale = if (is.null(x$significant)) x$birth <= least_significant_birth(x$death, band) else
         !x$significant)
}

midpoints <- function(x) ifelse(is.finite(x$death), x$birth / 2 + x$death / 2, x$birth)

barcode_order <- function(x) x[order(-x$dimension, lifetimes(x)), ]

# The opacity of a bar that may be noise.
pale_bar <- 0.3

# Each of the three returns the corner that it leaves free for the key, or NULL if there is none.
draw_diagram <- function(x, band, colours, ...) {
  superlevel <- attr(x, "superlevel")
  diagram_frame(c(x$birth, x$death), superlevel, ..., edge = band$edge)
  draw_pairs(diagram_xy(x$birth, x$death, superlevel), x$dimension,
             by_dimension(colours, x$dimension))
  "bottomright"
}

draw_rotated <- function(x, band, colours, ...) {
  span <- finite_range(c(x$birth, x$death))
  lifetime <- lifetimes(x)
  top <- max(lifetime[is.finite(lifetime)], band$edge$birth[1L], diff(span) / 100)
  open_frame(list(xlim = span, ylim = c(0, 1.1 * top), xlab = "Midpoint", ylab = "Lifetime"), ...)
  edge <- graphics::par("usr")
  if (!is.null(band$edge)) {
    graphics::polygon(c(0, midpoints(band$edge), max(midpoints(band$edge))),
                      c(0, lifetimes(band$edge), 0), col = band_colour, border = NA)
  }
  graphics::abline(h = 0, col = "grey50")
  graphics::box()
  draw_pairs(list(x = clamp(midpoints(x), edge[1:2]), y = clamp(lifetime, edge[3:4])), x$dimension,
             by_dimension(colours, x$dimension))
  NULL
}

draw_barcode <- function(x, band, colours, ...) {
  x$pale <- band$pale
  x <- barcode_order(x)
  open_frame(list(xlim = finite_range(c(x$birth, x$death)), ylim = c(0.5, nrow(x) + 0.6),
                  xlab = "Level", ylab = "", yaxt = "n"), ...)
  edge <- graphics::par("usr")[1:2]
  colour <- ifelse(!x$pale, by_dimension(colours, x$dimension),
                   by_dimension(grDevices::adjustcolor(colours, pale_bar), x$dimension))
  row <- seq_len(nrow(x))
  graphics::segments(clamp(x$birth, edge), row, clamp(x$death, edge), row, col = colour,
                     lwd = clamp(80 / (nrow(x) + 1), c(0.5, 3)), lend = "butt")
  NULL
}
