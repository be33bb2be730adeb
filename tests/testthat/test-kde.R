test_that("the density equals the exact sum for any spacing, limits and weights", {
  for_each_simd(function() {
    expect_property(function() {
      rank <- sample(3, 1)
      n <- sample(c(1, 2, 10, 60, 400), 1)
      x <- normal_cloud(n, rank) * sample(c(0.02, 0.3, 1), 1)
      if (runif(1) < 0.2) x <- round(x, 1)
      bandwidth <- runif(rank, 0.1, 1)
      spacing <- bandwidth * sample(c(0.03, 0.2, 0.5, 0.5, 0.5, 0.7, 3, 12), rank, TRUE)
      low <- rnorm(rank, -1)
      limits <- rbind(low, low + spacing * sample(0:c(90, 36, 12)[rank], rank, TRUE))
      error <- density_error(x, bandwidth, spacing, limits, weights = if (runif(1) < 0.4) rexp(n))
      error < 1e-10 || return(error)
    }, cases = 80)
  })
})

test_that("large samples, which go through moments and slabs, are as exact", {
  set.seed(1)
  for_each_simd(function() {
    expect_lt(density_error(rnorm(3e5), 2), 1e-12)
    expect_lt(density_error(rnorm(2e4), 0.1, spacing = 0.07), 1e-12)
    expect_lt(density_error(normal_cloud(2e4), c(0.2, 0.3), weights = rexp(2e4)), 1e-12)
    expect_lt(density_error(normal_cloud(3000, 3) / 4, 0.5), 1e-12)
  })
})

test_that("a cloud that goes in rounds has the mean density of its parts", {
  set.seed(1)
  x <- matrix(runif(3e6), ncol = 2)
  weights <- runif(1.5e6)
  estimate <- function(rows) {
    sum(weights[rows]) * kde_grid(x[rows, ], 0.2, limits = 0:1, weights = weights[rows])$values
  }
  expect_equal(estimate(1:1.5e6), estimate(1:5e5) + estimate(500001:1.5e6), tolerance = 1e-11)
})

test_that("the density is the same for any number of threads", {
  set.seed(1)
  for (x in list(rnorm(1e6), normal_cloud(3e5), normal_cloud(2e4, 3))) {
    expect_identical(with_threads(1, kde_grid(x)), with_threads(2, kde_grid(x)))
  }
})

test_that("a grid that sees only far tails is still exact beside its own peak", {
  expect_lt(density_error(cbind(0, 0), 1, limits = c(12, 20)), 1e-10)
  expect_lt(density_error(c(0.5, 30.4), 0.05, spacing = 1, limits = c(0, 40)), 1e-10)
})

test_that("the gap between clusters holds no false peak", {
  set.seed(1)
  for (gap in c(1, 1.5, 1.7, 2.5)) {
    x <- normal_cloud(4e4) / 100 + cbind(c(0, gap), c(0, gap / 3))[rep(1:2, 2e4), ]
    expect_equal(sum(grid_diagram(kde_grid(x, 0.1))$dimension == 0), 2)
  }
})

test_that("the default grid has half-bandwidth steps and goes five bandwidths past the data", {
  grid <- kde_grid(faithful)
  expect_named(grid$axes, names(faithful))
  for (j in 1:2) {
    h <- grid$bandwidth[[j]]
    expect_equal(diff(grid$axes[[j]]), rep(h / 2, dim(grid$values)[j] - 1))
    expect_equal(min(grid$axes[[j]]), min(faithful[[j]]) - 5 * h)
    expect_gte(max(grid$axes[[j]]), max(faithful[[j]]) + 4.999 * h)
  }
  expect_equal(sum(grid$values) * prod(grid$bandwidth / 2), 1, tolerance = 1e-6)
  expect_output(print(grid), "272 points")
})

test_that("limits give the nodes of seq(), and named settings go by name", {
  limits <- cbind(waiting = c(40, 100), eruptions = c(1, 6))
  grid <- kde_grid(faithful, c(waiting = 3, eruptions = 0.2), c(0.3, 7), limits)
  expect_equal(grid$axes, list(eruptions = seq(1, 6, 0.3), waiting = seq(40, 100, 7)))
  expect_equal(grid$bandwidth, c(eruptions = 0.2, waiting = 3))
})

test_that("kde_diagram() is the diagram of kde_grid(), and places its features", {
  set.seed(1)
  x <- rbind(sample_circles(600, noise = 0.05), cbind(rnorm(300, 4, 0.1), rnorm(300, 1, 0.1)))
  for (complex in c("triangulated", "cubical")) {
    diagram <- kde_diagram(x, 0.2, complex = complex)
    whole <- grid_diagram(kde_grid(x, 0.2), complex = complex)
    whole <- whole[lifetimes(whole) > 1e-12 * max(whole$birth), ]
    expect_equal(diagram, whole, ignore_attr = TRUE)
  }
  expect_equal(c(diagram$birth_x[1], diagram$birth_y[1]), c(4, 1), tolerance = 0.05)
  hole <- diagram[diagram$dimension == 1, ][1, ]
  expect_lt(max(abs(c(hole$death_x, hole$death_y))), 0.2)
  expect_equal(unique(kde_diagram(x, 0.2, max_dimension = 0)$dimension), 0)
})

test_that("one and three dimensions find modes and voids", {
  set.seed(1)
  expect_equal(nrow(kde_diagram(faithful$eruptions)), 2)
  sphere <- normal_cloud(3000, 3)
  diagram <- kde_diagram(sphere / sqrt(rowSums(sphere^2)), 0.25)
  expect_gt(lifetimes(diagram)[diagram$dimension == 2][1], 0.5 * diagram$birth[1])
})

test_that("diagrams ignore row order and translation, and follow a change of units", {
  expect_property(function() {
    x <- normal_cloud(sample(5:60, 1), sample(2, 1))
    units <- 10^runif(ncol(x), -8, 8)
    moved <- t((t(x[sample(nrow(x)), , drop = FALSE]) + runif(ncol(x), -100, 100)) * units)
    a <- suppressWarnings(kde_diagram(x))
    b <- suppressWarnings(kde_diagram(moved))
    b[c("birth", "death")] <- b[c("birth", "death")] * prod(units)
    max(pd_distance(a, b, "bottleneck", dimension = 0:1)) < 1e-9 * a$birth[1]
  })
})

test_that("a list of clouds shares one bandwidth and grid", {
  clouds <- split(iris[1:2], iris$Species)
  clouds$virginica <- clouds$virginica[2:1]
  diagrams <- kde_diagram(clouds)
  expect_named(diagrams, levels(iris$Species))
  about <- attr(diagrams$setosa, "estimate")
  limits <- sapply(iris[1:2], range) + outer(c(-5, 5.499), about$bandwidth)
  expect_equal(diagrams$virginica, ignore_attr = TRUE,
               kde_diagram(clouds$virginica[2:1], about$bandwidth, NULL, limits))
  expect_refusal(kde_diagram(list()), "empty list")
  expect_refusal(kde_diagram(list(faithful, "a")), "x[[2]]", fixed = TRUE)
})

test_that("bad settings are refused by name", {
  for (bad in list(0, -1, NA, NaN, Inf, "1", 1:3, list(1))) {
    expect_refusal(kde_grid(faithful, bandwidth = bad), "bandwidth")
    expect_refusal(kde_diagram(faithful, spacing = bad), "spacing")
  }
  for (bad in list(c(1, 0), c(0, NA), c(0, Inf), "a", 1:3, matrix(1:6, 3))) {
    expect_refusal(kde_grid(faithful, limits = bad), "limits")
  }
  expect_refusal(kde_grid(faithful, c(waiting = 3, eruption = 1)), "has the names")
  expect_refusal(kde_grid(faithful * 1e-200), "Rescale")
  expect_refusal(kde_grid(faithful, spacing = 1e-20), "within a factor")
  expect_refusal(kde_grid(faithful, 1e-4), "limit is 134,217,728")
  expect_refusal(kde_diagram(faithful, 1, 1e-4, c(0, 100)), "larger `bandwidth`")
  expect_refusal(kde_diagram(faithful, complex = "rips"), "complex")
})
