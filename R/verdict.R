# The p-value of a comparison, for all its groups and for each pair.

# Where the rows may be a time series, their blocks decide. Where those are too few, the test for
# independent rows stands only if it finds no difference, since no evidence stays no evidence.
decide_whether <- function(outlook, pool, settings) {
  test <- function(design) {
    test_whether(outlook, design, c(pool$reason, too_few_labellings(design, pool))[1L], settings)
  }
  if (!pool$block$serial) {
    return(test(pool$design))
  }
  independent <- test(independent_design(pool$design))
  found <- if (is.null(pool$few_blocks)) {
    test(pool$design)
  } else if (isTRUE(independent$p.value > listing_level)) {
    replace(independent, "doubtful", TRUE)
  } else {
    replace(test_whether(outlook, independent$design, pool$few_blocks, settings), "doubtful", TRUE)
  }
  replace(found, "p.independent", independent$p.value)
}

# With a `reason` against a test, the statistics are only observed.
test_whether <- function(outlook, design, reason, settings) {
  draws <- if (is.null(reason)) permutation_draws(design, settings$permutations, settings$seed) else
    no_draws()
  pilot <- pilot_draws(design, draws, settings$seeds[["pilot"]])
  tested <- test_outlook(outlook, design, draws, pilot, settings$filtration)
  joined <- tested$joined
  p <- if (is.null(reason)) permutation_p_values(joined$values, joined$weight) else
    list(raw = NA_real_, adjusted = NA_real_, overall = NA_real_)
  list(p.value = p$overall, reason = reason, statistics = statistics_table(joined, p),
       null = `colnames<-`(joined$values[-1L, , drop = FALSE], statistic_names(joined)),
       exact = is_enumeration(draws), p.independent = NULL, doubtful = FALSE, design = design,
       tested = tested)
}

pair_table <- function(cloud, whether, names, settings) {
  evidence_of <- function(rows, design, draws) {
    pair_evidence(cloud_rows(cloud, rows), design, draws, settings)
  }
  test_pairs(whether$design, names, whether$p.value, settings$permutations,
             settings$seeds[["pairs"]], evidence_of)
}

# A pair of groups is compared as two groups alone would be, but for RST, which takes the longest.
pair_evidence <- function(cloud, design, draws, settings) {
  outlook <- new_outlook(cloud, settings$plan, settings$bandwidth)
  pilot <- pilot_draws(design, draws, settings$seeds[["pilot"]])
  joined <- test_outlook(outlook, design, draws, pilot, settings$filtration, rst = FALSE)$joined
  rowSums(weighted_evidence(joined$values, joined$weight))
}
