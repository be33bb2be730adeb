# How groups differ: in position, in spread (spread.R), or in shape (shape.R).
#
# Each aspect has its own permutation test, which must allow for a difference in the others and is
# therefore approximate. Each test returns an `effect` and a `p.value`, or the `reason` for none.

untested_aspect <- function(reason) list(effect = NA_real_, p.value = NA_real_, reason = reason)

# The `table` of aspects, and the whole result for `spread`. With a `reason` against the overall
# test, no aspect is tested.
test_aspects <- function(pool, reason, settings) {
  numeric <- which(is_numeric_column(pool$cloud))
  untested <- if (!is.null(reason)) "there is no overall test" else
    if (!length(numeric)) "no column is numeric"
  found <- if (is.null(untested)) {
    points <- standardise(unit_range(pool$cloud))
    list(position = test_position(points[, numeric, drop = FALSE], pool, settings),
         spread = test_spread(points, pool, settings),
         shape = test_shape(pool, settings))
  } else {
    sapply(c("position", "spread", "shape"), function(aspect) untested_aspect(untested),
           simplify = FALSE)
  }
  table <- list2DF(list(
    aspect = names(found), effect = field_of(unname(found), "effect"),
    p.value = field_of(unname(found), "p.value"),
    reason = vapply(unname(found), function(one) c(one$reason, NA_character_)[1L], "")
  ))
  list(table = table, spread = found$spread)
}

# The residuals from an additive model of groups and strata, by least squares, with the groups'
# effects as the attribute `centres`. A stratum that is one matched set keeps its level, because two
# rows less their mean are mirror images, of one spread and one shape.
group_residuals <- function(points, design) {
  group <- row_groups(design)
  centres <- means_by(points, group, design$weights)
  if (has_strata(design)) {
    stratum <- row_strata(design)
    strata <- length(design$stratum_size)
    masses <- matrix(weights_by(stratum + strata * (group - 1L), design$weights,
                                strata * design$groups), strata)
    normal <- diag(colSums(masses)) - crossprod(masses / sqrt(rowSums(masses)))
    within <- sums_by(residuals_by(points, stratum, design$weights), group, design$weights)
    centres <- tcrossprod(whitening(normal)) %*% within
  }
  residuals <- map_columns(points, centres, group = group)
  if (has_strata(design)) {
    levels <- means_by(residuals, stratum, design$weights)
    matched <- design$stratum_size <= design$groups
    levels[matched, ] <- rep(colMeans(levels[matched, , drop = FALSE]), each = sum(matched))
    residuals <- map_columns(residuals, levels, group = stratum)
  }
  structure(residuals, centres = centres)
}

test_position <- function(points, pool, settings) {
  design <- pool$design
  if (min(tabulate(design$group)) < 2L) {
    return(untested_aspect("a group has one independent unit"))
  }
  list(effect = centre_distance(points, design),
       p.value = test_means(points, design, pool$bundled, settings))
}

# The p-value for equal means of the columns, by Welch's statistic, which keeps its level where the
# groups' variances differ (Janssen, 1997). The largest statistic of a column is joined with the sum
# over uncorrelated axes, if every group has enough units to find those.
test_means <- function(values, design, bundled, settings) {
  if (has_strata(design)) values <- residuals_by(values, row_strata(design), design$weights)
  units <- design_of_units(bundled)
  values <- standardise(unit_means(values, bundled))
  welch <- function(values) {
    list(kind = "welch", values = values, weights = units$weights / mean(units$weights),
         seconds = 3e-10 * length(values) * units$groups)
  }
  statistics <- list(columns = welch(values))
  if (ncol(values) > 1L && ncol(values) * units_per_feature <= min(tabulate(units$group))) {
    statistics$axes <- welch(along_error_axes(whiten(values), units))
  }
  results <- run_test(new_experiment(units, list(), statistics), test_draws(units, settings))
  joint_p_value(cbind(results$columns$max, results$axes$sum))
}

# Groups of unlike sizes and covariances make the errors of the means of whitened columns
# correlated, which no permutation shows. Along these axes they are not.
along_error_axes <- function(values, units) {
  share <- units$weights / weights_by(units$group, units$weights)[units$group]
  errors <- residuals_by(values, units$group, units$weights) * share
  values %*% eigen(crossprod(errors), symmetric = TRUE)$vectors
}

# The square root of what the square of an estimate exceeds its `chance` value by.
beyond_chance <- function(square, chance) sqrt(max(0, square - chance, na.rm = TRUE))

# The largest distance between two centres, in standard deviations within the groups, less what
# chance gives. It is Mahalanobis's if the rows can estimate that, and at least that of one column.
centre_distance <- function(points, design) {
  residuals <- group_residuals(points, design)
  rows <- spaced(seq_len(nrow(points)), judging_rows * units_per_feature)
  centres <- attr(residuals, "centres")
  residuals <- take_rows(residuals, rows)
  weights <- design$weights[rows]
  columns <- ncol(points)
  freedom <- max(1, length(rows) - design$groups)
  variances <- column_means(residuals^2, weights) * length(rows) / freedom
  noise <- c(stats::as.dist(outer(1 / tabulate(row_groups(design)),
                                  1 / tabulate(row_groups(design)), `+`)))
  apart <- over_columns(centres, sqrt(pmax.int(variances, least_variance_share^2)))
  single <- beyond_chance(stats::dist(apart, "maximum")^2, 2 * log(columns) * noise)
  if (single > 1 / sqrt(least_variance_share)) {
    return(Inf)
  }
  if (columns == 1L || columns * units_per_feature > freedom || columns > most_whitened) {
    return(single)
  }
  white <- centres %*% whitening(scatter(residuals, weights))
  unbiased <- stats::dist(white)^2 * (freedom - ncol(white) - 1) / length(rows)
  max(single, beyond_chance(unbiased, (ncol(white) - 1) * noise))
}
