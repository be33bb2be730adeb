# Whether groups differ in spread: in the variances and covariances of their residuals.
#
# Two standard tests must both reject. Levene's test on squares and products is about the
# covariances themselves, but raises false alarms in small skewed groups. Brown and Forsythe's on
# absolute deviations from the median, with O'Brien's (1992) signed roots of their products, does
# not, but takes some differences of shape for differences of spread.

# Beside the aspect's own result, returns the `columns` tested and their `pairs`, with the
# `variances` and `correlations` of agreed_contrasts().
test_spread <- function(points, pool, settings) {
  design <- pool$design
  bundled <- pool$bundled
  sample <- spaced_rows(points, judging_rows)
  # The mean of a column of two values fixes its variance.
  columns <- which(is_numeric_column(pool$cloud) & apply(sample, 2L,
                                                         function(x) length(unique(x)) > 2L))
  if (!length(columns)) {
    return(untested_aspect("no numeric column has more than two values"))
  }
  if (min(tabulate(design$group)) < units_per_feature) {
    return(untested_aspect(sprintf("a group has fewer than %d independent units",
                                   units_per_feature)))
  }
  residuals <- group_residuals(points[, columns, drop = FALSE], design)
  group <- row_groups(design)
  members <- lapply(split_by_code(seq_along(group), group, design$groups), spaced, judging_rows)
  pairs <- product_pairs(length(columns), length(bundled$group), length(group))
  units <- tabulate(design$group)
  unbiased <- residuals * sqrt(units / (units - 1))[group]
  medians <- do.call(rbind, lapply(members, middle_of, points = residuals))
  deviations <- map_columns(residuals, medians, group = group)
  sizes <- abs(deviations)
  typical <- pmax(means_by(sizes, group, design$weights), least_variance_share)
  roots <- sign(deviations) * sqrt(map_columns(sizes, 0 * typical, typical, group = group))
  draws <- test_draws(bundled, settings)
  tests <- list(levene_test(unbiased * unbiased, unbiased, pairs, bundled, draws),
                levene_test(sizes, roots, pairs, bundled, draws))
  list(effect = spread_ratio(residuals, members, design$weights),
       p.value = max(field_of(tests, "p.value")), columns = columns,
       pairs = matrix(columns[pairs], ncol = 2L), variances = agreed_contrasts(tests, "variances"),
       correlations = if (nrow(pairs)) agreed_contrasts(tests, "correlations"))
}

# Tests the means of the `sizes` of the residuals, and of the products of `pairs` of their
# `factors`. The p-value joins the total size, the largest contrast of each kind, and Hotelling's
# statistic of them all if every group has enough units for it.
levene_test <- function(sizes, factors, pairs, design, draws) {
  units <- design_of_units(design)
  cells <- row_cells(length(units$group))
  values <- list(variances = unit_means(sizes, design))
  if (nrow(pairs)) values$correlations <- unit_means(factors, design, pairs)
  total <- list(total = matrix(rowSums(standardise(values$variances))))
  supports <- lapply(c(values, if (nrow(pairs)) total),
                     function(own) with_scales(dense_support(own), units, cells))
  count <- ncol(sizes) + nrow(pairs)
  if (count > 1L && count * units_per_feature <= min(tabulate(units$group))) {
    supports$all <- hotelling_support(do.call(cbind, values), units)
  }
  results <- test_contrasts(supports, units, cells, draws)
  statistics <- Map(function(result, name) if (name == "all") result$sum else result$max, results,
                    names(results))
  nodes <- lapply(stats::setNames(nm = names(values)), function(kind) {
    list(z = contrast_scores(supports[[kind]], units, cells), null = results[[kind]]$max)
  })
  c(list(p.value = joint_p_value(do.call(cbind, statistics))), nodes)
}

# For each node of one `kind`, the `group` that stands out most in both `tests`, the smaller of its
# two contrasts `z`, and the larger of its two max-T p-values `p`.
agreed_contrasts <- function(tests, kind) {
  z <- lapply(tests, function(test) test[[kind]]$z)
  agreed <- sign(z[[1L]]) * pmin(abs(z[[1L]]), abs(z[[2L]])) * (z[[1L]] * z[[2L]] > 0)
  group <- max.col(if (ncol(agreed) > 2L) abs(agreed) else agreed, "first")
  at <- cbind(seq_along(group), group)
  p <- lapply(tests, function(test) contrast_p_values(test[[kind]]$z[at], test[[kind]]$null))
  list(group = group, z = agreed[at], p = replace(do.call(pmax, p), agreed[at] == 0, 1))
}

# The largest ratio of two groups' standard deviations, less what chance gives on the scale of
# logarithms. It is taken in any direction if the rows can estimate that, and otherwise in any
# column.
spread_ratio <- function(residuals, members, weights) {
  columns <- ncol(residuals)
  sizes <- lengths(members)
  joint <- columns > 1L && columns <= most_whitened && columns * units_per_feature <= min(sizes)
  moments <- lapply(members, function(own) {
    x <- take_rows(residuals, own)
    own <- if (joint) scatter(x, weights[own]) else column_means(x^2, weights[own])
    own * nrow(x) / (nrow(x) - 1)
  })
  variances <- if (joint) lapply(moments, diag) else moments
  exp(max(utils::combn(length(members), 2L, function(pair) {
    noise <- sum(1 / sizes[pair])
    single <- max(0, abs(log(variances[[pair[1L]]] / variances[[pair[2L]]])) / 2, na.rm = TRUE)
    found <- beyond_chance(single^2, log(columns) * noise)
    if (joint) {
      white <- whitening(moments[[pair[1L]]] + moments[[pair[2L]]])
      share <- eigen(crossprod(white, moments[[pair[1L]]] %*% white), TRUE, TRUE)$values
      logs <- stats::qlogis(clamp(round(share, 12), 0:1)) / 2
      if (any(white != 0)) found <- max(found, beyond_chance(logs^2, (columns - 1) * noise))
    }
    found
  })))
}
