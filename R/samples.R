# Samples and bundles of the pooled rows, for work that more rows would only slow.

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

# A design with fewer units and the same observed contrasts. Within a stratum, each group's units
# are joined at random into bundles of one size, which are permuted whole. Those left over are
# permuted among themselves. These are some of the design's own permutations, so a test stays exact.
bundle_units <- function(design) {
  if (length(design$group) < 2 * usual_bundles) {
    return(design)
  }
  counts <- stratum_counts(design)
  smallest <- -row_maxima(-replace(counts, counts == 0L, Inf))
  size <- pmax.int(1,
                   floor(pmin.int(length(design$group) / usual_bundles, smallest / fewest_bundles)))
  if (all(size == 1)) {
    return(design)
  }
  bundles <- counts %/% size
  left <- counts - bundles * size
  shuffled <- row_order(cbind(seeded(1L, uniforms(length(design$group))), unit_parts(design)))
  runs <- c(rbind(c(bundles), c(left)))
  kind <- rep.int(seq_along(runs) - 1L, runs)
  part <- kind %/% 2L + 1L
  alone <- kind %% 2L == 1L
  stratum <- row(counts)[part]
  bundled <- new_design(design$level[col(counts)[part]], NULL, stratum + nrow(counts) * alone)
  bundle <- replace(shuffled, shuffled, rep.int(bundled$unit, ifelse(alone, 1, size[stratum])))
  # The groups keep their numbers, so that results can be read by the original design.
  replace(bundled, c("unit", "weights", "group", "level"),
          list(for_rows(design, bundle), design$weights,
               match(bundled$level, design$level)[bundled$group], design$level))
}

# The rows that pass a draw, with one of the `chances` for each `part`, times any `weights` of their
# own. Rows of one `owner` share their lot. See src/pool/lots.h.
choose_rows <- function(part, chances, owner = NULL, weights = NULL) {
  .Call(C_choose_rows, list(seed = resolve_seed(NULL), part = part, owner = owner), chances,
        weights)
}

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
