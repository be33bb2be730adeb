effect_of <- function(x, y) {
  pool <- arrange_pool(read_list(list(x, y), list(block = 1), NULL), list(), NULL)
  unlist(estimate_effect(new_space(pool$cloud), pool$design))
}

test_that("the effect is the share of the mass that would have to move", {
  set.seed(1)
  for (shift in c(0.5, 2)) {
    effect <- pd_compare(rnorm(2000), rnorm(2000, shift), 19, answers = "how")$effect
    truth <- 2 * pnorm(shift / 2) - 1
    expect_lt(effect$conf.low, truth)
    expect_lt(abs(effect$estimate - truth), 0.05)
    expect_lt(effect$estimate - effect$conf.low, 0.05)
    expect_identical(effect$conf.high, 1)
  }
})

test_that("the lower bound holds, for like groups and for a wider cloud in ten columns", {
  set.seed(1)
  expect_level(replicate(40, effect_of(rnorm(12), rnorm(90))[["conf.low"]] == 0), 0.05)
  square <- 10 * log(1.5^2) / (1 - 1.5^-2)
  truth <- pchisq(square, 10) - pchisq(square / 1.5^2, 10)
  wider <- replicate(15, effect_of(normal_cloud(200, 10), 1.5 * normal_cloud(200, 10)))
  expect_level(wider["conf.low", ] <= truth, 0.05)
  expect_gt(mean(wider["estimate", ]), 0.75 * truth)
})

test_that("disjoint groups have the whole effect, and a few rows have none", {
  set.seed(1)
  apart <- effect_of(normal_cloud(40, 50), normal_cloud(40, 50) + 9)
  expect_equal(apart[["estimate"]], 1)
  expect_true(apart[["conf.low"]] > 0.9 && apart[["conf.low"]] < 1)
  expect_true(all(is.na(effect_of(rnorm(1), rnorm(300)))))
})
