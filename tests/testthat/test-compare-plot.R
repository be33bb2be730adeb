test_that("plots of every kind of result draw, and restore the device", {
  withr::local_pdf(NULL)
  set.seed(1)
  results <- list(
    pd_compare(ring_cloud(200), 3 * normal_cloud(200), 39),
    pd_compare(faithful$waiting, rnorm(50, 70), 39),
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

test_that("one column in tiny units can be drawn", {
  skip_if_not_installed("ggplot2")
  set.seed(1)
  result <- pd_compare(1e-200 * rlnorm(40), 1e-200 * rlnorm(40, 1), permutations = 39, seed = 1)
  plot <- ggplot2::autoplot(result)
  paths <- vapply(plot$layers, function(layer) inherits(layer$geom, "GeomPath"), NA)
  curve <- ggplot2::layer_data(plot, which(paths))
  expect_equal(sum(curve$y[curve$group == 1]) * diff(curve$x[1:2]), 1, tolerance = 0.1)
})

test_that("counts and categories get bars, a map keeps its aspect, and axes are columns", {
  set.seed(1)
  scene <- function(...) comparison_scene(pd_compare(..., permutations = 39))
  expect_equal(scene(rpois(80, 1), rpois(80, 2))$kind, "bars")
  expect_equal(scene(. ~ Sex, as.data.frame(Titanic)[1:3], block = 1)$kind, "bars")
  expect_true(all(scene(. ~ Species, iris)$panels[[1]]$titles %in% names(iris)))
  skip_if_not_installed("spatstat.data")
  expect_true(scene(spatstat.data::amacrine)$map)
})

test_that("a null distribution with negative values is drawn", {
  withr::local_pdf(NULL)
  result <- pd_compare(c(1, 2, 4, 8), c(3, 5, 6, 7, 9), seed = 1)
  result$null[, "nearest"] <- result$null[, "nearest"] - 1
  expect_lt(min(result$null), 0)
  expect_no_error(plot(result, "null"))
})

test_that("contours and rings are drawn in the data's units, however small", {
  set.seed(1)
  clouds <- list(ring_cloud(400), 1.4 * disc_cloud(400))
  paths <- function(unit, answers) {
    result <- pd_compare(lapply(clouds, `*`, unit), permutations = 39, answers = answers, seed = 1)
    comparison_scene(result)$panels[[1]]$paths[c("x", "y")] / unit
  }
  expect_equal(paths(2^-700, "whether"), paths(1, "whether"))
  radius <- sqrt(rowSums(paths(1000, "where")^2))
  expect_true(length(radius) > 20 && all(abs(radius - 1) < 0.35))
})

test_that("real tables and maps are drawn, and their rules hold", {
  for (package in c("MASS", "spatstat.data", "spatstat.geom")) skip_if_not_installed(package)
  withr::local_pdf(NULL)
  tenants <- with(MASS::housing, MASS::housing[rep(seq_along(Freq), Freq), 1:4])
  results <- list(crabs = pd_compare(cbind(FL, RW, CL, CW, BD) ~ sp, MASS::crabs, block = 1,
                                     permutations = 39, seed = 1),
                  tenants = pd_compare(. ~ Sat, tenants, permutations = 39, seed = 1),
                  chorley = pd_compare(spatstat.data::chorley, permutations = 39, seed = 1))
  for (result in results) expect_no_warning(use_result(result))
  expect_true(rules_hold(results$crabs, MASS::crabs, MASS::crabs$sp))
  expect_gt(results$crabs$regions$share[1] - results$crabs$regions$share_rest[1], 0.9)
  expect_true(rules_hold(results$tenants, tenants, tenants$Sat))
  expect_match(results$tenants$regions$rule[1], "Infl")
})
