# Where groups differ: rules that a larger share of one group meets than of the rest.
#
# Each rule's p-value is multiplied by the number of rules of its complexity that the search could
# have found, so the chance of listing any false one is about the level at most. After each region,
# the search goes on for a difference that those so far do not explain.

# A list of regions, the largest gap first. Each has its `rule`, the `level` of its group, its place
# `at`, `p.adjusted` and the shares of region_shares(). Subjects or blocks that are too few for an
# `overall` test get regions with no p-value.
find_regions <- function(pool, leading, overall) {
  untested <- is.na(overall) && is.null(pool$reason)
  if (!untested && !isTRUE(overall <= listing_level)) {
    return(list())
  }
  regions <- lapply(search_regions(pool, leading, untested), function(region) {
    inside <- meets_rule(pool$cloud$points, region$rule)
    group <- match(region$level, pool$design$level)
    tested <- test_share(inside, pool$design, group, by_units = !untested)
    p <- exp(tested$log_p + region$cost)
    if (p <= listing_level) {
      at <- middle_of(pool$cloud$points, which(inside & row_groups(pool$design) == group))
      c(region[c("rule", "level")], list(at = at, p.adjusted = max(overall, p)),
        region_shares(inside, group, tested, pool))
    }
  })
  regions <- Filter(length, regions)
  shares <- if (is_stratified(pool$about)) c("adjusted", "adjusted_rest") else
    c("share", "share_rest")
  regions[order(field_of(regions, shares[2L]) - field_of(regions, shares[1L]))]
}

# The regions that a sample of the rows gives. The sample has a fixed seed, so that they depend on
# the data alone.
search_regions <- function(pool, leading, untested) {
  rows <- seeded(1L, sample_rows(pool$design, sampled_rows))
  cloud <- cloud_rows(pool$cloud, rows)
  design <- subset_design(pool$design, rows)
  axes <- lapply(leading, function(j) new_axis(cloud$points[, j], j, 1, cloud$categories[[j]]))
  axes <- Filter(function(axis) axis$bins > 1L, axes)
  groups <- if (length(axes)) searched_groups(design, axes)
  unlist(lapply(groups, search_group, cloud, design, axes, untested), recursive = FALSE)
}

# With two groups, one search finds the regions of both. Of many groups, those that differ most in
# the leading column are searched.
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
  least <- -log(listing_level)
  regions <- list()
  for (turn in seq_len(most_regions)) {
    masses <- excess_masses(own, block, row_weights(design))
    if (!(sum(masses[, 3L]) > 0)) break
    found <- lapply(find_candidates(cloud, axes, masses, design$groups == 2L), test_candidate,
                    cloud, design, group, untested, turn == 1L)
    found <- Filter(function(one) one$evidence >= least, found)
    if (!length(found)) break
    regions[[turn]] <- strongest_candidate(found)
    least <- max(least, least_region_share * regions[[1L]]$evidence)
    block <- pair_codes(block, regions[[turn]]$inside + 1L)
  }
  regions
}

# The `first` rule is judged by its own test. A later one must also add to those before it.
test_candidate <- function(candidate, cloud, design, group, untested, first) {
  inside <- meets_rule(cloud$points, candidate$rule)
  if (candidate$sign < 0 && design$groups == 2L) group <- 3L - group
  evidence <- -test_share(inside, design, group, by_units = !untested)$log_p - candidate$cost
  if (!first) evidence <- min(evidence, candidate$evidence)
  rule <- candidate$rule[order(vapply(candidate$rule, function(one) one$columns[1L], 0))]
  list(rule = rule, level = design$level[group], bounds = candidate$bounds,
       inside = inside, cost = candidate$cost + log(design$groups),
       evidence = evidence - log(design$groups))
}

# Whether a larger share of a `group` is `inside` than of the rest. Returns those shares, `adjusted`
# and `adjusted_rest`, with each stratum weighted as by Mantel and Haenszel; and the logarithm
# `log_p` of a one-sided p-value from Fisher's exact test. Where rows move together, `by_units`
# requires a t-test on the units' shares to reject too.
test_share <- function(inside, design, group, by_units = TRUE) {
  strata <- length(design$stratum_size)
  slot <- row_strata(design) + strata * (inside + 2L * (row_groups(design) == group))
  # A row for each stratum, and columns for the rest outside and inside, and the group likewise.
  table_of <- function(weights) matrix(weights_by(slot, weights, 4L * strata), strata)
  mass <- table_of(design$weights)
  squares <- table_of(if (!is.null(design$weights)) design$weights^2)
  rows <- rowSums(table_of(NULL))
  whole <- rowSums(mass)
  part <- (mass[, 3L] + mass[, 4L]) / whole
  met <- (mass[, 2L] + mass[, 4L]) / whole
  overlap <- sum(whole * part * (1 - part))
  shares <- c(sum(mass[, 4L] * (1 - part)), sum(mass[, 2L] * part)) / overlap
  variance <- sum(part * (1 - part) * rows / pmax.int(rows - 1, 1) *
                    rowSums(squares * cbind(met, 1 - met, met, 1 - met)^2))
  log_p <- fisher_log_p(shares, sum(whole * part^2 * (1 - part)) / overlap, variance / overlap^2)
  if (by_units && has_units(design)) {
    by_unit <- unit_means(as.double(inside), design)
    log_p <- max(log_p, difference_log_p(mean_difference(by_unit, design_of_units(design), group)))
  }
  list(adjusted = shares[1L], adjusted_rest = shares[2L], log_p = log_p)
}

# Fisher's test of two `shares`, of which the first has this `part` of the rows. The table has the
# size at which their difference has this `variance` (Rao and Scott, 1981). Without strata or
# weights, that is its true size.
fisher_log_p <- function(shares, part, variance) {
  if (!isTRUE(shares[1L] > shares[2L] && variance > 0)) {
    return(0)
  }
  parts <- c(part, 1 - part)
  pooled <- sum(shares * parts)
  sizes <- round(parts * (1 + pooled * (1 - pooled) / prod(parts) / variance))
  counts <- round(sizes * shares)
  stats::phyper(counts[1L] - 1, sum(counts), sum(sizes - counts), sizes[1L], lower.tail = FALSE,
                log.p = TRUE)
}

subject_ranges <- c("subject_low", "subject_high", "subject_low_rest", "subject_high_rest")

# The `share` of the group's rows that are inside and the `share_rest`, by the user's weights; those
# of test_share(); and the range of each among the subjects, if they have several rows.
region_shares <- function(inside, group, tested, pool) {
  design <- pool$design
  shares <- means_by(as.double(inside), 2L - (row_groups(design) == group), pool$cloud$weights)
  found <- c(list(share = shares[1L], share_rest = shares[2L]),
             tested[c("adjusted", "adjusted_rest")])
  if (!is.null(pool$about$subjects) && has_units(design)) {
    by_subject <- split(c(unit_means(as.double(inside), design)), design$group != group)
    found[subject_ranges] <- as.list(unlist(lapply(by_subject, range), use.names = FALSE))
  }
  found
}
