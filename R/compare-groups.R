# The stages of a comparison, whichever form it was called in:
#
#   groups --> pool (the design) --> whether --> how --> where --> result
#
# Each stage is a plain function of the results before it.

compare_groups <- function(groups, permutations, answers, dots, seed, call) {
  permutations <- check_whole(permutations, max = max_replicates, call = call)
  answers <- vapply(if (length(answers)) answers else list(NULL), check_choice, "",
                    c("whether", "how", "where"), "answers", call)
  seed <- resolve_seed(seed, call)
  pool <- arrange_pool(groups, dots, call)
  settings <- c(density_settings(pool$cloud, dots, call),
                list(permutations = permutations, seed = seed))
  whether <- test_whether(pool, settings)
  how <- if ("how" %in% answers) explain_how(pool, whether, settings)
  where <- if ("where" %in% answers) explain_where(pool, whether, settings)
  shown <- if ("where" %in% answers) group_diagrams(groups, pool, where$columns, settings, call)
  new_comparison(groups, pool, whether, how, where, shown, settings)
}

has_given_grid <- function(dots) length(c(dots$bandwidth, dots$spacing, dots$limits)) > 0L

# The `filtration` of any diagrams; and the `bandwidth` and the `plan` of an exact grid, if the user
# set either.
density_settings <- function(cloud, dots, call) {
  settings <- list(filtration = density_filtration(cloud, dots$max_dimension, dots$complex, call),
                   dots = dots)
  if (!has_given_grid(dots)) {
    return(settings)
  }
  if (!all(is_numeric_column(cloud))) {
    pd_abort("A density with a given bandwidth or grid needs numeric columns, and \\
              {column_label(cloud$names, which.min(is_numeric_column(cloud)))} is a category.",
             call = call)
  }
  if (needs_graph(cloud)) {
    plan_graph(list(cloud), dots$bandwidth, dots$spacing, dots$limits, NULL, dots$complex, call)
    return(c(settings, list(bandwidth = per_axis(dots$bandwidth, cloud, "bandwidth", call))))
  }
  plan <- plan_resampling(cloud, dots, "x", call)
  if (prod(plan$lattice$size) > most_permuted_nodes) {
    pd_abort(c(
      "The grid would have {paste(with_commas(plan$lattice$size), collapse = ' x ')} nodes, and a \\
       permutation test can have at most {with_commas(most_permuted_nodes)}.",
      i = "Use a larger {.arg bandwidth} or {.arg spacing}, or narrower {.arg limits}; or leave \\
           them out, since the default test needs no grid."
    ), "pdcompare_limit_error", call = call)
  }
  c(settings, list(plan = plan, bandwidth = plan$lattice$bandwidth))
}

# The permutations of a design, or none if there is a `reason` against a test.
test_draws <- function(design, settings, reason = NULL) {
  if (is.null(reason)) permutation_draws(design, settings$permutations, settings$seed) else
    no_draws()
}

# The `effect`, the `aspects`, the `columns`, and the `pairs` of groups.
explain_how <- function(pool, whether, settings) {
  seeded(derived_seeds(settings$seed, 1L), {
    aspects <- test_aspects(pool, whether$reason, settings)
    differ <- isTRUE(whether$p.value <= listing_level)
    effect <- if (is.null(whether$reason)) estimate_effect(whether$space, whether$design, differ)
    list(effect = effect, aspects = aspects$table,
         columns = explain_columns(pool, whether, aspects$spread),
         pairs = compare_group_pairs(whether, settings))
  })
}

# The `regions` and the `features`, the `columns` in which features were sought, and all the
# columns with the `leading` ones first.
explain_where <- function(pool, whether, settings) {
  leading <- order(-column_strengths(whether, ncol(pool$cloud$points)))
  regions <- find_regions(pool, leading, whether$p.value)
  in_rules <- unlist(lapply(regions, function(region) lapply(region$rule, `[[`, "columns")))
  leading <- unique(c(in_rules, leading))
  seen <- density_columns(pool$cloud, leading, settings)
  list(regions = regions, columns = seen$columns, leading = leading,
       features = seeded(settings$seed, test_features(pool, seen, whether$p.value, settings)))
}
