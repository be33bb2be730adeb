bandwidth_of <- function(x, ...) unname(attr(kde_diagram(x, ...), "estimate")$bandwidth)

test_that("the default is Scott's rule on the smaller of two scales", {
  expect_property(function() {
    n <- 2 * sample(20:100, 1) + 1
    x <- if (runif(1) < 0.5) runif(n) else rt(n, 5)
    deviations <- sort(abs(x - median(x)))[-1]
    scale <- min(sqrt(mean((x - mean(x))^2)), deviations[(n - 1) / 2] / qnorm(0.75))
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
  expect_refusal(suppressWarnings(kde_grid(coded)), "eruptions")
})
