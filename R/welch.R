# A permutation test of equal means by Welch's statistic, which keeps its level where the groups'
# variances differ.

# With fewer units than this for each, features are too noisy to whiten.
units_per_feature <- 5L

# A mean is as well judged from this many random bundles of units as from millions of them. But a
# group needs some hundreds that a shuffle can move, or its variance is noisy and its shuffles few.
most_bundles <- 2^13
fewest_bundles <- 2^8

# Bundles stay within one group of one stratum, so those of a small stratum are its units.
bundle_units <- function(design) {
  counts <- stratum_counts(design)
  movable <- movable_units(counts)
  size <- min(length(design$group) / most_bundles, movable[movable > 0] / fewest_bundles)
  if (size < 2) {
    return(design)
  }
  bundles <- ceiling(counts / size)
  bundle <- deal_rows(unit_parts(design), bundles)
  filled <- tabulate(bundle, sum(bundles)) > 0L
  of_bundles <- function(values) rep.int(values, bundles)[filled]
  bundled <- new_design(design$level[of_bundles(col(bundles))], NULL, of_bundles(row(bundles)))
  replace(bundled, c("unit", "weights"),
          list(for_rows(design, bundled$unit[cumsum(filled)[bundle]]), design$weights))
}

# A row for each unit, as means_by() gives it.
unit_means <- function(values, design, pairs = NULL) {
  means_by(values, design$unit, design$weights, length(design$group), pairs)
}

# The p-value for equal means of the columns of `values`, which has a row for each unit of a design,
# best one from bundle_units(). `unlike` says that their covariances may well differ between the
# groups. Where the values are squares, their mean `size` for each unit adds a second statistic.
#
# The variance of squares grows as the square of their mean. So a small group that is wider hides
# behind its own variance, and only a narrower one shows. The second statistic divides that growth
# out, and has the opposite strength.
welch_test <- function(values, design, draws_for, unlike = FALSE, size = NULL) {
  weights <- weights_by(design$unit, design$weights, length(design$group))
  if (has_strata(design)) values <- residuals_by(values, unit_strata(design), weights)
  values <- standardise(values)
  # Among more values than a grid's columns have covariances, the largest can tell more than the
  # sum.
  few <- ncol(values) <= choose(max_grid_columns + 1, 2)
  if (ncol(values) * units_per_feature <= nrow(values) && ncol(values) <= most_spread_columns) {
    values <- whiten(values)
    smallest <- min(tabulate(design$group))
    judged <- ncol(values) <= max_grid_columns && ncol(values) * units_per_feature <= smallest
    if (unlike && judged) values <- along_own_axes(values, design$group, weights)
  }
  statistic <- list(kind = "welch", values = cbind(values, size), sized = !is.null(size),
                    weights = weights / mean(weights), seconds = 3e-10 * length(values))
  result <- run_test(new_experiment(design, list(), list(welch = statistic)),
                     draws_for(design))$welch
  joint_p_value(cbind(result$sum, if (!few) result$max))
}

# Groups of unlike sizes and covariances make the errors of the means of white columns correlated,
# which no permutation shows. Along these axes they are not.
along_own_axes <- function(values, group, weights) {
  errors <- residuals_by(values, group, weights) * (weights / weights_by(group, weights)[group])
  values %*% eigen(crossprod(errors), symmetric = TRUE)$vectors
}
