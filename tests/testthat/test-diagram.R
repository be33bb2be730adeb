test_that("the print gives the longest pairs of each dimension", {
  diagram <- as_pd_diagram(cbind(rep(0:1, c(7, 1)), 0, c(1:7, 0.5)))
  lines <- capture.output(print(diagram, n = 2))
  expect_match(lines[1], "Sublevel diagram with 8 pairs: 7 in H0, 1 in H1")
  expect_equal(substr(lines[3:5], 1, 1), c("7", "6", "8"))
  expect_match(lines[6], "5 shorter pairs")
  expect_output(print(diagram[0, ]), "0 pairs")
  expect_output(print(diagram["birth"]), "birth")
})

test_that("the summary leaves essential classes out of the lifetimes", {
  expect_equal(summary(as_pd_diagram(cbind(c(0, 0, 0, 2), 0, c(Inf, 1, 3, Inf)))),
               data.frame(dimension = c(0, 2), pairs = c(3, 1), essential = 1, longest = c(3, NA),
                          median = c(2, NA), total = c(4, 0)))
})

test_that("every kind of plot frames every kind of diagram", {
  withr::local_pdf(NULL)
  diagrams <- list(grid_diagram(volcano), as_pd_diagram(cbind(c(0, -Inf), c(Inf, 2))),
                   as_pd_diagram(matrix(0, 0, 2)), as_pd_diagram(cbind(1, 1)),
                   kde_band(quakes[1:2], replicates = 19))
  for (diagram in diagrams) {
    for (type in c("diagram", "rotated", "barcode")) {
      expect_identical(expect_silent(plot(diagram, type, main = "a")), diagram)
      values <- Filter(is.finite, c(diagram$birth, diagram$death))
      expect_true(all(values >= par("usr")[1] & values <= par("usr")[2]))
    }
  }
  expect_refusal(plot(diagram, "pie"), "type")
})

test_that("a density's plot marks its features in one to three dimensions", {
  withr::local_pdf(NULL)
  expect_equal(nrow(plot(kde_grid(faithful$waiting))), 2)
  expect_equal(nrow(plot(kde_grid(faithful))), 2)
  expect_s3_class(plot(kde_grid(trees)), "pd_diagram")
  expect_equal(nrow(plot(kde_grid(faithful), kde_diagram(faithful)[1, ])), 1)
  expect_equal(nrow(plot(kde_grid(cbind(c(0, 5000), 0), 0.2))), 2)
  expect_refusal(plot(kde_grid(faithful), cbind(0, 1)), "birth_eruptions")
})
