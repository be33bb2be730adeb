# The size of the whole difference: the share of a group's mass that would have to move to make it
# like the rest, which is their total variation distance.
#
# That is the largest difference between their shares of any one set. The set is estimated by
# tenfold cross-fitting, so that chance differences do not count. An estimated set is not quite the
# best, so the estimate errs on the low side, and only a lower bound can be given.

no_effect <- list(estimate = NA_real_, conf.low = NA_real_, conf.high = NA_real_)

# A list with the `estimate` and its interval. Three groups or more get the mean over the groups.
# The folds can all agree on one chance difference, so the bound is above 0 only if a test has found
# that the groups `differ`.
estimate_effect <- function(space, design, differ = TRUE) {
  if (min(tabulate(design$group)) < units_per_feature) {
    return(no_effect)
  }
  rows <- sample_rows(design, sampled_rows / design$groups * 2)
  if (length(rows) < length(design$unit)) design <- subset_design(design, rows)
  features <- classifier_features(space, rows)
  cells <- list(cell = space$cells$cell[rows], count = space$cells$count)
  # A label tells something of the others in its stratum, so a stratum that fits a fold stays whole.
  whole <- max(design$groups, length(design$group) / effect_folds)
  cluster <- for_rows(design, unit_clusters(design, whole))
  folds <- draw_folds(cluster, row_groups(design))
  groups <- if (design$groups == 2L) 1L else which(movable_units(stratum_counts(design)) > 0)
  parts <- lapply(groups, function(g) {
    # A difference of shares is the slope of being in the set on being in the group.
    member <- within_strata(row_groups(design) == g, design)
    excess <- row_weights(design) * member
    sets <- lapply(folds, held_out_set, excess, features, space$neighbourhoods, cells)
    inside <- within_strata(Reduce(`+`, sets) / length(sets), design)
    total <- sum(excess * member)
    slope <- sum(excess * inside) / total
    parts <- weights_by(design$unit, excess / total)
    list(slope = slope, influence = sums_by(excess * (inside - slope * member) / total, cluster),
         # About the variance that one unit on the wrong side would add.
         floor = sum(parts^4) / sum(parts^2))
  })
  estimate <- clamp(mean(field_of(parts, "slope")), 0:1)
  influence <- Reduce(`+`, lapply(parts, `[[`, "influence")) / length(parts)
  # Each unit also helps to choose the other folds' sets, which doubles the variance if the groups
  # are alike.
  variance <- sum(influence^2) * (2 - estimate) + mean(field_of(parts, "floor"))
  margin <- stats::qt(1 - listing_level, min(tabulate(design$group), max(cluster)) - 1) *
    sqrt(variance)
  list(estimate = estimate, conf.low = differ * max(0, estimate - margin), conf.high = 1)
}

# Standardised features for linear classifiers: of means, of the overall scale, and of variances and
# correlations.
classifier_features <- function(space, rows) {
  scores <- take_rows(space$scores, rows)
  white <- take_rows(space$white, rows)
  pairs <- product_pairs(ncol(scores), effect_folds * length(rows), length(rows))
  products <- scores[, pairs[, 1L], drop = FALSE] * scores[, pairs[, 2L], drop = FALSE]
  c(list(white), lapply(list(scores, matrix(sqrt(rowSums(scores^2))), cbind(abs(scores), products)),
                        standardise))
}

# One or more divisions into folds, each a fold for each row. A `cluster` stays whole, and the
# clusters of each `group` are spread evenly.
draw_folds <- function(cluster, group) {
  clusters <- max(cluster)
  group <- group[first_rows(cluster)]
  lapply(seq_len(min(most_divisions, ceiling(steady_units / clusters))), function(division) {
    dealt <- row_order(cbind(uniforms(clusters), group))
    replace(dealt, dealt, rep_len(seq_len(effect_folds), clusters))[cluster]
  })
}

# Whether each row lies in the set that the other folds give. Several classifiers each offer a set,
# and a fold takes the one that did best on the others.
held_out_set <- function(fold, excess, features, neighbourhoods, cells) {
  of_others <- function(sums) less_columns(-sums, -colSums(sums))
  linear <- lapply(features, function(x) {
    contrast <- of_others(sums_by(x, fold, excess, effect_folds))
    middle <- of_others(sums_by(x, fold, abs(excess), effect_folds)) /
      c(of_others(sums_by(abs(excess), fold, NULL, effect_folds)))
    centred <- map_columns(x, middle, group = fold)
    # The second keeps only the features beyond the universal threshold, or else the strongest.
    least <- pmin.int(sqrt(2 * log(ncol(x)) * sum(excess^2)), row_maxima(abs(contrast)))
    vapply(list(contrast, contrast * (abs(contrast) >= least)), function(direction) {
      rowSums(centred * take_rows(direction, fold)) > 0
    }, logical(length(fold)))
  })
  slot <- cells$cell + cells$count * (fold - 1L)
  held <- matrix(weights_by(slot, excess, cells$count * effect_folds), cells$count)
  nearby <- vapply(neighbourhoods,
                   function(support) node_sums(support, rowSums(held) - held)[slot] > 0,
                   logical(length(fold)))
  offers <- do.call(cbind, c(linear, list(nearby)))
  gains <- of_others(sums_by(offers + 0, fold, excess, effect_folds))
  offers[cbind(seq_along(fold), max.col(gains, "first")[fold])]
}
