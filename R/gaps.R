# Keeps outliers and long tails from making a grid huge.
#
# Where an axis has a stretch with no point within the kernel's cut-off, the density is 0 right
# across the grid. Removing an even number of nodes from that stretch changes no diagram. The points
# between two such cuts are called a run. The result is one small lattice, which resamples can
# share. For a single estimate, src/kde/islands.c also skips the empty boxes that remain between the
# runs.

# A gap keeps twice the kernel's reach of 8.5 bandwidths, and a few nodes for rounding.
gap_clearance <- c(bandwidths = 17, nodes = 6)

# Sorts each column and keeps only the first and last value in every interval of length `spacing`.
# That preserves its range and its gaps, with at most two values for each node of the axis.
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

# Returns NULL if the axis has no gap to cut. Otherwise returns each run's lowest value (`low`),
# where that value lies on the shortened axis in node steps (`position`) and in the data's units
# (`start`), and the `size` of that axis.
find_runs <- function(values, bandwidth, spacing) {
  clearance <- gap_clearance[["bandwidths"]] * bandwidth / spacing + gap_clearance[["nodes"]]
  gaps <- (values[-1L] - values[-length(values)]) / spacing
  cuts <- which(gaps > clearance + 2)
  if (!length(cuts)) {
    return(NULL)
  }
  low <- values[c(1L, cuts + 1L)]
  width <- (values[c(cuts, length(values))] - low) / spacing
  # Beyond 2^50 steps, the remainder of a gap is lost in rounding.
  gap <- clearance + (pmin.int(gaps[cuts], 2^50) - clearance) %% 2
  last <- length(low)
  from_first <- cumsum(c(0, width[-last] + gap))
  extent <- .Call(C_cover, c(0, (from_first[last] + width[last]) * spacing), bandwidth, spacing)
  position <- from_first - extent[1] / spacing
  list(low = low, position = position, start = position * spacing, size = extent[2],
       clearance = clearance)
}

# Returns a cloud's points as C needs them on a plan's lattice, shifted to close any skipped
# stretches.
lattice_points <- function(cloud, lattice) {
  runs <- lattice$runs
  if (is.null(runs) || !any(lengths(runs))) cloud$points else .Call(C_move_runs, cloud$points, runs)
}

# Where the nodes of the shorter axis lie in the data's own units.
run_coordinates <- function(runs, steps, spacing) {
  run <- findInterval(steps, runs$position[-1L] - runs$clearance / 2) + 1L
  runs$low[run] + (steps - runs$position[run]) * spacing
}
