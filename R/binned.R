# Binned density estimates on coarse grids, on which a replicate's diagram takes microseconds. Their
# values are the square roots of densities. The root keeps the peaks and holes, and stabilises the
# variance.

# The node steps in a bandwidth, for one to three columns. With three, a finer grid is too slow.
steps_per_bandwidth <- c(2, 1.5, 1)

# The grid reaches this many bandwidths past the points, which is enough to close every ring.
binned_margin <- 2

scott_factor <- function(size, columns) max(1, size)^(-1 / (columns + 4))

# `ranges` has each axis's low and high end in a column.
binned_lattice <- function(ranges, bandwidth) {
  bandwidth <- rep_len(bandwidth, ncol(ranges))
  spacing <- bandwidth / steps_per_bandwidth[ncol(ranges)]
  size <- ceiling((ranges[2L, ] - ranges[1L, ] + 2 * binned_margin * bandwidth) / spacing) + 1
  list(origin = colMeans(ranges) - (size - 1) * spacing / 2, size = size, spacing = spacing,
       bandwidth = bandwidth, crops = TRUE)
}

# A cube that reaches this far from the origin.
centred_lattice <- function(radius, rank, bandwidth) {
  binned_lattice(matrix(c(-radius, radius), 2L, rank), bandwidth)
}

# Lifetimes below this share of the highest value are the rounding error of single precision.
binned_dust <- 1e-5

# `points` has a row for each cell; see src/support/binned.h. `filtration` may be for more
# dimensions than the points have.
binned_support <- function(points, lattice, filtration, groups, whitening_limit = 0) {
  filtration$max_dimension <- min(filtration$max_dimension, ncol(points) - 1L)
  filtration$dust <- binned_dust
  list(kind = "binned", points = points, whitening_limit = whitening_limit, lattice = lattice,
       filtration = filtration, seconds = groups * diagram_seconds(0, lattice$size))
}

held_dimensions <- function(support) 0:support$filtration$max_dimension

# The diagram of a binned support's `values`, whose places are indices.
binned_diagram <- function(values, support) {
  filtration <- support$filtration
  grid_diagram(array(values, support$lattice$size), max_dimension = filtration$max_dimension,
               complex = if (filtration$cubical) "cubical" else "triangulated")
}
