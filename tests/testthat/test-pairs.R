test_that("three groups get one p-value, and pairs that a far group cannot disturb", {
  set.seed(1)
  result <- pd_compare(list(a = normal_cloud(60), b = normal_cloud(90), c = normal_cloud(40) + 1.5,
                            d = normal_cloud(50) * 40), permutations = 199)
  expect_equal(result$p.value, 0.005)
  alike <- result$pairs[result$pairs$p.adjusted > 0.05, ]
  expect_equal(paste(alike$first, alike$second), "a b")
  expect_identical(tidy(result, "pairs"), result$pairs)
  expect_null(pd_compare(1:9, 2:12, 19)$pairs)
})

test_that("each pair has its own effect, and no count of permutations hides a pair", {
  set.seed(1)
  clouds <- list(far = rnorm(60, 20), a = rnorm(60), b = rnorm(60, 2))
  for (permutations in c(97, 98, 99, 100, 499, 500)) {
    pairs <- pd_compare(clouds, permutations = permutations, answers = "how")$pairs
    expect_lte(max(pairs$p.adjusted), 0.05)
  }
  expect_equal(pairs$effect, c(1, 1, 2 * pnorm(1) - 1), tolerance = 0.2)
  expect_true(all(pairs$conf.low < pairs$effect))
})

test_that("many pairs are tested only if the overall test rejects", {
  result <- pd_compare(rep(list(c(1, 5, 3, 2, 4, 6)), 11), permutations = 39, seed = 1)
  expect_equal(result$pairs$p.adjusted, rep(1, 55))
})
