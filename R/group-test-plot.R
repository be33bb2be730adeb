#' Plot the result of a group test
#'
#' Draws a panel for each homology dimension. By default it holds each group's mean curve, with the
#' levels at which the groups differ shaded. Where they do not differ at all, the chance of any
#' shading is at most `level`. With `type = "null"` there is a panel for each statistic too,
#' with its observed value and its permutation distribution. That is all that a test of a `dist` can
#' show.
#'
#' With `type = "means"` each panel holds each group's mean diagram, from [pd_mean()]. A point's
#' area follows the share of the group's diagrams that have it. Infinite pairs are left out. The
#' means are descriptive: every diagram counts once, whatever the subjects, strata or covariates.
#'
#' @param x,object A `pd_group_test` from [pd_group_test()].
#' @param type A string: `"curves"`, `"null"` or `"means"`. `NULL` gives the curves if the test has
#'   them.
#' @param level A number between 0 and 1: the family-wise error rate of the shading.
#' @param ... Graphical parameters for the frames, such as `xlim`. `autoplot()` takes none.
#' @param main A string: the title above all the panels. `NULL` gives the p-value.
#' @param col A vector of colours, which is recycled, or `NULL`: for the groups, or for the
#'   histogram and the observed statistic.
#' @return `plot()` returns `x`, invisibly. [ggplot2::autoplot()] returns a ggplot.
#' @examples
#' set.seed(1)
#' noise <- rep(c(thin = 0.1, thick = 0.2), each = 8)
#' diagrams <- kde_diagram(lapply(noise, function(sd) sample_circles(200, noise = sd)), 0.2)
#' test <- pd_group_test(diagrams, names(noise))
#' plot(test, main = "Two kinds of ring", col = c("firebrick", "navy"))
#' plot(test, "null")
#' plot(test, "means")
#' @export
plot.pd_group_test <- function(x, type = NULL, level = 0.05, ..., main = NULL, col = NULL) {
  scene <- group_scene(x, type, level, main, col, "x", environment())
  panels <- levels(scene$data$panel)
  old <- graphics::par(c(
    if (length(panels) > 1L) {
      rows <- min(length(panels), most_panel_rows)
      list(mfcol = c(rows, ceiling(length(panels) / rows)), oma = c(0, 0, 2, 0),
           mar = c(3.4, 3.6, 1.4, 1.1))
    },
    list(mgp = c(2.2, 0.7, 0))
  ))
  on.exit(graphics::par(old))
  draw <- switch(scene$type, curves = draw_mean_curves, null = draw_null_statistics,
                 means = draw_mean_diagrams)
  for (panel in panels) {
    labels <- list(xlab = paste0(scene$axes[1L], if (nzchar(panel)) ", for ", panel),
                   ylab = scene$axes[2L])
    draw(scene$data[scene$data$panel == panel, ], scene$marks[scene$marks$panel == panel, ],
         scene$colours, labels, ...)
    if (panel == panels[1L]) {
      draw_key(NULL, scene$key, col = scene$colours, lwd = scene$widths, pch = scene$symbols,
               seg.len = 1)
    }
  }
  graphics::title(scene$title, outer = length(panels) > 1L)
  invisible(x)
}

# With this many panels in a column, each dimension's three statistics share one.
most_panel_rows <- 3L

# What both kinds of plot draw: the `data` and the `marks` on them, each with its `panel`; the
# `axes`' labels and the `title`; and a `key` with its `colours`, and line `widths` or `symbols`.
group_scene <- function(x, type, level, main, col, arg, call) {
  x <- complete_group_test(x)
  if (is.null(type)) type <- if (is.null(x$curves)) "null" else "curves"
  type <- check_choice(type, c("curves", "null", "means"), call = call)
  level <- check_number(level, min = 0, max = 1, above = TRUE, call = call)
  if (is.null(main)) {
    main <- if (is.na(x$p.value)) paste("No test:", describe_obstacle(x)) else
      paste("p =", short_numbers(x$p.value))
  }
  if (type != "null" && is.null(x[[if (type == "curves") "curves" else "diagrams"]])) {
    pd_abort(c("{.arg {arg}} holds no {if (type == 'curves') 'curves' else 'diagrams'}.",
               i = "Give {.fn pd_group_test} the diagrams, or use {.code type = \"null\"}."),
             call = call)
  }
  scene <- switch(type, curves = curve_scene(x, level, col, call), means = mean_scene(x, col, call),
                  null = null_scene(x, col, arg, call))
  c(scene, list(type = type, title = main))
}

dimension_panels <- function(x, dimension) {
  all <- x$dimensions$dimension
  if (anyNA(all)) factor(rep("", length(dimension))) else
    factor(dimension, all, dimension_labels(all, !is.null(x$points)))
}

group_test_colours <- function(x, col, call) {
  count <- length(x$sizes)
  default <- if (count <= length(pd_colours)) pd_colours else grDevices::hcl.colors(count, "Dark 3")
  rep_len(read_colours(col, default, call), count)
}

# The `data` have the lower end of each pair as `x` and the higher as `y`, whichever is the birth.
mean_scene <- function(x, col, call) {
  finite <- lapply(x$diagrams, function(pairs) pairs[is.finite(pairs$birth - pairs$death), ])
  means <- lapply(split(finite, x$group), pd_mean, dimension = x$dimensions$dimension,
                  essential = x$essential)
  birth <- joined_field(means, "birth")
  death <- joined_field(means, "death")
  data <- data.frame(x = pmin(birth, death), y = pmax(birth, death),
                     share = joined_field(means, "share"),
                     group = factor(rep(levels(x$group), vapply(means, nrow, 0L)), levels(x$group)),
                     panel = dimension_panels(x, joined_field(means, "dimension")))
  list(data = data, marks = data[0L, ], axes = diagram_axes(filtration_sign(x$diagrams) < 0),
       key = label_text(names(x$sizes)), colours = group_test_colours(x, col, call), widths = NA,
       symbols = 1)
}

curve_scene <- function(x, level, col, call) {
  marks <- differing_levels(x$curves, level)
  shaded <- nrow(marks) > 0L
  # A level stands for the step of which it is the middle.
  step <- level_steps(x$curves, marks$dimension)
  list(
    data = cbind(x$curves, panel = dimension_panels(x, x$curves$dimension)),
    marks = data.frame(from = marks$from - step / 2, to = marks$to + step / 2,
                       panel = dimension_panels(x, marks$dimension)),
    axes = c("Level", if (x$curve == "betti") "Mean count" else "Mean landscape"),
    key = c(label_text(names(x$sizes)),
            sprintf("Differ (%s%%)", short_numbers(100 * level))[shaded]),
    colours = c(group_test_colours(x, col, call), band_colour[shaded]),
    widths = c(rep(2, length(x$sizes)), 8[shaded])
  )
}

null_scene <- function(x, col, arg, call) {
  if (!all(is.finite(c(x$tests$statistic, x$null_by_test)))) {
    pd_abort("The losses in {.arg {arg}} are too large to draw. Use a smaller {.arg q}.",
             call = call)
  }
  panel <- dimension_panels(x, x$tests$dimension)
  if (!tests_loss(x)) {
    panel <- paste0(x$tests$test, ifelse(panel == "", "", " in "), panel)
    panel <- factor(panel, panel)
  }
  marks <- data.frame(observed = x$tests$statistic, panel)
  bins <- lapply(seq_len(nrow(marks)), function(j) {
    null <- x$null_by_test[, j]
    breaks <- pretty(finite_range(c(marks$observed[j], null)), 30)
    count <- tabulate(findInterval(null, breaks, all.inside = TRUE), length(breaks) - 1L)
    data.frame(from = breaks[-length(breaks)], to = breaks[-1L], count, panel = marks$panel[j])
  })
  list(data = do.call(rbind, bins), marks = marks,
       axes = c(if (tests_loss(x)) "Joint loss" else "Statistic", "Assignments"),
       key = c(if (x$exact) "All assignments" else "Random assignments", "Observed"),
       colours = rep_len(read_colours(col, c("grey75", pd_colours[2L]), call), 2L),
       widths = c(8, 2.5))
}

draw_mean_curves <- function(curves, marks, colours, labels, ...) {
  open_frame(c(list(xlim = finite_range(curves$level), ylim = finite_range(c(0, curves$mean))),
               labels), ...)
  if (nrow(marks)) {
    graphics::rect(marks$from, graphics::grconvertY(0, "npc"), marks$to,
                   graphics::grconvertY(1, "npc"), col = band_colour, border = NA)
    graphics::box()
  }
  Map(function(rows, colour) graphics::lines(rows$level, rows$mean, col = colour, lwd = 2),
      split(curves, curves$group), colours[seq_len(nlevels(curves$group))])
}

draw_mean_diagrams <- function(pairs, marks, colours, labels, ...) {
  span <- finite_range(c(pairs$x, pairs$y))
  open_frame(c(list(xlim = span, ylim = span), labels), ...)
  graphics::abline(0, 1, col = "grey50")
  graphics::points(pairs$x, pairs$y, cex = 2 * sqrt(pairs$share), col = colours[pairs$group],
                   lwd = 1.5)
}

draw_null_statistics <- function(bins, marks, colours, labels, ...) {
  open_frame(c(list(xlim = range(bins$from, bins$to), ylim = c(0, max(bins$count))), labels), ...)
  graphics::rect(bins$from, 0, bins$to, bins$count, col = colours[1L], border = "white")
  graphics::segments(marks$observed, 0, marks$observed, max(bins$count), col = colours[2L],
                     lwd = 2.5)
}

#' @rdname plot.pd_group_test
#' @exportS3Method ggplot2::autoplot
autoplot.pd_group_test <- function(object, type = NULL, # nolint: object_name_linter.
                                   level = 0.05, ..., main = NULL, col = NULL) {
  check_dots(list(...))
  scene <- group_scene(object, type, level, main, col, "object", environment())
  layers <- switch(scene$type, curves = mean_curve_layers, null = null_layers,
                   means = mean_diagram_layers)
  panels <- levels(scene$data$panel)
  rows <- min(length(panels), most_panel_rows)
  ggplot2::ggplot(scene$data) + layers(scene) +
    (if (any(panels != "")) {
      ggplot2::facet_wrap("panel", ncol = ceiling(length(panels) / rows), scales = "free",
                          dir = "v", drop = FALSE)
    }) +
    ggplot2::labs(x = scene$axes[1L], y = scene$axes[2L], title = scene$title)
}

mean_curve_layers <- function(scene) {
  groups <- seq_len(nlevels(scene$data$group))
  list(
    if (nrow(scene$marks)) {
      ggplot2::geom_rect(ggplot2::aes(xmin = .data$from, xmax = .data$to, ymin = -Inf, ymax = Inf,
                                      fill = scene$key[-groups]), scene$marks)
    },
    ggplot2::geom_line(ggplot2::aes(.data$level, .data$mean, colour = .data$group)),
    ggplot2::scale_colour_manual(NULL, values = scene$colours[groups], labels = scene$key[groups]),
    ggplot2::scale_fill_manual(NULL, values = band_shade)
  )
}

mean_diagram_layers <- function(scene) {
  list(
    ggplot2::geom_abline(colour = "grey50"),
    # The mirror images give both axes of a panel the same range.
    ggplot2::geom_blank(ggplot2::aes(.data$y, .data$x)),
    ggplot2::geom_point(ggplot2::aes(.data$x, .data$y, colour = .data$group, size = .data$share),
                        shape = scene$symbols, stroke = 0.8),
    ggplot2::scale_colour_manual(NULL, values = scene$colours, labels = scene$key, drop = FALSE),
    ggplot2::scale_size_area("Share of diagrams", limits = 0:1, max_size = 4)
  )
}

null_layers <- function(scene) {
  list(
    ggplot2::geom_rect(ggplot2::aes(xmin = .data$from, xmax = .data$to, ymin = 0,
                                    ymax = .data$count, fill = scene$key[1L]), colour = "white"),
    ggplot2::geom_vline(ggplot2::aes(xintercept = .data$observed, colour = scene$key[2L]),
                        scene$marks),
    ggplot2::scale_fill_manual(NULL, values = scene$colours[1L]),
    ggplot2::scale_colour_manual(NULL, values = scene$colours[2L])
  )
}
