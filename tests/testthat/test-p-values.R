test_that("the overall test is exact: each row, taken as the data, is rejected at most its share", {
  expect_property(function() {
    statistics <- matrix(round(rexp(20 * 4), sample(0:3, 1)), 20)
    statistics[runif(20) < 0.4, 3:4] <- NA
    p <- vapply(1:20, function(i) permutation_p_values(statistics[c(i, (1:20)[-i]), ])$overall, 0)
    all(sort(p) >= (1:20) / 20 - 1e-12)
  }, cases = 10)
})

test_that("raw p-values count, and adjusted ones are never smaller", {
  expect_property(function() {
    statistics <- matrix(round(rexp(50 * 3), 3), 50)
    p <- permutation_p_values(statistics)
    isTRUE(all.equal(p$raw, colMeans(statistics >= statistics[rep(1, 50), ]))) &&
      all(p$adjusted >= p$raw, p$adjusted <= 1)
  })
})

test_that("the step-down is Westfall and Young's", {
  expect_property(function() {
    evidence <- matrix(sample(30, 40 * 4, TRUE), 40)
    steps <- vapply(evidence[1, ], function(own) {
      mean(apply(evidence[, evidence[1, ] <= own, drop = FALSE], 1, max) >= own)
    }, 0)
    all.equal(step_down(evidence),
              vapply(evidence[1, ], function(own) max(steps[evidence[1, ] >= own]), 0))
  })
})

test_that("copies of one statistic cost nothing", {
  set.seed(1)
  p <- permutation_p_values(matrix(rexp(100), 100, 4))
  expect_equal(p$adjusted, p$raw)
})

test_that("of two statistics that both rank first, the one with the clearer lead is the stronger", {
  clear <- c(100, 1:9)
  narrow <- c(9.01, 9:1)
  rival <- c(1, 20, 2:9)
  p <- permutation_p_values(cbind(narrow, clear, rival))
  expect_equal(unname(p$raw), c(0.1, 0.1, 1))
  expect_equal(unname(p$adjusted), c(0.2, 0.1, 1))
})

test_that("evidence is finite and ignores a statistic's units, whatever its values", {
  expect_property(function() {
    rows <- sample(2:80, 1)
    values <- cbind(round(rexp(rows), sample(0:3, 1)), 7, c(1e9, numeric(rows - 1)), rnorm(rows))
    evidence <- weighted_evidence(values)
    all(is.finite(evidence), evidence >= 1) &&
      isTRUE(all.equal(weighted_evidence(values * 2^sample(-300:300, 1), 1:4),
                       evidence * rep(1:4, each = rows)))
  })
})

test_that("a lone statistic's p-value is its rank, however low", {
  expect_property(function() {
    values <- matrix(round(rexp(15)^3, 1) - sample(0:1, 1))
    rank <- mean(values >= values[1])
    all.equal(c(unlist(permutation_p_values(values), use.names = FALSE), joint_p_value(values)),
              rep(rank, 4))
  })
})
