# Clusters of one to five points, scattered so that some touch and some lie alone.
archipelago <- function(rank) {
  sizes <- sample(5, 12, TRUE)
  centres <- matrix(runif(12 * rank, 0, c(4e4, 200, 45)[rank]), 12)
  centres[rep(1:12, sizes), , drop = FALSE] + rnorm(sum(sizes) * rank)
}

# Given limits are never cut into islands.
on_whole_lattice <- function(estimate, x, grid, ...) {
  limits <- vapply(grid$axes, range, c(0, 0)) + outer(0:1, attr(grid, "estimate")$spacing / 2)
  estimate(x, grid$bandwidth, attr(grid, "estimate")$spacing, limits, ...)
}

test_that("a density by islands is the exact sum", {
  expect_property(function() {
    x <- archipelago(sample(3, 1))
    weights <- if (runif(1) < 0.5) exp(5 * rnorm(nrow(x)))
    density_error(x, 0.8, sample(c(0.4, 0.7, if (ncol(x) < 3) 0.15), 1), weights = weights) < 1e-10
  }, cases = 15)
})

test_that("the union of the islands' diagrams is the diagram of the whole lattice", {
  expect_property(function() {
    x <- archipelago(sample(3, 1))
    weights <- if (runif(1) < 0.5) rexp(nrow(x))
    complex <- sample(c("triangulated", "cubical"), 1)
    grid <- kde_grid(x, 0.7, weights = weights)
    parts <- kde_diagram(x, 0.7, weights = weights, complex = complex)
    whole <- on_whole_lattice(kde_diagram, x, grid, weights = weights, complex = complex)
    peak <- whole$birth[1]
    density_at <- function(prefix) {
      places <- as.matrix(parts[startsWith(names(parts), prefix)])
      grid$values[round(t((t(places) - vapply(grid$axes, min, 0)) / 0.35)) + 1]
    }
    identical(which(parts$essential), 1L) &&
      max(pd_distance(parts, whole, "bottleneck", dimension = seq_len(ncol(x)) - 1)) <
        2e-12 * peak &&
      !any(tapply(-lifetimes(parts), parts$dimension, is.unsorted)) &&
      max(abs(density_at("birth_") - parts$birth), abs(density_at("death_") - parts$death)) <
        1e-11 * peak
  }, cases = 20)
})

test_that("islands keep the tails of rows that a default grid leaves outside", {
  set.seed(1)
  x <- matrix(rcauchy(4000), ncol = 2)
  grid <- suppressWarnings(kde_grid(x))
  expect_gt(attr(grid, "estimate")$outside, 0)
  expect_lt(max(abs(grid$values - on_whole_lattice(kde_grid, x, grid)$values)),
            1e-11 * max(grid$values))
})

test_that("long tails in three columns have the diagram of their grid, with no value below 0", {
  set.seed(1)
  x <- matrix(rt(1800, 1.5), ncol = 3)
  plan <- suppressWarnings(plan_estimate(read_points(x, NULL, "x", NULL), NULL, NULL, NULL, "x",
                                         NULL))
  expect_true(plan$lattice$crops)
  moved <- lattice_points(list(points = x), plan$lattice)
  whole <- grid_diagram(.Call(C_kde_grid, moved, NULL, replace(plan$lattice, "holds_peak", FALSE)))
  diagram <- suppressWarnings(kde_diagram(x))
  expect_lt(max(pd_distance(diagram, whole, "bottleneck", dimension = 0:2)), 2e-12 * whole$birth[1])
  expect_identical(min(diagram$death), 0)
})
