# Whether groups differ: one exact permutation test that joins a few statistics.
#
# A statistic has its `values`, the observed one first; and a `dimension` if it compares diagrams.
# One that is a maximum over columns also has each node's `column` and observed contrasts `z`.

# Returns the `p.value`, or the `reason` for none; the table of `statistics` and their `null`; the
# `p.independent` of rows that look dependent; and for later stages the `cloud`, `design` and
# `space` that were tested and the statistics `found`.
test_whether <- function(pool, settings) {
  cloud <- pool$cloud
  design <- pool$design
  bundled <- pool$bundled
  reason <- c(pool$reason, pool$few_blocks, too_few_labellings(design, pool$about))[1L]
  if (!is.null(pool$balanced)) {
    cloud <- cloud_rows(cloud, pool$balanced)
    design <- count_units_once(subset_design(design, pool$balanced))
    bundled <- bundle_units(design)
  }
  space <- new_space(cloud)
  tested <- test_design(cloud, space, design, bundled, settings, reason)
  if (pool$block$serial && is.null(pool$reason)) {
    whole <- if (is.null(pool$balanced)) space else new_space(pool$cloud)
    rows <- independent_design(pool)
    tested$p.independent <- test_design(pool$cloud, whole, rows, bundle_units(rows),
                                        settings)$p.value
  }
  c(tested, list(reason = reason, cloud = cloud, design = design, space = space))
}

# With a `reason` against a test, the statistics are only observed.
test_design <- function(cloud, space, design, bundled, settings, reason = NULL) {
  draws <- test_draws(bundled, settings, reason)
  joined <- find_statistics(cloud, space, design, bundled, draws, settings)
  p <- if (is.null(reason)) permutation_p_values(joined$values, joined$weights) else
    list(raw = NA_real_, adjusted = NA_real_, overall = NA_real_)
  table <- statistics_table(joined, p)
  null <- joined$values[-1L, , drop = FALSE]
  colnames(null) <- paste0(table$statistic,
                           ifelse(is.na(table$dimension), "", paste0("_H", table$dimension)))
  list(p.value = p$overall, statistics = table, null = null, exact = is_enumeration(draws),
       found = joined$found)
}

# The statistics `found`, the matrix of their `values`, and the `weights` of those in the test.
# `draws` are for the `bundled` design.
find_statistics <- function(cloud, space, design, bundled, draws, settings) {
  rows <- length(design$unit) / length(design$group) / mean(1 / tabulate(design$group))
  given <- !is.null(settings$bandwidth)
  fine <- rows >= fine_rows[["least"]] && !given
  found <- c(moment_statistics(space, bundled, draws, fine), slice_statistic(space, bundled, draws),
             distance_statistics(space, bundled, draws, fine),
             if (fine) hole_statistic(space, bundled, draws, settings$filtration, rows))
  if (given) {
    joined <- c(paper_statistics(cloud, bundled, draws, settings), found["energy"])
    weights <- rep(1, length(joined))
  } else {
    weights <- c(broad_weights, fine_weights * min(1, rows / fine_rows[["full"]])^2)
    weights <- weights[names(weights) %in% names(found)]
    joined <- found[names(weights)]
  }
  list(found = found, values = do.call(cbind, lapply(joined, `[[`, "values")),
       weights = unname(weights),
       dimension = vapply(unname(joined), function(one) c(one$dimension, NA_integer_)[1L], 0L))
}

statistics_table <- function(joined, p) {
  null <- joined$values[-1L, , drop = FALSE]
  range <- column_quantiles(null, c(0.05, 0.95))
  columns <- list(
    statistic = colnames(null), dimension = joined$dimension, value = joined$values[1L, ],
    null.low = range[1L, ], null.high = range[2L, ],
    null.missing = as.integer(colSums(is.na(null))),
    p.value = p$raw, p.adjusted = p$adjusted, weight = joined$weights
  )
  list2DF(lapply(columns, function(column) rep_len(unname(column), ncol(null))))
}
