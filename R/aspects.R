# How groups differ: in position, in spread (spread.R), or in shape (shape.R).
#
# Position and spread are means and covariances, with outliers pulled in (robust.R). Each is tested
# on permutations of the units (welch.R), in a way that allows for a difference in the other.

# A group's centre and scale are judged from this many values, which in two columns leaves an error
# of 0.002 standard deviations, and from no fewer rows than this.
framing_values <- 2^19
framing_rows <- 10000

# A spread below this share of the distance between the centres is rounding error.
no_spread_share <- 1e-12

# This share of the largest variance is added to each, so that groups of equal rows still lie a
# finite distance apart.
variance_floor <- 1e-9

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

# Takes out each stratum's own level, in an additive model with the groups, by backfitting. A
# matched set, with one row of each group, keeps it, as a paired subject does: that favours no
# group, and two rows less their mean are mirror images, of one spread and shape.
without_strata <- function(points, design) {
  stratum <- row_strata(design)
  group <- row_groups(design)
  rows <- tabulate(group + design$groups * (stratum - 1L), design$groups * max(stratum))
  unmatched <- (colSums(matrix(rows != 1L, design$groups)) > 0)[stratum]
  adjusted <- points
  for (turn in seq_len(most_steps)) {
    ungrouped <- points - fitted_by(adjusted, group, design$weights)
    adjusted <- points - unmatched * fitted_by(ungrouped, stratum, design$weights)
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
