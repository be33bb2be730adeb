# Which of three groups or more differ from each other.
#
# Each pair is tested on its own rows, so that a third group that lies far away can neither hide a
# difference nor make one. The pairs' permutations are independent, and Westfall and Young's
# step-down joins them. No pair gets a smaller p-value than the `overall` one, and one whose labels
# cannot move gets NA. Many pairs all get 1, untested, if the overall test does not reject.

# `pair_evidence(rows, pair_design, seed)` gives the evidence of the observed labels and of each
# permutation, on the scale of weighted_evidence(). Returns NULL for two groups.
test_pairs <- function(design, levels, overall, seed, pair_evidence) {
  if (length(levels) < 3L) {
    return(NULL)
  }
  pairs <- utils::combn(length(levels), 2L)
  table <- data.frame(first = levels[pairs[1L, ]], second = levels[pairs[2L, ]],
                      p.adjusted = if (is.na(overall)) NA_real_ else 1)
  if (is.na(overall) || overall > listing_level && ncol(pairs) > most_idle_pairs) {
    return(table)
  }
  level <- row_levels(design)
  seeds <- derived_seeds(seed, ncol(pairs))
  evidence <- lapply(seq_len(ncol(pairs)), function(i) {
    rows <- which(level == pairs[1L, i] | level == pairs[2L, i])
    own <- subset_design(design, rows)
    if (count_labellings(own) > 1) pair_evidence(rows, own, seeds[i])
  })
  tested <- lengths(evidence) > 0L
  table$p.adjusted <- NA_real_
  if (any(tested)) table$p.adjusted[tested] <- pmax(overall, step_down(do.call(cbind, evidence)))
  table
}

# The pairs of a comparison, with the groups as numbers. Each is tested as two groups alone would
# be, and has its own `effect` and that effect's `conf.low`.
compare_group_pairs <- function(whether, settings) {
  effects <- new.env()
  pair_evidence <- function(rows, design, seed) {
    cloud <- cloud_rows(whether$cloud, rows)
    space <- new_space(cloud)
    bundled <- bundle_units(design)
    draws <- random_draws("shuffle", settings$permutations, seed)
    joined <- find_statistics(cloud, space, design, bundled, draws, settings)
    assign(toString(sort(design$level)), estimate_effect(space, design), effects)
    rowSums(weighted_evidence(joined$values, joined$weights / sum(joined$weights)))
  }
  pairs <- test_pairs(whether$design, seq_len(whether$design$groups), whether$p.value,
                      settings$seed, pair_evidence)
  if (!is.null(pairs)) {
    found <- unname(mget(paste0(pairs$first, ", ", pairs$second), effects,
                         ifnotfound = list(no_effect)))
    pairs$effect <- field_of(found, "estimate")
    pairs$conf.low <- field_of(found, "conf.low") * (pairs$p.adjusted <= listing_level)
  }
  pairs
}

# The labellings of the two groups that have the most units to exchange. A pair's p-value is never
# below one over its labellings.
most_pair_labellings <- function(design) {
  counts <- stratum_counts(design)
  largest <- order(-movable_units(counts), -colSums(counts))[1:2]
  units <- replace(design, c("unit", "weights"), list(seq_along(design$group), NULL))
  count_labellings(subset_design(units, which(design$group %in% largest)))
}
