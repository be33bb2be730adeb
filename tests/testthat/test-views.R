test_that("the columns that carry a difference are named, with what they differ by", {
  set.seed(1)
  x <- normal_cloud(300, 12)
  y <- normal_cloud(300, 12)
  y[, 2] <- y[, 2] + 0.6
  y[, 5] <- 1.6 * y[, 5]
  y[, 9] <- 0.6 * y[, 8] + 0.8 * y[, 9]
  result <- pd_compare(x, y, 199)
  found <- result$columns[result$columns$p.adjusted <= 0.05, ]
  found <- found[order(found$column), ]
  expect_equal(found$column, c("x2", "x5", "x8", "x9"))
  expect_equal(found$by, c("mean", "variance", "correlation", "correlation"))
  expect_equal(differing(result)[1:2], c("position", "spread"))
  expect_equal(sum(startsWith(names(result$regions), "at_")), 12)
})

test_that("a ring beside columns of noise is found, placed and drawn, turned or not", {
  set.seed(1)
  x <- cbind(normal_cloud(500, 3), sqrt(2) * ring_cloud(500), normal_cloud(500, 3))
  y <- normal_cloud(500, 8)
  turn <- qr.Q(qr(normal_cloud(8, 8)))
  plain <- pd_compare(x, y, 99)
  turned <- pd_compare(x %*% turn, y, 99)
  expect_equal(plain$scene$plane$columns, 4:5)
  axes <- qr.Q(qr(turned$scene$plane$basis))
  expect_gt(min(svd(crossprod(axes, t(turn)[, 4:5]))$d), 0.95)
  for (result in list(plain, turned)) {
    expect_true("shape" %in% differing(result))
    ring <- result$features[result$features$kind == "ring", ]
    expect_false(ring$in_rest)
    expect_lt(max(abs(place_matrix(ring))), 0.6)
  }
})

test_that("constant and collinear columns, and more columns than rows, work", {
  set.seed(1)
  pad <- function(x) cbind(x, 1, x[, 1] - x[, 2], x[, 1])
  expect_equal(pd_compare(pad(normal_cloud(50)), pad(normal_cloud(50) + 1), 99)$p.value, 0.01)
  wide <- pd_compare(normal_cloud(15, 300), normal_cloud(15, 300) + 0.4, 99)
  expect_equal(wide$p.value, 0.01)
  expect_equal(wide$aspects$p.value[1], 0.01)
  shifted <- pd_compare(normal_cloud(40, 5), normal_cloud(40, 5) + 1, 99, bandwidth = 1)
  expect_equal(shifted$p.value, 0.01)
  expect_refusal(pd_compare(normal_cloud(9, 5), normal_cloud(9, 5), spacing = 1), "for a grid")
})

test_that("p-values in many columns are uniform under the hypothesis", {
  skip_on_cran()
  set.seed(1)
  expect_level(replicate(40, pd_compare(normal_cloud(25, 6), normal_cloud(40, 6), 19)$p.value))
})

test_that("only a heavy-tailed column becomes its normal scores", {
  set.seed(1)
  points <- cbind(runif(999), rcauchy(999), c(1e9, rnorm(998)))
  tame <- tame_coordinates(points, FALSE)
  expect_equal(cor(tame[, 1], points[, 1]), 1)
  expect_equal(tame[, 2], qnorm((rank(points[, 2]) - 0.5) / 999))
  expect_equal(tame[1, 3], farthest_coordinate)
})

test_that("no plane turns over when the data change by rounding error", {
  expect_property(function() {
    x <- cbind(sample_circles(200, noise = runif(1)), matrix(rexp(200 * 4), 200))
    planes <- function(x) interesting_planes(x, letters[1:6])
    isTRUE(all.equal(planes(x), planes(3 * x))) &&
      identical(oriented(x[1:6, 1:2]), oriented(-x[1:6, 1:2]))
  }, cases = 20)
})

test_that("a table with no rows, which R makes logical, is projected on a blended plane", {
  plane <- list(centre = 1:4, basis = matrix(1:8, 4), names = c("u", "v"))
  none <- as.matrix(iris[0, 1:4])
  expect_identical(dim(project(none, plane)), c(0L, 2L))
})
