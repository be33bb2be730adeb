# Whether groups differ in shape: in what is left of them without their position and spread.
#
# Each group is whitened, and rotated to fit the largest. The rows are then pooled and permuted,
# each split is whitened again, and its groups are compared in ways that no rotation changes: by the
# Wasserstein distances between their diagrams, by those diagrams' total persistence, and by the
# integrals of their root densities. The rotation only makes the pool a sample of the one shape that
# the groups would share, so the test is approximate.

test_shape <- function(pool, settings) {
  columns <- continuous_columns(pool$cloud)
  design <- pool$design
  if (!length(columns)) {
    return(untested_aspect("no column is continuous"))
  }
  if (design$groups > most_for_shape[["groups"]] || length(columns) > most_for_shape[["columns"]]) {
    return(untested_aspect(sprintf("there are more than %d groups or %d continuous columns",
                                   most_for_shape[["groups"]], most_for_shape[["columns"]])))
  }
  many <- length(columns) > max_grid_columns
  rows <- shape_rows(design, pool$balanced, many)
  sizes <- tabulate(row_groups(design)[rows], design$groups)
  if (min(sizes) < max(2L, length(columns)) * units_per_feature) {
    return(untested_aspect(sprintf("a group has fewer than %d comparable rows",
                                   max(2L, length(columns)) * units_per_feature)))
  }
  design <- subset_design(design, rows)
  cloud <- cloud_rows(cloud_columns(pool$cloud, columns), rows)
  points <- unit_range(cloud)
  steps <- .Call(C_column_spreads, points, NULL)[2L, ]
  points <- group_residuals(points, design)
  members <- split(seq_along(rows), row_groups(design))
  parts <- lapply(members, take_rows, x = points)
  if (!many) {
    given <- if (!is.null(settings$bandwidth)) settings$bandwidth[columns] / column_spans(cloud)
    return(compare_shapes(parts, members, design, settings, steps, given))
  }
  # A shared plane would take a rotation of the columns for a change of shape, and planes of their
  # own a near tie between two planes. So shapes differ only if they do in both.
  found <- lapply(shape_planes(parts), compare_shapes, members, design, settings)
  found[[which.max(field_of(found, "p.value"))]]
}

# A sample of the `rows`, or of all, in which the groups have the strata in the same proportions.
# Otherwise each would be another mixture of them. A plane that is sought among fewer rows looks
# less normal, so for `many` columns the groups are also of one size.
shape_rows <- function(design, rows, many) {
  if (is.null(rows)) rows <- seq_along(design$unit) else design <- subset_design(design, rows)
  if (has_strata(design)) {
    part <- for_rows(design, unit_parts(design))
    counts <- matrix(tabulate(part, length(design$stratum_size) * design$groups),
                     ncol = design$groups)
    shares <- over_columns(counts, colSums(counts))
    kept <- choose_rows(part, -row_maxima(-shares) / pmax(shares, .Machine$double.xmin))
    rows <- rows[kept]
    if (length(unique(row_groups(design)[kept])) < design$groups) {
      return(rows)
    }
    design <- subset_design(design, kept)
  }
  rows[sample_rows(design, min(most_for_shape[["rows"]], if (many) tabulate(row_groups(design))))]
}

# Huber's multivariate winsorising: rows beyond a Mahalanobis radius are moved in to it, until the
# mean and covariance of the moved rows give that same radius.
winsorise <- function(points, weights) {
  moved <- points
  for (step in 1:25) {
    centre <- column_means(moved, weights)
    before <- less_columns(moved, centre)
    white <- whitening(scatter(before, weights))
    after <- less_columns(points, centre)
    after <- after *
      pmin.int(1, winsorising_radius(ncol(white)) / sqrt(rowSums((after %*% white)^2)))
    moved <- less_columns(after, -centre)
    if (all(colSums((after - before)^2) <= 1e-6 * colSums(before^2))) break
  }
  moved
}

winsorising_radius <- function(rank) {
  sqrt(stats::qchisq(stats::pchisq(winsorising_limit^2, 1), rank))
}

# A group's whitened `points`, the same `winsorised`, and the `map` to them.
white_shape <- function(points, weights) {
  moved <- winsorise(points, weights)
  centre <- column_means(moved, weights)
  moved <- less_columns(moved, centre)
  map <- whitening(scatter(moved, weights))
  list(points = less_columns(points, centre) %*% map, winsorised = moved %*% map, map = map)
}

# The effect is the Wasserstein distance between the diagrams at the widest bandwidth, as a share of
# the highest peak.
compare_shapes <- function(parts, members, design, settings, steps = 0, given = NULL) {
  shapes <- Map(function(part, own) white_shape(part, design$weights[own]), parts, members)
  rank <- max(vapply(shapes, function(shape) ncol(shape$map), 0L))
  bandwidths <- shape_bandwidths(shapes, rank, lengths(members), steps, given)
  pooled <- pool_shapes(shapes, members, design, rank, min(bandwidths))
  radius <- min(farthest_coordinate, sqrt(max(rowSums(pooled^2))))
  supports <- lapply(bandwidths, function(bandwidth) {
    lattice <- centred_lattice(radius, rank, bandwidth)
    binned_support(pooled, lattice, settings$filtration, design$groups, winsorising_radius(rank))
  })
  names(supports) <- seq_along(supports)
  cells <- row_cells(nrow(pooled))
  statistics <- unlist(lapply(names(supports), function(on) {
    held <- held_dimensions(supports[[on]])
    list(distance_statistic(on, held), list(kind = "extent", on = on, count = length(held)))
  }), recursive = FALSE)
  results <- run_test(new_experiment(design, supports, statistics, cells),
                      test_draws(design, settings))
  peak <- max(observed_density(design, supports[[1L]], cells))
  parts <- unlist(results, recursive = FALSE)
  values <- do.call(cbind, parts[names(parts) != "bottleneck"])
  list(effect = sqrt(sum(results[[1L]]$wasserstein[1L, ]^2)) / peak,
       p.value = joint_p_value(values))
}

# In white units. A bandwidth that was `given` is measured against the groups' typical spread, but
# no grid is made finer than the finest of the default's by more than half.
shape_bandwidths <- function(shapes, rank, sizes, steps, given) {
  stretch <- function(lengths) {
    vapply(shapes, function(shape) sqrt(max(rowSums((lengths * shape$map)^2))), 0)
  }
  default <- shape_scales[[rank]] * scott_factor(1 / mean(1 / sizes), rank)
  if (length(given)) {
    return(max(exp(mean(log(stretch(given)))), min(default) / 2))
  }
  unique(pmax.int(default, rounding_blur * max(stretch(steps))))
}

# All the rows, with each group rotated to fit the largest.
pool_shapes <- function(shapes, members, design, rank, bandwidth) {
  pooled <- matrix(0, length(design$unit), rank)
  stratum <- row_strata(design)
  paired <- max(unit_clusters(design)) < length(design$group)
  largest <- which.max(lengths(members))
  model <- widen(shapes[[largest]]$winsorised, rank)
  for (g in seq_along(shapes)) {
    own <- members[[g]]
    moved <- widen(shapes[[g]]$winsorised, rank)
    turn <- if (g == largest) {
      diag(rank)
    } else if (paired) {
      partner_turn(moved, stratum[own], model, stratum[members[[largest]]])
    } else {
      best_turn(moved, model, bandwidth)
    }
    pooled[own, ] <- widen(shapes[[g]]$points, rank) %*% turn
  }
  pooled
}

widen <- function(x, columns) cbind(x, matrix(0, nrow(x), columns - ncol(x)))
