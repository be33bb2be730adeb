# The statistics that the overall test joins. Each function returns a named list of them, in the
# form that whether.R describes. vignette("methods") has their formulas.

# Means of the coordinates, of their squares and products, and of a cosine. These need only each
# unit's own means.
moment_statistics <- function(space, design, draws, fine) {
  units <- design_of_units(design)
  cells <- row_cells(length(units$group))
  scores <- unit_means(space$scores, design)
  own <- seq_along(space$column)
  pairs <- product_pairs(length(own), cells$count, length(design$unit))
  by_column <- Filter(length, list(
    column_mean = scores, column_variance = unit_means(space$scores, design, cbind(own, own)),
    column_correlation = if (nrow(pairs)) unit_means(space$scores, design, pairs),
    column_wave = if (fine) unit_means(cos(wave_frequency * space$standard), design)
  ))
  supports <- c(
    list(mean = hotelling_support(unit_means(space$standard, design), units),
         rank_mean = hotelling_support(scores, units)),
    lapply(by_column, function(values) with_scales(dense_support(values), units, cells))
  )
  results <- test_contrasts(supports, units, cells, draws)
  Map(function(result, name) {
    if (!name %in% names(by_column)) {
      return(list(values = c(result$sum)))
    }
    list(values = c(result$max), z = contrast_scores(supports[[name]], units, cells),
         column = if (name == "column_correlation") matrix(space$column[pairs], ncol = 2L) else
           space$column)
  }, results, names(results))
}

# A support whose sum of squared contrasts is a ridged Hotelling's statistic. `values` has a row for
# each of the `units`. They are whitened within strata, where the labels move.
hotelling_support <- function(values, units) {
  if (has_strata(units)) values <- residuals_by(values, unit_strata(units), units$weights)
  white <- ridge_whiten(standardise(values))
  support <- with_scales(dense_support(white), units, row_cells(nrow(white)))
  support$scale <- support$scale * sqrt(colMeans(white^2))
  support
}

# The largest contrast of the share of rows in a slice of one column: a tail that holds a half, a
# quarter, ... of the rows, down to eight of them; or a quarter of the rows about an eighth.
slice_statistic <- function(space, design, draws) {
  tails <- 2^-seq_len(max(1, floor(log2(nrow(space$shares) / 8))))
  slices <- unique(rbind(cbind(0, tails), cbind(1 - tails, 1), cbind(1:5, 3:7) / 8))
  ends <- sort(unique(c(slices)))
  first <- match(slices[, 1L], ends)
  size <- match(slices[, 2L], ends) - first
  columns <- length(space$column)
  bins <- length(ends) - 1L
  binned <- bin_design(design, .Call(C_bin_columns, space$shares, rep(list(ends[2:bins]), columns)),
                       bins * columns)
  design <- binned$design
  cells <- binned$cells
  cell <- c(outer(sequence(size, first), bins * (seq_len(columns) - 1L), `+`))
  support <- sparse_support(list(size = rep(size, columns), cell = cell,
                                 weight = rep(1, length(cell))))
  support <- with_scales(support, design, cells)
  found <- test_contrasts(list(slice = support), design, cells, draws)$slice
  list(slice = list(values = c(found$max), z = contrast_scores(support, design, cells),
                    column = rep(space$column, each = nrow(slices))))
}

# A `design` and `cells` with a row for each row's bin in each column, of `count` bins in all. A
# unit's rows in one bin become one weighted row, if that makes fewer.
bin_design <- function(design, bins, count) {
  units <- length(design$group)
  unit <- rep.int(design$unit, ncol(bins))
  weights <- if (!is.null(design$weights)) rep.int(design$weights, ncol(bins))
  dim(bins) <- NULL
  if (as.double(units) * count < length(bins)) {
    weights <- weights_by(unit + units * (bins - 1L), weights, units * count)
    unit <- rep.int(seq_len(units), count)
    bins <- rep(seq_len(count), each = units)
  }
  list(design = replace(design, c("unit", "weights"), list(unit, weights)),
       cells = list(cell = bins, count = count))
}

# Statistics of the distances between the whitened rows: the energy statistic; how far a row's
# neighbours share its group; the fullest neighbourhood; and crowding.
distance_statistics <- function(space, design, draws, fine) {
  near <- space$neighbourhoods
  supports <- list(energy = energy_support(space$distances), nearest = near[[1L]])
  if (fine) {
    supports$neighbours <- near[[2L]]
    supports$cluster <- with_scales(near[[2L]], design, space$cells)
    supports$crowding <- with_scales(crowding_support(space), design, space$cells)
  }
  found <- test_contrasts(supports, design, space$cells, draws)
  values <- list(energy = found$energy$form, nearest = found$nearest$form,
                 neighbours = found$neighbours$form, cluster = found$cluster$max,
                 crowding_sum = found$crowding$sum, crowding_max = found$crowding$max)
  lapply(Filter(length, values), function(column) list(values = c(column)))
}

# A cluster or a thinner ring that one group has also shows in the pooled rows, which then say where
# to look: that group's rows lie where the pool is crowded, or more crowded at one span than at a
# wider one. The nodes are the logarithms of the neighbourhoods' radii, and their differences.
crowding_support <- function(space) {
  radii <- do.call(cbind, lapply(space$neighbourhoods[order(neighbourhood_spans)], `[[`, "radius"))
  room <- log(radii + 1e-3 * sqrt(2 * ncol(space$white) * mean(space$white^2)) +
                .Machine$double.xmin)
  steps <- function(lag) t(diff(t(room), lag))
  dense_support(centre_columns(cbind(room, steps(1L), steps(2L))))
}

# The bottleneck distance between the groups' diagrams of rings, in the plane of the first two
# principal components. The typical group has this many `rows`.
hole_statistic <- function(space, design, draws, filtration, rows) {
  if (ncol(space$white) %in% 2:most_whitened && filtration$max_dimension >= 1L) {
    centres <- space$cells$centres[, 1:2, drop = FALSE]
    ranges <- map_columns(.Call(C_column_ranges, centres), limit = farthest_coordinate)
    bandwidth <- hole_bandwidth * scott_factor(min(rows, usual_cells / 2), 2L)
    grid <- binned_support(centres, binned_lattice(ranges, bandwidth), filtration, design$groups)
    experiment <- new_experiment(design, list(grid = grid), list(distance_statistic("grid", 1L)),
                                 space$cells)
    list(bottleneck = list(values = c(run_test(experiment, draws)[[1L]]$bottleneck),
                           dimension = 1L))
  }
}

# With a given bandwidth: the contrasts of the densities, and on a grid the paper's distances
# between the diagrams and its z statistics between their RST fits.
paper_statistics <- function(cloud, design, draws, settings) {
  found <- density_statistics(cloud, design, draws, settings)
  if (is.null(settings$plan)) {
    return(found)
  }
  grid <- exact_support(cloud, settings$plan, design$groups)
  dimensions <- held_dimensions(grid)
  statistics <- list(distances = distance_statistic("grid", dimensions),
                     rst = rst_statistic("grid"))
  results <- run_test(new_experiment(design, list(grid = grid), statistics), draws)
  k <- statistics$rst$k
  values <- cbind(results$distances$bottleneck, results$distances$wasserstein,
                  largest_z(results$rst, k, design$groups))
  diagrams <- Map(function(j, dimension) list(values = values[, j], dimension = dimension),
                  seq_len(ncol(values)), c(dimensions, dimensions, integer(k)))
  names(diagrams) <- c(rep(c("bottleneck", "wasserstein"), each = length(dimensions)),
                       paste0("theta", seq_len(k)))
  c(found, diagrams)
}

# Gaussian kernels of the given bandwidth about the cells, other than those outside given limits.
# Each ends where it is below 0.1% of its peak.
density_statistics <- function(cloud, design, draws, settings) {
  cells <- find_cells(map_columns(cloud$points, cloud$ranges[1L, ], settings$bandwidth))
  kernel <- exp(-.Call(C_cell_distances, cells$centres)^2 / 2)
  lattice <- settings$plan$lattice
  if (isTRUE(lattice$crops)) {
    kernel[, lies_outside(means_by(lattice_points(cloud, lattice), cells$cell), lattice)] <- 0
  }
  held <- kernel > 1e-3
  support <- sparse_support(list(size = as.integer(colSums(held)), cell = row(held)[held],
                                 weight = kernel[held]))
  found <- test_contrasts(list(near = with_scales(support, design, cells)), design, cells,
                          draws)$near
  list(density_sum = list(values = c(found$sum)), density_max = list(values = c(found$max)))
}

# For each of the `k` coefficients, the largest absolute z statistic between two groups.
largest_z <- function(fits, k, groups) {
  z <- Reduce(pmax, utils::combn(groups, 2L, simplify = FALSE, function(pair) {
    theta <- theta_contrast(fits, k, pair)
    abs(theta$difference) / sqrt(theta$variance)
  }))
  replace(z, is.nan(z), NA)
}
