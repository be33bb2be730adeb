spread_p <- function(x, y) aspect_p(x, y, permutations = 99)[2]

test_that("a small group is found to be wider or narrower than a large one", {
  set.seed(1)
  for (ratio in c(1.8, 1 / 1.8)) {
    p <- replicate(20, spread_p(normal_cloud(300), ratio * normal_cloud(20)))
    expect_gte(mean(p <= 0.05), 0.75)
  }
})

test_that("shuffled sparse counts and small skewed groups do not differ in spread", {
  set.seed(1)
  counts <- matrix(rnbinom(60 * 15, 0.15, mu = 1), 60)
  expect_level(replicate(40, {
    shuffled <- counts[sample(60), ]
    spread_p(shuffled[1:20, ], shuffled[21:60, ])
  }))
  expect_level(replicate(40, spread_p(rexp(12) + 3, rexp(12))))
})
