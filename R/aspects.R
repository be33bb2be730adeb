# How groups differ: in position, in spread, or in shape (shape.R).
#
# Position and spread are means and covariances, with outliers pulled in (robust.R). Each is tested
# on permutations of the units (welch.R), in a way that allows for a difference in the other.

# A group's centre and scale are judged from this many values, which in two columns leaves an error
# of 0.002 standard deviations, and from no fewer rows than this.
framing_values <- 2^19
framing_rows <- 10000

# The products that a test of spread may hold, and the columns among which it takes them.
most_aspect_values <- 2^23
most_spread_columns <- 64L

# A spread below this share of the distance between the centres is rounding error.
no_spread_share <- 1e-12

# This share of the largest variance is added to each, so that groups of equal rows still lie a
# finite distance apart.
variance_floor <- 1e-9

# A group's share of two groups' variance. At this many digits, no spread at all is exactly 0.
variance_digits <- 14

# The rows as the tests of all three aspects take them.
aspect_points <- function(cloud, design, settings) {
  points <- standardise_robustly(cloud$points)
  if (settings$stratified) without_strata(points, design) else points
}

# No aspect has a p-value if the `overall` test has none.
aspect_table <- function(found, overall) {
  p <- field_of(unname(found), "p.value")
  list2DF(list(aspect = names(found), effect = field_of(unname(found), "effect"),
               p.value = replace(p, is.na(overall), NA_real_)))
}

# `draws_for(design)` gives the permutations. Means are not biased by the subjects' sizes, so these
# take the `whole` cloud and design if there is one.
test_position_and_spread <- function(points, design, whole, draws_for, settings) {
  if (!is.null(whole)) {
    design <- whole$design
    points <- aspect_points(cloud_columns(whole$cloud, settings$columns), design, settings)
  }
  frames <- group_frames(points, design)
  rows <- clipped_rows(points, design, frames, telling_rows(design))
  list(position = test_position(rows, frames, draws_for),
       spread = test_spread(rows, frames, draws_for))
}

# Beyond this many times the rows of the next group, those of the largest add under 2% to the
# precision of a difference. A small group keeps them from being bundled, so they would be slow.
telling_ratio <- 32

# A sample could lose the few rows that tell within a stratum or a unit, so those keep all.
telling_rows <- function(design) {
  most <- max(most_bundles, telling_ratio * sort(tabulate(design$group), TRUE)[2L])
  if (has_units(design) || has_strata(design)) seq_along(design$unit) else sample_rows(design, most)
}

# Takes out each stratum's own level, in an additive model with the groups, by backfitting.
without_strata <- function(points, design) {
  stratum <- row_strata(design)
  group <- row_groups(design)
  adjusted <- points
  for (turn in seq_len(most_steps)) {
    ungrouped <- points - fitted_by(adjusted, group, design$weights)
    adjusted <- points - fitted_by(ungrouped, stratum, design$weights)
  }
  adjusted
}

# The `centres` and `scales` of the groups, with a row for each `level`; common `limits` for
# residuals, and the share of each group's that are `free` of them; and a list of their
# `covariances` if there are few enough columns.
group_frames <- function(points, design) {
  sample <- sample_groups(design, max(framing_rows, framing_values / ncol(points)))
  affordable <- min(most_spread_columns, sum(lengths(sample$members)) / rows_per_direction)
  judged <- ncol(points) <= max(max_grid_columns, affordable)
  frames <- lapply(sample$members, function(own) {
    weights <- sample$weights[own]
    own <- take_rows(points, own)
    moved <- pull_in_columns(own, weights)
    centre <- column_means(moved, weights)
    moved <- less_columns(moved, centre)
    list(centre = centre, farthest = apply(abs(.Call(C_column_ranges, moved)), 2L, max),
         scale = sqrt(column_means(moved^2, weights)),
         covariance = if (judged) scatter(moved, weights),
         free = function(limits) column_means(is_free(less_columns(own, centre), limits), weights))
  })
  rows_of <- function(name) do.call(rbind, lapply(frames, `[[`, name))
  limits <- apply(pmax(pull_limit * rows_of("scale"), rows_of("farthest")), 2L, max)
  free <- do.call(rbind, lapply(frames, function(frame) frame$free(limits)))
  list(level = design$level, centres = rows_of("centre"), scales = rows_of("scale"),
       limits = limits, free = free_shares(free),
       covariances = if (judged) lapply(frames, `[[`, "covariance"))
}

is_free <- function(residuals, limits) map_columns(residuals, limit = limits) == residuals

# A centre moves by its rows' clipped residuals over the share of them that are free. That share is
# 0 only for a group of one value, whose residuals are 0 too.
free_shares <- function(shares) replace(shares, shares == 0, 1)

# The `points` and `design` of some `rows`, and that of their `bundles`. Each has a `group` among
# the frames, which its own design may number otherwise, and is `clipped`: less that group's centre,
# and within one limit for all the groups.
clipped_rows <- function(points, design, frames, rows) {
  if (length(rows) < nrow(points)) {
    points <- take_rows(points, rows)
    design <- subset_design(design, rows)
  }
  group <- row_groups(design)
  if (!identical(design$level, frames$level)) group <- match(design$level, frames$level)[group]
  list(points = points, design = design, bundles = bundle_units(design), group = group,
       clipped = map_columns(points, frames$centres, limit = frames$limits, group = group))
}

test_position <- function(rows, frames, draws_for) {
  values <- map_columns(rows$clipped, -frames$centres * frames$free, frames$free,
                        group = rows$group)
  list(effect = centre_distance(frames),
       p.value = welch_test(unit_means(values, rows$bundles), rows$bundles, draws_for,
                            unlike = TRUE))
}

# The largest distance between two centres, in standard deviations within the groups.
centre_distance <- function(frames) {
  if (any(colSums(frames$scales) < no_spread_share * apply(frames$centres, 2L, stats::sd))) {
    return(Inf)
  }
  within <- if (is.null(frames$covariances)) {
    over_columns(frames$centres, pmax.int(sqrt(colMeans(frames$scales^2)), .Machine$double.eps))
  } else {
    frames$centres %*% whitening(mean_covariance(frames))
  }
  max(stats::dist(within))
}

mean_covariance <- function(frames) {
  mean <- Reduce(`+`, frames$covariances) / length(frames$covariances)
  mean + diag(variance_floor * max(diag(mean), .Machine$double.eps), nrow(mean))
}

test_spread <- function(rows, frames, draws_for) {
  columns <- seq_len(ncol(rows$points))
  crossed <- min(length(columns), most_spread_columns)
  pairs <- rbind(cbind(columns, columns), which(lower.tri(diag(crossed)), arr.ind = TRUE))
  kept <- sample_rows(rows$design, most_aspect_values / nrow(pairs) / rows$design$groups)
  if (length(kept) < nrow(rows$points)) rows <- clipped_rows(rows$points, rows$design, frames, kept)
  residuals <- restore_freedom(rows$clipped, rows$design)
  slopes <- centre_slopes(rows, residuals, frames)
  # The products of each residual less its slope, but for a term that all the rows share.
  means <- unit_means(residuals, rows$bundles)
  part <- function(j, k) means[, j, drop = FALSE] * rep(slopes[cbind(j, k)], each = nrow(means))
  products <- unit_means(residuals, rows$bundles, pairs) - part(pairs[, 1L], pairs[, 2L]) -
    part(pairs[, 2L], pairs[, 1L])
  list(effect = spread_ratio(frames, min(tabulate(rows$group))),
       p.value = welch_test(products, rows$bundles, draws_for))
}

# Where more is clipped on one side, an error in the centre changes the spread, by these slopes.
centre_slopes <- function(rows, residuals, frames) {
  some <- spaced(seq_len(nrow(residuals)), framing_rows)
  unclipped <- map_columns(take_rows(rows$points, some), frames$centres, group = rows$group[some])
  free <- is_free(unclipped, frames$limits)
  crossprod(free, take_rows(residuals, some)) / free_shares(colSums(free))
}

# Residuals about a group's own mean lack one degree of freedom, which sets its units apart from any
# others once they are few or the columns many. So each group gets back a chance mean, made of all
# the units' residuals.
restore_freedom <- function(residuals, design) {
  group <- row_groups(design)
  means <- means_by(residuals, group, design$weights)
  units <- if (has_units(design)) unit_means(residuals, design) else residuals
  some <- spaced(seq_len(nrow(units)), judging_rows)
  unit_group <- if (has_units(design)) design$group else group
  units <- map_columns(take_rows(units, some), means, group = unit_group[some])
  signs <- matrix(sample(c(-1, 1), nrow(units) * design$groups, TRUE), nrow(units))
  freedom <- max(1, nrow(units) - design$groups)
  chance <- crossprod(signs, units) / sqrt(freedom * tabulate(design$group))
  map_columns(residuals, means - chance, group = group)
}

# The largest ratio of two groups' standard deviations: in any direction, or in any column if the
# smallest group has so few `rows` that some direction would have a large ratio by chance.
spread_ratio <- function(frames, rows) {
  columns <- ncol(frames$scales)
  needed <- if (columns > max_grid_columns) columns^2 * rows_per_direction else columns + 1L
  if (is.null(frames$covariances) || rows < needed) {
    return(max(1, apply(frames$scales, 2L, max) / apply(frames$scales, 2L, min), na.rm = TRUE))
  }
  max(1, utils::combn(frames$covariances, 2L, function(pair) {
    white <- whitening(pair[[1L]] + pair[[2L]])
    share <- eigen(crossprod(white, pair[[1L]] %*% white), TRUE, TRUE)$values
    share <- clamp(round(share, variance_digits), 0:1)
    if (any(white != 0)) sqrt(max(share / (1 - share), (1 - share) / share)) else 1
  }))
}
