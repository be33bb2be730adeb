# Adjustment for covariates by matching. Units with like covariates form matched sets, and the tests
# take those sets as strata, so labels are permuted only among like units.
#
# Covariates with few values are matched exactly. Within those cells, units are matched on a
# balancing score (Rosenbaum and Rubin, 1983): the remaining covariate if there is only one, and
# otherwise the groups' propensity scores. Units with equal covariates always share a set.

# Exact matching stops before the mean cell has fewer units than this, because smaller cells leave
# too few close matches on the other covariates.
fewest_in_exact_cell <- 100

# The propensity model has products of pairs of columns if there are at most this many columns.
most_crossed_covariates <- 6L

# The time of a fit grows with the square of the columns, of which a factor has one for each level.
most_covariate_columns <- 100L

# Groups overlap if matching leaves each more than this share of its exchangeable units.
least_overlap <- 0.1

# Matching has failed if a covariate still differs between the groups at this family-wise level.
imbalance_level <- 1e-4

# A data frame of `rows` rows, which may have missing values, or NULL if `adjust` is NULL.
read_adjust <- function(adjust, data, rows, call) {
  if (is.null(adjust)) {
    return(NULL)
  }
  if (inherits(adjust, "formula") && length(adjust) == 2L) {
    adjust <- tryCatch(formula_covariates(adjust, data), error = function(error) {
      pd_abort("The covariates in {.arg adjust} cannot be read.", parent = error, call = call)
    })
  } else if (!is.data.frame(adjust)) {
    abort_argument(adjust, "a one-sided formula, such as ~ age + sex, or a data frame", "adjust",
                   call)
  }
  if (!length(adjust)) pd_abort("{.arg adjust} names no covariate.", call = call)
  columns <- do.call(c, unname(Map(read_covariate, adjust, names(adjust), rows, list(call))))
  list2DF(columns, rows)
}

# model.frame() also returns the variables that a formula removes, as `id` in `~ . - id`.
formula_covariates <- function(formula, data) {
  frame <- stats::model.frame(formula, data, na.action = stats::na.pass)
  factors <- attr(attr(frame, "terms"), "factors")
  frame[if (length(factors)) rowSums(factors) > 0 else FALSE]
}

# A named list of plain vectors, with one for each column of a matrix such as poly() gives.
read_covariate <- function(x, name, rows, call) {
  if (inherits(x, "POSIXlt")) x <- as.POSIXct(x)
  if (!typeof(x) %in% c("logical", "integer", "double", "character") || inherits(x, "Surv")) {
    pd_abort("Covariate {.val {as_text(name)}} in {.arg adjust} must hold numbers, dates or \\
              categories, not {describe(x)}.", call = call)
  }
  if (NROW(x) != rows || length(dim(x)) > 2L) {
    pd_abort("Covariate {.val {as_text(name)}} in {.arg adjust} must have \\
              {count_of(rows, 'value')}, not {with_commas(length(x))}.", call = call)
  }
  missing <- is.na(x)
  if (all(missing)) {
    pd_abort("Covariate {.val {as_text(name)}} in {.arg adjust} has only missing values.",
             call = call)
  }
  if (!is.factor(x)) x <- replace(as.vector(unclass(x)), missing, NA)
  columns <- if (length(x) == rows) list(x) else split(x, ceiling(seq_along(x) / rows))
  stats::setNames(columns, rep(name, length(columns)))
}

# The matched set of each row, numbered from 1. `covariates` is a data frame without missing values.
# `group`, `strata` and `unit` are codes from 1, of which the last two may be NULL. No set spans
# strata or splits a unit. `labels` names the groups in errors.
matched_strata <- function(covariates, group, strata, unit, call, labels = seq_len(max(group))) {
  unit <- if (is.null(unit)) seq_along(group) else as_codes(unit)
  first <- first_rows(unit)
  group <- group[first]
  strata <- if (is.null(strata)) rep(1L, length(first)) else as_codes(strata[first])
  values <- lapply(covariates, covariate_values)
  exact <- match_exactly(values, strata, unit, first)
  sets <- exact$cell
  if (!all(exact$matched)) {
    values[exact$matched] <- lapply(values[exact$matched], as.double)
    columns <- covariate_columns(values, unit, call)
    free <- !exact$matched[attr(columns, "covariate")]
    sets <- match_on_scores(columns, free, group, exact$cell)
  }
  check_overlap(group, strata, sets, all(exact$matched), labels, call)
  if (!all(exact$matched)) check_balance(columns, group, sets, names(covariates), call)
  sets[unit]
}

# Numbers for a covariate whose values are ordered, and otherwise a factor.
covariate_values <- function(x) {
  if (is.character(x)) x <- factor(x, sort(unique(x), method = "radix"))
  if (is.factor(x) && !is.ordered(x)) droplevels(x) else as.double(x)
}

# Divides the `strata` of the units by each covariate in turn, from that with the fewest values.
# Returns each unit's `cell`, and which covariates were `matched`.
match_exactly <- function(values, strata, unit, first) {
  codes <- lapply(values, function(x) as_codes(unclass(x)))
  cell <- strata
  matched <- logical(length(values))
  for (j in order(vapply(codes, max, 0L))) {
    if (any(codes[[j]] != codes[[j]][first][unit])) next
    finer <- pair_codes(cell, codes[[j]][first])
    matched[j] <- max(finer) <= max(cell, length(cell) / fewest_in_exact_cell)
    if (matched[j]) cell <- finer
  }
  list(cell = cell, matched = matched)
}

# A matrix with a row for each unit: the normal scores of its mean of each covariate, or of each
# indicator of a factor. Its attribute `covariate` says where each column came from.
covariate_columns <- function(values, unit, call) {
  widths <- vapply(values, function(x) if (nlevels(x) > 2L) nlevels(x) else 1L, 0L)
  if (sum(widths) > most_covariate_columns) {
    pd_abort(c(
      "{.arg adjust} has {sum(widths)} numeric covariates and levels of factors, and at most \\
       {most_covariate_columns} can be matched.",
      i = "{.val {as_text(names(values)[which.max(widths)])}} has {max(widths)} of them."
    ), call = call)
  }
  columns <- do.call(cbind, Map(function(x, width) {
    if (width > 1L) outer(as.integer(x), seq_len(width), `==`) + 0 else normal_scores(as.double(x))
  }, unname(values), widths))
  if (max(unit) < length(unit)) {
    # Rounding keeps the order of a sum from breaking a tie.
    columns <- apply(round(means_by(columns, unit), 10), 2L, normal_scores)
  }
  structure(columns, covariate = rep(seq_along(values), widths))
}

# Van der Waerden's scores, with mid-ranks for ties.
normal_scores <- function(x) {
  sorted <- row_order(x)
  run <- cumsum(c(TRUE, x[sorted[-1L]] != x[sorted[-length(x)]]))
  ties <- tabulate(run)
  replace(x, sorted, stats::qnorm((cumsum(ties) - (ties - 1) / 2) / (length(x) + 1))[run])
}

# The matched set of each unit, within its `cell`. The work is done on the distinct rows of
# `columns` in sorted order, so the order of the units plays no part.
match_on_scores <- function(columns, free, group, cell) {
  keys <- cbind(columns, cell)
  sorted <- row_order(keys)
  changes <- take_rows(keys, sorted[-1L]) != take_rows(keys, sorted[-length(sorted)])
  starts <- c(TRUE, rowSums(changes) > 0)
  pattern <- replace(sorted, sorted, cumsum(starts))
  columns <- take_rows(columns, sorted[starts])
  cell <- cell[sorted[starts]]
  count <- tabulate(pattern)
  scores <- if (sum(free) == 1L) columns[, free, drop = FALSE] else
    propensity_scores(columns, pattern, group, cell)
  cut_into_sets(scores, count, cell)[pattern]
}

# The log odds of each group against the rest, less the cell's intercept, for each distinct row of
# `columns`. `pattern` gives each unit's row. Two groups need only one score.
propensity_scores <- function(columns, pattern, group, cell) {
  terms <- propensity_terms(columns, length(pattern))
  trials <- tabulate(pattern)
  slopes <- vapply(if (max(group) == 2L) 1L else seq_len(max(group)), function(g) {
    ridge_logistic(terms, tabulate(pattern[group == g], length(trials)), trials, cell)
  }, numeric(ncol(terms)))
  round(terms %*% oriented(matrix(slopes, ncol(terms))), 8)
}

# More knots than this cost time and rarely improve a fit.
most_spline_knots <- 8

# The columns, a natural cubic spline in each, and their products. The knots grow in number as the
# fifth root of the `units`, which is the usual rate for a regression spline.
propensity_terms <- function(columns, units) {
  count <- min(ceiling(units^(1 / 5)) + 1, most_spline_knots)
  knots <- stats::qnorm((seq_len(count) - 0.5) / count)
  curves <- lapply(seq_len(ncol(columns)), function(j) {
    if (length(unique(spaced(columns[, j], 1000L))) > 2L) natural_spline(columns[, j], knots)
  })
  products <- if (ncol(columns) %in% 2:most_crossed_covariates) {
    utils::combn(ncol(columns), 2L, function(j) columns[, j[1L]] * columns[, j[2L]], FALSE)
  }
  do.call(cbind, c(list(columns), curves, products))
}

# The nonlinear terms of a natural cubic spline (Hastie, Tibshirani and Friedman, 2009, section
# 5.2.1), scaled so that each has a slope of at most 3.
natural_spline <- function(x, knots) {
  last <- length(knots)
  cube <- function(k) {
    beyond <- pmax.int(x - knots[k], 0)
    beyond * beyond * beyond
  }
  final <- cube(last)
  divided <- function(k) (cube(k) - final) / (knots[last] - knots[k])
  subtracted <- divided(last - 1L)
  vapply(seq_len(last - 2L), function(k) (divided(k) - subtracted) / (knots[last - 1L] - knots[k]),
         x)
}

# The ridge penalty is that of a normal prior with this standard deviation on each coefficient. It
# keeps the fit finite where the groups are separated.
propensity_prior_sd <- 2.5

# Newton's method stops when no coefficient moves by this much, or after this many steps.
propensity_tolerance <- 1e-4
most_propensity_steps <- 25L

# The slopes of a logistic regression with an intercept for each `cell`. Each step eliminates the
# intercepts by a Schur complement, so there may be any number of them.
ridge_logistic <- function(terms, successes, trials, cell) {
  penalty <- 1 / propensity_prior_sd^2
  offset <- stats::qlogis((weights_by(cell, as.double(successes)) + 0.5) /
                            (weights_by(cell, as.double(trials)) + 1))
  intercepts <- numeric(length(offset))
  slopes <- numeric(ncol(terms))
  for (i in seq_len(most_propensity_steps)) {
    chance <- stats::plogis((offset + intercepts)[cell] + c(terms %*% slopes))
    weights <- trials * chance * (1 - chance)
    residuals <- successes - trials * chance
    cell_weight <- weights_by(cell, weights) + penalty
    cell_score <- weights_by(cell, residuals) - penalty * intercepts
    cell_means <- sums_by(terms, cell, weights) / cell_weight
    information <- crossprod(terms * sqrt(weights)) - crossprod(cell_means * sqrt(cell_weight))
    score <- crossprod(terms, residuals) - penalty * slopes - crossprod(cell_means, cell_score)
    step <- c(solve(information + diag(penalty, length(slopes)), score))
    slopes <- slopes + step
    intercepts <- intercepts + cell_score / cell_weight - c(cell_means %*% step)
    if (max(abs(step)) < propensity_tolerance) break
  }
  slopes
}

# Sets of m units lose a share 1 / m of the information, and leave a bias that grows with m. With
# the cube root of the pairs that a cell could hold, both vanish as the cell grows. Each further
# score makes the sets wider, and takes a higher root.
set_size <- function(units, scores) pmax(2, (units / 2)^(1 / (2 + scores)))

# Cuts each `cell` into sets of rows with like `scores`, where a row stands for `count` units. One
# score is cut at its quantiles. Several are cut as by a k-d tree, at the median of the widest.
cut_into_sets <- function(scores, count, cell) {
  set <- cell
  count <- as.double(count)
  size <- set_size(weights_by(cell, count), ncol(scores))[cell]
  repeat {
    total <- weights_by(set, count)
    parts <- pmax.int(floor(total[set] / size), 1)
    widest <- 1L
    if (ncol(scores) > 1L) {
      parts <- pmin.int(parts, 2)
      widest <- max.col(round(sums_by(residuals_by(scores, set)^2, set), 8), "first")[set]
    }
    sorted <- row_order(cbind(scores[cbind(seq_along(set), widest)], set))
    middle <- replace(count, sorted, cumsum(count[sorted])) - count / 2
    share <- (middle - (cumsum(total) - total)[set]) / total[set]
    set <- pair_codes(set, ceiling(share * parts))
    if (ncol(scores) == 1L || max(set) == length(total)) break
  }
  set
}

# For each of the `sets` (rows) and each group (columns), how many of the group's units can be
# exchanged for other groups' at once.
exchangeable_units <- function(group, sets) {
  counts <- matrix(tabulate(sets + max(sets) * (group - 1L), max(sets) * max(group)), max(sets))
  pmin(counts, rowSums(counts) - counts)
}

# Groups that merely adjoin still share the set at their border, so unless the matching is `exact`,
# a group's best set does not count.
check_overlap <- function(group, strata, sets, exact, labels, call) {
  before <- exchangeable_units(group, strata)
  after <- exchangeable_units(group, sets)
  border <- if (exact || nrow(after) == nrow(before)) 0 else apply(after, 2L, max)
  apart <- which(colSums(before) > 0 & colSums(after) - border <= least_overlap * colSums(before))
  if (length(apart)) {
    pd_abort(c(
      "The groups do not overlap in the covariates of {.arg adjust}, so like cannot be compared \\
       with like.",
      i = "Too few members of group {.val {as_text(labels[apart[1L]])}} have a match in another \\
           group.",
      i = "Adjust for fewer covariates, or keep only the range of them that the groups share."
    ), "pdcompare_overlap_error", call = call)
  }
}

# Tests each column's sum in each group against its mean and variance over the permutations within
# the sets (Hansen and Bowers, 2008).
check_balance <- function(columns, group, sets, names, call) {
  residuals <- residuals_by(columns, sets)
  size <- tabulate(sets)
  share <- exchangeable_units(group, sets) / size
  variance <- crossprod(share * (1 - share) * size / pmax.int(size - 1, 1),
                        sums_by(residuals^2, sets))
  z <- abs(sums_by(residuals, group)) / sqrt(variance + least_variance_share)
  if (max(z) > stats::qnorm(imbalance_level / 2 / length(z), lower.tail = FALSE)) {
    name <- names[attr(columns, "covariate")[col(z)[which.max(z)]]] # nolint: object_usage_linter.
    pd_abort(c(
      "The groups do not overlap enough in {.val {as_text(name)}} of {.arg adjust}: it still \\
       differs between them after matching.",
      i = "Adjust for fewer covariates, or keep only the range of them that the groups share."
    ), "pdcompare_overlap_error", call = call)
  }
}
