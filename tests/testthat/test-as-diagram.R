foreign <- readRDS(test_path("fixtures", "foreign-diagrams.rds"))

expect_same_pairs <- function(x, y, tolerance = 1e-10) {
  testthat::expect_lt(max(pd_distance(x, y, "bottleneck", dimension = 0:1)), tolerance)
}

mortal <- function(x) {
  x <- as_pd_diagram(x)
  x[!x$essential, ]
}

test_that("TDA's superlevel diagram is ours, essential class included", {
  ours <- kde_diagram(foreign$points, 0.3, 0.1, foreign$limits)
  for (theirs in list(foreign$tda_density, foreign$tda_density$diagram, foreign$phutil_density)) {
    read <- as_pd_diagram(theirs)
    expect_true(attr(read, "superlevel"))
    expect_equal(read$birth[read$essential], ours$birth[ours$essential])
    expect_same_pairs(theirs, ours)
  }
  expect_equal(nrow(as_pd_diagram(foreign$tda_density)), nrow(ours))
  expect_same_pairs(as_pd_diagram(foreign$tdapplied_density, superlevel = TRUE), ours)
  expect_refusal(pd_distance(foreign$tdapplied_density, ours), "superlevel = TRUE")
})

test_that("every package's Rips diagram has the same mortal pairs", {
  expected <- mortal(foreign$tda_rips)
  expect_equal(nrow(expected), nrow(foreign$tda_rips$diagram) - 1)
  for (name in c("phutil_rips", "ripserr_rips", "tdastats", "tdapplied_bootstrap",
                 "tdapplied_null")) {
    expect_same_pairs(mortal(foreign[[name]]), expected, 1e-6)
  }
  expect_same_pairs(foreign$tdapplied_rips, foreign$tda_rips)
  expect_equal(c(pd_distance(foreign$phutil_set)), c(0, 0, 0))
})

test_that("classes that outlive a filtration are essential", {
  short <- as_pd_diagram(foreign$tda_short_rips)
  expect_equal(short$essential, short$death == 0.5)
  expect_gt(sum(short$essential), 1)
  alpha <- as_pd_diagram(foreign$tda_alpha)
  expect_equal(alpha$essential, is.infinite(alpha$death))
  expect_same_pairs(mortal(foreign$tda_image), mortal(grid_diagram(foreign$image, FALSE)))
  expect_same_pairs(mortal(foreign$ripserr_image),
                    mortal(grid_diagram(foreign$image, FALSE, complex = "cubical")))
})

test_that("plain tables are read by name, in any order and case, or else by position", {
  expected <- new_pd_diagram(c(0L, 1L), c(1, 2), c(Inf, 3), c(TRUE, FALSE), FALSE)
  birth <- 1:2
  death <- c(Inf, 3)
  for (x in list(cbind(0:1, birth, death), unname(cbind(0:1, birth, death)),
                 data.frame(DEATH = death, note = "a", Dim = 0:1, Birth = birth))) {
    expect_identical(as_pd_diagram(x), expected)
  }
  expect_identical(as_pd_diagram(data.frame(birth, degree = 0:1, death)), expected)
  expect_identical(as_pd_diagram(as.data.frame(unname(cbind(0:1, birth, death)))), expected)
  expect_refusal(pd_distance(faithful, faithful), "kde_diagram")
  expect_refusal(as_pd_diagram(cbind(birth_time = 0:1, death_time = 2:3, degree = 0:1)), "birth")
  expect_equal(as_pd_diagram(cbind(death, birth))$death, death)
  expect_equal(as_pd_diagram(matrix(1:2, 1))$dimension, 0)
  expect_equal(nrow(as_pd_diagram(matrix(0, 0, 2))), 0)
})

test_that("a diagram survives a CSV file", {
  path <- withr::local_tempfile()
  diagram <- kde_diagram(faithful)
  write.csv(diagram, path)
  expect_equal(as_pd_diagram(read.csv(path)), diagram[1:4], ignore_attr = TRUE)
})

test_that("ours go to TDA's form and phutil's, and come back whole", {
  diagram <- grid_diagram(volcano)
  tda <- as_tda_diagram(diagram)
  expect_equal(colnames(tda), colnames(foreign$tda_density$diagram))
  expect_equal(tda[, 3], diagram$birth)
  expect_equal(as_pd_diagram(tda), diagram[1:4], ignore_attr = TRUE)
  skip_if_not_installed("phutil")
  theirs <- phutil::as_persistence(diagram)
  expect_equal(as_pd_diagram(theirs), diagram[1:4], ignore_attr = TRUE)
  other <- grid_diagram(volcano[1:40, ])
  expect_equal(phutil::bottleneck_distance(theirs, phutil::as_persistence(other)),
               pd_distance(diagram, other, "bottleneck"), tolerance = 1e-3)
})

test_that("an edited diagram is read afresh or refused", {
  diagram <- kde_diagram(faithful)
  edit <- function(column, value) `[[<-`(diagram, column, value = value)
  expect_equal(pd_distance(edit("dimension", 0), diagram), 0)
  expect_equal(pd_distance(diagram[c("death", "birth")], diagram), 0)
  expect_false(attr(as_pd_diagram(edit("death", 5)), "superlevel"))
  expect_refusal(as_pd_diagram(edit("birth", NaN)), "birth.*row 1")
  expect_refusal(as_pd_diagram(edit("death", "a")), "death")
  expect_refusal(as_pd_diagram(edit("death", c(0, 5))), "mixes")
  expect_refusal(as_pd_diagram(edit("dimension", -1L)), "dimensions")
  expect_refusal(as_pd_diagram(edit("birth", NULL)), "birth")
  expect_refusal(as_pd_diagram(diagram[c(1, NA), ]), "row 2")
  ragged <- structure(replace(unclass(diagram), "death", 0), class = class(diagram))
  expect_refusal(as_pd_diagram(ragged), "one number for each pair")
  for (bad in list(1:2, "a", NULL, list(1), quakes, structure(1, class = "pd_diagram"),
                   structure(list(pairs = 1), class = "persistence"))) {
    expect_refusal(as_pd_diagram(bad), "`x`")
  }
})

test_that("another class's own method is used wherever a diagram is taken", {
  registerS3method("as_pd_diagram", "one_bar", function(x, ...) as_pd_diagram(cbind(0, x[[1]])))
  expect_equal(pd_distance(structure(list(2), class = "one_bar"), cbind(0, 3)), 1)
})

test_that("every class that TDA ends at diagLimit is essential", {
  for (pair in foreign$tda_filtrations) {
    never_die <- is.infinite(as_pd_diagram(pair$infinite)$death)
    expect_true(sum(never_die) > 1 && !all(never_die))
    expect_equal(as_pd_diagram(pair$limited)$essential, never_die)
  }
  on_grid <- as_pd_diagram(foreign$tda_limited_image)
  expect_equal(on_grid$death[on_grid$essential], 2)
})

test_that("a list of one matrix a dimension is one diagram, where one is wanted", {
  parts <- list(cbind(0, c(1, Inf)), matrix(0, 0, 2), cbind(1, 1.5))
  expected <- as_pd_diagram(cbind(c(0, 0, 2), do.call(rbind, parts)))
  expect_identical(as_pd_diagram(parts), expected)
  expect_identical(as_pd_diagram(list(H0 = parts[[1]], H2 = parts[[3]])), expected)
  expect_equal(c(pd_distance(list(parts, expected), dimension = 2)), 0)
  expect_length(pd_distance(parts), 3)
  for (diagrams in list(rep(parts, 2), list(a = parts[[1]], b = parts[[3]]), list())) {
    expect_refusal(as_pd_diagram(diagrams), "a persistence diagram")
  }
})

test_that("the largest double or float is infinity, however it was rounded", {
  for (never in c(.Machine$double.xmax, 1.79769e308, 1.797e308, 3.4028235e38, 3.4e38)) {
    for (sign in c(1, -1)) {
      pairs <- sign * cbind(birth = 1:2, death = c(never, 5))
      for (x in list(pairs, cbind(0, pairs), as.data.frame(pairs), list(pairs))) {
        expect_identical(as_pd_diagram(x), as_pd_diagram(sign * cbind(1:2, c(Inf, 5))))
      }
    }
  }
  expect_equal(as_pd_diagram(cbind(0, c(1e39, 1e308)))$death, c(1e39, 1e308))
})

test_that("the recipe for TDA's landscape gives rising levels in either direction", {
  levels <- seq(0, 5, 0.5)
  expected <- sapply(1:3, function(k) slow_landscape(c(0, 1), c(2, 5), levels, k))
  for (superlevel in c(FALSE, TRUE)) {
    d <- as_pd_diagram(data.frame(dimension = 1, birth = c(0, 1), death = c(2, 5)), superlevel)
    curves <- pd_curves(d, "landscape", dimension = 1, levels = levels)
    expect_equal(c(stats::xtabs(value ~ level + layer, curves)), c(expected))
  }
})
