share_dependent <- function(draw) mean(replicate(20, isTRUE(dependence_lag(draw()) > 0)))

test_that("time series are noticed", {
  set.seed(1)
  expect_equal(share_dependent(function() autoregression(200, 0.9)), 1)
  expect_equal(share_dependent(function() autoregression(300, -0.6, 1)), 1)
  expect_equal(share_dependent(function() cbind(1:300, autoregression(300, 0.9, 1))), 1)
  expect_equal(share_dependent(function() exp(autoregression(1000, 0.95)) * normal_cloud(1000)), 1)
})

test_that("a calendar column, or time with gaps, does not hide a time series", {
  set.seed(1)
  for (time in list(rep(1:12, each = 30), rep(2001:2003, each = 120), sort(sample(410, 360)),
                    which(1:504 %% 7 > 1))) {
    expect_equal(share_dependent(function() cbind(time, autoregression(360, 0.9, 1))), 1)
  }
  expect_output(print(pd_compare(sort(rnorm(50)), rnorm(50), 19)), "sorted by a column")
})

test_that("stacked, sorted, rounded and mostly zero rows are not time series", {
  set.seed(1)
  sorted <- function(x) x[order(x[, 1], x[, 2]), ]
  draws <- list(
    function() sample_circles(100, 1:2),
    function() sample_circles(300, 1, matrix(5 * rnorm(12), 6)),
    function() sorted(sample_circles(200)),
    function() sorted(round(normal_cloud(500) + rnorm(500))),
    function() rbind(sorted(sample_circles(100)), sorted(sample_circles(100, 2))),
    function() {
      x <- runif(400)
      cbind(round(x, 2), sin(6 * x))[order(round(x, 2)), ]
    },
    function() cbind(rnorm(1000), rexp(1000) * (runif(1000) < 0.05))
  )
  for (draw in draws) expect_lte(share_dependent(draw), 0.05)
})

test_that("a time series is permuted in blocks, or not tested, and the result says which", {
  set.seed(1)
  long <- pd_compare(autoregression(1000, 0.9), autoregression(800, 0.9), permutations = 19)
  expect_gt(long$block$length, 30)
  expect_output(print(long), "serially dependent")
  short <- pd_compare(autoregression(100, 0.99), autoregression(100, 0.99))
  expect_identical(short$p.value, NA_real_)
  expect_output(print(short), "no test is possible")
})

test_that("`block` takes a length or groups, and whole blocks move", {
  set.seed(1)
  x <- normal_cloud(40)
  y <- normal_cloud(40)
  by_length <- pd_compare(x, y, 199, block = 10, seed = 1)
  expect_lte(length(unique(by_length$null[, 1])), choose(8, 4) / 2)
  groups <- rep(letters[1:4], each = 10)
  for (block in list(groups, c(groups, groups), list(factor(groups), groups))) {
    expect_identical(pd_compare(x, y, 199, block = block, seed = 1)$null, by_length$null)
  }
  holed <- pd_compare(rbind(NA, x), y, 199, block = list(c(NA, groups), groups), seed = 1)
  expect_identical(holed$null, by_length$null)
  expect_identical(pd_compare(x, y, block = 20)$p.value, NA_real_)
  for (bad in list(0, 2.5, NA, 1:7, list(1, 2), replace(groups, 1, NA))) {
    expect_refusal(pd_compare(x, y, block = bad), "block")
  }
})
