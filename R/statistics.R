# The supports on exact grids, and the statistics of densities and diagrams. See engine.R.

# `cloud` holds the design's rows.
exact_support <- function(cloud, plan, groups = 1L) {
  list(kind = "exact", points = lattice_points(cloud, plan$lattice), lattice = plan$lattice,
       filtration = plan$filtration,
       seconds = groups * diagram_seconds(nrow(cloud$points) / groups, plan$lattice$size))
}

distance_statistic <- function(on, dimensions) {
  list(kind = "distances", on = on, first = dimensions[1L], count = length(dimensions))
}

# A `rough` fit takes half the time, and serves a permutation test as well.
rst_statistic <- function(on, dimension = 0L, k = 3L, rough = FALSE) {
  list(kind = "rst", on = on, dimension = dimension, k = k, alpha = eval(formals(rst_fit)$alpha),
       rough = rough, seconds = 1e-4)
}

# The `difference` of theta between two groups and its `variance`, from an RST statistic's result.
theta_contrast <- function(fits, k, groups = 1:2) {
  of <- function(part, side) fits[[part]][, (groups[side] - 1L) * k + seq_len(k), drop = FALSE]
  list(difference = of("theta", 1L) - of("theta", 2L),
       variance = of("variance", 1L) + of("variance", 2L))
}

observed_density <- function(design, support, cells = NULL) {
  statistics <- list(density = list(kind = "density", on = "support"))
  c(observe(new_experiment(design, list(support = support), statistics, cells))$density$values)
}

# The `level` quantile, over bootstrap samples of the units of a design's one group, of how far a
# sample's density is from `density`: its largest "deviation", or the range of its differences, the
# "oscillation".
bootstrap_bound <- function(kind, design, support, density, level, draws, cells = NULL) {
  statistics <- list(band = list(kind = "deviation", on = "support", reference = density))
  experiment <- new_experiment(design, list(support = support), statistics, cells)
  band <- run_experiment(experiment, draws, "Resampling")$band
  deviations <- switch(kind, deviation = pmax.int, oscillation = `+`)(band$above, band$below)
  rank <- clamp(ceiling(level * (length(deviations) + 1) - 1e-6), c(1, length(deviations)))
  sort(deviations)[rank] * few_blocks_factor(level, length(design$group))
}

# A bootstrap's variance is too small by (count - 1) / count, and is itself only an estimate. This
# is the widening that would make the interval for a normal mean exact.
few_blocks_factor <- function(level, count) {
  tail <- (1 + max(level, 0.01)) / 2
  sqrt(count / (count - 1)) * stats::qt(tail, count - 1) / stats::qnorm(tail)
}
