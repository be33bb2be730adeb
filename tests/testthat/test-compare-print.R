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
               "They differ \\(p = 0.01\\), in position, spread and shape. About 100%")
  expect_no_match(printed(result), "H0|H1")
})

test_that("a summary has the tables, and tidy() gives each", {
  result <- pd_compare(steady(), permutations = 99, seed = 1)
  expect_match(printed(summary(result)),
               "How they differ.*Regions.*Significant peaks.*wasserstein, rings")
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

test_that("plots of every kind of result draw, and restore the device", {
  withr::local_pdf(NULL)
  set.seed(1)
  results <- list(
    pd_compare(steady(), permutations = 39), pd_compare(faithful$waiting, rnorm(50, 70), 39),
    pd_compare(. ~ Species, iris, permutations = 39),
    pd_compare(. ~ Species, iris[-1], permutations = 39),
    pd_compare(cbind(1, rcauchy(50)), cbind(1, rcauchy(50)), 39)
  )
  before <- par("mar", "mfrow", "cex", "oma")
  for (result in results) {
    for (type in c("densities", "diagrams", "null")) {
      expect_identical(expect_invisible(plot(result, type, main = "Title", col = 2:3)), result)
      if (rlang::is_installed("ggplot2")) expect_silent(print(ggplot2::autoplot(result, type)))
    }
  }
  expect_identical(par("mar", "mfrow", "cex", "oma"), before)
  untested <- pd_compare(c(1, 2, 4), c(2, 3, 9))
  expect_invisible(plot(untested))
  expect_refusal(plot(untested, "null"), "no permutations")
  expect_refusal(plot(untested, col = "no colour"), "`col`")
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

test_that("one column in tiny units can be drawn", {
  skip_if_not_installed("ggplot2")
  set.seed(1)
  result <- pd_compare(1e-200 * rlnorm(40), 1e-200 * rlnorm(40, 1), permutations = 39, seed = 1)
  curve <- ggplot2::layer_data(ggplot2::autoplot(result))
  expect_equal(sum(curve$y[curve$PANEL == 1]) * diff(curve$x[1:2]), 1, tolerance = 0.1)
})

test_that("a region's two shares never read the same", {
  expect_equal(percent(c(0.1934, 0.1891), 0.0043), c("19.3%", "18.9%"))
  expect_equal(percent(c(0.344, 0.0274, 0.00183, 1), 0.1), c("34%", "2.7%", "0.18%", "100%"))
  expect_no_error(percent(numeric(), numeric()))
})
