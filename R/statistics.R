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

rst_statistic <- function(on, dimension = 0L, k = 3L) {
  list(kind = "rst", on = on, dimension = dimension, k = k, alpha = eval(formals(rst_fit)$alpha),
       seconds = 1e-4)
}

# The `difference` of theta between two groups and its `variance`, from an RST statistic's result.
theta_contrast <- function(fits, k, groups = 1:2) {
  of <- function(part, side) fits[[part]][, (groups[side] - 1L) * k + seq_len(k), drop = FALSE]
  list(difference = of("theta", 1L) - of("theta", 2L),
       variance = of("variance", 1L) + of("variance", 2L))
}

# An experiment with a statistic of one `kind` on each of the `supports`, and each one's settings.
experiment_on_each <- function(kind, design, supports, cells, ...) {
  names(supports) <- seq_along(supports)
  new_experiment(design, supports, Map(list, kind = kind, on = names(supports), ...), cells)
}

# A vector for each of a list of `supports`.
observed_densities <- function(design, supports, cells = NULL) {
  lapply(unname(observe(experiment_on_each("density", design, supports, cells))), function(result) {
    c(result$values)
  })
}

observed_density <- function(design, support, cells = NULL) {
  observed_densities(design, list(support), cells)[[1L]]
}
