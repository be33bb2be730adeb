# Two kinds of size can be mistaken for a difference between groups of diagrams: the number of
# points in a cloud, and the number of diagrams of a subject. Each matters only if it is associated
# with the groups, and each remedy here is the mildest that removes that association.

# Sizes within this ratio count as equal. At a fine bandwidth, twice the gap can already show.
like_size_ratio <- 1.01

# Sizes go with the groups if a test of the sizes themselves has a p-value no larger than this. A
# weaker link cannot explain a p-value of 0.05.
size_link_level <- 0.1

# That test has its own seed, so that the design depends on the data alone.
size_test <- list(permutations = 199L, seed = 1L)

# A contrast whose variance is this many times that of its permutations gives 6% false alarms at 5%.
tolerable_inflation <- 1.1

# Applies the default test to the differences between the sizes.
sizes_follow_groups <- function(log_size, design) {
  gaps <- pmax(stats::dist(log_size) - log(like_size_ratio), 0)
  draws <- permutation_draws(design, size_test$permutations, size_test$seed)
  found <- group_statistics(test_costs(list(gaps), seq_along(log_size), NULL), design, draws)
  permutation_p_value(found$evidence) <= size_link_level
}

# The count of points behind each diagram, or NULL unless all are known.
cloud_sizes <- function(diagrams) {
  sizes <- unlist(lapply(diagrams, function(x) attr(x, "estimate", exact = TRUE)$n), FALSE, FALSE)
  if (length(sizes) == length(diagrams)) sizes
}

# A smaller cloud has a rougher density, and so another diagram, even from the same law. This cuts
# the strata of a `layout` at quantiles of the `sizes`, ever more finely, until the sizes no longer
# follow the groups. If too few assignments are left, the design stays and is marked `confounded`.
stratify_by_size <- function(layout, sizes) {
  design <- layout$design
  classes <- 1L
  if (!is.null(sizes) && max(sizes) > like_size_ratio * min(sizes)) {
    log_size <- c(means_by(log(pmax(sizes, 1)), layout$unit))
    quantile <- (rank(log_size) - 0.5) / length(log_size)
    while (sizes_follow_groups(log_size, design)) {
      classes <- ceiling(1.5 * classes)
      stratum <- pair_codes(row_strata(layout$design), ceiling(classes * quantile))
      design <- new_design(row_levels(design), stratum = stratum)
    }
  }
  layout$size_matched <- classes > 1L
  layout$confounded <- layout$size_matched && !can_reject(design)
  if (!layout$confounded) layout$design <- design
  layout
}

# A unit with fewer diagrams has a noisier mean, and if such units fill a small group, a shuffle
# understates the noise. Returns the `layout` without the `surplus` diagrams of the larger units.
even_out_counts <- function(layout) {
  count <- tabulate(layout$unit)
  while (variance_inflation(1 / count, layout$design) > tolerable_inflation &&
           sizes_follow_groups(log(count), layout$design)) {
    count <- pmin(count, max(min(count), floor(max(count) / 1.5)))
  }
  place <- integer(length(layout$unit))
  place[order(layout$unit)] <- sequence(tabulate(layout$unit))
  used <- place <= max(count)
  for (name in c("kept", "group", "unit")) layout[[name]] <- layout[[name]][used]
  layout$counts[["surplus"]] <- sum(!used)
  layout
}

# The largest ratio, over the groups, of the variance of a group's contrast with the rest to its
# mean over the shuffles, if the design's rows have this `variance`.
variance_inflation <- function(variance, design) {
  stratum <- row_strata(design)
  chance <- stratum_counts(design) / design$stratum_size
  held <- tapply(variance, list(stratum, row_groups(design)), sum, default = 0)
  observed <- colSums(held * (1 - chance)^2 + (rowSums(held) - held) * chance^2)
  max(observed / colSums(rowSums(held) * chance * (1 - chance)), na.rm = TRUE)
}
