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
    return(choose_rows(group, most / sizes, row_clusters(design)))
  }
  # A far larger group would take the whole sample, so it first loses whole units.
  shares <- pmax.int(lopsided_ratio * min(sizes) / sizes, fewest_kept / tabulate(design$group))
  rows <- choose_rows(group, shares, row_clusters(design))
  share <- most * design$groups / length(rows)
  rows[uniforms(length(rows)) < share | !duplicated(design$unit[rows])]
}

# A group with this many times the rows of another adds only an eighth to the variance of their
# difference, and so many of its units are enough to shuffle among.
lopsided_ratio <- 8
fewest_kept <- 128

# The rows that pass a draw, with one of the `chances` for each `part`, times any `weights` of their
# own. Rows of one `owner` share their lot. See src/pool/lots.h.
choose_rows <- function(part, chances, owner = NULL, weights = NULL) {
  .Call(C_choose_rows, new_lots(part, owner), chances, weights)
}

# A bin at random for each row, among those of its `part`. The parts have `sizes` bins, in turn.
deal_rows <- function(part, sizes) .Call(C_deal_rows, new_lots(part), as.integer(sizes))

new_lots <- function(part, owner = NULL) list(seed = resolve_seed(NULL), part = part, owner = owner)

# The cluster of each row, or NULL if each is its own.
row_clusters <- function(design) {
  if (has_units(design) || has_strata(design)) for_rows(design, unit_clusters(design))
}

# To describe each group by itself, about `most` rows of each as its `members`. A row's chance goes
# with its weight, and its new weight among the `weights` makes up for that chance.
sample_groups <- function(design, most) {
  group <- row_groups(design)
  rows <- seq_along(group)
  weights <- design$weights
  many <- tabulate(group) > most
  if (any(many)) {
    sure_weight <- many * weights_by(group, weights) / most
    rows <- choose_rows(group, 1 / sure_weight, if (!has_units(design)) row_clusters(design),
                        weights)
    if (!is.null(weights)) weights <- pmax.int(weights, sure_weight[group])
  }
  list(members = split_by_code(rows, group[rows], design$groups), weights = weights)
}
