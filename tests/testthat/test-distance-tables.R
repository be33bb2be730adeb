one_by_one <- function(xs, ys, ...) {
  vapply(ys, function(y) vapply(xs, pd_distance, 0, y, ...), numeric(length(xs)))
}

test_that("a list gives a labelled dist, and two lists a matrix", {
  set.seed(1)
  d <- some_diagrams(9)
  for (p in c(1, 2, Inf)) {
    expect_identical(as.matrix(pd_distance(d, p = p)), one_by_one(d, d, p = p))
    expect_identical(pd_distance(d[1:4], d[3:9], p = p), one_by_one(d[1:4], d[3:9], p = p))
  }
  expect_identical(stats::hclust(pd_distance(d))$labels, names(d))
  expect_identical(rownames(stats::cmdscale(pd_distance(d))), names(d))
  expect_identical(pd_distance(d, d[[2]])[, 1], one_by_one(d, d)[, 2])
  expect_identical(pd_distance(d[[2]], d)[1, ], one_by_one(d, d)[2, ])
  expect_null(dimnames(pd_distance(unname(d), unname(d))))
})

test_that("short lists and several dimensions have the right shape", {
  x <- data.frame(dimension = 0:1, birth = 0, death = c(2, 6))
  expect_length(pd_distance(list()), 0)
  expect_identical(attr(pd_distance(list(x)), "Size"), 1L)
  expect_identical(dim(pd_distance(list(), list(x, x))), c(0L, 2L))
  both <- pd_distance(list(x, x[0, ]), dimension = 0:1)
  expect_identical(vapply(both, as.double, 0), c(H0 = 1, H1 = 3))
  expect_identical(attr(both$H1, "method"), "2-Wasserstein distance in H1")
})

test_that("any run of cells equals its part of the whole, on any number of threads", {
  set.seed(2)
  d <- read_diagrams(some_diagrams(60), "x", NULL)
  metric <- list(p = 2, norm = Inf, dimension = 0L)
  whole <- with_threads(1, as.double(pd_distance(d)))
  expect_identical(with_threads(2, as.double(pd_distance(d))), whole)
  for (items in list(1L, 59:60, 100:1200, 1770L)) {
    expect_identical(distance_cells(items, d, NULL, metric, 1e-5), whole[items])
    expect_identical(distance_cells(items, d[1:50], d, metric, 1e-5),
                     pd_distance(d[1:50], d)[items])
  }
})

test_that("workers give the same distances and permutations", {
  skip_on_cran()
  set.seed(3)
  d <- some_diagrams(120, 30:40)
  here <- pd_distance(d)
  test <- function() withr::with_seed(1, pd_group_test(here, rep(1:2, 60), 15000))
  tested_here <- test()
  old <- future::plan(future::multisession, workers = 2)
  withr::defer(future::plan(old))
  expect_identical(pd_distance(d), here)
  expect_identical(test(), tested_here)
})

test_that("bad lists are refused", {
  x <- bars(0, 1)
  expect_refusal(pd_distance(list(x, NULL)), "`x..2..` must be a persistence diagram")
  expect_refusal(pd_distance(list(x), list(x, -x)), "sublevel")
  expect_refusal(pd_distance(rep(list(x), 40000)), "limit is 500,000,000")
})

test_that("a dimension that the diagrams cannot speak of is refused, not reported as 0", {
  cut <- grid_diagram(volcano, max_dimension = 0)
  whole <- grid_diagram(volcano)
  expect_equal(pd_distance(cut, whole), 0)
  expect_refusal(pd_distance(whole, cut, dimension = 0:1), "`y` was made with")
  expect_refusal(pd_distance(list(cut, whole), dimension = 1), "max_dimension")
  expect_refusal(rst_fit(kde_diagram(faithful, max_dimension = 0), dimension = 1), "max_dimension")
  expect_refusal(pd_distance(cbind(0, 1), cbind(0, 2), dimension = 1), "two columns")
  expect_refusal(pd_distance(list(cbind(0, 1), cbind(0, 2)), dimension = 1), "two columns")
})
