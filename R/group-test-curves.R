# Where groups of diagrams differ: their mean curves, level by level, at a family-wise error rate.

# The number of levels in each dimension. More would not show in a plot.
curve_levels <- 100L

# The `curves` of a group test. `draws` are those of its losses, whose p-value is `overall`.
compare_curves <- function(measured, layout, type, draws, overall) {
  dimensions <- measured$metric$dimension
  at <- lapply(dimensions, common_levels, diagrams = measured$diagrams, count = curve_levels)
  values <- means_by(do.call(cbind, Map(function(dimension, levels) {
    curve_matrix(measured$diagrams, type, dimension, levels, essential = measured$metric$essential)
  }, dimensions, at)), layout$unit)
  # A landscape's values are differences of levels, and so have the rounding error of the levels.
  contrasts <- contrast_levels(values, layout$design, draws,
                               if (type == "landscape") abs(unlist(at)) else 0)
  groups <- levels(layout$group)
  by_level <- function(x) rep(x, each = length(groups))
  list2DF(list(
    dimension = by_level(rep(dimensions, each = curve_levels)), level = by_level(unlist(at)),
    group = factor(rep.int(groups, ncol(values)), groups),
    mean = c(means_by(values, row_levels(layout$design))), z = c(t(contrasts$z)),
    p.adjusted = by_level(pmax(contrasts$p.adjusted, overall))
  ))
}

# For each column of `values`, each group's contrast `z` with the rest, and the `p.adjusted` of the
# largest by the max-T method. Differences that are rounding error beside a column's values, or
# beside its `magnitude`, count as none.
contrast_levels <- function(values, design, draws, magnitude = 0) {
  values[!is.finite(values)] <- 0
  rounding <- rounding_share * nrow(values) * pmax(row_maxima(t(abs(values))), magnitude)
  # Contrasts are in single precision, so each column is centred and brought to one scale.
  values <- residuals_by(values, row_strata(design))
  largest <- row_maxima(t(abs(values)))
  values <- values / rep(ifelse(largest > rounding, largest, Inf), each = nrow(values))
  cells <- row_cells(nrow(values))
  support <- with_scales(dense_support(values), design, cells)
  found <- test_contrasts(list(curves = support), design, cells, draws)$curves
  z <- contrast_scores(support, design, cells)
  list(z = z[, order(design$level), drop = FALSE],
       p.adjusted = contrast_p_values(row_maxima(abs(z)), c(found$max)))
}

# The stretches of neighbouring levels at which the curves differ, and one group stands out most, in
# one direction. Of two groups, that is the higher.
differing_levels <- function(curves, level) {
  if (is.null(curves)) {
    return(NULL)
  }
  groups <- nlevels(curves$group)
  z <- matrix(curves$z, ncol = groups, byrow = TRUE)
  outstanding <- max.col(if (groups > 2L) abs(z) else z, "first")
  rows <- lapply(curves, `[`, (seq_along(outstanding) - 1L) * groups + outstanding)
  differ <- rows$p.adjusted <= level & !is.na(rows$p.adjusted)
  ends <- cumsum(rle(paste(rows$dimension, differ, as.integer(rows$group), rows$z > 0))$lengths)
  first <- c(1L, ends + 1L)[seq_along(ends)][differ[ends]]
  last <- ends[differ[ends]]
  list2DF(list(
    dimension = rows$dimension[first], from = rows$level[first], to = rows$level[last],
    group = as.character(rows$group[first]), higher = rows$z[first] > 0,
    p.adjusted = vapply(seq_along(first), function(i) min(rows$p.adjusted[first[i]:last[i]]), 0)
  ))
}

# The step between the levels of each `dimension`.
level_steps <- function(curves, dimension) {
  spans <- vapply(dimension, function(k) diff(range(curves$level[curves$dimension == k])), 0)
  spans / (curve_levels - 1)
}
