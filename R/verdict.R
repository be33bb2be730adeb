# The p-value of a comparison, for all its groups and for each pair.

# The design of a comparison's tests. Where the rows may be a time series, their blocks decide,
# unless they are too few.
tested_design <- function(pool) {
  if (pool$block$serial && !is.null(pool$few_blocks)) independent_design(pool$design) else
    pool$design
}

# Why a design of the pool allows no test, or NULL.
reason_against <- function(design, pool) c(pool$reason, too_few_labellings(design, pool))[1L]

test_draws <- function(design, reason, settings) {
  if (is.null(reason)) permutation_draws(design, settings$permutations, settings$seed) else
    no_draws()
}

# With too few blocks, the test for independent rows stands only if it finds no difference, since no
# evidence stays no evidence.
decide_whether <- function(outlook, design, pool, settings, meanwhile) {
  test <- function(design, reason = reason_against(design, pool)) {
    test_whether(outlook, design, reason, settings, meanwhile)
  }
  found <- test(design)
  if (!pool$block$serial) {
    return(found)
  }
  if (is.null(pool$few_blocks)) {
    return(replace(found, "p.independent", test(independent_design(design))$p.value))
  }
  independent <- found$p.value
  if (!isTRUE(independent > listing_level)) found <- test(design, pool$few_blocks)
  replace(found, c("doubtful", "p.independent"), list(TRUE, independent))
}

# With a `reason` against a test, the statistics are only observed.
test_whether <- function(outlook, design, reason, settings, meanwhile) {
  draws <- test_draws(design, reason, settings)
  pilot <- pilot_draws(design, draws, settings$seeds[["pilot"]])
  tested <- test_outlook(outlook, design, draws, pilot, settings$filtration, meanwhile = meanwhile)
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
