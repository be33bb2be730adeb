#' Plot the features that are more than noise
#'
#' Circles the significant pairs on the diagram, and marks them on the data with the same numbers,
#' which are their rows. A component is marked where it is born, and a loop or a void where it dies.
#' A volume is shown by its highest value along the third axis, or its lowest for a sublevel
#' diagram.
#'
#' @param x The result of [pd_signal()].
#' @param type One or both of the strings `"diagram"` and `"image"`. Both are drawn side by side. A
#'   test of a diagram alone has no image.
#' @param legend `TRUE` or `FALSE`: whether to draw a key.
#' @param ... Graphical parameters for the frames, such as `main`.
#' @return `x`, invisibly.
#' @seealso [pd_cycles()] to add the features' outlines.
#' @examples
#' set.seed(1)
#' series <- rnorm(500) + 9 * exp(-(1:500 - 200)^2 / 8)
#' plot(pd_signal(series))
#' @export
plot.pd_signal <- function(x, type = c("diagram", "image"), legend = TRUE, ...) {
  call <- environment()
  image <- attr(x, "signal")$image
  if (missing(type) && is.null(image)) type <- "diagram"
  if (!is.character(type) || !length(type)) check_choice(type, c("diagram", "image"))
  type <- vapply(type, check_choice, "", c("diagram", "image"), "type", call)
  if ("image" %in% type && is.null(image)) pd_abort("{.arg x} holds no image to draw.")
  diagram <- read_diagram(x, "x", call)
  marked <- diagram[diagram$significant %in% TRUE, ]
  if (length(type) > 1L) {
    old <- graphics::par(mfrow = c(1L, length(type)))
    on.exit(graphics::par(old))
  }
  for (panel in type) {
    at <- if (panel == "diagram") {
      plot.pd_diagram(diagram, legend = legend, ...)
      diagram_xy(marked$birth, marked$death, attr(diagram, "superlevel"))
    } else {
      draw_values(image, isFALSE(attr(diagram, "superlevel")), ...)
      signal_places(marked, image$axes, call)
    }
    mark_significant(at, marked)
  }
  invisible(x)
}

draw_values <- function(image, sublevel, ...) {
  axes <- lapply(image$axes, axis_places)
  values <- replace(as.double(image$values), is.infinite(as.double(image$values)), NA)
  if (length(axes) == 1L) {
    open_frame(list(xlim = range(axes[[1L]]), ylim = finite_range(values), xlab = names(axes),
                    ylab = "Value"), ...)
    return(graphics::lines(axes[[1L]], values, col = "grey45"))
  }
  flat <- flatten_grid(list(values = array(if (sublevel) -values else values, lengths(axes)),
                            axes = axes))
  borders <- lapply(flat$axes, cell_borders)
  open_frame(list(xlim = range(borders[[1L]]), ylim = range(borders[[2L]]), xlab = names(axes)[1L],
                  ylab = names(axes)[2L], xaxs = "i", yaxs = "i"), ...)
  add_image(borders, if (sublevel) -flat$values else flat$values,
            density_shades(density_colours(flat)))
  graphics::box()
}

# An essential class has no death of its own, so it too is marked where it is born.
signal_places <- function(pairs, axes, call) {
  pairs$dimension[pairs$essential] <- 0L
  at <- lapply(utils::head(names(axes), 2L), feature_position, pairs, call)
  list(x = at[[1L]], y = c(at, list(pairs$birth))[[2L]])
}

mark_significant <- function(at, pairs) {
  if (nrow(pairs)) {
    colours <- by_dimension(pd_colours, pairs$dimension)
    graphics::points(at, cex = 2.6, lwd = 1.5, col = colours, xpd = NA)
    graphics::text(at, labels = rownames(pairs), pos = 4L, offset = 0.8, cex = 0.8, col = colours,
                   xpd = NA)
  }
}
