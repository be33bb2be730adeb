# Where groups differ: rules that a larger share of one group meets than of the rest.
#
# Each rule's p-value is multiplied by the number of rules of its complexity that the search could
# have found, so the chance of listing any false one is about the level at most. After each region,
# the search goes on for a difference that those so far do not explain.

# A list of regions, the largest gap first. Each has its `rule`, the `level` of its group, its place
# `at`, `p.adjusted` and the shares of region_shares(). Subjects that are too few for an `overall`
# test get regions with no p-value.
find_regions <- function(pool, leading, overall) {
  untested <- is.na(overall) && !is.null(pool$about$subjects) && is.null(pool$reason)
  if (!untested && !isTRUE(overall <= listing_level)) {
    return(list())
  }
  design <- pool$design
  rows <- seeded(1L, sample_rows(design, sampled_rows))
  sampled <- length(rows) < length(design$unit)
  cloud <- if (sampled) cloud_rows(pool$cloud, rows) else pool$cloud
  if (sampled) design <- subset_design(design, rows)
  axes <- lapply(leading, function(j) new_axis(cloud$points[, j], j, 1, cloud$categories[[j]]))
  axes <- Filter(function(axis) axis$bins > 1L, axes)
  if (!length(axes)) {
    return(list())
  }
  found <- unlist(lapply(searched_groups(design, axes), search_group, cloud, design, axes,
                         untested), recursive = FALSE)
  regions <- lapply(found, function(region) {
    inside <- meets_rule(pool$cloud$points, region$rule)
    group <- match(region$level, pool$design$level)
    tested <- test_share(inside, pool$design, group)
    log_p <- if (untested) tested$row_log_p else tested$log_p
    own <- inside & row_groups(pool$design) == group
    if (log_p + region$cost <= log(listing_level)) {
      c(region[c("rule", "level")], list(at = middle_of(pool$cloud$points, which(own))),
        region_shares(inside, group, tested, pool),
        p.adjusted = max(overall, exp(log_p + region$cost)))
    }
  })
  regions <- Filter(length, regions)
  gaps <- if (pool$about$strata > 0L || length(pool$about$adjust)) {
    field_of(regions, "adjusted") - field_of(regions, "adjusted_rest")
  } else {
    field_of(regions, "share") - field_of(regions, "share_rest")
  }
  regions[order(-gaps)]
}

# One of two groups speaks for both. Of many, those that differ most in the leading column are
# taken.
searched_groups <- function(design, axes) {
  if (design$groups == 2L) {
    return(match(1L, design$level))
  }
  groups <- which(movable_units(stratum_counts(design)) > 0)
  bins <- axes[[1L]]$bin
  departure <- abs(means_by(bins - mean(bins), row_groups(design)))[groups]
  utils::head(groups[order(-departure)], most_searched[["groups"]])
}

# The regions of one group, or of both if there are two: each one's `rule`, `level` and `cost`.
search_group <- function(group, cloud, design, axes, untested) {
  own <- row_groups(design) == group
  block <- row_strata(design)
  either <- design$groups == 2L
  regions <- list()
  while (length(regions) < most_regions) {
    masses <- excess_masses(own, block, row_weights(design))
    if (!(sum(masses[, 3L]) > 0)) break
    found <- lapply(find_candidates(cloud, axes, masses, either), function(candidate) {
      inside <- meets_rule(cloud$points, candidate$rule)
      holder <- if (candidate$sign < 0 && either) 3L - group else group
      tested <- test_share(inside, design, holder)
      exact <- -(if (untested) tested$row_log_p else tested$log_p) - candidate$cost
      # The first rule is judged by its own test. A later one must also add to those before it.
      evidence <- if (length(regions)) min(candidate$evidence, exact) else exact
      list(rule = candidate$rule, level = design$level[holder], bounds = candidate$bounds,
           inside = inside,
           cost = candidate$cost + log(design$groups), evidence = evidence - log(design$groups))
    })
    found <- Filter(function(one) one$evidence >= -log(listing_level), found)
    best <- if (length(found)) strongest_candidate(found)
    if (is.null(best) || length(regions) && best$evidence < least_region_share *
          regions[[1L]]$evidence) break
    regions <- c(regions, list(best))
    block <- pair_codes(block, best$inside + 1L)
  }
  regions
}

# Whether a larger share of a `group` is `inside` than of the rest. Returns those shares, `adjusted`
# and `adjusted_rest`, with each stratum weighted as by Mantel and Haenszel; and logarithms of
# one-sided p-values.
#
# `row_log_p` is from Fisher's exact test. With strata or weights, its table has the size that gives
# the Cochran-Mantel-Haenszel statistic (Rao and Scott, 1981). Where rows move together, `log_p`
# also requires a t-test on the units' shares.
test_share <- function(inside, design, group) {
  stratum <- row_strata(design)
  weights <- row_weights(design)
  strata <- length(design$stratum_size)
  slot <- stratum + strata * (inside + 2L * (row_groups(design) == group))
  mass <- matrix(weights_by(slot, design$weights, 4L * strata), strata)
  squares <- if (is.null(design$weights)) mass else matrix(weights_by(slot, weights^2, 4L * strata),
                                                           strata)
  rest <- mass[, 1L] + mass[, 2L]
  own <- mass[, 3L] + mass[, 4L]
  overlap <- own * rest / (own + rest)
  shares <- c(sum(overlap * mass[, 4L] / own, na.rm = TRUE),
              sum(overlap * mass[, 2L] / rest, na.rm = TRUE)) / sum(overlap)
  met <- (mass[, 2L] + mass[, 4L]) / (own + rest)
  rows <- tabulate(stratum, strata)
  variance <- sum(overlap / (own + rest) * rows / pmax.int(rows - 1, 1) *
                    ((squares[, 1L] + squares[, 3L]) * met^2 + (squares[, 2L] + squares[, 4L]) *
                       (1 - met)^2))
  log_p <- 0
  if (isTRUE(shares[1L] > shares[2L] && variance > 0)) {
    part <- sum(overlap * own / (own + rest)) / sum(overlap)
    pooled <- sum(shares * c(part, 1 - part))
    size <- 1 + sum(overlap)^2 / variance * pooled * (1 - pooled) / (part * (1 - part))
    sizes <- round(size * c(part, 1 - part))
    counts <- round(sizes * shares)
    log_p <- stats::phyper(counts[1L] - 1, sum(counts), sum(sizes - counts), sizes[1L],
                           lower.tail = FALSE, log.p = TRUE)
  }
  by_unit <- if (has_units(design)) unit_means(as.double(inside), design)
  list(adjusted = shares[1L], adjusted_rest = shares[2L], row_log_p = log_p, by_unit = by_unit,
       log_p = max(log_p,
                   if (has_units(design)) difference_log_p(mean_difference(by_unit,
                                                                           design_of_units(design),
                                                                           group))))
}

# The `share` of the group's rows that are inside and the `share_rest`, by the user's weights; those
# of test_share(); and the range of each among the subjects, if they have several rows.
region_shares <- function(inside, group, tested, pool) {
  own <- row_groups(pool$design) == group
  shares <- means_by(as.double(inside), 2L - own, pool$cloud$weights)
  found <- c(list(share = shares[1L], share_rest = shares[2L]),
             tested[c("adjusted", "adjusted_rest")])
  if (!is.null(pool$about$subjects) && has_units(pool$design)) {
    ranges <- lapply(split(c(tested$by_unit), pool$design$group != group), range)
    found[c("subject_low", "subject_high", "subject_low_rest",
            "subject_high_rest")] <- as.list(unlist(ranges, use.names = FALSE))
  }
  found
}
