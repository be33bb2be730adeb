# Laws so far apart, and so few permutations, that no figure depends on the processor's rounding.
steady <- function() {
  set.seed(1)
  list(ring = ring_cloud(400), blob = 3 * normal_cloud(400) + 20)
}

without_figures <- function(lines) gsub("-?[0-9]+(\\.[0-9]+)?", "#", lines)

test_that("the print says whether, how and where, in plain sentences", {
  withr::local_options(width = 200)
  clouds <- steady()
  say <- function(result, ...) writeLines(strwrap(without_figures(printed(result, ...)), 80))
  result <- pd_compare(clouds, permutations = 99, seed = 1)
  expect_snapshot({
    say(result)
    say(result, level = 0.001)
    say(pd_compare(clouds$ring, clouds$ring, 19))
    say(pd_compare(list(a = 1:20, b = 1:20, c = 51:70), permutations = 99, seed = 1))
    say(pd_compare(c(1, 2, 4), c(2, 3, 9)))
  })
  expect_match(printed(result),
               "They differ \\(p = 0.01\\), in position, spread and shape. .*at least 99%")
  expect_no_match(printed(result), "H0|H1")
})

test_that("a summary has the tables, and tidy() gives each", {
  result <- pd_compare(steady(), permutations = 99, seed = 1)
  expect_match(printed(summary(result)),
               "How they differ.*Regions.*Significant peaks.*bottleneck, rings")
  for (table in c("aspects", "regions", "features", "columns", "statistics")) {
    expect_identical(tidy(result, table), result[[table]])
  }
  expect_equal(dim(tidy(result, "pairs")), c(0, 3))
  expect_refusal(tidy(result, "nulls"), "`table` must be one of")
})

test_that("Markdown keeps users' text as text", {
  skip_if_not_installed("knitr")
  clouds <- stats::setNames(lapply(steady(), `colnames<-`, c("a_*b*", "$c$")), c("<i>", "x[, 1]"))
  result <- pd_compare(clouds, permutations = 99, seed = 1)
  for (text in c(knitr::knit_print(result), knitr::knit_print(summary(result)))) {
    expect_match(text, "**They differ (p = 0.01), in position, spread and shape.**", fixed = TRUE)
    expect_match(text, "a\\_\\*b\\*", fixed = TRUE)
    expect_no_match(text, "[^\\\\]<i>|x\\[, 1\\]")
  }
})

test_that("every result that release 0.1.0 saved still prints, plots and tidies", {
  withr::local_pdf(NULL)
  saved <- readRDS(test_path("fixtures", "results-0.1.0.rds"))
  for (result in saved) {
    expect_output(print(result))
    if (!inherits(result, "rst_wald")) expect_no_error(plot(result))
  }
  for (result in Filter(function(x) inherits(x, "pd_comparison"), saved)) {
    expect_identical(tidy(result), result$statistics)
    expect_equal(glance(result)$p.value, result$p.value)
    expect_equal(nrow(tidy(result, "regions")), 0)
    expect_output(print(summary(result)), "bottleneck, peaks")
  }
  expect_match(printed(saved$comparison), "They differ \\(p = 0.05\\)\\. .*by the diagrams alone")
  expect_no_error(plot(saved$fitted_comparison, "null"))
})

test_that("a region's two shares never read the same", {
  expect_equal(percent(c(0.1934, 0.1891), 0.0043), c("19.3%", "18.9%"))
  expect_equal(percent(c(0.344, 0.0274, 0.00183, 1), 0.1), c("34%", "2.7%", "0.18%", "100%"))
  expect_no_error(percent(numeric(), numeric()))
})

test_that("every method works on the comparisons that earlier releases saved", {
  withr::local_pdf(NULL)
  for (release in c("0.1.0", "0.2.3")) {
    saved <- readRDS(test_path("fixtures", paste0("results-", release, ".rds")))
    for (result in Filter(function(x) inherits(x, "pd_comparison"), saved)) {
      expect_no_warning(text <- use_result(result, rlang::is_installed("ggplot2")))
      expect_no_match(text, "\\b(NA|NULL)\\b")
      expect_identical(tidy(result), result$statistics)
    }
  }
  expect_match(printed(saved$summary), "How they differ")
  expect_identical(augment(saved$comparison)$.region,
                   unlist(saved$comparison$scene$region, use.names = FALSE))
})

test_that("augment() gives the rows that were used, decoded and in the order of the data", {
  data <- data.frame(u = c(NA, sin(1:59)), f = gl(3, 1, 60, c("p", "q", "r")),
                     o = gl(2, 30, ordered = TRUE), l = c(TRUE, FALSE), g = c("b", "b", "a", NA))
  rows <- augment(pd_compare(. ~ g, data, permutations = 19, block = 1))
  used <- which(complete.cases(data))
  expect_named(rows, c("u", "f", "o", "l", ".group", ".region", ".row"))
  expect_identical(rows$.row, used)
  expect_identical(as.list(rows[1:4]), as.list(data[used, 1:4]))
  expect_identical(rows$.group, factor(data$g[used]))
})
