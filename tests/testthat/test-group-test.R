test_that("enumeration agrees with trying every labelling, ties included", {
  expect_property(cases = 12, function() {
    group <- sample(rep(1:3, pick(list(c(3, 3, 0), c(4, 2, 0), c(2, 2, 2), c(2, 3, 2)))))
    distances <- stats::dist(sample(0:3, length(group), TRUE))
    all <- as.matrix(expand.grid(rep(list(unique(group)), length(group))))
    all <- all[apply(all, 1, function(g) identical(tabulate(g), tabulate(group))), ]
    losses <- round(apply(all, 1, twin_joint_loss, distances = distances), 9)
    observed <- twin_joint_loss(distances, group)
    test <- pd_group_test(distances * 0.1, group, q = 2)
    all.equal(list(test$exact, test$statistic, test$p.value),
              list(TRUE, observed * 0.01, mean(losses <= round(observed, 9))))
  })
})

test_that("the default statistics and their exact p-values agree with the textbook formulas", {
  expect_property(cases = 8, function() {
    group <- sample(rep(1:3, pick(list(c(3, 4, 0), c(5, 2, 0), c(2, 2, 2)))))
    x <- rnorm(length(group))
    all <- as.matrix(expand.grid(rep(list(unique(group)), length(group))))
    all <- all[apply(all, 1, function(g) identical(tabulate(g), tabulate(group))), ]
    null <- apply(all, 1, twin_group_statistics, distances = stats::dist(x))
    observed <- twin_group_statistics(stats::dist(x), group)
    tests <- pd_group_test(stats::dist(x), group)$tests
    all.equal(list(tests$statistic, tests$statistic[1], tests$p.value),
              list(observed, stats::anova(stats::lm(x ~ factor(group)))$F[1],
                   rowMeans(null >= observed - 1e-9)))
  })
})

test_that("a difference of location or dispersion is seen either way, at any sizes", {
  for (sizes in list(c(30, 30), c(15, 45), c(8, 72))) {
    group <- rep(1:2, sizes)
    p_value <- function(shift, scale) {
      x <- matrix(rnorm(4 * length(group)), ncol = 4) * c(scale, 1)[group] + c(shift, 0)[group]
      pd_group_test(stats::dist(x), group, 99)$p.value
    }
    expect_gte(rejection_rate(10, function() p_value(1, 1)), 0.9)
    expect_gte(rejection_rate(10, function() p_value(0, 2.5)), 0.9)
    expect_gte(rejection_rate(10, function() p_value(0, 0.4)), 0.9)
    expect_lte(rejection_rate(60, function() p_value(0, 1)), qbinom(0.995, 60, 0.05) / 60)
  }
})

test_that("groups without any spread are told apart, and the kernel checks its costs", {
  group <- rep(1:2, c(4, 8))
  expect_identical(pd_group_test(stats::dist(group), group)$p.value, 1 / choose(12, 4))
  expect_error(group_losses(list(1:3), new_design(group), no_draws()),
               class = "pdcompare_internal_error")
})

test_that("random assignments follow the exact distribution", {
  set.seed(1)
  distances <- stats::dist(rnorm(16, rep(c(0, 0.5), c(7, 9))))
  group <- rep(c("a", "b"), c(7, 9))
  exact <- pd_group_test(distances, group, permutations = choose(16, 7) - 1)
  random <- pd_group_test(distances, group, permutations = 9999)
  expect_identical(c(exact$exact, random$exact), c(TRUE, FALSE))
  expect_length(exact$null, choose(16, 7))
  expect_true(all(random$null %in% exact$null))
  expect_lt(abs(random$p.value - exact$p.value), 4 * sqrt(0.25 / 9999))
})

test_that("the p-value is never 0, and is 1 for identical diagrams", {
  set.seed(2)
  group <- rep(1:2, each = 15)
  expect_identical(pd_group_test(two_groups(15, 2), group, 199)$p.value, 1 / 200)
  expect_identical(pd_group_test(rep(list(bars(0, 1)), 30), group)$p.value, 1)
})

test_that("the arguments of the distance reach it", {
  set.seed(3)
  d <- lapply(two_groups(4, 0.2), function(points) data.frame(dimension = 0:1, points))
  group <- rep(1:2, 4)
  loss <- function(k) twin_joint_loss(pd_distance(d, p = 1, norm = 2, dimension = k), group, q = 1)
  test <- pd_group_test(d, group, p = 1, norm = 2, dimension = 0:1, q = 1)
  expect_equal(test$statistic, loss(0) + loss(1))
  expect_equal(sum(tidy(test)$loss), test$statistic)
  expect_identical(glance(pd_group_test(d, group, method = "bottleneck", dimension = 0)),
                   glance(pd_group_test(pd_distance(d, p = Inf), group)))
  expect_identical(pd_group_test(pd_distance(d) * 1e200, group)$p.value,
                   pd_group_test(d, group, dimension = 0)$p.value)
})

test_that("a seed fixes the result on any number of threads and leaves the state alone", {
  set.seed(4)
  distances <- stats::dist(rnorm(90))
  run <- function(...) pd_group_test(distances, rep(1:3, 30), ...)
  state <- .Random.seed
  expect_identical(with_threads(1, run(seed = 7)), with_threads(2, run(seed = 7)))
  expect_identical(.Random.seed, state)
  expect_identical(withr::with_seed(1, run()), withr::with_seed(1, run()))
  expect_false(identical(run()$null, run()$null))
})

test_that("with `q`, seeded results are those of release 0.1.0", {
  saved <- readRDS(test_path("fixtures", "results-0.1.0.rds"))
  old <- saved$exact_group_test
  same <- c("p.value", "statistic", "exact", "sizes", "group", "q")
  expect_equal(pd_group_test(old$distances, old$group, q = 2)[same], unclass(old)[same])
  old <- saved$group_test
  joint <- sqrt(old$distances$H0^2 + old$distances$H1^2)
  expect_equal(pd_group_test(joint, old$group, 39, q = 2, seed = 1)[c(same, "null")],
               unclass(old)[c(same, "null")])
})

test_that("every dimension that all the diagrams hold counts, however small its scale", {
  set.seed(6)
  group <- rep(1:2, each = 10)
  d <- two_dimensional(0, group, scale = 1e-6)
  test <- pd_group_test(d, group)
  expect_identical(test$dimensions$dimension, 0:1)
  expect_identical(test$dimensions$p.adjusted <= 0.002, c(FALSE, TRUE))
  expect_identical(test$p.value, test$dimensions$p.adjusted[2])
  d[[1]] <- structure(as_pd_diagram(d[[1]][1:5, ]), max_dimension = 0L)
  expect_identical(pd_group_test(d, group)$dimensions$dimension, 0L)
  expect_identical(pd_group_test(rep(list(bars(0, 1)[0, ]), 4), c(1, 1, 2, 2))$p.value, 1)
})

test_that("essential classes can be left out", {
  set.seed(7)
  group <- rep(1:2, 5)
  d <- two_groups(5, 0)
  endless <- Map(function(x, count) rbind(x, bars(numeric(count), Inf)), d, group)
  test <- pd_group_test(endless, group, essential = FALSE)
  same <- c("p.value", "statistic")
  expect_identical(test[same], pd_group_test(d, group)[same])
  expect_lte(max(test$curves$mean), 8)
})

test_that("each pair of groups is judged on its own diagrams", {
  set.seed(8)
  group <- rep(c("far", "a", "b", "c"), each = 8)
  x <- rep(c(1000, 0, 0, 4), each = 8) + rep(c(100, 1, 1, 1), each = 8) * qnorm(ppoints(8))
  test <- pd_group_test(stats::dist(x), group)
  expect_identical(test$pairs[1:2, 1:2], data.frame(first = "a", second = c("b", "c")))
  expect_identical(test$pairs$p.adjusted <= 0.05, c(FALSE, rep(TRUE, 5)))
  expect_gte(min(test$pairs$p.adjusted), test$p.value)
  expect_null(pd_group_test(stats::dist(x), group == "a")$pairs)
})

test_that("bad input is refused", {
  d <- rep(list(bars(0, 1)), 4)
  group <- c(1, 1, 2, 2)
  expect_refusal(pd_group_test(d[[1]], group), "`diagrams` must be a list")
  expect_refusal(pd_group_test(d, 1:3), "each of the 4 diagrams")
  expect_refusal(pd_group_test(d, c(1, 1, NaN, NaN)), "Left out: 2 diagrams")
  expect_refusal(pd_group_test(d, group, subject = 1:3), "`subject` must be a vector")
  expect_refusal(pd_group_test(d, group, strata = list(1, 1, 2, 2)), "`strata` must be a vector")
  expect_refusal(pd_group_test(d, group, curve = "x"), "`curve`")
  expect_refusal(pd_group_test(d, group, essential = NA), "`essential`")
  expect_refusal(pd_group_test(d, group, dimension = 1), "read as dimension 0")
  expect_refusal(pd_group_test(d, rep(1, 4)), "at least two groups")
  expect_refusal(pd_group_test(d, c(1, 1, 1, "{x}")), "\\{x\\}. has one")
  expect_refusal(pd_group_test(d, group, 0), "`permutations`")
  expect_refusal(pd_group_test(d, group, q = 0), "`q`")
  expect_refusal(pd_group_test(d, group, seed = NA), "`seed`")
  expect_refusal(pd_group_test(d, group, nrom = 2), "`nrom`")
  expect_refusal(pd_group_test(stats::dist(1:4), group, p = 1), "`p` has no use")
  expect_refusal(pd_group_test(stats::dist(c(1, 2, NA, 4)), group), "diagrams 1 and 3 .* NA")
  expect_refusal(pd_group_test(structure(1:3, Size = 4L, class = "dist"), group), "damaged")
  expect_refusal(pd_group_test(c(d[1:3], list(cbind(0, Inf))), group), "infinite bars")
})

test_that("the main errors say what to do", {
  d <- rep(list(bars(0, 1)), 8)
  group <- rep(c("a", "b"), each = 4)
  expect_snapshot(error = TRUE, {
    pd_group_test(d, c("c", group[-1]))
    pd_group_test(d, group, subject = group)
    pd_group_test(d, group, strata = group)
    pd_group_test(d, group, subject = rep(1:4, each = 2), strata = rep(1:2, 4))
    pd_group_test(c(d[-1], list(cbind(0, Inf))), c(NA, group[-1]))
  })
})
