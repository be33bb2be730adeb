test_that("graph diagrams equal the reduction of the whole boundary matrix", {
  loops <- 0
  expect_property(function() {
    columns <- sample(4:7, 1)
    rows <- sample(c(1:5, 30, 64, 65, 140, 140, 200), 1)
    x <- switch(sample(3, 1), normal_rows(rows, columns), 6 * ring_in_columns(rows, columns, 0.05),
                matrix(runif(rows * columns), rows) %*% diag(c(9, 9, rep(1, columns - 2))))
    bandwidth <- runif(columns, 0.9, 1.1) * runif(1, 0.4, 0.65)
    weights <- if (runif(1) < 0.5) rexp(rows) else rep(1, rows)
    expected <- twin_graph_diagram(x, bandwidth, weights)
    loops <<- loops + sum(expected$dimension == 1 & expected$death > 0)
    error <- 0
    for_each_simd(function() {
      diagram <- kde_diagram(x, bandwidth, weights = weights)
      error <<- max(error, pd_distance(diagram, expected, method = "bottleneck", dimension = 0:1))
    })
    error < 1e-10 * max(expected$birth)
  }, 40)
  expect_gt(loops, 0)
})

test_that("pairs are born and die at points with their density, also beyond the most nodes", {
  withr::local_seed(1)
  for (rows in c(300, 6000)) {
    x <- turn_columns(ring_in_columns(rows, 5))
    weights <- runif(rows)
    diagram <- with_threads(2, kde_diagram(x, weights = weights))
    expect_identical(diagram, with_threads(1, kde_diagram(x, weights = weights)))
    about <- attr(diagram, "estimate")
    expect_true(if (rows > max_graph_nodes) about$size <= max_graph_nodes else about$size == rows)
    density <- function(end) twin_density_at(places_of(diagram, end), x, about$bandwidth, weights)
    expect_equal(density("birth_") / diagram$birth, rep(1, nrow(diagram)), tolerance = 1e-12)
    expect_equal(density("death_") * (diagram$death > 0), diagram$death, tolerance = 1e-12)
    expect_true(all(diagram$birth_x3 %in% x[, 3]))
    expect_identical(diagram$essential, seq_len(nrow(diagram)) == 1)
    expect_false(is.unsorted(-relative_lengths(diagram, 0)))
  }
})

test_that("a ring has one long loop, when turned into all columns or beside columns of noise", {
  expect_property(function() {
    clouds <- list(ring_in_columns(600, 10), turn_columns(ring_in_columns(600, 10)),
                   cbind(ring_in_columns(600, 2), normal_rows(600, 8, 50)))
    all(vapply(clouds, function(x) {
      loops <- relative_lengths(kde_diagram(x), 1)
      loops[1] > 0.25 && loops[2] < loops[1] / 3
    }, NA))
  }, 10)
})

test_that("a normal blob has one peak and no long loop, and clusters have a peak each", {
  expect_property(function() {
    x <- normal_rows(600, sample(c(4, 10, 30), 1))
    blob <- kde_diagram(x)
    x[, 2] <- x[, 2] + c(0, 10)
    clusters <- kde_diagram(x)
    peaks <- relative_lengths(clusters, 0)
    all(relative_lengths(blob, 1)[1] < 0.25, relative_lengths(blob, 0)[2] < 0.25, peaks[2] > 0.4,
        peaks[3] < 0.25, abs(sort(clusters$birth_x2[1:2]) - c(0, 10)) < 2)
  }, 10)
})

test_that("the order of rows, the units and constant columns change nothing", {
  withr::local_seed(1)
  for (rows in c(400, 5000)) {
    x <- ring_in_columns(rows, 4)
    expected <- kde_diagram(x, max_dimension = 0)
    same_pairs <- function(y, factor = 1) {
      expect_equal(factor * kde_diagram(y, max_dimension = 0)[2:3], 1 * expected[2:3],
                   tolerance = 1e-7)
    }
    same_pairs(x[sample(rows), ])
    same_pairs(x %*% diag(c(1000, 1, 0.1, 3)) + 20, 300)
    same_pairs(cbind(x, 1e20, 0))
  }
})

test_that("whole weights act as repeated rows, and rows of no weight or with gaps are left out", {
  withr::local_seed(1)
  x <- ring_in_columns(200, 6)
  times <- sample(0:3, 200, TRUE)
  expected <- kde_diagram(x[rep(1:200, times), ], 0.3)
  expect_equal(kde_diagram(x, 0.3, weights = 1e300 * times), expected, ignore_attr = "estimate")
  expect_output(print(kde_diagram(rbind(x, NA))), "Left out: 1 incomplete row")
})

test_that("collinear columns, more columns than rows, and single points work", {
  withr::local_seed(1)
  ring <- ring_in_columns(300, 2)
  loops <- relative_lengths(kde_diagram(cbind(ring, 2 * ring, rowSums(ring))), 1)
  expect_gt(loops[1], max(0.25, 3 * loops[2]))
  wide <- kde_diagram(normal_rows(30, 2000) + c(0, 2))
  expect_identical(dim(wide), c(2L, 4004L))
  expect_true(all(wide$birth > 1 / 30 & wide$birth < 1))
  expect_output(print(wide), "multiples of the kernel's height")
  expect_equal(kde_diagram(matrix(7, 3, 5))$birth, 1)
  far <- kde_diagram(rbind(normal_rows(50, 4), 1e308, -1e308), 1e-3)
  expect_equal(far$birth, rep(dnorm(0, sd = 1e-3)^4 / 52, nrow(far)))
})

test_that("the clouds of a list share a bandwidth, so that their diagrams can be compared", {
  withr::local_seed(1)
  clouds <- list(a = ring_in_columns(500, 6), b = ring_in_columns(400, 6) + 100,
                 c = normal_rows(500, 6, 0.4))
  diagrams <- kde_diagram(clouds)
  expect_identical(diagrams, lapply(clouds, kde_diagram, attr(diagrams$a, "estimate")$bandwidth))
  distances <- pd_distance(diagrams, dimension = 1)
  expect_lt(2 * distances[1], min(distances[2:3]))
})

test_that("a graph's diagram prints briefly, and knows which dimensions it lacks", {
  diagram <- kde_diagram(iris[1:4])
  expect_output(print(diagram), "150 points in 4 columns, on a neighbour graph of 149 nodes")
  expect_output(print(diagram[1:3]), "birth")
  expect_refusal(pd_distance(diagram, diagram, dimension = 2), "unknown")
})

test_that("settings for a grid, and columns without a scale, are refused", {
  expect_refusal(kde_diagram(iris[1:4], spacing = 1, limits = 0:1), "`spacing` and `limits` are")
  expect_refusal(kde_diagram(iris[1:4], complex = "cubical"), "`complex` is for a grid")
  expect_refusal(kde_diagram(iris[1:4], bandwidth = 1:3), "`bandwidth`")
  expect_refusal(kde_diagram(matrix(c(-1e308, 1e308), 2, 4)), "more than a double holds")
})

test_that("the engine's graph gives each group its density, and their diagrams", {
  withr::local_seed(1)
  x <- rbind(ring_in_columns(90, 4), normal_rows(60, 4, 0.5))
  group <- rep(1:2, c(90, 60))
  cloud <- pool_clouds(list(read_points(x, rexp(150), "x", NULL)))
  plan <- plan_graph(list(cloud), 0.25, NULL, NULL, NULL, "triangulated", NULL)
  design <- new_design(group, NULL, weights = cloud$weights)
  result <- observe(new_experiment(
    design, list(graph = graph_support(cloud, plan, plan$filtration)),
    list(density = list(kind = "density", on = "graph"), apart = distance_statistic("graph", 0:1))
  ))
  densities <- lapply(1:2, function(g) {
    twin_density_at(x, x, rep(0.25, 4), cloud$weights * (group == g))
  })
  expect_equal(apply(matrix(result$density$values, 150), 2, sort), sapply(densities, sort))
  diagrams <- lapply(densities, twin_graph_diagram, x = x, bandwidth = rep(0.25, 4),
                     weights = cloud$weights)
  expect_equal(c(result$apart$bottleneck), ignore_attr = TRUE,
               pd_distance(diagrams[[1]], diagrams[[2]], method = "bottleneck", dimension = 0:1))
})

test_that("a band in many columns marks clusters, and no loop even in a rolled sheet", {
  withr::local_seed(1)
  marked <- function(x) {
    diagram <- kde_band(x, replicates = 199, seed = 1)
    expect_identical(diagram$birth, kde_diagram(x)$birth)
    diagram$dimension[diagram$significant]
  }
  turn <- runif(1500, 5, 14)
  sheet <- cbind(turn * cos(turn), turn * sin(turn), runif(1500, 0, 20), rnorm(1500, sd = 0.1))
  expect_identical(marked(sheet), 0L)
  expect_output(print(kde_band(ring_in_columns(300, 5), replicates = 19)), "Loops are not tested")
  expect_identical(marked(normal_rows(1000, 10)), 0L)
  expect_identical(marked(normal_rows(1000, 6) + c(0, 4)), c(0L, 0L))
})

test_that("a band on many rows does not mark the gaps between the nodes", {
  skip_on_cran()
  withr::local_seed(1)
  diagram <- kde_band(normal_rows(3e5, 4), replicates = 19, block = 1, seed = 1)
  expect_identical(which(diagram$significant), 1L)
})

test_that("a band in many columns is as wide as a plain bootstrap's, with any threads", {
  withr::local_seed(1)
  x <- normal_rows(200, 5)
  weights <- runif(200)
  width <- function() {
    attr(kde_band(x, bandwidth = 1, weights = weights, seed = 1), "band")$half_width
  }
  kernels <- twin_kernels(x, x, rep(1, 5))
  drawn <- weights * cbind(1, rmultinom(2000, 200, rep(1, 200)))
  densities <- kernels %*% prop.table(drawn, 2)
  expected <- quantile(apply(abs(densities[, -1] - densities[, 1]), 2, max), 0.95)
  expect_lt(abs(with_threads(1, width()) / expected - 1), 0.1)
  expect_identical(with_threads(1, width()), with_threads(2, width()))
})
