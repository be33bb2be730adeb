# Keeps outliers and long tails from making a grid huge.
#
# Where an axis has a stretch with no point within a kernel's cut-off, the density is 0 right across
# the grid. Cutting an even number of nodes out of that stretch changes no diagram. The points
# between two such cuts are a "run". This gives one small lattice, which resamples can share. On it,
# src/kde/islands.c spares a single estimate the empty boxes that are left between the runs.

# A gap keeps twice the kernel's reach of 8.5 bandwidths, and a few nodes for rounding.
gap_clearance <- c(bandwidths = 17, nodes = 6)

# Each column in order, with only the first and last value of every stretch one `spacing` long. That
# keeps its ends and its gaps, and is no longer than twice the axis.
outline_columns <- function(cloud, spacing) .Call(C_outline_columns, cloud$points, spacing)

close_lattice <- function(lattice, sorted) {
  lattice$runs <- lapply(seq_along(sorted), function(j) {
    find_runs(sorted[[j]], lattice$bandwidth[j], lattice$spacing[j])
  })
  for (j in which(lengths(lattice$runs) > 0)) {
    runs <- lattice$runs[[j]]
    lattice$origin[j] <- 0
    lattice$size[j] <- runs$size
  }
  lattice
}

# NULL for an axis with no gap to cut. Otherwise each run's lowest value, that value's `position`
# in node steps on the shorter axis and its `start` in the data's units, and that axis's `size`.
find_runs <- function(values, bandwidth, spacing) {
  clearance <- gap_clearance[["bandwidths"]] * bandwidth / spacing + gap_clearance[["nodes"]]
  gaps <- (values[-1L] - values[-length(values)]) / spacing
  cuts <- which(gaps > clearance + 2)
  if (!length(cuts)) {
    return(NULL)
  }
  low <- values[c(1L, cuts + 1L)]
  width <- (values[c(cuts, length(values))] - low) / spacing
  # Past 2^50 steps a gap has no remainder worth keeping.
  gap <- clearance + (pmin.int(gaps[cuts], 2^50) - clearance) %% 2
  last <- length(low)
  from_first <- cumsum(c(0, width[-last] + gap))
  extent <- .Call(C_cover, c(0, (from_first[last] + width[last]) * spacing), bandwidth, spacing)
  position <- from_first - extent[1] / spacing
  list(low = low, position = position, start = position * spacing, size = extent[2],
       clearance = clearance)
}

# A cloud's points as C takes them on a plan's lattice: moved up where it skips a stretch.
lattice_points <- function(cloud, lattice) {
  runs <- lattice$runs
  if (is.null(runs) || !any(lengths(runs))) cloud$points else .Call(C_move_runs, cloud$points, runs)
}

# Where the nodes of the shorter axis lie in the data's own units.
run_coordinates <- function(runs, steps, spacing) {
  run <- findInterval(steps, runs$position[-1L] - runs$clearance / 2) + 1L
  runs$low[run] + (steps - runs$position[run]) * spacing
}
