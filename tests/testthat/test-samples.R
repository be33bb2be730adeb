test_that("a sample of rows keeps pairs whole, small groups entire and every unit", {
  set.seed(1)
  paired <- new_design(rep(1:2, 1000), stratum = rep(1:1000, each = 2))
  rows <- sample_rows(paired, 100)
  expect_true(all(table(ceiling(rows / 2)) == 2))
  expect_equal(length(rows), 200, tolerance = 0.3)
  expect_true(all(1:50 %in% sample_rows(new_design(rep(1:2, c(50, 5000))), 100)))
  blocks <- new_design(rep(1:2, each = 2000), rep(1:400, each = 10))
  expect_setequal(blocks$unit[sample_rows(blocks, 100)], 1:400)
})

test_that("a small group of units keeps a fair part of a sample", {
  set.seed(1)
  blocks <- new_design(rep(1:2, c(2e5, 600)), rep(1:4012, each = 50))
  rows <- sample_rows(blocks, 2000)
  expect_equal(length(rows), 4000, tolerance = 0.1)
  expect_gt(sum(rows > 2e5), 250)
  kept <- tabulate(blocks$unit[rows], 4012)
  expect_equal(mean(kept[4001:4012]), mean(kept[kept > 0]), tolerance = 0.15)
})

test_that("a sample of each group keeps small groups entire, and each subject's weight", {
  set.seed(1)
  sizes <- c(10, 1e5, 3e4, 40, 50)
  design <- count_units_once(new_design(rep(c(1, 1, 1, 2, 2), sizes), rep(1:5, sizes)))
  sample <- sample_groups(design, 6000)
  expect_equal(sample$members[[2]], 130010 + 1:90)
  expect_lt(length(sample$members[[1]]), 6000)
  rows <- unlist(sample$members)
  expect_equal(weights_by(design$unit[rows], sample$weights[rows]), rep(1, 5), tolerance = 0.05)
  expect_null(sample_groups(new_design(rep(1:2, 500)), 100)$weights)
})

test_that("the effects of a short series beside a long one use all its rows", {
  set.seed(1)
  short <- normal_cloud(600) + 0.5
  effects <- pd_compare(normal_cloud(2e5), short, 19, block = 50, seed = 1)$aspects$effect
  expect_equal(effects[1], sqrt(sum(colMeans(short)^2)), tolerance = 0.06)
  expect_lt(effects[2], 1.15)
})

test_that("rows are chosen at their chances, independently but for those of one owner", {
  set.seed(1)
  part <- rep(1:3, 4)
  weights <- rep(c(1, 0.5), each = 6)
  chances <- c(0.2, 0.6, 1)[part] * weights
  chosen <- replicate(4000, 1:12 %in% choose_rows(part, c(0.2, 0.6, 1), weights = weights))
  expected <- outer(chances, chances)
  diag(expected) <- chances
  expect_lt(max(abs(tcrossprod(chosen) / 4000 - expected)), 4 * sqrt(0.25 / 4000))
  owner <- sample(rep(1:500, 3))
  expect_setequal(tabulate(owner[choose_rows(rep(1L, 1500), 0.5, owner)], 500), c(0, 3))
  expect_identical(choose_rows(part, c(0, 0, 0)), integer())
})

test_that("a small group beside a very large one keeps its own units", {
  set.seed(1)
  design <- bundle_units(new_design(rep(1:2, c(1e5, 2000))))
  expect_gt(min(tabulate(design$group)), 0.9 * fewest_bundles)
  expect_lt(length(design$group), 2e4)
  expect_equal(row_levels(design), rep(1:2, c(1e5, 2000)))
  result <- pd_compare(normal_cloud(1e5), normal_cloud(20) + 1.5, permutations = 199, seed = 1)
  expect_equal(differing(result), "position")
})

test_that("the few rows by which large groups meet in their strata are not bundled", {
  design <- new_design(rep(c(1, 2, 1, 2), c(5e4, 20, 20, 5e4)), NULL, rep(1:2, each = 50020))
  expect_identical(bundle_units(design), design)
})

test_that("bundles keep the observed sums, and are of one size within a stratum", {
  expect_property(function() {
    stratum <- c(sample(2, sample(c(5000, 20000), 1), TRUE), rep(3:22, each = 2))
    rows <- length(stratum)
    design <- new_design(sample(sample(2:3, 1), rows, TRUE), NULL, stratum,
                         if (runif(1) < 0.5) runif(rows))
    bundled <- bundle_units(design)
    one_value <- function(values, by) all(values == values[match(by, by)])
    all(length(bundled$group) < rows / 1.9, one_value(stratum, row_strata(bundled)),
        one_value(tabulate(bundled$unit), unit_strata(bundled)),
        identical(row_groups(bundled), row_groups(design)),
        identical(bundled[c("level", "weights")], design[c("level", "weights")]))
  }, cases = 10)
})
