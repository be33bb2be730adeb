test_that("the band is the quantile of bootstrap densities' largest errors", {
  set.seed(1)
  x <- sort(rnorm(60))
  weights <- runif(60)
  band <- attr(kde_band(x, 0.9, bandwidth = 0.4, weights = weights, replicates = 19, seed = 2),
               "band")
  grid <- kde_grid(x, 0.4, weights = weights)
  errors <- apply(random_streams(19, 2), 2, function(stream) {
    rows <- floor(60 * with_stream(stream, runif(60))) + 1
    max(abs(slow_density(x[rows], 0.4, grid$axes, weights[rows]) - grid$values))
  })
  expect_equal(band$half_width, sort(errors)[18] * sqrt(60 / 59) * qt(0.95, 59) / qnorm(0.95))
})

test_that("it marks a ring's component and hole, and no noise", {
  set.seed(1)
  diagram <- kde_band(sample_circles(2000, noise = 0.1), bandwidth = 0.25, replicates = 99)
  expect_equal(diagram$dimension[diagram$significant], 0:1)
  expect_gt(nrow(diagram), 2)
  expect_output(print(diagram), "95% confidence")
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

test_that("leaving out the low ground of long tails changes no band", {
  set.seed(1)
  x <- matrix(rt(6000, 2), ncol = 2)
  cloud <- pool_clouds(list(read_points(x, NULL, "x", NULL)))
  plan <- plan_resampling(cloud, kde_arguments(list(bandwidth = 1), NULL), "x", NULL)
  expect_gt(prod(plan$lattice$size), small_resampled_nodes)
  designs <- list(new_design(rep(1L, 3000)), new_design(rep(1L, 3000), rep(1:20, 150)),
                  new_design(rep(1L, 3000), weights = runif(3000, 0.5, 1)))
  for (design in designs) {
    # At the lower level the first guess is too high.
    for (level in c(0.1, 0.95)) {
      draws <- random_draws("bootstrap", 39L, 1)
      expect_equal(grid_half_width(design, cloud, plan, level, draws),
                   half_width(design, exact_support(cloud, plan), level, draws), tolerance = 1e-10)
    }
  }
})
