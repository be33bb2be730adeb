# Finds the rules in which a group's excess stands out most: an interval of one column, a box in two
# or three, a small box about a row, a disc on a map, and an interval of a linear combination.
#
# `masses` has a row for each row of the data and the columns of excess_masses(). A candidate has
# its `rule`, the `sign` of the excess, its `evidence`, the `cost`, and its number of `bounds`. The
# cost is the logarithm of Bonferroni's factor, and the evidence about that of 1 / p, less the cost.

# The group's excess in each row within each `block`, and its variance as observed and as expected.
excess_masses <- function(own, block, weights) {
  chance <- c(fitted_by(as.double(own), block, weights))
  excess <- weights * (own - chance)
  cbind(excess, excess^2, weights^2 * chance * (1 - chance))
}

# `sums` has the three masses of each candidate set, and `whole` those of all the rows. The larger
# variance keeps a few rows from standing out by chance. `either` allows a deficit too, which with
# two groups is the other's excess.
best_candidate <- function(sums, whole, cost, bounds, either) {
  variance <- pmax.int(sums[[2L]] * (1 - sums[[2L]] / whole[2L]),
                       sums[[3L]] * (1 - sums[[3L]] / whole[3L]))
  excess <- if (either) sums[[1L]] else pmax.int(sums[[1L]], 0)
  evidence <- excess^2 / (variance + least_variance_share * whole[3L]) / 2 - cost
  # Of a set and its complement, the smaller is preferred.
  best <- which.max(penalised(evidence, bounds) - 1e-6 * sums[[3L]] / whole[3L])
  list(at = best, sign = sign(sums[[1L]][best]), evidence = evidence[best],
       cost = rep_len(cost, length(evidence))[best],
       bounds = rep_len(bounds, length(evidence))[best])
}

penalised <- function(evidence, bounds) pmin.int(evidence, evidence / bound_penalty^bounds)

# One axis of the search: each row's `bin`, and every interval of bins from after `first` to `last`,
# with its `bounds` and `cost`. The intervals of an unordered factor are its levels.
new_axis <- function(values, columns, weights = 1, category = NULL) {
  cuts <- if (is.factor(category)) seq_len(nlevels(category) - 1L) else round_cuts(values)
  bins <- length(cuts) + 1L
  ends <- which(upper.tri(diag(bins + 1L)), arr.ind = TRUE) - 1L
  nominal <- is.factor(category) && !is.ordered(category)
  ends <- ends[ends[, 2L] - ends[, 1L] < if (nominal) 2L else bins, , drop = FALSE]
  bounds <- if (nominal) rep(1L, nrow(ends)) else (ends[, 1L] > 0L) + (ends[, 2L] < bins)
  list(columns = columns, weights = weights, cuts = c(-Inf, cuts, Inf), bins = bins,
       bin = c(.Call(C_bin_columns, values, list(as.double(cuts)))), first = ends[, 1L],
       last = ends[, 2L], bounds = bounds,
       cost = log(tabulate(bounds)[bounds] / unname(rule_priors)[bounds]))
}

axis_condition <- function(axis, interval) {
  new_condition(axis$columns, axis$cuts[axis$first[interval] + 1L],
                axis$cuts[axis$last[interval] + 1L], axis$weights)
}

# From a row for each bin of an axis to one for each of its intervals.
interval_sums <- function(binned, axis) {
  running <- outer(0:axis$bins, seq_len(axis$bins), `>=`) %*% binned
  running[axis$last + 1L, , drop = FALSE] - running[axis$first + 1L, , drop = FALSE]
}

# The best interval of an axis among the rows `inside` an earlier candidate, or all the rows.
best_interval <- function(axis, masses, cost, either, bounds = 0, inside = NULL) {
  sums <- interval_sums(sums_by(masses, axis$bin, inside, axis$bins), axis)
  found <- best_candidate(table_columns(sums), colSums(masses), cost + axis$cost,
                          bounds + axis$bounds, either)
  c(found, list(rule = list(axis_condition(axis, found$at))))
}

# The best of all the boxes on two axes.
best_box <- function(axes, masses, cost, either) {
  a <- axes[[1L]]
  b <- axes[[2L]]
  binned <- sums_by(masses, a$bin + a$bins * (b$bin - 1L), NULL, a$bins * b$bins)
  sums <- lapply(1:3, function(k) {
    interval_sums(t(interval_sums(matrix(binned[, k], a$bins), a)), b)
  })
  found <- best_candidate(sums, colSums(masses), cost + outer(b$cost, a$cost, `+`),
                          outer(b$bounds, a$bounds, `+`), either)
  at <- arrayInd(found$at, dim(sums[[1L]]))
  c(found, list(rule = list(axis_condition(a, at[2L]), axis_condition(b, at[1L]))))
}

strongest_candidate <- function(found) {
  found[[which.max(penalised(field_of(found, "evidence"), field_of(found, "bounds")))]]
}

# The best candidate of each kind. `axes` are those of the columns of `cloud` that can be divided,
# the leading ones first.
find_candidates <- function(cloud, axes, masses, either) {
  count <- ncol(cloud$points)
  single <- strongest_candidate(lapply(axes, best_interval, masses, log(count), either))
  found <- list(single)
  leading <- utils::head(axes, most_searched[["columns"]])
  if (length(leading) > 1L) {
    box <- strongest_candidate(utils::combn(leading, 2L, best_box, FALSE, masses, lchoose(count, 2),
                                            either))
    found <- c(found, list(box))
    others <- Filter(function(axis) !axis$columns %in% field_of(box$rule, "columns"), leading)
    if (length(others)) {
      cost <- box$cost + lchoose(count, 3) - lchoose(count, 2)
      inside <- as.double(meets_rule(cloud$points, box$rule))
      third <- strongest_candidate(lapply(others, best_interval, masses, cost, either, box$bounds,
                                          inside))
      found <- c(found, list(replace(third, "rule", list(c(box$rule, third$rule)))))
    }
  }
  if (cloud$isotropic) {
    return(c(found, list(best_disc(cloud, masses, either))))
  }
  c(found, best_combinations(cloud, masses, either),
    best_small_box(cloud, field_of(leading, "columns"), masses, either))
}

# The best ball with one of these `centres` and `radii`, among the rows of `points`, which are taken
# in cells. `join` adds up the squared offsets in the columns for a disc, or takes their maximum for
# a cube.
best_ball <- function(points, centres, radii, join, masses, cost, bounds, either) {
  cells <- find_cells(points)
  squares <- Reduce(join, lapply(seq_len(ncol(points)), function(j) {
    outer(centres[, j], cells$centres[, j], `-`)^2
  }))
  masses <- sums_by(masses, cells$cell)
  sums <- do.call(rbind, lapply(radii, function(radius) (squares <= radius^2) %*% masses))
  found <- best_candidate(table_columns(sums), colSums(masses),
                          cost + log(nrow(sums) / rule_priors[["other"]]), bounds, either)
  at <- arrayInd(found$at, c(nrow(centres), length(radii)))
  c(found, list(centre = unname(centres[at[1L], ]), radius = radii[at[2L]]))
}

# The discs are centred on some of the rows, rounded, and their radii grow by about half at a time.
best_disc <- function(cloud, masses, either) {
  extent <- max(column_spans(cloud))
  step <- 10^floor(log10(extent / rule_quantiles / 2))
  centres <- unique(round(spaced_rows(cloud$points, ball_centres) / step))
  centres[] <- as_printed(centres * step)
  radii <- c(outer(c(1, 1.5, 2, 3, 5, 7), step * 10^(-1:2)))
  radii <- radii[radii >= extent / 64 & radii <= extent * 0.6]
  found <- best_ball(cloud$points, centres, as_printed(radii), `+`, masses, 0, 1, either)
  c(found, list(rule = list(c(list(columns = 1:2), found[c("centre", "radius")]))))
}

# A tight cluster is narrower than the bins of the columns. So this seeks a small box about one of
# the rows, in up to three of the `leading` columns, and returns a list of it or of none.
best_small_box <- function(cloud, leading, masses, either) {
  columns <- utils::head(intersect(leading, continuous_columns(cloud)), max_grid_columns)
  if (length(columns) && nrow(cloud$points) >= 2 * fine_rows[["least"]]) {
    points <- cloud$points[, columns, drop = FALSE]
    widths <- c(diff(column_quantiles(points, c(0.1, 0.9))))
    points <- over_columns(points, widths)
    found <- best_ball(points, spaced_rows(points, ball_centres), 2^-(3:7), pmax, masses,
                       lchoose(ncol(cloud$points), length(columns)), 2 * length(columns), either)
    rule <- Map(function(j, centre, radius) {
      step <- 10^floor(log10(radius / 2))
      ends <- as_printed(round((centre + c(-radius, radius)) / step) * step)
      new_condition(j, ends[1L], ends[2L])
    }, columns, found$centre * widths, found$radius * widths)
    list(c(found, list(rule = rule)))
  }
}

# Fisher's discriminant on two and on three numeric columns. Its weights have two digits, and the
# cost counts a thousand choices for each.
best_combinations <- function(cloud, masses, either) {
  numeric <- which(is_numeric_column(cloud))
  x <- centre_columns(unit_range(cloud)[, numeric, drop = FALSE])
  chosen <- forward_selection(x, masses[, 1L])
  Filter(length, lapply(seq_along(chosen)[-1L], function(size) {
    own <- chosen[seq_len(size)]
    slopes <- qr.coef(qr(x[, own]), masses[, 1L]) / column_spans(cloud)[numeric[own]]
    axis <- list(columns = numeric[own], weights = as_printed(signif(slopes / slopes[1L], 2)))
    values <- if (all(is.finite(axis$weights))) axis_values(cloud$points, axis) else NA
    if (all(is.finite(values)) && max(values) > min(values)) {
      cost <- lchoose(length(numeric), size) + (size - 1) * log(1000) - log(rule_priors[["other"]])
      axis <- new_axis(values, axis$columns, axis$weights)
      if (axis$bins > 1L) best_interval(axis, masses, cost, either, combination_bounds - 1)
    }
  }))
}

# Up to three columns of `x`, each of which most improves the least-squares fit to `y`.
forward_selection <- function(x, y) {
  chosen <- integer()
  x <- standardise(x)
  while (length(chosen) < max_grid_columns) {
    squares <- colSums(x^2)
    gains <- c(crossprod(x, y))^2 / squares
    gains[!(squares > sqrt(least_variance_share) * nrow(x))] <- 0
    if (!any(gains > 0)) break
    j <- which.max(gains)
    chosen <- c(chosen, j)
    x <- x - tcrossprod(x[, j], crossprod(x, x[, j]) / squares[j])
  }
  chosen
}
