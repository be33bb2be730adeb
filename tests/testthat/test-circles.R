test_that("points lie at R's uniform angles, in exact shares", {
  for_each_simd(function() {
    set.seed(1)
    points <- sample_circles(1001, c(0.5, 1.2), rbind(c(0, 0), c(1.5, 2)), c(0.4, 0.6))
    set.seed(1)
    angle <- 2 * pi * runif(1001)
    large <- rep(0:1, c(400, 601))
    expected <- (0.5 + 0.7 * large) * cbind(cos(angle), sin(angle)) + outer(large, c(1.5, 2))
    expect_lt(max(abs(points - expected)), 1e-14)
  })
  set.seed(1)
  expect_equal(sd(sqrt(rowSums(sample_circles(5000, 10, noise = 0.1)^2))), 0.1, tolerance = 0.05)
})

test_that("bad circles are refused by name", {
  expect_refusal(sample_circles(2.5), "`n`")
  expect_refusal(sample_circles(5, -1), "radius")
  expect_refusal(sample_circles(5, 1:2, weight = 1:3), "radius")
  expect_refusal(sample_circles(5, center = 1:3), "center")
  expect_refusal(sample_circles(5, weight = 0), "weight")
  expect_refusal(sample_circles(5, noise = NA), "noise")
})

test_that("rows that come circle after circle are not taken for a series", {
  set.seed(1)
  two <- function(radius) sample_circles(100, radius, rbind(0, c(4.5, 4.5)), c(0.4, 0.6))
  result <- pd_compare(two(c(0.5, 1.2)), two(c(1.2, 4)), 99, answers = "whether")
  expect_false(result$block$serial)
  expect_equal(result$p.value, 0.01)
  expect_false(anyNA(kde_band(two(1:2), replicates = 39)$significant))
})
