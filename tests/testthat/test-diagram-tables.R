pairs <- data.frame(dimension = c(0, 0, 0, 1, 1), birth = c(10, 40, 41, 120, 130),
                    death = c(Inf, 90, 50, 250, 131))
bare <- pairs[-1]

expect_read_as <- function(x, expected) {
  testthat::expect_identical(as_pd_diagram(x), as_pd_diagram(expected))
}

test_that("a saved row index is dropped, from pandas or from R", {
  pandas <- function(x, header) {
    c(paste(c("", header), collapse = ","),
      tolower(do.call(paste, c(list(seq_len(nrow(x)) - 1), x, sep = ","))))
  }
  saved <- function(x) capture.output(write.csv(x))
  for (x in list(pairs, bare, pairs[c(5, 1), ], bare[1, ], bare[0, ])) {
    files <- list(pandas(x, names(x)), pandas(x, seq_along(x) - 1), saved(x),
                  saved(unname(as.matrix(x))), saved(read.csv(text = saved(x))))
    for (lines in files[if (nrow(x)) 1:5 else 1:3]) {
      expect_read_as(read.csv(text = lines), x)
      expect_read_as(read.csv(text = lines, check.names = FALSE), x)
    }
  }
  expect_read_as(read.csv(text = paste0(pandas(bare, 0:1), ",,")), bare)
  expect_refusal(pd_distance(read.csv(text = pandas(bare, 0:1)), bare, dimension = 1), "as dim")
})

test_that("a column that may be the dimension is never dropped", {
  expect_read_as(cbind(bare, Homology_Dimension = pairs$dimension), pairs)
  for (values in list(pairs$dimension, 1, paste0("H", pairs$dimension), factor(pairs$dimension),
                      pairs$dimension > 0, c(0, NA, 0, 1, 7))) {
    expect_refusal(as_pd_diagram(cbind(bare, k = values)), "\"k\", may hold the dimensions")
  }
  expect_refusal(as_pd_diagram(cbind(X = pairs$dimension, bare)), "\"X\", may hold")
  expect_refusal(as_pd_diagram(cbind(as.matrix(bare), pairs$dimension)), "may hold")
  expect_read_as(cbind(bare, id = 5:1, score = 0.5, lifetime = 1, birth_x = 2, empty = NA), bare)
  expect_read_as(cbind(pairs, sample = "a", k = 1), pairs)
})

test_that("the first of three unnamed columns is the dimension only if nothing else fits", {
  unnamed <- function(...) unname(cbind(...))
  expect_read_as(unname(as.matrix(pairs)), pairs)
  expect_equal(as_pd_diagram(cbind(0, 0, 1:3))$death, 1:3)
  expect_equal(as_pd_diagram(cbind(0:1, c(7, 5), c(0.5, 2)))$dimension, 0:1)
  for (index in list(0:2, 1:3, 0:5)) {
    expect_refusal(as_pd_diagram(unnamed(index, 0, 9)), "row index")
    expect_refusal(as_pd_diagram(cbind(index + 0, birth = 0, death = 9)), "row index")
  }
  expect_refusal(as_pd_diagram(unnamed(c(10, 10, 120), 0, 9)), "first column holds 10")
  expect_refusal(as_pd_diagram(unnamed(0.5, 1:2, 9)), "first column holds 0.5")
  for (last in list(as.matrix(pairs[c(2, 3, 1)]), cbind(0, c(0.3, 0.7), 0), cbind(1:2, 5:6, 1))) {
    expect_refusal(as_pd_diagram(unname(last)), "last column looks like the dimension")
  }
  expect_equal(as_pd_diagram(cbind(dim = 0:5, b = 0, d = 9))$dimension, 0:5)
})

test_that("the advice fits the table, and following it works", {
  gudhi <- read.table(text = do.call(paste, c(11, pairs)))
  expect_refusal(as_pd_diagram(gudhi), "GUDHI.*x\\[, 2:4\\]")
  expect_read_as(gudhi[, 2:4], pairs)
  cubical <- unname(cbind(pmin(as.matrix(pairs), .Machine$double.xmax), matrix(7, 5, 6)))
  expect_refusal(as_pd_diagram(cubical), "CubicalRipser.*x\\[, 1:3\\]")
  expect_read_as(cubical[, 1:3], pairs)
  for (first in c("0,7", "0.5,inf", "0,-1,3")) {
    expect_refusal(as_pd_diagram(read.csv(text = first)), "header = FALSE")
  }
  expect_refusal(as_pd_diagram(read.csv(text = "birth;death\n0;1")), "separator")
  expect_refusal(as_pd_diagram(data.frame(birth = 0, death = c("1", "1,5"))), "Row 2 holds \"1,5\"")
  expect_refusal(as_pd_diagram(cbind(1:2, c(-1, 3))), "-1 means never")
  expect_refusal(as_pd_diagram(stats::setNames(bare, c("h\xf6he", "b"))), "kde_diagram")
})

test_that("a long table of several samples is refused, and its parts are read", {
  set.seed(1)
  pairs <- data.frame(dimension = rep(0:1, 6), birth = runif(12), death = 1 + runif(12))
  runs <- rep(1:3, each = 4)
  labels <- list(site = letters[runs], .id = factor(runs), dose = runs / 2, sample = 1:12,
                 id = rep(1:3, 4), day = as.Date("2020-01-01") + runs)
  for (name in names(labels)) {
    long <- cbind(pairs, labels[name])
    for (table in list(long, long[order(long$dimension), ], rev(long))) {
      expect_refusal(as_pd_diagram(table), "several diagrams.*split")
    }
    parts <- lapply(split(long, long[[name]]), as_pd_diagram)
    expect_identical(sum(vapply(parts, nrow, 0L)), 12L)
  }
  expect_refusal(as_pd_diagram(cbind(pairs[-1], labels["site"])), "split")
})

test_that("columns that describe the pairs do not make a table long", {
  set.seed(2)
  pairs <- data.frame(dimension = rep(0:1, each = 6), birth = runif(12), death = 1 + runif(12))
  more <- cbind(pairs, id = 1:12, feature = c("peak", "ring")[pairs$dimension + 1], sample = "s1",
                x1 = rep(c(3, 5, 4), 4), midpoint = runif(12), significant = rep(c(TRUE, FALSE), 6),
                p.adjusted = rep(c(0.01, 1), 2, each = 3), birth_x = rep(1:4, each = 3))
  expect_identical(as_pd_diagram(more), as_pd_diagram(pairs))
})

test_that("dimensions may be labels, which are read by their text and not by their codes", {
  read <- function(dimension) as_pd_diagram(data.frame(dimension, birth = 0, death = 1:2))$dimension
  for (labels in list(factor(c(2, 0), 2:0), c("2", "0"), ordered(c("H2", "H0")))) {
    expect_identical(read(labels), c(2L, 0L))
  }
  expect_refusal(read(factor(c("ring", "peak"))), "ring")
  expect_refusal(read(factor(c(1, NA))), "NA")
})
