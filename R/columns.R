# Which columns differ, in what, and by how much.

# The overall test's statistics that are maxima over single columns.
column_statistics <- c("column_mean", "column_variance", "slice", "column_wave")

# The largest of `values` for each of `count` columns, or 0. A value for a pair counts for both.
column_maxima <- function(values, column, count) {
  values <- rep_len(values, length(column))
  sorted <- order(values)
  replace(numeric(count), column[sorted], values[sorted])
}

# A statistic's squared contrast at each node, and its maximum in each permutation, over the 95%
# point of those maxima. That puts the statistics on one scale.
scaled_contrasts <- function(statistic) {
  scale <- max(column_quantiles(matrix(statistic$values), 1 - listing_level), least_variance_share)
  list(nodes = row_maxima(statistic$z^2) / scale, null = statistic$values / scale)
}

# How strongly each of `count` columns differs by itself, on that scale.
column_strengths <- function(whether, count) {
  found <- whether$found[names(whether$found) %in% column_statistics]
  do.call(pmax.int, lapply(unname(found), function(statistic) {
    column_maxima(scaled_contrasts(statistic)$nodes, statistic$column, count)
  }))
}

# A list with the columns of the table, in which groups and columns are numbers.
explain_columns <- function(pool, whether, spread) {
  count <- ncol(pool$cloud$points)
  means <- column_differences(pool$cloud, pool$design, pool$covariates)
  # An interval would take dependent rows for independent ones.
  if (!is.null(pool$few_blocks)) means[c("conf.low", "conf.high")] <- list(rep(NA_real_, count))
  tested <- test_columns(whether, spread, count)
  differs <- !is.na(tested$p) & tested$p <= listing_level
  numeric <- is_numeric_column(pool$cloud)
  # A kind of difference is named only if its own test finds it.
  by_mean <- differs & means$p <= listing_level / count
  at <- match(seq_len(count), spread$columns)
  by_variance <- differs & seq_len(count) %in% spread$columns[spread$variances$p <= listing_level]
  by <- ifelse(by_mean, ifelse(numeric, "mean", "share"),
               ifelse(by_variance, "variance",
                      ifelse(is.na(tested$partner), "distribution", "correlation")))
  c(list(column = seq_len(count), by = replace(by, !differs, NA)), means[names(means) != "p"],
    list(z = tested$z, p.adjusted = tested$p,
         varies = ifelse(by_variance, pool$design$level[spread$variances$group[at]], NA),
         wider = ifelse(by_variance, spread$variances$z[at] > 0, NA),
         partner = tested$partner, correlated = pool$design$level[tested$correlated]))
}

# Max-T over the columns and their statistics. A change in one column moves its products with the
# others too, so a pair counts only if the test of spread also finds its correlation changed.
test_columns <- function(whether, spread, count) {
  single <- whether$found[names(whether$found) %in% column_statistics]
  paired <- whether$found$column_correlation
  z <- do.call(pmax.int, lapply(unname(single), function(statistic) {
    column_maxima(row_maxima(abs(statistic$z)), statistic$column, count)
  }))
  found <- list(z = z, p = rep(NA_real_, count), partner = rep(NA_integer_, count),
                correlated = rep(NA_integer_, count))
  if (is.na(whether$p.value)) {
    return(found)
  }
  nulls <- lapply(c(unname(single), if (!is.null(paired)) list(paired)),
                  function(one) scaled_contrasts(one)$null)
  null <- sort.int(do.call(pmax.int, nulls))
  found$p <- c(tail_shares(column_strengths(whether, count), null))
  if (!is.null(paired) && !is.null(spread$correlations)) {
    key <- function(pairs) pairs[, 1L] + count * pairs[, 2L]
    at <- match(key(spread$pairs), key(paired$column))
    p <- pmax(tail_shares(scaled_contrasts(paired)$nodes, null)[at], spread$correlations$p)
    for (i in rev(intersect(order(p, -abs(spread$correlations$z)), which(p <= listing_level)))) {
      pair <- spread$pairs[i, ]
      found$p[pair] <- pmin(found$p[pair], p[i])
      found$z[pair] <- pmax(found$z[pair], max(abs(paired$z[at[i], ])))
      found$partner[pair] <- rev(pair)
      found$correlated[pair] <- spread$correlations$group[i]
    }
  }
  # A lone column differs exactly if the groups do.
  found$p <- pmax(found$p * (count > 1L), whether$p.value)
  found$partner[found$p > listing_level] <- NA
  found
}

# For each column, the `group` that is furthest above the rest, in its mean or in the share of one
# `level`, with that `estimate` and its interval; and the `p` for any such difference. The last two
# allow for the choice of the group and the level, by Bonferroni's method.
column_differences <- function(cloud, design, covariates = NULL) {
  wide <- indicator_columns(cloud, is.factor)
  units <- design_of_units(design)
  values <- unit_means(unit_range(wide), design)
  if (!is.null(covariates)) covariates <- unit_means(covariates, design)
  tail <- listing_level / design$groups / tabulate(wide$column)[wide$column]
  found <- lapply(if (design$groups == 2L) 1L else seq_len(design$groups), mean_difference,
                  values = values, units = units, covariates = covariates)
  reversed <- function(one) replace(one, "estimate", list(-one$estimate))
  if (design$groups == 2L) found[[2L]] <- reversed(found[[1L]])
  # In the order of the user's groups, so that the first of them takes a tie.
  found <- found[order(design$level)]
  of_groups <- function(f, ...) matrix(vapply(found, f, tail, ...), length(tail))
  log_p <- of_groups(difference_log_p)
  estimates <- of_groups(`[[`, "estimate")
  highest <- cbind(seq_along(tail), max.col(replace(estimates, is.na(estimates), -Inf), "first"))
  ranked <- order(wide$column, log_p[highest])
  node <- ranked[!duplicated(wide$column[ranked])]
  best <- highest[node, , drop = FALSE]
  lower <- of_groups(function(one) difference_log_p(reversed(one)))
  least <- -column_maxima(row_maxima(-cbind(log_p, lower)), wide$column, ncol(cloud$points))
  span <- column_spans(wide)[node]
  estimate <- ifelse(is.na(estimates[best]), NA_real_, estimates[best] * span)
  margin <- of_groups(difference_margin, tail)[best] * span
  ends <- lapply(c(-1, 1), function(side) {
    end <- estimate + side * margin
    ifelse(is_numeric_column(cloud), end, clamp(end, c(-1, 1)))
  })
  list(level = wide$level[node], group = replace(best[, 2L], is.na(estimate), NA),
       estimate = estimate, conf.low = ends[[1L]], conf.high = ends[[2L]],
       p = exp(least) * min(2, design$groups - 1) * listing_level / tail[node])
}
