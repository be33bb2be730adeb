knitted <- function(x) as.character(knitr::knit_print(x))

test_that("the print reads as it should", {
  set.seed(1)
  sized <- normal_diagrams(rep(c(50, 400), each = 5))
  trials <- two_groups(12, 0.5)
  expect_snapshot({
    ring_test()
    pd_group_test(trials, rep(1:2, each = 12), subject = rep(1:12, each = 2),
                  strata = rep(1:2, 6, each = 2))
    pd_group_test(sized, rep(c("few", "many"), each = 5))
    pd_group_test(stats::dist(1:10), rep(1:2, 5))
    pd_group_test(stats::dist(1:4), c(1, 1, 2, 2))
  })
})

test_that("a test tabulates", {
  set.seed(5)
  test <- pd_group_test(two_groups(5, 2), factor(rep(c("b", "{a}"), each = 5), c("{a}", "b", "c")))
  expect_output(print(test), "Groups: \\{a\\} \\(5\\), b \\(5\\).*all 126.*The groups differ")
  expect_output(print(test, level = 0.001), "cannot fall below")
  expect_identical(glance(test), as.data.frame(test))
  expect_identical(glance(test)$p.value, 1 / 126)
  distances <- as.matrix(test$distances)
  expect_equal(tidy(test)[2, -2], data.frame(
    group = "b", loss = sum(distances[1:5, 1:5]^2) / 40, within = sum(distances[1:5, 1:5]) / 20,
    between = mean(distances[1:5, 6:10]), row.names = 2L
  ))
  expect_identical(nrow(tidy(test, "pairs")), 0L)
  test <- ring_test()
  bare <- pd_group_test(stats::dist(1:4), c(1, 1, 2, 2))
  for (table in c("dimensions", "tests", "pairs", "levels", "curves")) {
    expect_identical(tidy(test, table), test[[table]])
    expect_identical(lapply(tidy(bare, table), class), lapply(test[[table]], class))
  }
  expect_refusal(tidy(test, "regions"), "`table`")
})

test_that("a test knits, with its groups' names as text", {
  skip_if_not_installed("knitr")
  expect_snapshot(cat(knitted(ring_test())))
  expect_match(knitted(pd_group_test(stats::dist(1:6), rep(c("*a*", "<b>"), 3))),
               "\\*a\\* (3), \\<b\\> (3)", fixed = TRUE)
})

test_that("the print says what changes its reading", {
  set.seed(6)
  expect_output(print(pd_group_test(stats::dist(rnorm(9)), gl(3, 3))), "No pair .* large enough")
  expect_output(print(pd_group_test(stats::dist(rnorm(9)), rep(1:3, 3), subject = gl(3, 3))),
                "3 subjects .* taken as paired")
  spaced <- rep(c("a", "a ", "a b", "a  b"), 2)
  text <- paste(capture.output(pd_group_test(stats::dist(1:8), spaced)), collapse = " ")
  for (label in c(" a (2)", "\"a \" (2)", " a b (2)", "\"a \\u0020b\" (2)")) {
    expect_match(text, label, fixed = TRUE)
  }
})

test_that("tests saved by release 0.2.3 print, tabulate and plot", {
  saved <- readRDS(test_path("fixtures", "results-0.2.3.rds"))
  saved <- Filter(function(x) inherits(x, "pd_group_test"), saved)
  expect_gt(length(saved), 0)
  withr::local_pdf(NULL)
  for (test in saved) {
    expect_output(print(test), "Robinson and Turner.*Joint loss")
    expect_equal(sum(tidy(test)$loss), test$statistic)
    expect_identical(tidy(test, "tests")$p.value, test$dimensions$p.value)
    for (type in list(NULL, "null")) expect_identical(plot(test, type), test)
  }
})

test_that("tests saved by release 0.1.0 print, tabulate, plot and knit", {
  saved <- readRDS(test_path("fixtures", "results-0.1.0.rds"))[c("group_test", "exact_group_test")]
  withr::local_pdf(NULL)
  for (test in saved) {
    expect_snapshot(test)
    expect_equal(sum(tidy(test)$loss), test$statistic)
    expect_identical(glance(test)$p.value, test$p.value)
    expect_identical(nrow(tidy(test, "pairs")), 0L)
    expect_identical(plot(test), test)
  }
  skip_if_not_installed("knitr")
  for (test in saved) expect_match(knitted(test), "**The groups differ", fixed = TRUE)
  skip_if_not_installed("ggplot2")
  for (test in saved) expect_silent(print(ggplot2::autoplot(test)))
})
