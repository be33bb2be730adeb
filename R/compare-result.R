# Puts a comparison's answers in the user's terms: their groups, columns and units.

# Without `answers$fits` from the test, the diagrams that are `shown` are fitted.
new_comparison <- function(groups, pool, answers, settings) {
  shown <- answers$shown
  names <- names(groups$clouds)
  places <- function(found) place_table(found, names, pool$cloud, settings$columns)
  fits <- if (is.null(answers$fits)) lapply(shown$diagrams, fit_or_reason) else answers$fits
  structure(c(
    answers$whether[c("p.value", "reason", "statistics", "null", "exact", "p.independent")],
    list(
      effect = answers$effect, aspects = answers$aspects,
      regions = places(answers$regions$table), features = places(answers$features),
      columns = column_table(answers$columns, pool$cloud, settings$columns), pairs = answers$pairs,
      points = lapply(groups$clouds, named_points), diagrams = shown$diagrams,
      fits = stats::setNames(fits, names), estimate = shown$estimate, block = pool$block,
      design = c(pool[c("subjects", "strata")],
                 list(few_blocks = !is.null(pool$few_blocks), ungrouped = groups$ungrouped)),
      scene = c(shown$scene, list(region = row_regions(answers$regions$region, pool, groups))),
      labels = groups$labels, seed = settings$seed
    )
  ), class = "pd_comparison")
}

axis_names <- function(cloud) {
  count <- ncol(cloud$points)
  if (!is.null(cloud$names)) cloud$names else
    if (count <= max_grid_columns) c("x", "y", "z")[seq_len(count)] else paste0("x", seq_len(count))
}

named_points <- function(cloud) {
  dimnames(cloud$points) <- list(NULL, cloud$names)
  cloud$points
}

# `found` has each row's `level`, its place `at` in the compared `columns` of the cloud, and the
# table's other columns in their order.
place_table <- function(found, groups, cloud, columns) {
  at <- cloud$points[rep(1L, nrow(found$at)), , drop = FALSE]
  at[, columns] <- found$at
  places <- stats::setNames(table_columns(unname(at)), paste0("at_", axis_names(cloud)))
  position <- match("at", names(found))
  list2DF(c(list(group = groups[found$level]), found[seq_len(position - 1L)][-1L], places,
            found[-seq_len(position)]))
}

column_table <- function(found, cloud, columns) {
  if (!is.null(found)) {
    table <- list2DF(c(list(column = axis_names(cloud)[columns]),
                       found[c("by", "z", "p.adjusted")]))
    `row.names<-`(table[order(-table$z), ], NULL)
  }
}

# For each group, the region of each row, or NA.
row_regions <- function(region, pool, groups) {
  all <- rep(NA_integer_, sum(field_of(groups$clouds, "sizes", 0L)))
  split_by_cloud(replace(all, pool$source, region), groups$clouds)
}

# The groups' `diagrams` in the data's units, their `estimate`, and the `scene` that plots need: the
# `plane` in all the columns, the `weights` and any `window`.
shown_clouds <- function(groups, plane, settings, dots, call) {
  clouds <- groups$clouds
  first <- clouds[[1L]]
  columns <- settings$columns
  if (!is.null(plane) || length(columns) < ncol(first$points)) {
    plane <- widen_plane(plane, columns, first)
  }
  if (!is.null(groups$subject)) clouds <- weigh_subjects(clouds, groups$subject)
  seen <- lapply(clouds, project_cloud, plane)
  bandwidth <- if (is.null(plane) || !is.null(plane$columns)) {
    settings$bandwidth[if (is.null(plane)) TRUE else plane$columns]
  }
  diagrams <- if (!is.null(settings$plan)) {
    cloud_diagrams(pool_clouds(seen), settings$plan)
  } else {
    # The tests see long tails whole, whatever this one grid leaves out.
    withCallingHandlers(
      gridded_diagrams(seen, bandwidth, NULL, NULL, dots$max_dimension, dots$complex, call),
      pdcompare_tail_warning = function(w) invokeRestart("muffleWarning")
    )
  }
  about <- lapply(diagrams, attr, "estimate")
  estimate <- about[[1L]]
  for (count in c("n", "incomplete", "cropped")) estimate[[count]] <- field_of(about, count, 0L)
  estimate$outside <- sum(field_of(about, "outside"))
  estimate$given <- !is.null(settings$bandwidth)
  scene <- list(plane = plane, weights = lapply(clouds, `[[`, "weights"), window = first$window)
  list(diagrams = stats::setNames(diagrams, names(clouds)), estimate = estimate, scene = scene)
}

# From the compared `columns` to all of a cloud's. With no plane, those columns are the view.
widen_plane <- function(plane, columns, cloud) {
  if (is.null(plane) || !is.null(plane$columns)) {
    if (!is.null(plane)) columns <- columns[plane$columns]
    return(list(columns = columns, names = axis_names(cloud)[columns]))
  }
  basis <- matrix(0, ncol(cloud$points), 2L, dimnames = list(axis_names(cloud), plane$names))
  basis[columns, ] <- plane$basis
  list(centre = replace(numeric(nrow(basis)), columns, plane$centre), basis = basis,
       names = plane$names)
}

weigh_subjects <- function(clouds, subject) {
  Map(function(cloud, own) {
    design <- count_units_once(new_design(rep(1L, cloud$sizes), own, NULL, cloud$weights))
    replace(cloud, "weights", list(design$weights))
  }, clouds, split_by_cloud(subject, clouds))
}

# Release 0.1.0 saved comparisons of two clouds by their diagrams alone, without these elements.
upgrade_comparison <- function(x) {
  if (!is.null(x$aspects)) {
    return(x)
  }
  cloud <- list(points = x$points[[1L]], names = colnames(x$points[[1L]]))
  table <- function(found) place_table(found, character(), cloud, seq_len(ncol(cloud$points)))
  none <- no_features(cloud)
  x$aspects <- data.frame(aspect = c("position", "spread", "shape"), effect = NA_real_,
                          p.value = NA_real_)
  x$regions <- table(c(none[c("level", "at")], list(share = numeric(), share_rest = numeric()),
                       none["p.adjusted"]))
  x$features <- table(none[names(none) != "row"])
  x$effect <- no_effect
  x$exact <- FALSE
  x$diagrams_only <- TRUE
  x
}
