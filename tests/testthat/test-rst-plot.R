test_that("the plot returns the neighbour distances that it draws, and restores the layout", {
  withr::local_pdf(NULL)
  pairs <- seeded_diagram("repeats", 30)
  fit <- rst_fit(pairs, k = 2)
  before <- par("mfrow", "mar")
  spacing <- plot(fit, nsim = 19, seed = 1, main = "Title", xlim = c(0, 2))
  expect_identical(par("mfrow", "mar"), before)
  all <- as.matrix(dist(cbind(pairs[, 1], pairs[, 2] - pairs[, 1])))
  expect_equal(spacing$observed, c(apply(apply(all, 1, sort)[2:3, ], 1, sort)))
  expect_true(all(spacing$low < spacing$high))
  # No replicate repeats a point, so the check shows the repeats as a misfit.
  expect_true(spacing$observed[1] == 0 && spacing$low[1] > 0)
  expect_refusal(plot(fit, nsim = 1), "`nsim`")
})
