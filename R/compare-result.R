# Puts a comparison's answers in the user's terms: their groups, columns and units.

# `how`, `where` and `shown` are NULL if they were not asked for.
new_comparison <- function(groups, pool, whether, how, where, shown, settings) {
  first <- groups$clouds[[1L]]
  names <- names(groups$clouds)
  counts <- function(name) field_of(unname(groups$clouds), name, 0L)
  estimate <- utils::modifyList(as.list(shown$estimate), list(
    n = counts("sizes"), incomplete = counts("incomplete"), cropped = counts("cropped"),
    given = !is.null(settings$bandwidth)
  ))
  pairs <- how$pairs
  if (!is.null(pairs)) pairs[c("first", "second")] <- list(names[pairs$first], names[pairs$second])
  terms <- column_terms(first, groups$terms)
  weights <- lapply(groups$clouds, `[[`, "weights")
  structure(list(
    p.value = whether$p.value, reason = whether$reason, statistics = whether$statistics,
    null = whether$null, exact = whether$exact, p.independent = whether$p.independent,
    effect = if (is.null(how$effect)) no_effect else how$effect, aspects = how$aspects,
    regions = if (!is.null(where)) region_table(where$regions, names, first, pool, terms),
    features = if (!is.null(where)) feature_places(where$features, names, first, pool$columns),
    columns = if (!is.null(how)) column_table(how$columns, names, first, pool$columns),
    pairs = pairs,
    points = lapply(groups$clouds, named_points), categories = first$categories,
    diagrams = shown$diagrams, fits = shown$fits, estimate = estimate, block = pool$block,
    design = c(pool$about, list(
      ungrouped = groups$ungrouped, missing = groups$missing, rows = groups$rows,
      set_aside = if (!is.null(pool$balanced)) length(pool$source) - length(pool$balanced),
      small_pairs = !is.null(pairs) && most_pair_labellings(pool$design) < 1 / listing_level
    )),
    scene = list(
      weights = weights, window = first$window, map = pool$cloud$isotropic, terms = terms,
      leading = pool$columns[where$leading], columns = pool$columns[where$columns],
      rules = lapply(where$regions, function(region) widen_rule(region$rule, pool$columns)),
      bandwidths = where$features$bandwidth, remarks = column_remarks(how$columns, pool$columns)
    ),
    labels = groups$labels, seed = settings$seed
  ), class = "pd_comparison")
}

named_points <- function(cloud) {
  dimnames(cloud$points) <- list(NULL, cloud$names)
  cloud$points
}

# What stands for each column in a rule: its name, or the expression in the formula that gave it.
column_terms <- function(cloud, expressions) {
  names <- axis_names(cloud)
  lapply(seq_along(names), function(j) {
    term <- if (is.null(expressions[[j]])) as.name(as_text(names[j])) else expressions[[j]]
    is_operator <- is.call(term) && !grepl("^[[:alpha:].$[(]", deparse1(term[[1L]]))
    if (is_operator) call("(", term) else term
  })
}

# From the compared `columns` to those of the data.
widen_rule <- function(rule, columns) {
  lapply(rule, function(condition) replace(condition, "columns", list(columns[condition$columns])))
}

# The columns `at_*` of the places `at` in the compared `columns`. The others are constant, and a
# category has no place.
place_columns <- function(at, cloud, columns) {
  places <- cloud$points[rep(1L, nrow(at)), , drop = FALSE]
  places[, columns] <- at
  places[, !is_numeric_column(cloud)] <- NA
  stats::setNames(table_columns(unname(places)), paste0("at_", axis_names(cloud)))
}

region_table <- function(regions, groups, cloud, pool, terms) {
  about <- pool$about
  has_subjects <- !is.null(about$subjects)
  shares <- c("share", "share_rest",
              if (is_stratified(about) || has_subjects) c("adjusted", "adjusted_rest"),
              if (has_subjects && has_units(pool$design)) subject_ranges)
  at <- t(matrix(field_of(regions, "at", numeric(length(pool$columns))), length(pool$columns)))
  rules <- vapply(regions, function(region) {
    call_text(rule_call(widen_rule(region$rule, pool$columns), terms, cloud$categories))
  }, "")
  list2DF(c(list(group = groups[field_of(regions, "level")], rule = rules),
            place_columns(at, cloud, pool$columns),
            sapply(c(shares, "p.adjusted"), field_of, records = regions, simplify = FALSE)))
}

feature_places <- function(found, groups, cloud, columns) {
  list2DF(c(list(group = groups[found$level], kind = found$kind),
            place_columns(found$at, cloud, columns),
            found[c("strength", "in_rest", "p.adjusted")]))
}

column_table <- function(found, groups, cloud, columns) {
  level <- unlist(Map(function(category, code) {
    if (is.null(category)) NA_character_ else if (is.logical(category)) "TRUE" else
      levels(category)[code]
  }, cloud$categories[columns], found$level))
  table <- list2DF(c(list(column = axis_names(cloud)[columns], by = as.character(found$by),
                          level = level,
                          group = groups[found$group]),
                     found[c("estimate", "conf.low", "conf.high", "z", "p.adjusted")]))
  `row.names<-`(table[order(table$p.adjusted, -table$z), ], NULL)
}

# What the print says of variances and correlations, by the numbers of the data's columns.
column_remarks <- function(found, columns) {
  if (!is.null(found)) {
    strongest <- order(found$p.adjusted, -found$z)
    list2DF(lapply(list(column = columns, varies = found$varies, wider = found$wider,
                        partner = columns[found$partner], correlated = found$correlated), `[`,
                   strongest))
  }
}

# Fills in what earlier releases did not save. Release 0.1.0 compared two clouds by their diagrams
# alone. Release 0.2 had regions with no rules, and might project many columns on a plane.
upgrade_comparison <- function(x) {
  if (!is.null(x$categories)) {
    return(x)
  }
  cloud <- list(points = x$points[[1L]], names = colnames(x$points[[1L]]))
  count <- ncol(cloud$points)
  x$categories <- vector("list", count)
  x$scene$terms <- column_terms(cloud, NULL)
  x$scene$columns <- if (is.null(x$scene$plane)) seq_len(count) else x$scene$plane$columns
  x$scene$leading <- unique(c(match(x$columns$column, axis_names(cloud)), seq_len(count)))
  x$scene$map <- !is.null(x$scene$window)
  x$design$set_aside <- x$design$subjects$thinned
  if (is.null(x$aspects)) {
    x$effect <- no_effect
    x$exact <- FALSE
    x$diagrams_only <- TRUE
  }
  x
}
