# The ggplot2 forms of the plots of diagrams, grids and curves. They are registered only when
# ggplot2 is loaded, so it is there whenever one runs.

#' @importFrom rlang .data
NULL

# Translucent, so that it shows on any theme's background.
band_shade <- "#00000026"

#' @rdname plot.pd_diagram
#' @exportS3Method ggplot2::autoplot
autoplot.pd_diagram <- function(object, # nolint: object_name_linter.
                                type = c("diagram", "rotated", "barcode"), ...) {
  diagram <- read_diagram(object, "object", rlang::current_env())
  type <- check_choice(type, c("diagram", "rotated", "barcode"))
  check_dots(list(...))
  band <- noise_band(object)
  diagram$pale <- band$pale
  if (type == "barcode") diagram <- barcode_order(diagram)
  key <- dimension_key(diagram$dimension, is_density_diagram(object))
  pairs <- data.frame(birth = diagram$birth, death = diagram$death, midpoint = midpoints(diagram),
                      lifetime = lifetimes(diagram), feature = key$feature, pale = diagram$pale)
  layers <- switch(type, diagram = diagram_layers, rotated = rotated_layers,
                   barcode = barcode_layers)
  ggplot2::ggplot(pairs) + layers(pairs, band$edge, attr(diagram, "superlevel")) + key$scales +
    ggplot2::labs(caption = if (length(band$level)) {
      sprintf("%s may be noise (%s%% band).",
              if (type == "barcode") "Pale bars" else "Shaded pairs", 100 * band$level)
    })
}

# A factor of the pairs' dimensions, and the scales that style it as the base plots do.
dimension_key <- function(dimension, density) {
  shown <- sort(unique(dimension))
  list(feature = factor(dimension, shown, dimension_labels(shown, density)), scales = list(
    ggplot2::scale_colour_manual(NULL, values = by_dimension(pd_colours, shown)),
    ggplot2::scale_shape_manual(NULL, values = by_dimension(pd_symbols, shown))
  ))
}

pair_points <- function(x, y) {
  ggplot2::geom_point(ggplot2::aes(.data[[x]], .data[[y]], colour = .data$feature,
                                   shape = .data$feature), size = 2, stroke = 0.8)
}

diagram_layers <- function(pairs, edge, superlevel) {
  axes <- diagram_axes(superlevel)
  span <- finite_range(c(pairs$birth, pairs$death))
  list(
    if (!is.null(edge)) {
      ggplot2::annotate("ribbon", edge$death, ymin = edge$death, ymax = edge$birth,
                        fill = band_shade)
    },
    ggplot2::geom_abline(colour = "grey50"), pair_points(tolower(axes[1]), tolower(axes[2])),
    ggplot2::coord_cartesian(span, span), ggplot2::labs(x = axes[1], y = axes[2])
  )
}

rotated_layers <- function(pairs, edge, superlevel) {
  list(
    if (!is.null(edge)) {
      shown <- midpoints(edge) <= max(pairs$birth, edge$birth[1L])
      ggplot2::annotate("ribbon", c(0, midpoints(edge)[shown]), ymin = 0,
                        ymax = c(0, lifetimes(edge)[shown]), fill = band_shade)
    },
    ggplot2::geom_hline(yintercept = 0, colour = "grey50"), pair_points("midpoint", "lifetime"),
    ggplot2::labs(x = "Midpoint", y = "Lifetime")
  )
}

barcode_layers <- function(pairs, edge, superlevel) {
  bars <- ggplot2::aes(.data$birth, seq_along(.data$birth), xend = .data$death,
                       yend = seq_along(.data$birth), colour = .data$feature,
                       alpha = ifelse(.data$pale, pale_bar, 1))
  list(ggplot2::geom_segment(bars), ggplot2::scale_alpha_identity(),
       ggplot2::scale_y_continuous(NULL, breaks = NULL), ggplot2::labs(x = "Level"))
}

#' @rdname plot.pd_grid
#' @exportS3Method ggplot2::autoplot
autoplot.pd_grid <- function(object, diagram = NULL, ...) { # nolint: object_name_linter.
  call <- environment()
  check_dots(list(...))
  diagram <- marked_pairs(object, diagram, call)
  key <- dimension_key(diagram$dimension, TRUE)
  marks <- cbind(feature_marks(object, diagram, call), feature = key$feature)
  line <- length(object$axes) == 1L
  if (!line) object <- flatten_grid(object)
  ggplot2::ggplot(grid_nodes(object), ggplot2::aes(.data$x, .data$y)) +
    (if (line) ggplot2::geom_line(colour = density_colours(object)) else image_layers(object)) +
    ggplot2::geom_point(ggplot2::aes(colour = .data$feature, shape = .data$feature), marks,
                        size = 2 * marks$size, stroke = marks$line / 2) +
    key$scales + density_labels(names(object$axes))
}

# A grid's nodes, as `x` and `y` for one axis, and with their `density` for two.
grid_nodes <- function(grid) {
  grid$axes <- lapply(grid$axes, even_axis)
  stats::setNames(as.data.frame(grid), c("x", "y", if (length(grid$axes) > 1L) "density"))
}

# geom_raster() takes the rounding error of large coordinates for uneven steps. Multiples of a power
# of 2 that fit in a double have none.
even_axis <- function(axis) {
  unit <- 2^(ceiling(log2(max(abs(axis), .Machine$double.xmin))) - .Machine$double.digits + 2)
  step <- diff(range(axis)) / max(1, length(axis) - 1)
  unit * (round(axis[1L] / unit) + round(step / unit) * (seq_along(axis) - 1))
}

# One column has its density up the side.
density_labels <- function(axes) {
  axes <- as_text(c(axes, "Density"))
  ggplot2::labs(x = axes[1L], y = axes[2L])
}

image_layers <- function(grid) {
  levels <- contour_levels(grid$values)
  list(
    ggplot2::geom_raster(ggplot2::aes(fill = .data$density)),
    if (length(levels)) {
      ggplot2::geom_contour(ggplot2::aes(z = .data$density), breaks = levels, colour = "grey55",
                            na.rm = TRUE)
    },
    ggplot2::scale_fill_gradientn("Density", colours = density_colours(grid), na.value = "grey85"),
    ggplot2::coord_cartesian(expand = FALSE)
  )
}

#' @rdname plot.pd_curves
#' @exportS3Method ggplot2::autoplot
autoplot.pd_curves <- function(object, ...) { # nolint: object_name_linter.
  check_dots(list(...))
  paths <- curve_paths(object, "object", environment())
  count <- nlevels(paths$diagram)
  ggplot2::ggplot(paths, ggplot2::aes(.data$level, .data$value, group = .data$curve)) +
    ggplot2::geom_path(ggplot2::aes(colour = .data$diagram, linetype = 1L + (.data$layer > 1L))) +
    ggplot2::scale_linetype_identity() + ggplot2::scale_y_continuous(limits = c(0, NA)) +
    ggplot2::scale_colour_manual(NULL, values = rep_len(curve_colours(count), count), drop = FALSE,
                                 guide = if (has_key(count)) "legend" else "none") +
    (if (nrow(paths)) ggplot2::facet_wrap("panel", scales = "free", ncol = 1)) +
    ggplot2::labs(x = "Level", y = curve_label(object))
}
