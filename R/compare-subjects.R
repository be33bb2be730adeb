# Makes subjects of unlike sizes count alike in a comparison.

# The pool with each subject counted once, and with rows set aside if the subjects' sizes follow the
# groups. It is then kept as `whole` too.
balance_subjects <- function(pool) {
  design <- pool$design
  pool$design <- count_units_once(design)
  if (!counts_follow_groups(design)) {
    return(pool)
  }
  kept <- matched_rows(design)
  list(cloud = cloud_rows(pool$cloud, kept), source = pool$source[kept],
       design = count_units_once(subset_design(design, kept)), whole = pool)
}

# A subject with more rows has a less noisy density, which a test would take for a difference if one
# group had the larger subjects. Sizes that are no further out of balance than in this share of the
# shuffles do no such harm.
balanced_sizes_level <- 0.2

# A density's noise goes with 1 / rows, so this compares the groups' means of that. A diagram's
# change with its size has no such law, which is why sizes_follow_groups() looks for any difference.
counts_follow_groups <- function(design) {
  counts <- tabulate(design$unit)
  if (all(counts == counts[1L])) {
    return(FALSE)
  }
  first <- sort.int(first_rows(design$unit))
  units <- subset_design(design, first)
  units["weights"] <- list(NULL)
  units <- bundle_units(units)
  noise <- unit_means(1 / counts[design$unit[first]], units)
  # These shuffles have their own seed, so that the design depends on the data alone.
  draws_for <- function(design) permutation_draws(design, 999L, 1L)
  welch_test(noise, units, draws_for) <= balanced_sizes_level
}

# Matches the groups' counts by rank within each stratum: the median subject of every group keeps as
# many rows as the smallest median subject has, and so on. Returns the rows that are kept, which are
# chosen at random.
matched_rows <- function(design) {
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
  kept <- logical(length(shuffled))
  kept[shuffled] <- sequence(counts) <= rep.int(allowed, counts)
  which(kept)
}

count_units_once <- function(design) {
  if (has_units(design) || !is.null(design$weights)) {
    own <- if (is.null(design$weights)) 1 else design$weights
    design$weights <- own / weights_by(design$unit, design$weights)[design$unit]
  }
  design
}
