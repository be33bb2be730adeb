root_density <- function(points, lattice, weights = NULL, ...) {
  filtration <- new_filtration(ncol(points), TRUE, NULL, "triangulated", call = NULL)
  support <- binned_support(points, lattice, filtration, 1L, ...)
  design <- new_design(rep(1L, nrow(points)), weights = weights)
  observed_density(design, support, row_cells(nrow(points)))
}

test_that("a binned density is close to the exact one, under all vector code", {
  for_each_simd(function() {
    expect_property(function() {
      rank <- sample(3, 1)
      points <- normal_cloud(400, rank) * 7 + 100
      weights <- runif(400)
      lattice <- binned_lattice(apply(points, 2, range), runif(rank, 3, 5))
      limits <- rbind(lattice$origin, lattice$origin + (lattice$size - 1) * lattice$spacing)
      exact <- kde_grid(points, lattice$bandwidth, lattice$spacing, limits, weights)$values
      max(abs(root_density(points, lattice, weights)^2 - exact)) < 0.03 * max(exact)
    }, cases = 12)
  })
})

test_that("whitening in C arrives where whitening in R does, heavy tails or not", {
  expect_property(function() {
    rank <- sample(3, 1)
    cloud <- normal_cloud(500, rank) / sqrt(rchisq(500, sample(c(3, 99), 1)))
    white <- white_shape(cloud, NULL)$points
    lattice <- binned_lattice(matrix(c(-4, 4), 2, rank), 0.6)
    skew <- chol(diag(rank) + 0.2)
    expected <- root_density(white, lattice)
    found <- root_density(white %*% skew + 0.1, lattice, whitening_limit = winsorising_radius(rank))
    max(abs(found^2 - expected^2)) < 0.01 * max(expected^2)
  }, cases = 12)
})

test_that("distances and extents are those of the groups' diagrams", {
  set.seed(1)
  points <- normal_cloud(150)
  design <- new_design(rep(1:3, 50))
  support <- binned_support(points, binned_lattice(apply(points, 2, range), 0.25),
                            new_filtration(2, TRUE, NULL, "triangulated", call = NULL), 3L)
  result <- observe(new_experiment(design, list(grid = support), list(
    distances = distance_statistic("grid", 0:1),
    extent = list(kind = "extent", on = "grid", count = 2L)
  ), row_cells(150L)))
  values <- matrix(observed_density(design, support, row_cells(150L)), ncol = 3)
  diagrams <- lapply(1:3, function(g) binned_diagram(values[, g], support))
  deviation <- function(x) sqrt(mean((x - mean(x))^2))
  expected <- unname(sapply(pd_distance(diagrams, dimension = 0:1), mean))
  expect_equal(c(result$distances$wasserstein), expected, tolerance = 1e-4)
  expect_equal(c(result$extent$persistence), tolerance = 1e-3,
               apply(sapply(diagrams, function(diagram) summary(diagram)$total), 1, deviation))
  expect_equal(c(result$extent$volume), deviation(colSums(values)))
})
