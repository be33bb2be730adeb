# Finds the rotation or reflection that best aligns one whitened cloud with another. The code calls
# either a turn.

# Returns the orthogonal matrix that puts `x` where the `model`'s density is highest. It takes the
# best of a coarse set of rotations, and refines that by a local search with shrinking angles.
best_turn <- function(x, model, bandwidth = 0) {
  rank <- ncol(x)
  x <- spaced_rows(x, turning_rows)
  fit <- fit_of_turns(model, clamp(bandwidth, c(turning_bandwidth, 1)))
  turns <- coarse_turns(rank)
  if (rank == 1L) {
    return(matrix(turns[which.max(fit(x, turns))]))
  }
  best <- matrix(turns[, which.max(fit(x, turns))], rank)
  for (angle in turning_bandwidth / 2^(0:2)) {
    turns <- matrix(best %*% matrix(small_turns(rank, angle), rank), rank^2)
    best <- matrix(turns[, which.max(fit(x, turns))], rank)
  }
  best
}

# A function that sums the model's root density over the rows of `x`, under each column of `turns`.
fit_of_turns <- function(model, bandwidth) {
  rank <- ncol(model)
  lattice <- centred_lattice(farthest_coordinate, rank, bandwidth)
  # A rotation is scored at the nearest nodes, so their spacing stays that of the least bandwidth.
  lattice$size <- ceiling(lattice$size * bandwidth / turning_bandwidth)
  lattice$spacing <- lattice$spacing * turning_bandwidth / bandwidth
  filtration <- new_filtration(rank, TRUE, 0, "cubical", call = NULL)
  support <- binned_support(model, lattice, filtration, 1L)
  density <- observed_density(new_design(rep(1L, nrow(model))), support, row_cells(nrow(model)))
  function(x, turns) .Call(C_fit_turns, x, turns, lattice, density)
}

# The root above 1 of x^4 = x + 1. Multiples of its inverse powers form a low-discrepancy sequence
# in the unit cube.
even_ratio <- 1.2207440846

# Returns a column for each rotation and for its reflection, the identity first. In three dimensions
# the rotations are about 25 degrees apart.
coarse_turns <- function(rank) {
  turns <- switch(rank, matrix(1), plane_turns(2 * pi * (0:47) / 48), {
    steps <- outer(0:1199, even_ratio^-(1:3)) %% 1
    height <- sqrt(cbind(1 - steps[, 1L], steps[, 1L]))
    space_turns(cbind(height * cospi(2 * steps[, 2:3]), height * sinpi(2 * steps[, 2:3])))
  })
  cbind(turns, turns * rep(c(-1, 1), c(rank, rank^2 - rank)))
}

# Rotations by up to `angle` about each axis, the identity first.
small_turns <- function(rank, angle) {
  if (rank == 2L) {
    return(plane_turns(angle * c(0, -1, 1) / 4))
  }
  halves <- as.matrix(expand.grid(rep(list(angle * c(0, -1, 1) / 2), 3L)))
  space_turns(cbind(1, halves) / sqrt(1 + rowSums(halves^2)))
}

plane_turns <- function(angles) rbind(cos(angles), sin(angles), -sin(angles), cos(angles))

# Rotation matrices from unit quaternions, of which each row holds one.
space_turns <- function(quaternions) {
  w <- quaternions[, 1L]
  x <- quaternions[, 2L]
  y <- quaternions[, 3L]
  z <- quaternions[, 4L]
  2 * rbind(0.5 - y^2 - z^2, x * y + w * z, x * z - w * y,
            x * y - w * z, 0.5 - x^2 - z^2, y * z + w * x,
            x * z + w * y, y * z - w * x, 0.5 - x^2 - y^2)
}

# Paired rows must stay close, so they are aligned by the orthogonal Procrustes rotation between the
# means of their strata.
partner_turn <- function(x, stratum, model, model_stratum) {
  count <- max(stratum, model_stratum)
  totals <- function(points, stratum) sums_by(points, stratum, NULL, count)
  parts <- svd(crossprod(totals(x, stratum), totals(model, model_stratum)))
  tcrossprod(parts$u, parts$v)
}
