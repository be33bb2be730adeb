# Random samples of the pooled rows, for work that more rows would only slow.

# For a test, about `most` rows a group, whose units stay exchangeable. Independent rows and pairs
# are kept or dropped whole. Larger units all keep the same share of their rows.
sample_rows <- function(design, most) {
  group <- row_groups(design)
  sizes <- tabulate(group)
  if (all(sizes <= most)) {
    return(seq_along(group))
  }
  if (!has_units(design)) {
    return(which(cluster_lots(design) < (most / sizes)[group]))
  }
  # A far larger group would take the whole sample, so it first loses whole units.
  shares <- pmax.int(lopsided_ratio * min(sizes) / sizes, fewest_kept / tabulate(design$group))
  rows <- if (all(shares >= 1)) seq_along(group) else which(cluster_lots(design) < shares[group])
  share <- most * design$groups / length(rows)
  rows[uniforms(length(rows)) < share | !duplicated(design$unit[rows])]
}

# A group with this many times the rows of another adds only an eighth to the variance of their
# difference, and so many of its units are enough to shuffle among.
lopsided_ratio <- 8
fewest_kept <- 128

# A uniform number for each row, which those of one cluster share.
cluster_lots <- function(design) {
  cluster <- for_rows(design, unit_clusters(design))
  uniforms(max(cluster))[cluster]
}

# To describe each group by itself, about `most` rows of each as its `members`. A row's chance goes
# with its weight, and its new weight among the `weights` makes up for that chance.
sample_groups <- function(design, most) {
  group <- row_groups(design)
  rows <- seq_along(group)
  weights <- design$weights
  many <- tabulate(group) > most
  if (any(many)) {
    sure_weight <- (many * weights_by(group, weights) / most)[group]
    lots <- if (has_units(design)) uniforms(length(rows)) else cluster_lots(design)
    rows <- which(lots * sure_weight < if (is.null(weights)) 1 else weights)
    if (!is.null(weights)) weights <- pmax.int(weights, sure_weight)
  }
  list(members = split(rows, group[rows]), weights = weights)
}
