# The densities of a comparison: their features, their diagrams, and the RST fits of those.

# The `columns` of the pool in which densities are estimated, and whether they are `continuous`.
# They are the continuous ones, or the `leading` two of more than three. With none, the numeric ones
# serve for the diagrams. A grid that the user gave has all the columns.
density_columns <- function(cloud, leading, settings) {
  continuous <- continuous_columns(cloud)
  columns <- Find(length, list(continuous, which(is_numeric_column(cloud)), leading))
  if (length(columns) > max_grid_columns) columns <- intersect(leading, columns)[1:2]
  if (!is.null(settings$plan)) columns <- leading
  list(columns = sort(columns), continuous = all(columns %in% continuous))
}

# The features of find_features(), placed in all the columns of the pool. The rest lack a feature
# only if they have no like one, and the groups' shares of the rows within a bandwidth or two of it
# differ significantly, allowing for the number of such places.
test_features <- function(pool, seen, overall, settings) {
  cloud <- cloud_columns(pool$cloud, seen$columns)
  unit <- if (cloud$isotropic) c(1, 1) else 2^round(log2(column_spans(cloud)))
  cloud[c("points", "ranges")] <- lapply(cloud[c("points", "ranges")], over_columns, unit)
  if (!is.null(settings$bandwidth)) settings$bandwidth <- settings$bandwidth[seen$columns] / unit
  found <- if (seen$continuous && is.null(pool$few_blocks)) {
    find_features(cloud, pool$design, settings)
  } else {
    feature_table(list(), length(seen$columns))
  }
  p <- rep(1, length(found$level))
  for (i in which(!found$matched & isTRUE(overall <= listing_level))) {
    squares <- rowSums(map_columns(cloud$points, found$at[i, ], found$bandwidth[i, ])^2)
    group <- match(found$level[i], pool$design$level)
    # A peak needs more of its group. A hole needs fewer, or more around it.
    more <- if (found$kind[i] == "peak") c(TRUE, TRUE, TRUE) else c(FALSE, FALSE, TRUE, TRUE)
    log_p <- unlist(Map(function(radius, more) {
      near <- squares <= radius^2
      places <- 1 / max(mean(near), 1 / length(near))
      test_share(near == more, pool$design, group)$log_p + log(4 * places * pool$design$groups)
    }, 2^(seq_along(more) - 1), more))
    p[i] <- clamp(exp(min(log_p)), c(overall, 1))
  }
  at <- take_rows(pool$cloud$points, found$row)
  at[, seen$columns] <- over_columns(found$at, 1 / unit)
  list(level = found$level, kind = found$kind, at = at, strength = found$strength,
       in_rest = p > listing_level, p.adjusted = p,
       bandwidth = over_columns(found$bandwidth, 1 / unit))
}

# Each group's `diagrams` in the `columns` of the pool, their `estimate`, and the RST `fits`.
group_diagrams <- function(groups, pool, columns, settings, call) {
  weights <- if (!is.null(groups$subject)) {
    split_by_cloud(replace(pool$source, pool$source, row_weights(pool$design)), groups$clouds)
  }
  clouds <- lapply(groups$clouds, cloud_columns, pool$columns[columns])
  for (g in seq_along(weights)) clouds[[g]]$weights <- weights[[g]]
  # The test sees long tails whole, whatever one grid leaves out.
  diagrams <- suppressWarnings(classes = "pdcompare_tail_warning", if (is.null(settings$plan)) {
    gridded_diagrams(clouds, settings$bandwidth[columns], NULL, NULL, settings$dots$max_dimension,
                     settings$dots$complex, call)
  } else {
    cloud_diagrams(pool_clouds(clouds), settings$plan)
  })
  about <- lapply(diagrams, attr, "estimate")
  fits <- if (is.null(settings$bandwidth)) {
    fit_peaks(cloud_columns(pool$cloud, columns), pool$design, settings)
  } else {
    lapply(diagrams, fit_or_reason)
  }
  list(diagrams = stats::setNames(diagrams, names(clouds)),
       fits = stats::setNames(fits, names(clouds)),
       estimate = replace(about[[1L]], "outside", sum(field_of(about, "outside"))))
}

# A diagram at Scott's bandwidth has too few peaks for RST, so the fits take finer ones, of the root
# densities in standard units.
fit_peaks <- function(cloud, design, settings) {
  rows <- seeded(1L, sample_rows(design, sampled_rows))
  design <- subset_design(design, rows)
  points <- standardise(unit_range(cloud_rows(cloud, rows)))
  ranges <- map_columns(.Call(C_column_ranges, points), limit = farthest_coordinate)
  filtration <- replace(settings$filtration, "max_dimension", 0L)
  scott <- scott_factor(min(nrow(points) / design$groups, usual_cells), ncol(points))
  fits <- rep(list(unname(rst_reasons[1L])), design$groups)
  for (scale in rst_scales) {
    support <- binned_support(points, binned_lattice(ranges, scale * scott), filtration,
                              design$groups)
    if (prod(support$lattice$size) > most_fitted_nodes) break
    values <- matrix(observed_density(design, support, row_cells(nrow(points))),
                     ncol = design$groups)
    fits <- lapply(order(design$level),
                   function(g) fit_or_reason(binned_diagram(values[, g], support)))
    if (!any(vapply(fits, is.character, NA))) break
  }
  fits
}

# As rst_fit(), without the time that its error message takes.
fit_or_reason <- function(diagram) {
  defaults <- lapply(formals(rst_fit)[c("k", "alpha")], eval)
  setup <- rst_setup(diagram, 0L, defaults$alpha, NULL, NULL)
  fit <- rst_estimate(setup, as.integer(defaults$k), quote(rst_fit(diagram)))
  if (is.integer(fit)) rst_reasons[[fit]] else fit
}
