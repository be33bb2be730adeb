bandwidth_of <- function(x, ...) unname(attr(kde_diagram(x, ...), "estimate")$bandwidth)

test_that("the default is Scott's rule on the smaller of two scales", {
  expect_property(function() {
    n <- 2 * sample(20:100, 1) + 1
    x <- if (runif(1) < 0.5) runif(n) else rt(n, 5)
    deviations <- sort(abs(x - median(x)))[-1]
    robust <- deviations[(n - 1) / 2] / qnorm(0.75)
    near <- x[abs(x - median(x)) <= 4 * robust]
    scale <- min(sqrt(mean((near - mean(near))^2)), robust)
    all.equal(suppressWarnings(bandwidth_of(x)), scale * n^(-1 / 5))
  })
})

test_that("it never falls below the rounding step", {
  set.seed(1)
  rounded <- round(rnorm(5000))
  expect_equal(bandwidth_of(rounded), 1)
  expect_equal(bandwidth_of(c(rounded, 0.37, 1.5)), 1)
  expect_equal(bandwidth_of(5 * rounded + 1e6), 5)
  offset <- runif(5000, 0, 100)
  expect_equal(bandwidth_of((rounded / 10 + offset) - offset), 0.1)
  expect_equal(bandwidth_of(rounded / 10 * (1 + 6e-8 * sample(-1:1, 5000, TRUE))), 0.1,
               tolerance = 1e-5)
  expect_equal(bandwidth_of(c(rounded, rnorm(250))), 1)
  expect_equal(bandwidth_of(-4:4, weights = dnorm(-4:4)), 1)
  expect_equal(nrow(kde_diagram(rounded)), 1)
})

test_that("a column that is mostly zero gets a bandwidth from its other values", {
  set.seed(1)
  rain <- round(rexp(5000) * (runif(5000) < 0.05), 1)
  expect_gte(bandwidth_of(rain), 0.1 - 1e-12)
  expect_lt(bandwidth_of(rain), 0.5)
  expect_warning(coded <- bandwidth_of(c(rain, rep(-9999, 500))), class = "pdcompare_stray_warning")
  expect_equal(coded, bandwidth_of(rain))
})

test_that("a code that fills most of a column is still a stray", {
  set.seed(1)
  x <- rnorm(100, 20, 5)
  expect_warning(coded <- bandwidth_of(c(x, rep(-9999, 150))), "-9999 in 150 rows")
  expect_equal(coded, bandwidth_of(x), tolerance = 0.2)
})

test_that("stray codes draw a warning and leave the features in place", {
  coded <- rbind(faithful, c(3, -9999), c(999990, 60))
  expect_warning(expect_warning(diagram <- kde_diagram(coded), "eruptions.*999990"),
                 "waiting.*-9999")
  expect_equal(lifetimes(diagram)[1:2], lifetimes(kde_diagram(faithful))[1:2], tolerance = 0.03)
  expect_equal(min(diagram$birth_waiting), -9999, tolerance = 1e-3)
  expect_refusal(kde_grid(coded, c(0.3, 3)), "eruptions")
})

test_that("heaps are no rounding step", {
  set.seed(1)
  x <- rnorm(10000, 50, 15)
  for (heaps in list(rep(c(0, 50, 100), 21), rep(c(0, 50, 100), 300), round(x[1:3000], -1))) {
    expect_equal(bandwidth_of(c(x, heaps)), bandwidth_of(x), tolerance = 0.1)
    expect_equal(bandwidth_of(c(round(x), heaps)), bandwidth_of(x), tolerance = 0.1)
  }
  expect_lt(bandwidth_of(c(x[1:500], rep(0, 9000), rep(100, 500))), 5)
})

test_that("a few rows do not set the bandwidth, however far or heavy", {
  expect_property(function() {
    ring <- sample_circles(600, noise = 0.1)
    far <- rbind(ring, normal_cloud(5) * 10^runif(1, 1, 12))
    heavy <- rep(c(runif(1, 1, 100), 1), c(5, 595))
    ratios <- suppressWarnings(c(bandwidth_of(far), bandwidth_of(ring, weights = heavy))) /
      bandwidth_of(ring)
    max(abs(log(ratios))) < 0.06
  }, cases = 20)
})

test_that("ordinary weights give the effective sample size", {
  set.seed(1)
  x <- runif(400)
  w <- runif(400)
  scale <- sqrt(weighted.mean((x - weighted.mean(x, w))^2, w))
  expect_equal(bandwidth_of(x, weights = w), scale * (sum(w)^2 / sum(w^2))^(-1 / 5))
})

test_that("a list takes the spread within its clouds, and a test that of all the rows", {
  set.seed(1)
  shared <- function(...) unname(attr(kde_diagram(...)[[1]], "estimate")$bandwidth)
  for (columns in 1:3) {
    x <- normal_cloud(300, columns)
    for (step in c(0, 30, 1e6)) {
      expect_equal(shared(lapply(1:6, function(i) x + i * step)), bandwidth_of(x))
    }
  }
  expect_equal(shared(list(x, 4 * x)), 2 * bandwidth_of(x))
  expect_equal(shared(list(x, x), weights = list(rep(1e-300, 300), rep(1e300, 300))),
               bandwidth_of(x))
  expect_equal(shared(list(round(x[, 1] / 2) * 2, x[, 2])), 2)
  expect_equal(shared(list(1, 2, 3)), 1)
  expect_warning(shared(list(x[, 1], c(x[, 2], -9999))), class = "pdcompare_stray_warning")

  pooled <- function(first) {
    clouds <- read_clouds(list(x[first, ], x[-first, ]), NULL, c("x", "y"), NULL)
    default_bandwidth(pool_clouds(clouds), "x", NULL)
  }
  expect_identical(pooled(which(x[, 1] > 0)), pooled(1:100))
})

test_that("the warning of strays tells the ends of the other values apart", {
  expect_warning(bandwidth_of(1e9 + c(1:50 / 7, -9999)), "\\(1000000000.1\\d* to 1000000007")
})

test_that("a weighted quantile is the first value in order whose weight completes the share", {
  expect_property(function() {
    values <- round(rcauchy(sample(c(1, 2, 10, 500), 1)), sample(c(0, 9), 1))
    weights <- replace(sample(0:3, length(values), TRUE), 1, 1)
    share <- sample(c(0.5, 0.75, 0.95, 1), 1)
    below <- cumsum(weights[order(values)])
    weighted_quantile(values, weights, share) ==
      sort(values)[which.max(below >= share * sum(weights))]
  })
})
