#' @rdname plot.pd_comparison
#' @exportS3Method ggplot2::autoplot
autoplot.pd_comparison <- function(object, # nolint: object_name_linter.
                                   type = c("densities", "diagrams", "null"), ...) {
  type <- check_choice(type, c("densities", "diagrams", "null"))
  check_dots(list(...))
  switch(type, densities = scene_ggplot, diagrams = diagrams_ggplot, null = nulls_ggplot)(object)
}

# For peaks, rings and voids.
open_symbols <- c(1, 2, 5)
filled_symbols <- c(16, 17, 18)

scene_ggplot <- function(x) {
  scene <- comparison_scene(x)
  line <- length(scene$axes) == 1L
  groups <- lapply(scene$groups, function(group) {
    group$nodes <- grid_nodes(group$grid)
    if (line) on_curve(group) else group
  })
  labels <- make.unique(field_of(groups, "label", ""))
  stack <- function(part) {
    do.call(rbind, Map(function(group, label) {
      cbind(group[[part]], group = factor(rep(label, nrow(group[[part]])), labels))
    }, groups, labels))
  }
  points <- stack("points")
  points$rows <- ifelse(points$marked, "more than the rest", "other rows")
  features <- stack("features")
  features$feature <- feature_labels(features)
  kinds <- unique(features[c("feature", "dimension", "lacking")])
  symbols <- ifelse(kinds$lacking, filled_symbols[kinds$dimension + 1L],
                    open_symbols[kinds$dimension + 1L])
  ggplot2::ggplot(stack("nodes"), ggplot2::aes(.data$x, .data$y)) +
    density_layers(points[order(points$marked), ], line) +
    ggplot2::geom_point(ggplot2::aes(shape = .data$feature), features, size = 3) +
    ggplot2::geom_label(ggplot2::aes(label = .data$number), stack("regions"), vjust = -0.45,
                        size = 2.6, colour = region_colour,
                        label.padding = ggplot2::unit(0.15, "lines")) +
    ggplot2::scale_colour_manual(NULL, values = c(`more than the rest` = region_colour,
                                                  `other rows` = "#00000055")) +
    ggplot2::scale_shape_manual(NULL, values = stats::setNames(symbols, kinds$feature)) +
    ggplot2::coord_cartesian(scene$limits[, 1L], if (!line) scene$limits[, 2L], expand = line) +
    ggplot2::facet_wrap("group") +
    ggplot2::theme(panel.spacing = ggplot2::unit(1, "lines"),
                   panel.border = ggplot2::element_rect(fill = NA, colour = "grey60")) +
    density_labels(scene$axes)
}

density_layers <- function(points, line) {
  rows <- ggplot2::aes(colour = .data$rows)
  if (line) {
    return(list(ggplot2::geom_area(stat = "identity", position = "identity",
                                   fill = group_colours[1L], alpha = 0.3),
                ggplot2::geom_rug(rows, points, sides = "b")))
  }
  size <- clamp(25 / sqrt(nrow(points)), c(0.3, 1.2))
  list(ggplot2::geom_raster(ggplot2::aes(fill = .data$density)),
       ggplot2::scale_fill_gradient("Density", low = "white", high = "#4A9CC9",
                                    na.value = "grey85"),
       ggplot2::geom_point(rows, points, size = size, stroke = 0))
}

diagrams_ggplot <- function(x) {
  pairs <- drawn_pairs(x)
  key <- dimension_key(pairs$dimension, TRUE)
  pairs$feature <- key$feature
  pairs$group <- factor(pairs$group, seq_along(x$labels), make.unique(as_text(x$labels)))
  span <- finite_range(c(pairs$birth, pairs$death))
  ggplot2::ggplot(pairs, ggplot2::aes(.data$death, .data$birth)) +
    ggplot2::geom_abline(colour = "grey50") +
    ggplot2::geom_point(ggplot2::aes(colour = .data$group, shape = .data$feature), size = 2,
                        stroke = 0.8) +
    ggplot2::scale_colour_manual(NULL, values = group_colours) + key$scales[[2L]] +
    ggplot2::coord_cartesian(span, span) +
    ggplot2::labs(x = relative_axes[1L], y = relative_axes[2L])
}

nulls_ggplot <- function(x) {
  shown <- drawn_nulls(x)
  labels <- make.unique(statistic_labels(x$statistics[shown, ]))
  observed <- data.frame(statistic = factor(labels, labels), value = x$statistics$value[shown])
  null <- data.frame(statistic = rep(observed$statistic, each = nrow(x$null)),
                     value = c(x$null[, shown]))
  ggplot2::ggplot(null, ggplot2::aes(.data$value)) +
    ggplot2::geom_histogram(bins = 30, fill = "grey60", na.rm = TRUE) +
    ggplot2::geom_vline(ggplot2::aes(xintercept = .data$value), observed, colour = region_colour) +
    ggplot2::facet_wrap("statistic", scales = "free") + ggplot2::labs(x = NULL, y = "Permutations")
}
