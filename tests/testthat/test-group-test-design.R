test_that("missing labels and unused levels are dropped, as in kruskal.test()", {
  set.seed(1)
  d <- two_groups(6, 0.3)
  group <- factor(rep(c("a", "b"), each = 6), c("none", "a", "b"))
  subject <- c(1:6, NA, 8:12)
  same <- c("p.value", "statistic", "null", "sizes", "distances")
  for (x in list(d, pd_distance(d))) {
    test <- pd_group_test(x, replace(group, 2, NA), subject = subject)
    expect_equal(test[same], pd_group_test(d[-c(2, 7)], group[-c(2, 7)])[same])
  }
  expect_output(print(test), "Left out: 2 diagrams .* `group` or `subject` \\(1 from b\\)")
})

test_that("nested subjects agree with trying every division of them", {
  expect_property(cases = 8, function() {
    subject <- sample(rep(1:6, sample(1:3, 6, TRUE)))
    costs <- as.matrix(stats::dist(rnorm(6)[subject] + rnorm(length(subject))))^2
    between <- outer(1:6, 1:6, Vectorize(function(a, b) mean(costs[subject == a, subject == b])))
    losses <- apply(utils::combn(6, 3), 2, function(first) {
      twin_joint_loss(stats::as.dist(between), 1:6 %in% first, q = 1)
    })
    test <- pd_group_test(stats::as.dist(sqrt(costs)), subject > 3, subject = subject, q = 2)
    all.equal(list(test$exact, test$statistic, sum(tidy(test)$loss), test$p.value),
              list(TRUE, losses[1], losses[1], mean(losses <= losses[1] + 1e-12)))
  })
})

test_that("a subject counts once however many diagrams it has", {
  set.seed(2)
  d <- two_groups(5, 0.2)
  group <- rep(1:2, each = 5)
  subject <- rep(1:10, c(9, 1, 1, 2, 1, 1, 3, 1, 1, 1))
  once <- pd_group_test(d, group)
  often <- pd_group_test(d[subject], group[subject], subject = subject)
  same <- c("p.value", "statistic", "null", "curves")
  expect_equal(often[same], once[same])
  expect_equal(tidy(often)[-2], tidy(once)[-2])
})

test_that("pairs of numbers get the exact test of their differences' signs", {
  set.seed(3)
  before <- rnorm(8, sd = 100)
  change <- rnorm(8, 0.7)
  test <- pd_group_test(stats::dist(c(before, before + change)), rep(1:2, each = 8),
                        subject = rep(1:8, 2))
  sums <- abs(as.matrix(expand.grid(rep(list(c(1, -1)), 8))) %*% change)
  expect_length(test$null, 128)
  expect_equal(test$p.value, mean(sums >= sums[1]))
})

test_that("paired and nested subjects can be mixed", {
  test <- pd_group_test(stats::dist(sqrt(1:10)), rep(1:2, 5), subject = c(1, 1, 2, 2, 3, 3, 4:7))
  expect_length(test$null, 2^3 * choose(4, 2) / 2)
  expect_output(print(test), "between 4 whole subjects and within 3 paired\\s+subjects")
})

test_that("strata neither make a difference nor hide one that runs against them", {
  stratum <- rep(1:2, each = 16)
  group <- rep(c(1, 2, 1, 2), c(12, 4, 4, 12))
  p_value <- function(effect) {
    x <- rnorm(32, 10 * stratum + effect * group)
    pd_group_test(stats::dist(x), group, 99, strata = stratum)$p.value
  }
  expect_lte(rejection_rate(100, function() p_value(0)), 0.1)
  expect_gte(rejection_rate(20, function() p_value(-2)), 0.9)
})

test_that("a group that is alone in its stratum is said to be untested", {
  set.seed(4)
  group <- rep(c("c", "a", "b"), each = 6)
  test <- pd_group_test(stats::dist(rnorm(18)), group, strata = group == "c")
  expect_identical(is.na(test$pairs$p.adjusted), c(FALSE, TRUE, TRUE))
  expect_output(print(test), "says\\s+nothing of c")
})

test_that("blocks move whole, like subjects, and span neither groups nor strata", {
  set.seed(5)
  distances <- stats::dist(rnorm(48))
  group <- rep(1:2, each = 24)
  same <- c("p.value", "null")
  by_subject <- pd_group_test(distances, group, subject = rep(1:12, each = 4))[same]
  expect_identical(pd_group_test(distances, group, block = 4)[same], by_subject)
  reused <- pd_group_test(distances, group, block = rep(1:6, 2, each = 4))
  expect_identical(reused[same], by_subject)
  expect_output(print(reused), "give it\\s+as\\s+`strata`")
  strata <- rep(1:3, 16)
  for (block in list(4, rep(1:4, each = 12))) {
    test <- pd_group_test(distances, group, strata = strata, block = block)
    expect_identical(nrow(unique(cbind(test$unit, group, strata))), 12L)
  }
  expect_refusal(pd_group_test(distances, group, block = 24), "two blocks")
  expect_refusal(pd_group_test(distances, group, block = 0), "`block`")
  expect_refusal(pd_group_test(distances, group, block = 1:5), "`block`")
  expect_refusal(pd_group_test(distances, group, block = 2, subject = 1:48), "both")
})

test_that("overlapping windows raise false alarms unless they move in blocks", {
  set.seed(6)
  group <- rep(1:2, each = 90)
  alarms <- rowSums(replicate(20, {
    distances <- pd_distance(c(overlapping_windows(90), overlapping_windows(90)))
    vapply(list(1, 15, NULL), function(block) {
      isTRUE(pd_group_test(distances, group, 99, block = block)$p.value <= 0.05)
    }, NA)
  }))
  expect_gte(alarms[1], 10)
  expect_lte(max(alarms[2:3]), qbinom(0.995, 20, 0.05))
})

test_that("a series that is too short for blocks gets no p-value, and says how to get one", {
  set.seed(7)
  drift <- function() cbind(sin(1:40 / 6), cos(1:40 / 6)) + rnorm(80, sd = 0.05)
  test <- pd_group_test(stats::dist(rbind(drift(), drift())), rep(1:2, each = 40), 99)
  expect_identical(test$p.value, NA_real_)
  expect_output(print(test), "serially dependent.*`block = 1`")
})

test_that("covariates remove a difference that they explain, and keep one that they do not", {
  p_value <- function(effect, adjusted) {
    age <- runif(120, -2, 2)
    group <- rbinom(120, 1, plogis(age^2 - 1.3))
    distances <- stats::dist(rnorm(120, age^2 + effect * group))
    pd_group_test(distances, group, 99, adjust = if (adjusted) ~ age)$p.value
  }
  expect_gte(rejection_rate(10, function() p_value(0, FALSE)), 0.9)
  expect_lte(rejection_rate(60, function() p_value(0, TRUE)), qbinom(0.995, 60, 0.05) / 60)
  expect_gte(rejection_rate(10, function() p_value(1.5, TRUE)), 0.9)
})

test_that("covariates are reported, may be missing, and must overlap", {
  set.seed(8)
  distances <- stats::dist(rnorm(40))
  group <- rep(c("{a}", "b"), 20)
  patients <- data.frame(age = c(NA, runif(39)))
  test <- pd_group_test(distances, group, adjust = patients, subject = 1:40)
  expect_identical(sum(test$sizes), 39L)
  expect_output(print(test), "matched\\s+sets.*given\\s+age.*`age` \\(1 from \\{a\\}\\)")
  expect_refusal(pd_group_test(distances, group, adjust = ~ I(runif(40) + (group == "b"))),
                 "do not overlap")
  expect_refusal(pd_group_test(distances, group, adjust = patients[1:9, , drop = FALSE]),
                 "40 values")
})
