# From the groups' clouds and what the user declared to the pool and the design of a comparison.

# Returns the pooled `cloud` of the `columns` that vary, in canonical order; its `design`, and the
# same `bundled`; each row's `source` among the groups' rows; the summary `block`; any `reason`
# against a test; and `about`, which a result keeps. In the design each subject counts once, and
# `balanced` lists the rows that the overall test may use, unless that is all of them.
arrange_pool <- function(groups, dots, call) {
  cloud <- pool_clouds(groups$clouds)
  columns <- compared_columns(cloud, has_given_grid(dots), call)
  group <- rep.int(seq_along(groups$clouds), cloud$sizes)
  subject <- if (!is.null(groups$subject)) as_codes(groups$subject)
  strata <- if (!is.null(groups$strata)) as_codes(groups$strata)
  arranged <- arrange_subjects(group, groups$subject, strata, call)
  blocks <- pool_blocks(groups, strata, call)
  unit <- if (!is.null(subject)) arranged$unit else if (is.null(blocks$reason)) block_units(blocks)
  if (!is.null(groups$covariates)) {
    sets <- match_rows(groups, group, strata, unit, arranged, call)
    arranged$stratum <- arrange_subjects(group, subject, sets, call)$stratum
  }
  weighed <- comparable_weights(cloud$weights, group, arranged$stratum, arranged$unit)
  source <- canonical_order(cloud)
  design <- new_design(group[source], unit[source], arranged$stratum[source],
                       weighed$weights[source])
  # Within strata, blocks differ in size as subjects do.
  balanced <- NULL
  if (!is.null(subject) || has_units(design) && has_strata(design)) {
    if (unit_sizes_follow_groups(design)) balanced <- seeded(1L, match_unit_sizes(design))
    design <- count_units_once(design)
  }
  list(
    cloud = cloud_columns(cloud_rows(cloud, source), columns), columns = columns, source = source,
    design = design, bundled = bundle_units(design), balanced = balanced,
    covariates = if (!is.null(groups$covariates)) numeric_covariates(groups$covariates, source),
    block = summarise_blocks(blocks), few_blocks = blocks$reason, reason = weighed$reason,
    about = list(
      subjects = if (!is.null(subject)) count_subjects(arranged, design), strata = max(0L, strata),
      adjust = unique(names(groups$covariates)), shared_blocks = isTRUE(blocks$shared),
      few_blocks = !is.null(blocks$reason)
    )
  )
}

# The subjects that are `paired`, and those in one group that are `nested` in a stratum with another
# group or else `unmatched`.
count_subjects <- function(arranged, design) {
  counts <- stratum_counts(design)
  unmatched <- sum(counts[rowSums(counts > 0L) == 1L, ])
  list(nested = arranged$nested - unmatched, paired = arranged$paired, unmatched = unmatched)
}

# A grid that the user asked for keeps the constant columns.
compared_columns <- function(cloud, all, call) {
  spans <- cloud$ranges[2L, ] - cloud$ranges[1L, ]
  if (!all(is.finite(spans))) {
    pd_abort("Column {column_label(cloud$names, which.max(spans))} spans more than a double \\
              holds; rescale it.", call = call)
  }
  if (!all && !any(spans > 0)) {
    pd_abort("All the rows are identical, so there is nothing to compare.", call = call)
  }
  which(spans > 0 | all)
}

# As choose_blocks(). Subjects declare the design, so their rows are in no blocks. Rows that are in
# the order of a covariate are sorted, not dependent, so the check sees the covariates too.
pool_blocks <- function(groups, strata, call) {
  clouds <- groups$clouds
  if (!is.null(groups$subject)) {
    if (!is.null(groups$block)) {
      pd_abort("Give {.arg subject} or {.arg block}, not both: a subject's rows already move \\
                together.", call = call)
    }
    return(choose_blocks(clouds, 1L, call))
  }
  if (!is.null(groups$covariates) && is.null(groups$block)) {
    keys <- data.matrix(groups$covariates) + 0
    clouds <- Map(function(cloud, rows) {
      cloud$points <- cbind(cloud$points, take_rows(keys, rows))
      replace(cloud, "ranges", list(.Call(C_column_ranges, cloud$points)))
    }, clouds, split_by_cloud(seq_len(nrow(keys)), clouds))
  }
  blocks <- choose_blocks(clouds, groups$block, call,
                          if (!is.null(strata)) split_by_cloud(strata, clouds))
  # Blocks that were only guessed would have to be matched on their means, which adjusts for little.
  if (blocks$serial && !is.null(groups$covariates)) {
    blocks$reason <- paste("Neighbouring rows are alike, as in a time series, but `adjust` matches",
                           "single rows. If the rows are independent, set `block = 1`.")
  }
  blocks
}

# The matched set of each row. A paired subject is its own match already.
match_rows <- function(groups, group, strata, unit, arranged, call) {
  if (arranged$paired > 0L) {
    pd_abort(c("{.arg adjust} matches whole subjects, but some subjects span the groups.",
               i = "Such a subject is compared with itself, so leave out {.arg adjust}."),
             call = call)
  }
  matched_strata(groups$covariates, group, strata, unit, call,
                 groups$labels)
}

# These `rows` of the covariates that are numbers or dates, standardised. Matched sets can be wide
# in the tails of those, so a difference of means allows for them too.
numeric_covariates <- function(covariates, rows) {
  numbers <- Filter(is.double, lapply(covariates, covariate_values))
  if (length(numbers)) standardise(take_rows(do.call(cbind, numbers), rows))
}

# Whether the user gave strata or covariates, by the `about` of a pool.
is_stratified <- function(about) isTRUE(about$strata > 0L) || length(about$adjust) > 0L

count_units_once <- function(design) {
  if (has_units(design) || !is.null(design$weights)) {
    design$weights <- row_weights(design) / weights_by(design$unit, design$weights)[design$unit]
  }
  design
}

# The noise of a unit's density goes with 1 / rows, so this compares the groups' means of that. The
# permutations have a fixed seed, so that the design depends on the data alone.
unit_sizes_follow_groups <- function(design) {
  counts <- tabulate(design$unit)
  if (all(counts == counts[1L])) {
    return(FALSE)
  }
  units <- replace(design_of_units(design), "weights", list(NULL))
  p <- test_means(matrix(1 / counts), units, bundle_units(units),
                  list(permutations = 999L, seed = 1L))
  p <= balanced_sizes_level
}

# Matches the groups' counts by rank within each stratum: the median subject of every group keeps as
# many rows as the smallest median subject has, and so on. Returns the rows that are kept, which are
# chosen at random.
match_unit_sizes <- function(design) {
  counts <- tabulate(design$unit)
  stratum <- unit_strata(design)
  sizes <- stratum_counts(design)
  part <- unit_parts(design)
  sorted <- row_order(cbind(counts, part))
  before <- cumsum(sizes) - sizes
  place <- (row_order(sorted) - before[part] - 0.5) / sizes[part]
  allowed <- counts
  for (g in seq_len(design$groups)) {
    other <- stratum + nrow(sizes) * (g - 1L)
    held <- sizes[other] > 0L
    rival <- sorted[(before[other] + ceiling(place * sizes[other]))[held]]
    allowed[held] <- pmin.int(allowed[held], counts[rival])
  }
  shuffled <- row_order(design$unit, uniforms(length(design$unit)))
  which(replace(logical(length(shuffled)), shuffled, sequence(counts) <= rep.int(allowed, counts)))
}

# The same rows, each a unit of its own.
independent_design <- function(pool) {
  new_design(row_levels(pool$design), NULL, declared_strata(pool$design), pool$cloud$weights)
}

# Why no p-value could reach 0.05, or NULL.
too_few_labellings <- function(design, about) {
  if (can_reject(design)) {
    return(NULL)
  }
  subjects <- about$subjects
  units <- if (!is.null(subjects)) "subjects" else if (has_units(design)) "blocks" else "rows"
  counts <- tabulate(design$level[design$group])
  if (isTRUE(subjects$paired > 0L)) counts <- sum(unlist(subjects))
  paste0(sprintf("%s %s can be split in only %s", and_list(with_commas(counts)), units,
                 count_of(count_labellings(design), "way")),
         if (about$strata > 0L) " within their strata", ", so no p-value could reach 0.05.",
         if (units == "subjects" && all(tabulate(design$group) == 1L)) {
           " With one subject a group, the groups cannot be told from the subjects."
         })
}
