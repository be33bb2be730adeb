# The styles, frames and keys that the plots share.

# Okabe and Ito's colours, and the paper's symbols for H0, H1 and H2.
pd_colours <- c("#000000", "#D55E00", "#0072B2", "#009E73", "#CC79A7", "#E69F00", "#56B4E9")
pd_symbols <- c(19, 2, 5, 0, 6, 4, 3)
band_colour <- "grey88"

by_dimension <- function(styles, dimension) styles[dimension %% length(styles) + 1]

# The user's `col`, or `default` if there is none.
read_colours <- function(col, default, call) {
  if (is.null(col)) {
    return(default)
  }
  if (!is.atomic(col) || !length(tryCatch(grDevices::col2rgb(col), error = function(e) NULL))) {
    abort_argument(col, "a vector of colours", "col", call)
  }
  grDevices::adjustcolor(if (is.factor(col)) as.integer(col) else col)
}

is_density_diagram <- function(x) !is.null(attr(x, "estimate", exact = TRUE))

# Only a density's features have these plain names.
dimension_labels <- function(dimension, density) {
  names <- c(" (peaks)", " (rings)", " (voids)", "")[if (density) pmin(dimension + 1, 4) else 4]
  paste0("H", dimension, names, recycle0 = TRUE)
}

# An empty plot, where the user's graphical parameters override `defaults`.
open_frame <- function(defaults, ...) {
  defaults <- rapply(defaults, as_text, "character", how = "replace")
  do.call(graphics::plot.default, c(list(NA, type = "n"), utils::modifyList(defaults, list(...))),
          quote = TRUE)
}

# A key in a `corner` of the plot, or with `corner = NULL` in a row above it, clear of the data.
draw_key <- function(corner, labels, ...) {
  labels <- as_text(labels)
  if (!is.null(corner)) {
    return(graphics::legend(corner, legend = labels, inset = 0.02, bty = "n", ...))
  }
  key <- function(cex, plot) {
    graphics::legend(graphics::grconvertX(0.5, "npc"), graphics::grconvertY(1, "npc"),
                     paste0(labels, "  "), xjust = 0.5, yjust = 0.15, horiz = TRUE, bty = "n",
                     xpd = NA, cex = cex, x.intersp = 0.6, plot = plot, ...)
  }
  fit <- abs(diff(graphics::par("usr")[1:2]) / key(1, FALSE)$rect$w)
  key(min(0.85, fit), TRUE)
}

dimension_legend <- function(corner, dimension, density = FALSE, colours = pd_colours, bars = FALSE,
                             level = NULL) {
  shown <- sort(unique(dimension))
  draw_key(corner, c(dimension_labels(shown, density), sprintf("%s%% band", 100 * level)),
           col = c(by_dimension(colours, shown), band_colour), lty = as.integer(bars),
           lwd = 1.5 + bars, seg.len = 1, pch = if (!bars) c(by_dimension(pd_symbols, shown), 15))
}

diagram_axes <- function(superlevel) {
  if (isTRUE(superlevel)) c("Death", "Birth") else c("Birth", "Death")
}

# The frame of a diagram that holds `values`, with the diagonal and any band up to an `edge`.
diagram_frame <- function(values, superlevel, ..., edge = NULL) {
  span <- finite_range(values)
  if (any(is.infinite(values))) span <- span + c(-0.05, 0.05) * diff(span)
  labels <- diagram_axes(superlevel)
  open_frame(list(xlim = span, ylim = span, xlab = labels[1], ylab = labels[2]), ...)
  if (!is.null(edge)) {
    graphics::polygon(c(0, edge$death, max(edge$death)), c(0, edge$birth, max(edge$death)),
                      col = band_colour, border = NA)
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

draw_pairs <- function(xy, dimension, colour = by_dimension(pd_colours, dimension)) {
  graphics::points(xy, pch = by_dimension(pd_symbols, dimension), col = colour, lwd = 1.5,
                   xpd = FALSE)
}

# Adds an image of `values` on two `axes`. A raster is far quicker, but needs a device that has them
# and axes that rounding has left even.
add_image <- function(axes, values, colours) {
  even <- vapply(axes, function(axis) {
    length(axis) > 1L && isTRUE(all.equal(diff(axis), rep(axis[2L] - axis[1L], length(axis) - 1L)))
  }, NA)
  raster <- identical(grDevices::dev.capabilities("rasterImage")$rasterImage, "yes")
  graphics::image(axes[[1L]], axes[[2L]], values, col = colours, add = TRUE,
                  useRaster = raster && all(even) && length(values) > 1e4)
}

# A density in `colours` from low to high, and grey where it was not observed.
add_density <- function(grid, colours) {
  add_image(grid$axes, grid$values, density_shades(colours))
  if (anyNA(grid$values)) add_image(grid$axes, ifelse(is.na(grid$values), 1, NA), "grey85")
}
