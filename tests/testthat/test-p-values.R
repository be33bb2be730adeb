test_that("the overall test is exact: each row, taken as the data, is rejected at most its share", {
  expect_property(function() {
    statistics <- matrix(round(rexp(20 * 4), sample(0:3, 1)), 20)
    statistics[runif(20) < 0.4, 3:4] <- NA
    p <- vapply(1:20, function(i) permutation_p_values(statistics[c(i, (1:20)[-i]), ])$overall, 0)
    all(sort(p) >= (1:20) / 20 - 1e-12)
  }, cases = 10)
})

test_that("raw p-values count, and adjusted ones lie between them and Bonferroni's", {
  expect_property(function() {
    statistics <- matrix(rexp(50 * 3), 50)
    p <- permutation_p_values(statistics)
    isTRUE(all.equal(p$raw, colMeans(statistics >= statistics[rep(1, 50), ]))) &&
      all(p$adjusted >= p$raw, p$adjusted <= 3 * p$raw + 1e-12) &&
      !is.unsorted(p$adjusted[order(p$raw, p$adjusted)])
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

test_that("evidence is the reciprocal of a counted p-value, but for a clear first's lead", {
  expect_property(function() {
    rows <- sample(2:80, 1)
    values <- matrix(round(rexp(rows * 3), sample(0:3, 1)), rows)
    counted <- apply(values, 2, function(column) rows / colSums(outer(column, column, `>=`)))
    odds <- weighted_evidence(values, 1:3) / rep(1:3, each = rows)
    first <- counted == rows
    isTRUE(all.equal(odds[!first], counted[!first])) && all(odds[first] >= rows - 1e-9)
  })
})
