# What the plots of a comparison show, in a form that both base graphics and ggplot2 can draw.

# The first so many groups are drawn, with this many regions and panels.
most_drawn <- c(groups = 10L, regions = 4L, panels = 4L)

# More points than this only make a plot slow, and more nodes along an axis no sharper.
most_drawn_points <- 5000
most_drawn_nodes <- 160

# A plot leaves out rows that lie this many times the middle 90%'s width beyond it.
drawn_tails <- 0.75

# Whole numbers get bars if they span no more than this. Larger counts are binned into this many.
most_bars <- 15L

# A scene has a `kind` ("plane", "curves" or "bars"), the groups' `labels`, the `key` to its
# regions, and `panels`. A panel has the `titles` of its axes, their `limits`, and data frames with
# the columns `x`, `y` and `group`: the `regions` as polygons, and as its kind has them the
# `points`, `paths`, `marks` and `bars`.
comparison_scene <- function(x) {
  x <- upgrade_comparison(x)
  groups <- utils::head(seq_along(x$points), most_drawn[["groups"]])
  axes <- lapply(drawn_axes(x), function(axis) {
    values <- lapply(x$points[groups], axis_values, axis)
    term <- combination_call(x$scene$terms[axis$columns], axis$weights)
    category <- if (length(axis$columns) == 1L) x$categories[[axis$columns]]
    c(axis, list(values = values, title = if (is.name(term)) as.character(term) else
                   call_text(term),
                 category = category,
                 bars = !x$scene$map && (!is.null(category) || is_count(values))))
  })
  bars <- field_of(axes, "bars", NA)
  kind <- if (bars[1L]) "bars" else if (isFALSE(bars[2L])) "plane" else "curves"
  panels <- switch(kind, plane = list(plane_panel(x, axes[1:2])),
                   bars = lapply(axes[bars], bar_panel, x),
                   curves = lapply(axes[!bars], curve_panel, x))
  shown <- sort(unique(unlist(lapply(panels, function(panel) panel$regions$id))))
  list(kind = kind, labels = make.unique(label_text(x$labels[groups])), panels = panels,
       map = x$scene$map,
       key = list(id = shown, group = match(x$regions$group[shown], names(x$points)),
                  text = sprintf("More of %s: %s", group_label(x, x$regions$group[shown]),
                                 as_text(x$regions$rule[shown]))))
}

# Whole numbers that are few, or that start at 0 and are mostly small.
is_count <- function(values) {
  values <- unlist(lapply(values, spaced, most_drawn_points))
  all(values == round(values)) &&
    (diff(range(values)) <= most_bars || min(values) == 0 && stats::median(values) <= most_bars)
}

# The columns or combinations of the first rules, and then the columns that differ most. Two columns
# keep the order of the data.
drawn_axes <- function(x) {
  conditions <- Filter(function(one) is.null(one$radius), unlist(x$scene$rules, recursive = FALSE))
  columns <- c(x$scene$leading, seq_along(x$categories))
  axis <- function(columns, weights = 1) list(columns = as.integer(columns), weights = weights)
  axes <- c(lapply(conditions, function(one) axis(one$columns, one$weights)),
            lapply(stats::na.omit(columns), axis))
  axes <- utils::head(unique(axes), most_drawn[["panels"]])
  first <- lapply(utils::head(axes, 2L), `[[`, "columns")
  if (identical(lengths(first), c(1L, 1L)) && first[[1L]] > first[[2L]] &&
        all(vapply(x$categories[unlist(first)], is.null, NA))) {
    axes[1:2] <- axes[2:1]
  }
  axes
}

xy_frame <- function(x, y, group, ...) {
  if (length(x)) data.frame(x = x, y = y, group = group, ...)
}

stack_frames <- function(frames) do.call(rbind, unname(frames))

drawn_limits <- function(axis) {
  ends <- lapply(axis$values, function(values) {
    values <- spaced(values, most_drawn_points)
    middle <- stats::quantile(values, c(0.05, 0.95), names = FALSE)
    range(if (diff(middle) > 0) clamp(values, middle + c(-1, 1) * drawn_tails * diff(middle)) else
            values)
  })
  grDevices::extendrange(finite_range(unlist(ends)), f = 0.05)
}

# The polygons of the first regions whose rules read only these one or two `axes`. `place` takes a
# bound to its place on the first axis.
region_polygons <- function(x, axes, limits, place = identity) {
  stack_frames(lapply(utils::head(seq_along(x$scene$rules), most_drawn[["regions"]]), function(id) {
    rule <- x$scene$rules[[id]]
    group <- match(x$regions$group[id], names(x$points))
    if (group > most_drawn[["groups"]]) {
      return(NULL)
    }
    if (!is.null(rule[[1L]]$radius)) {
      turn <- seq(0, 2, length.out = 73L)
      return(xy_frame(rule[[1L]]$centre[1L] + rule[[1L]]$radius * cospi(turn),
                      rule[[1L]]$centre[2L] + rule[[1L]]$radius * sinpi(turn), group, id = id))
    }
    box <- limits
    for (condition in rule) {
      j <- Position(function(axis) isTRUE(all.equal(axis[1:2], condition[1:2], tolerance = 0)),
                    axes)
      if (is.na(j)) {
        return(NULL)
      }
      box[, j] <- clamp(place(c(condition$low, condition$high)), limits[, j])
    }
    xy_frame(box[c(1L, 2L, 2L, 1L), 1L], box[c(1L, 1L, 2L, 2L), 2L], group, id = id)
  }))
}

# A group's density on these `axes`, at a given `bandwidth` or at Scott's.
drawn_density <- function(x, axes, group, limits, bandwidth = NULL) {
  # In the data's units, a density in the plane could be beyond what a double holds.
  unit <- 2^round(log2(limits[2L, ] - limits[1L, ]))
  points <- do.call(cbind, lapply(axes, function(axis) axis$values[[group]]))
  cloud <- read_points(over_columns(points, unit), x$scene$weights[[group]], "x", NULL)
  limits <- over_columns(limits, unit)
  spacing <- (limits[2L, ] - limits[1L, ]) / most_drawn_nodes
  if (is.null(bandwidth)) {
    spread <- measure_spread(cloud)
    bandwidth <- pmax.int(spread$scale * scott_factor(spread$size, length(axes)), spread$step)
  } else {
    bandwidth <- bandwidth / unit
  }
  grid <- cloud_grid(cloud, pmax.int(bandwidth, spacing), spacing, limits, NULL)
  grid$axes <- Map(`*`, grid$axes, unit)
  if (length(axes) == 1L) grid$values <- grid$values / unit
  grid
}

# The significant features, as places on these `axes` if features were sought in just those.
marked_features <- function(x, axes) {
  columns <- unlist(lapply(axes, `[[`, "columns"))
  group <- match(x$features$group, names(x$points))
  shown <- which(group <= most_drawn[["groups"]])
  if (length(shown) && length(columns) == length(axes) && setequal(columns, x$scene$columns)) {
    at <- place_matrix(x$features)[shown, columns, drop = FALSE]
    xy_frame(at[, 1L], at[, ncol(at)], group[shown], kind = x$features$kind[shown],
             lacking = !x$features$in_rest[shown], row = shown)
  }
}

# The rows, with the significant rings, or else the contour that holds half of each group. A small
# group is drawn among the last rows of a large one, so that it stays in sight.
plane_panel <- function(x, axes) {
  window <- x$scene$window
  limits <- if (x$scene$map && !is.null(window)) window_ranges(window) else
    vapply(axes, drawn_limits, numeric(2L))
  groups <- seq_along(axes[[1L]]$values)
  points <- stack_frames(lapply(groups, function(g) {
    rows <- spaced(seq_along(axes[[1L]]$values[[g]]), most_drawn_points / length(groups))
    xy_frame(axes[[1L]]$values[[g]][rows], axes[[2L]]$values[[g]][rows], g,
             turn = seq_along(rows) - length(rows))
  }))
  marks <- marked_features(x, axes)
  list(titles = field_of(axes, "title", ""), limits = limits, points = points[order(points$turn), ],
       paths = plane_paths(x, axes, marks, limits), marks = marks,
       # A side with no bound lies out of sight, however the aspect ratio widens the frame.
       regions = region_polygons(x, axes, limits + outer(c(-10, 10), c(diff(limits)))),
       outline = if (x$scene$map && !is.null(window) && window$type != "mask") window_edges(window))
}

plane_paths <- function(x, axes, marks, limits) {
  rings <- which(marks$kind == "ring" & !is.null(x$scene$bandwidths))
  paths <- if (length(rings) || x$scene$map) {
    lapply(rings, function(i) c(ring_path(x, axes, marks[i, ], limits), group = marks$group[i]))
  } else {
    unlist(lapply(which(lengths(axes[[1L]]$values) >= 2L * units_per_feature), function(g) {
      lapply(half_contour(drawn_density(x, axes, g, limits)), c, group = g)
    }), recursive = FALSE)
  }
  stack_frames(lapply(seq_along(paths), function(i) {
    xy_frame(paths[[i]]$x, paths[[i]]$y, paths[[i]]$group, id = i)
  }))
}

half_contour <- function(grid) {
  sorted <- sort(grid$values, decreasing = TRUE)
  level <- sorted[which.max(cumsum(sorted) >= sum(sorted) / 2)] / sorted[1L]
  if (isTRUE(level > 0)) {
    axes <- grid$axes
    grDevices::contourLines(axes[[1L]], axes[[2L]], grid$values / sorted[1L], levels = level)
  }
}

# The cycle of the longest-lived loop that surrounds a ring's place.
ring_path <- function(x, axes, mark, limits) {
  bandwidth <- x$scene$bandwidths[mark$row, match(field_of(axes, "columns"), x$scene$columns)]
  grid <- drawn_density(x, axes, mark$group, limits, bandwidth)
  diagram <- grid_diagram(grid)
  cycles <- pd_cycles(grid, utils::head(diagram[diagram$dimension == 1L, ], most_drawn[["groups"]]))
  piece <- paste(cycles$pair, cycles$piece)
  paths <- split(data.frame(x = cycles$x, y = cycles$y), factor(piece, unique(piece)))
  Find(function(path) {
    sum(abs(diff(atan2(path$y - mark$y, path$x - mark$x))) > pi) %% 2L == 1L
  }, paths)
}

curve_panel <- function(axis, x) {
  limits <- cbind(drawn_limits(axis))
  paths <- stack_frames(lapply(seq_along(axis$values), function(g) {
    grid <- drawn_density(x, list(axis), g, limits)
    xy_frame(grid$axes[[1L]], c(grid$values), g, id = g)
  }))
  limits <- cbind(limits, c(0, 1.05 * max(paths$y)))
  marks <- marked_features(x, list(axis))
  for (i in seq_len(NROW(marks))) {
    marks$y[i] <- stats::approx(paths[paths$group == marks$group[i], c("x", "y")],
                                xout = marks$x[i], rule = 2)$y
  }
  list(titles = c(axis$title, "Density"), limits = limits, paths = paths, marks = marks,
       regions = region_polygons(x, list(axis), limits))
}

# The bars are at 1, 2, ..., with the `ticks` as their labels. The last holds any outliers too.
bar_panel <- function(axis, x) {
  ends <- range(unlist(lapply(axis$values, range)))
  binned <- is.null(axis$category) && diff(ends) > most_bars
  last <- if (binned) min(ends[2L], ceiling(drawn_limits(axis)[2L])) else ends[2L]
  width <- if (binned) ceiling((last - ends[1L] + 1) / most_bars) else 1
  starts <- seq(ends[1L], last, width)
  ticks <- if (!binned) label_text(decode_category(starts, axis$category)) else
    paste0(starts,
           c(if (width > 1) paste0("-", starts[-1L] - 1) else character(length(starts) - 1L), "+"))
  bars <- stack_frames(lapply(seq_along(axis$values), function(g) {
    masses <- weights_by(findInterval(axis$values[[g]], starts), x$scene$weights[[g]],
                         length(starts))
    xy_frame(seq_along(starts), masses / sum(masses), g)
  }))
  limits <- cbind(c(0.5, length(starts) + 0.5), c(0, 1.05 * max(bars$y)))
  place <- function(bounds) (floor(bounds) + 1 - ends[1L]) / width + 0.5
  list(titles = c(axis$title, "Share of the group"), limits = limits, bars = bars, ticks = ticks,
       regions = region_polygons(x, list(axis), limits, place))
}

relative_axes <- paste(c("Death", "Birth"), "(highest peak = 1)")

# The pairs of every group's diagram, without the many that would only blacken the diagonal.
drawn_pairs <- function(x) {
  if (is.null(x$diagrams)) {
    pd_abort("{.arg x} has no diagrams, since its {.arg answers} did not include {.val where}.",
             call = NULL)
  }
  diagrams <- utils::head(x$diagrams, most_drawn[["groups"]])
  pairs <- do.call(rbind, Map(function(diagram, g) {
    data.frame(group = g, dimension = diagram$dimension, birth = diagram$birth,
               death = diagram$death)
  }, diagrams, seq_along(diagrams)))
  top <- max(pairs$birth, .Machine$double.xmin)
  pairs[c("birth", "death")] <- pairs[c("birth", "death")] / top
  pairs[order(pairs$death - pairs$birth)[seq_len(min(nrow(pairs), most_drawn_points))], ]
}

# The statistics that a plot of the null distributions shows: those with the smallest p-values.
drawn_nulls <- function(x, most = 9L) {
  shown <- if (nrow(x$null)) as.integer(rownames(strongest_statistics(x$statistics)))
  shown <- shown[!is.na(x$statistics$value[shown])]
  if (!length(shown)) pd_abort("{.arg x} has no permutations to draw.", call = NULL)
  sort(utils::head(shown[order(x$statistics$p.adjusted[shown])], most))
}
