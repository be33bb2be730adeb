test_that("the plots honour main and col, and leave the device as it was", {
  test <- ring_test()
  for (type in c("curves", "null")) {
    file <- withr::local_tempfile()
    withr::with_pdf(file, compress = FALSE, useKerning = FALSE, {
      layout <- graphics::par("mfrow", "mar", "oma", "mgp")
      expect_identical(plot(test, type, main = "My title", col = c("red", "blue")), test)
      expect_identical(graphics::par("mfrow", "mar", "oma", "mgp"), layout)
    })
    drawn <- readLines(file)
    for (text in c("(My title)", "rings", "0.000 0.000 1.000 SCN")) {
      expect_true(any(grepl(text, drawn, fixed = TRUE, useBytes = TRUE)), label = text)
    }
  }
})

test_that("tests with nothing to show still plot, and bad arguments are refused", {
  withr::local_pdf(NULL)
  flat <- pd_group_test(stats::dist(numeric(4)), c(1, 1, 2, 2))
  expect_silent(plot(flat))
  expect_silent(plot(pd_group_test(rep(list(bars(0, 1)), 20), rep(1:10, 2), 19, dimension = 0:3)))
  expect_refusal(plot(flat, "curves"), "holds no curves")
  expect_refusal(plot(flat, col = "no such"), "`col`")
  expect_refusal(plot(flat, level = 2), "`level`")
  expect_refusal(plot(pd_group_test(stats::dist(1:4) * 1e200, c(1, 1, 2, 2), q = 2)), "too large")
})

test_that("autoplot() draws the curves with their levels, or the losses", {
  skip_if_not_installed("ggplot2")
  test <- ring_test()
  plot <- ggplot2::autoplot(test, main = "My title", col = c("red", "green", "blue"))
  shading <- ggplot2::layer_data(plot, 1)
  expect_equal(sort(shading$xmin + shading$xmax), sort(test$levels$from + test$levels$to))
  lines <- ggplot2::layer_data(plot, 2)
  expect_equal(sort(lines$y), sort(test$curves$mean))
  expect_setequal(lines$colour, grDevices::adjustcolor(c("red", "green", "blue")))
  expect_identical(plot$labels$title, "My title")
  expect_length(ggplot2::autoplot(test, level = 1e-4)$layers, 1)
  null <- ggplot2::autoplot(test, "null")
  expect_equal(sum(ggplot2::layer_data(null, 1)$ymax), 6 * 999)
  expect_equal(ggplot2::layer_data(null, 2)$xintercept, test$tests$statistic)
})

test_that("both plots draw each group's mean diagram", {
  test <- ring_test()
  withr::local_pdf(NULL)
  expect_identical(plot(test, "means"), test)
  endless <- rep(list(bars(0, Inf), bars(c(0, 0), c(Inf, Inf))), 2)
  expect_silent(plot(pd_group_test(endless, c(1, 1, 2, 2), essential = FALSE), "means"))
  expect_refusal(plot(pd_group_test(stats::dist(1:4), c(1, 1, 2, 2)), "means"), "no diagrams")
  skip_if_not_installed("ggplot2")
  drawn <- ggplot2::layer_data(ggplot2::autoplot(test, "means"), 3)
  thick <- pd_mean(test$diagrams[test$group == "thick"])
  expect_equal(drawn[drawn$group == 3, c("x", "y")], data.frame(thick$death, thick$birth),
               ignore_attr = TRUE)
})
