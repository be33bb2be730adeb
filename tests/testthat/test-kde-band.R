test_that("the band is the quantile of bootstrap densities' largest errors", {
  set.seed(1)
  x <- sort(rnorm(60))
  weights <- runif(60)
  band <- attr(kde_band(x, 0.9, bandwidth = 0.4, weights = weights, replicates = 19, seed = 2),
               "band")
  grid <- kde_grid(x, 0.4, weights = weights)
  errors <- apply(random_streams(19, 2), 2, function(stream) {
    rows <- floor(60 * with_stream(stream, runif(60))) + 1
    density <- slow_density(x[rows], 0.4, grid$axes, weights[rows])
    c(max(abs(density - grid$values)), diff(range(0, sqrt(density) - sqrt(grid$values))))
  })
  expect_equal(c(band$half_width, band$root_width), tolerance = 1e-6,
               apply(errors, 1, sort)[18, ] * sqrt(60 / 59) * qt(0.95, 59) / qnorm(0.95))
})

test_that("it marks a ring's component and hole, and no noise", {
  set.seed(1)
  diagram <- kde_band(sample_circles(2000, noise = 0.1), bandwidth = 0.25, replicates = 99)
  expect_equal(diagram$dimension[diagram$significant], 0:1)
  expect_gt(nrow(diagram), 2)
  expect_output(print(diagram), "95%\\s+confidence")
  cube <- kde_band(normal_cloud(500, 3), replicates = 19, spacing = 0.5)
  expect_equal(cube$dimension[cube$significant], 0)
})

test_that("a time series gets a wider band, or none", {
  set.seed(1)
  x <- autoregression(2000, 0.9, 1)
  width <- function(...) attr(kde_band(x, replicates = 199, ...), "band")$half_width
  expect_gt(width(), 1.2 * width(block = 1))
  none <- kde_band(sin(1:80 / 20) + rnorm(80, sd = 0.01))
  expect_true(all(is.na(none$significant)))
  expect_output(print(none), "no confidence band")
})

test_that("bad bands are refused by name", {
  for (bad in list(0, 1, 95, NA, "a")) expect_refusal(kde_band(faithful, bad), "level")
  expect_refusal(kde_band(faithful, 0.999, replicates = 100), "replicates.*999")
})

test_that("the printed rule gives the column `significant`", {
  set.seed(1)
  diagram <- kde_band(rbind(normal_cloud(900), normal_cloud(100) + 7), replicates = 99, block = 1)
  width <- attr(diagram, "band")$root_width
  expect_identical(diagram$significant, sqrt(diagram$birth) - sqrt(diagram$death) > width)
  expect_output(print(diagram), paste("sqrt(death) above", signif(width, 3)), fixed = TRUE)
  # The low cluster is not judged by the noise of the high one.
  expect_identical(diagram$dimension[diagram$significant], c(0L, 0L))
})

test_that("a circle in three columns is significant, and long tails give no features", {
  set.seed(1)
  marked <- function(x) with(kde_band(x, replicates = 39), dimension[significant])
  for (trial in 1:3) {
    expect_identical(marked(cbind(sample_circles(500), 0) + normal_cloud(500, 3) / 20), 0:1)
    expect_identical(marked(matrix(rt(2000, 3), ncol = 2)), 0L)
  }
})

test_that("an image is sent to pd_signal(), and the kernel checks its reference", {
  expect_refusal(kde_band(array(0, c(4, 4, 4))), "pd_signal")
  expect_refusal(kde_band(kde_grid(faithful)), "pd_signal")
  expect_output(print(kde_band(volcano, replicates = 19, seed = 1)), "pd_signal")
  support <- binned_support(cbind(1:4 + 0), binned_lattice(cbind(c(1, 4)), 1),
                            list(max_dimension = 0L, cubical = FALSE), 1L)
  experiment <- experiment_on_each("deviation", new_design(rep(1L, 4)), list(support),
                                   row_cells(4L), reference = list(0))
  expect_error(observe(experiment), class = "pdcompare_internal_error")
})
