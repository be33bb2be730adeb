# A time limit reaches C by the same route as an interrupt.
test_that("a long call can be stopped, and the next call is sound", {
  skip_on_cran()
  set.seed(1)
  x <- normal_cloud(2e5, 3)
  expected <- kde_diagram(faithful)
  for (threads in 1:2) {
    expect_error(local({
      on.exit(setTimeLimit())
      setTimeLimit(elapsed = 0.2, transient = TRUE)
      with_threads(threads, kde_diagram(rep(list(x), 20), 1, c(0.02, 0.02, 0.6), c(-4, 4)))
    }), "time limit")
    expect_identical(kde_diagram(faithful), expected)
  }
})
