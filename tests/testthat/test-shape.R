test_that("shape ignores any move, turn, mirror image or stretch, in one to three columns", {
  skip_on_cran()
  set.seed(1)
  for (columns in 1:3) {
    draw <- function(n) matrix(rexp(n * columns), n) %*% normal_cloud(columns, columns) + rnorm(1)
    trials <- c(40, 30, 12)[columns]
    expect_level(replicate(trials, aspect_p(draw(60), draw(150))[3]))
  }
})

test_that("a ring differs in shape from a disc, and unequal rounding does not", {
  set.seed(1)
  expect_equal(pd_compare(ring_cloud(200), 5 * disc_cloud(200), 99)$aspects$p.value[3], 0.01)
  expect_level(replicate(20, {
    aspect_p(round(rnorm(400, 0, 2)), round(rnorm(400, 0, 20)))[3]
  }))
})

test_that("strata in unlike proportions are no difference of shape", {
  set.seed(1)
  site <- rep(c(1, 2, 1, 2), c(120, 30, 30, 120))
  expect_level(replicate(30, {
    x <- ifelse(site == 1, rexp(300), rnorm(300, 4, 0.3))
    aspect_p(x[1:150], x[151:300], strata = site)[3]
  }))
})

test_that("a ring beside columns of noise differs in shape, rotated or not", {
  set.seed(1)
  x <- cbind(normal_cloud(500, 3), sqrt(2) * ring_cloud(500), normal_cloud(500, 3))
  y <- normal_cloud(500, 8)
  expect_true("shape" %in% differing(pd_compare(x %*% qr.Q(qr(normal_cloud(8, 8))), y, 99)))
  plain <- pd_compare(x, y, 99)
  expect_true("shape" %in% differing(plain))
  ring <- plain$features[plain$features$kind == "ring", ]
  expect_false(ring$in_rest)
  expect_lt(max(abs(c(ring$at_x4, ring$at_x5))), 0.6)
})

test_that("no plane turns over when the data change by rounding error", {
  expect_property(function() {
    x <- cbind(sample_circles(200, noise = runif(1)), matrix(rexp(200 * 4), 200))
    planes <- function(x) shape_planes(list(x[1:100, ], x[101:200, ]))
    isTRUE(all.equal(planes(x), planes(3 * x))) &&
      identical(oriented(x[1:6, 1:2]), oriented(-x[1:6, 1:2]))
  }, cases = 10)
})
