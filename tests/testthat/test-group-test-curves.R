test_that("the curves are each group's mean of pd_curves()", {
  set.seed(1)
  d <- two_dimensional(0, numeric(9))
  group <- rep(c("z", "y", "x"), 3)
  for (type in c("betti", "landscape")) {
    curves <- pd_group_test(d, group, curve = type)$curves
    curves <- curves[curves$dimension == 1, ]
    each <- pd_curves(d, type, dimension = 1, levels = curves$level, layers = 1)
    expect_equal(curves$mean, c(tapply(each$value, list(group[each$diagram], each$level), mean)))
  }
})

test_that("a planted bar is found at its levels, in its group and dimension", {
  set.seed(2)
  group <- rep(c("c", "a", "b"), each = 10)
  d <- two_dimensional(0, numeric(30))
  d[group == "a"] <- lapply(d[group == "a"], rbind, list(1, 3, 4))
  found <- pd_group_test(d, group)$levels
  expect_identical(found[c("dimension", "group", "higher")],
                   data.frame(dimension = 1L, group = "a", higher = TRUE))
  expect_lt(max(abs(c(found$from, found$to) - 3:4)), 4 / curve_levels)
})

test_that("the levels hold a family-wise rate by themselves", {
  design <- new_design(rep(1:3, c(4, 6, 10)), stratum = rep(1:2, 10))
  expect_lte(rejection_rate(200, function() {
    values <- matrix(stats::rpois(20 * 30, 1:2), 20)
    min(contrast_levels(values, design, permutation_draws(design, 99, resolve_seed(NULL)),
                        resolve_seed(NULL))$p.adjusted)
  }), 0.08)
})

test_that("no level has a smaller p-value than the whole test", {
  expect_property(cases = 10, function() {
    test <- pd_group_test(two_groups(4, 0.1), rep(1:2, each = 4))
    min(test$curves$p.adjusted) >= test$p.value
  })
})

test_that("curves that differ only by rounding error do not differ", {
  set.seed(3)
  group <- rep(1:2, c(13, 17))
  for (origin in c(0, 1e6)) {
    # The long bar sets the first layer of the landscape, and its ends are off by a last digit.
    d <- lapply(group, function(g) {
      bars(origin + c(0.1, 1), c((origin + 9.7) * (1 + g * 2^-52), origin + 1 + g + runif(1)))
    })
    test <- pd_group_test(d, group, 99, curve = "landscape")
    expect_identical(test$p.value, 0.01)
    expect_identical(unique(test$curves$p.adjusted), 1)
  }
})
