# Whether groups differ in shape: in what is left of them without their position and spread.
#
# Each group is whitened, and turned to fit the first. The rows are then pooled and permuted, each
# split is whitened again, and its groups are compared in ways that no turn changes: by the
# Wasserstein distances between their diagrams, by those diagrams' total persistence, and by the
# room that their densities fill. The turn only makes the pool a sample of the one shape that the
# groups would share. The test is therefore approximate; see the calibration vignette.

# Bandwidths, as multiples of Scott's, for one to three columns. Three cannot afford fine grids.
shape_scales <- list(2^-(0:2), 2^c(0.25, -0.5, -1.25), 2^c(0.25, -0.25))

# More rows than this in a group add time, and only differences too small to see.
shape_rows <- 2000

# Whitening moves each group's rounding to a grid of its own. At this bandwidth, in rounding steps,
# the ripples of those grids are down to 0.1%.
rounding_blur <- 0.6

# Whitening leaves fewer rows than this, for each column, little freedom to have a shape.
shape_rows_per_column <- 5L

# A column has no shape if it has two values, or one value in this share of a group's rows: that
# share then fixes it, and position already tests the share.
shapeless_share <- 0.75

has_shape <- function(column, members) {
  commonest <- vapply(members, function(own) max(tabulate(as_codes(column[own]))) / length(own), 0)
  length(unique(column)) > 2L && all(commonest < shapeless_share)
}

# `meanwhile` is for run_test().
test_shape <- function(points, design, draws_for, settings, meanwhile) {
  rows <- sample_rows(design, shape_rows)
  members <- split(seq_along(rows), design$group[design$unit[rows]])
  columns <- which(apply(points[rows, , drop = FALSE], 2L, has_shape, members))
  many <- length(columns) > max_grid_columns
  needed <- shape_rows_per_column * if (many) 2L else length(columns)
  if (!length(columns) || min(lengths(members)) < needed) {
    return(list(effect = NA_real_, p.value = NA_real_))
  }
  # A plane that is sought in fewer rows looks less normal, so the groups must be of one size.
  if (many) rows <- sample_rows(design, min(lengths(members)))
  given <- (settings$bandwidth / attr(points, "scale"))[if (length(settings$bandwidth)) columns]
  if (length(rows) < nrow(points)) design <- subset_design(design, rows)
  points <- points[rows, columns, drop = FALSE]
  members <- split(seq_along(rows), row_groups(design))
  run <- function(experiment) run_test(experiment, draws_for(design), meanwhile = meanwhile)
  test <- function(parts, steps = 0, given = NULL) {
    compare_shapes(parts, members, design, settings$filtration, steps, given, run)
  }
  if (!many) {
    steps <- .Call(C_column_spreads, points, NULL)[2L, ]
    return(test(lapply(members, function(own) points[own, , drop = FALSE]), steps, given))
  }
  # A shared plane would take a turn of the columns for a change of shape, and planes of their own
  # a near tie between two planes. So shapes differ only if they do in both.
  found <- lapply(shape_planes(points, members), test)
  found[[which.max(vapply(found, function(one) max(0, one$p.value, na.rm = TRUE), 0))]]
}

# A group's white `points`, the same with the outliers `pulled` in, and the `map` to them.
white_shape <- function(points, weights) {
  moved <- pull_in(points, weights, pull_radially)
  centre <- column_means(moved, weights)
  moved <- less_columns(moved, centre)
  map <- whitening(scatter(moved, weights))
  list(points = less_columns(points, centre) %*% map, pulled = moved %*% map, map = map)
}

# The effect is the Wasserstein distance between the diagrams at the widest bandwidth, as a share of
# the highest peak. `run(experiment)` gives the results of run_test().
compare_shapes <- function(parts, members, design, filtration, steps, given, run) {
  shapes <- Map(function(part, own) white_shape(part, design$weights[own]), parts, members)
  rank <- max(vapply(shapes, function(shape) ncol(shape$map), 0L))
  bandwidths <- shape_bandwidths(shapes, rank, lengths(members), steps, given)
  pooled <- pool_shapes(shapes, members, design, rank, min(bandwidths))
  radius <- min(farthest_coordinate, sqrt(max(rowSums(pooled^2))))
  supports <- lapply(bandwidths, function(bandwidth) {
    lattice <- centred_lattice(radius, rank, bandwidth)
    binned_support(pooled, lattice, filtration, design$groups, pull_radius(rank))
  })
  names(supports) <- seq_along(supports)
  cells <- row_cells(nrow(pooled))
  statistics <- unlist(lapply(names(supports), function(on) {
    held <- held_dimensions(supports[[on]])
    list(distance_statistic(on, held), list(kind = "extent", on = on, count = length(held)))
  }), recursive = FALSE)
  results <- run(new_experiment(design, supports, statistics, cells))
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

# All the rows, with each group turned to fit the largest.
pool_shapes <- function(shapes, members, design, rank, bandwidth) {
  pooled <- matrix(0, length(design$unit), rank)
  stratum <- row_strata(design)
  paired <- max(unit_clusters(design)) < length(design$group)
  largest <- which.max(lengths(members))
  model <- widen(shapes[[largest]]$pulled, rank)
  for (g in seq_along(shapes)) {
    own <- members[[g]]
    pulled <- widen(shapes[[g]]$pulled, rank)
    turn <- if (g == largest) {
      diag(rank)
    } else if (paired) {
      partner_turn(pulled, stratum[own], model, stratum[members[[largest]]])
    } else {
      best_turn(pulled, model, bandwidth)
    }
    pooled[own, ] <- widen(shapes[[g]]$points, rank) %*% turn
  }
  pooled
}
