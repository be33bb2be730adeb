twin_joint_loss <- function(distances, group, q = 2) {
  costs <- as.matrix(distances)^q
  sum(vapply(split(seq_along(group), group), function(i) {
    sum(costs[i, i]) / (2 * length(i) * (length(i) - 1))
  }, 0))
}

test_that("enumeration agrees with trying every labelling, ties included", {
  expect_property(cases = 12, function() {
    group <- sample(rep(1:3, pick(list(c(3, 3, 0), c(4, 2, 0), c(2, 2, 2), c(2, 3, 2)))))
    distances <- stats::dist(sample(0:3, length(group), TRUE))
    all <- as.matrix(expand.grid(rep(list(unique(group)), length(group))))
    all <- all[apply(all, 1, function(g) identical(tabulate(g), tabulate(group))), ]
    losses <- round(apply(all, 1, twin_joint_loss, distances = distances), 9)
    observed <- twin_joint_loss(distances, group)
    test <- pd_group_test(distances * 0.1, group)
    all.equal(list(test$exact, test$statistic, test$p.value),
              list(TRUE, observed * 0.01, mean(losses <= round(observed, 9))))
  })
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
  expect_identical(pd_group_test(d, group, method = "bottleneck"),
                   pd_group_test(pd_distance(d, p = Inf), group))
  expect_identical(pd_group_test(pd_distance(d) * 1e200, group)$p.value,
                   pd_group_test(d, group)$p.value)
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

test_that("a test prints, tabulates and plots", {
  set.seed(5)
  test <- pd_group_test(two_groups(5, 2), factor(rep(c("{a}", "b"), each = 5), c("{a}", "b", "c")))
  expect_output(print(test), "Groups: \\{a\\} \\(5\\), b \\(5\\).*all 126.*The groups differ")
  expect_output(print(pd_group_test(stats::dist(1:4), c(1, 1, 2, 2))), "below\\s0.333")
  expect_output(print(pd_group_test(stats::dist(1:10), rep(1:2, 5))), "No evidence")
  expect_identical(glance(test), as.data.frame(test))
  expect_identical(glance(test)$p.value, 1 / 126)
  distances <- as.matrix(test$distances)
  expect_equal(tidy(test)[2, c("group", "within", "between")], data.frame(
    group = "b", within = sum(distances[6:10, 6:10]) / 20, between = mean(distances[1:5, 6:10]),
    row.names = 2L
  ))
  withr::local_pdf(NULL)
  expect_identical(plot(test), test)
  expect_silent(plot(pd_group_test(stats::dist(numeric(4)), c(1, 1, 2, 2))))
})

test_that("bad input is refused", {
  d <- rep(list(bars(0, 1)), 4)
  group <- c(1, 1, 2, 2)
  expect_refusal(pd_group_test(d[[1]], group), "`diagrams` must be a list")
  expect_refusal(pd_group_test(d, 1:3), "each of the 4 diagrams")
  expect_refusal(pd_group_test(d, c(1, 1, NaN, NaN)), "missing for diagram 3")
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
