# Each group's significant peaks, rings and voids (group-features.R), and whether another group has
# them too.

feature_kinds <- c("peak", "ring", "void")

# A larger group is sampled down to this many rows. More would only reveal very faint features.
feature_rows <- 30000

# A pair that is not significant still matches a feature if it has this share of the feature's
# lifetime. It must also have more than this share of the bandwidth, as finer estimates are noisier.
like_feature_share <- 0.5

# `cloud` has one to three columns. For each feature, the result has the `level` of its group, its
# `kind` and `strength`, its place `at` and the `bandwidth` that showed it (as rows of matrices),
# whether another group `matched` it, and the pooled `row` that is nearest to it. A peak lies at a
# row of its own group. The bootstrap draws from R's generator.
find_features <- function(cloud, design, settings) {
  sample <- sample_groups(design, feature_rows)
  groups <- lapply(sample$members, function(own) {
    part <- cloud_rows(cloud, own)
    part$weights <- sample$weights[own]
    group_features(part, new_design(rep(1L, length(own)), design$unit[own], NULL, part$weights),
                   settings)
  })
  found <- unlist(lapply(seq_along(groups), function(g) {
    others <- unlist(lapply(groups[-g], `[[`, "pairs"), recursive = FALSE)
    lapply(groups[[g]]$features, function(feature) {
      is_peak <- feature$dimension == 0L
      rows <- if (is_peak) sample$members[[g]] else unlist(sample$members, use.names = FALSE)
      row <- rows[which.min(squared_offsets(take_rows(cloud$points, rows), feature))]
      matched <- any(vapply(others, has_like_pair, NA, feature))
      if (is_peak) feature$at <- c(take_rows(cloud$points, row))
      c(feature, level = design$level[g], row = row, matched = matched)
    })
  }), recursive = FALSE)
  feature_table(found, ncol(cloud$points))
}

feature_table <- function(found, columns) {
  found <- found[order(field_of(found, "level"), field_of(found, "dimension"),
                       -field_of(found, "strength"))]
  by_row <- function(name) t(matrix(field_of(found, name, numeric(columns)), columns))
  list(level = field_of(found, "level", 0L),
       kind = feature_kinds[field_of(found, "dimension") + 1L], at = by_row("at"),
       strength = field_of(found, "strength"), matched = field_of(found, "matched", NA),
       bandwidth = by_row("bandwidth"), row = field_of(found, "row", 0L))
}

# Whether another group's `pairs` at one bandwidth include one like this `feature`, in its place.
has_like_pair <- function(pairs, feature) {
  is_wide <- exp(mean(log(pairs$bandwidth / feature$bandwidth))) > like_feature_share
  like <- pairs$dimension == feature$dimension &
    (pairs$strength > 1 | is_wide & pairs$lifetime >= like_feature_share * feature$lifetime)
  any(holds_places(feature, pairs$at[like, , drop = FALSE]))
}
