#' @rdname plot.pd_comparison
#' @exportS3Method ggplot2::autoplot
autoplot.pd_comparison <- function(object, # nolint: object_name_linter.
                                   type = c("densities", "diagrams", "null"), ...) {
  type <- check_choice(type, c("densities", "diagrams", "null"))
  check_dots(list(...))
  switch(type, densities = scene_ggplot, diagrams = diagrams_ggplot, null = nulls_ggplot)(object)
}

scene_ggplot <- function(x) {
  scene <- comparison_scene(x)
  first <- scene$panels[[1L]]
  titles <- make.unique(vapply(scene$panels, function(panel) as_text(panel$titles[1L]), ""))
  stack <- function(part) {
    frame <- stack_frames(Map(function(panel, title) {
      own <- panel[[part]]
      if (length(own) && part == "bars") own$x <- paste0(title, "\n", panel$ticks[own$x])
      if (length(own)) cbind(own, panel = factor(title, titles))
    }, scene$panels, titles))
    if (length(frame)) replace(frame, "group",
                               list(factor(frame$group, seq_along(scene$labels), scene$labels)))
  }
  by_group <- stats::setNames(group_colours[seq_along(scene$labels)], scene$labels)
  single <- length(titles) == 1L
  ggplot2::ggplot(mapping = ggplot2::aes(.data$x, .data$y)) +
    bar_layers(stack("bars")) + region_layers(stack("regions"), scene$key) +
    plane_layers(stack("points"), stack("paths"), stack("marks"), first$outline) +
    ggplot2::scale_colour_manual(NULL, values = by_group, limits = scene$labels,
                                 aesthetics = c("colour", "fill")) +
    (if (!single) ggplot2::facet_wrap("panel", scales = "free", strip.position = "bottom")) +
    (if (scene$kind == "plane") {
      coordinates <- if (scene$map) ggplot2::coord_fixed else ggplot2::coord_cartesian
      coordinates(xlim = first$limits[, 1L], ylim = first$limits[, 2L], expand = FALSE)
    }) +
    ggplot2::labs(x = if (single) titles, y = as_text(first$titles[2L])) +
    ggplot2::theme(legend.position = "bottom", legend.box = "vertical",
                   legend.margin = ggplot2::margin(),
                   strip.placement = "outside", strip.background = ggplot2::element_blank())
}

# A bar's `x` has its panel's title before its label, so that each panel keeps its own order.
bar_layers <- function(bars) {
  if (length(bars)) {
    bars$x <- factor(bars$x, unique(bars$x))
    list(ggplot2::geom_col(ggplot2::aes(fill = .data$group), bars, position = "dodge", width = 0.8),
         ggplot2::scale_x_discrete(labels = function(keys) sub("^.*\n", "", keys),
                                   guide = ggplot2::guide_axis(check.overlap = TRUE)))
  }
}

region_layers <- function(regions, key) {
  if (length(regions)) {
    regions$rule <- factor(regions$id, key$id, key$text)
    list(ggplot2::geom_polygon(ggplot2::aes(colour = .data$group, fill = .data$group,
                                            linetype = .data$rule, group = .data$id),
                               regions, alpha = 0.08,
                               show.legend = c(colour = FALSE, fill = FALSE, linetype = TRUE),
                               key_glyph = "path"),
         ggplot2::scale_linetype_manual(NULL, values = region_lines[key$id],
                                        guide = ggplot2::guide_legend(
           ncol = 1L, override.aes = list(colour = group_colours[key$group], alpha = 1)
         )))
  }
}

plane_layers <- function(points, paths, marks, outline) {
  coloured <- ggplot2::aes(colour = .data$group)
  list(
    if (length(outline)) {
      ggplot2::annotate("segment", x = outline[, 1L], y = outline[, 2L], xend = outline[, 3L],
                        yend = outline[, 4L], colour = "grey50")
    },
    if (length(points)) {
      ggplot2::geom_point(coloured, points, size = clamp(45 / sqrt(nrow(points)), c(0.7, 2.2)),
                          stroke = 0, alpha = 0.6)
    },
    if (length(paths)) ggplot2::geom_path(ggplot2::aes(colour = .data$group, group = .data$id),
                                          paths),
    if (length(marks)) {
      list(ggplot2::geom_point(ggplot2::aes(shape = .data$kind, colour = .data$group), marks,
                               size = 3, fill = "white", stroke = 1,
                               show.legend = c(colour = FALSE, shape = TRUE)),
           ggplot2::geom_point(ggplot2::aes(shape = .data$kind, fill = .data$group),
                               marks[marks$lacking, ], size = 3, stroke = 1, show.legend = FALSE),
           ggplot2::scale_shape_manual(NULL, values = feature_symbols))
    }
  )
}

diagrams_ggplot <- function(x) {
  pairs <- drawn_pairs(x)
  key <- dimension_key(pairs$dimension, TRUE)
  pairs$feature <- key$feature
  pairs$group <- factor(pairs$group, seq_along(x$labels), make.unique(label_text(x$labels)))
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
    ggplot2::geom_vline(ggplot2::aes(xintercept = .data$value), observed,
                        colour = group_colours[1L]) +
    ggplot2::facet_wrap("statistic", scales = "free") + ggplot2::labs(x = NULL, y = "Permutations")
}
