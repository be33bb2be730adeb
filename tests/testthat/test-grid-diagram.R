test_that("diagrams equal those that TDA, GUDHI and ripserr returned", {
  for (case in readRDS(test_path("fixtures", "grid-peers.rds"))) {
    expect_identical(grid_pairs(case$values), case$tda_superlevel)
    expect_identical(grid_pairs(case$values, superlevel = FALSE), case$tda_sublevel)
    cubical <- grid_pairs(case$values, superlevel = FALSE, complex = "cubical")
    expect_identical(cubical, case$gudhi)
    if (!is.null(case$ripserr)) expect_identical(cubical, case$ripserr)
  }
})

agrees_with_twin <- function(size) {
  values <- random_grid(size)
  superlevel <- runif(1) < 0.5
  complex <- random_complex()
  expected <- twin_grid_diagram(values, superlevel, complex)
  agrees <- TRUE
  for_each_simd(function() {
    agrees <<- agrees && identical(grid_pairs(values, superlevel, complex = complex), expected)
  })
  agrees
}

test_that("diagrams equal the reduction of the whole boundary matrix", {
  expect_property(function() agrees_with_twin(random_size(1)), 30)
  expect_property(function() agrees_with_twin(random_size(2)), 100)
  expect_property(function() agrees_with_twin(random_size(3)), 80)
  expect_property(function() agrees_with_twin(c(19, 14)), 15)
  expect_property(function() agrees_with_twin(c(7, 6, 6)), 15)
})

test_that("each pair is born and dies at nodes that hold its values, longest first", {
  expect_property(function() {
    values <- random_grid(random_size())
    superlevel <- runif(1) < 0.5
    diagram <- grid_diagram(values, superlevel, complex = random_complex())
    span <- (diagram$death - diagram$birth) * if (superlevel) -1 else 1
    all(values_at(values, diagram, "birth_") == diagram$birth,
        values_at(values, diagram, "death_") == diagram$death, span[-1] > 0,
        order(diagram$dimension, -span) == seq_along(span),
        diagram$essential == (seq_along(span) == 1), span[1] == diff(range(values)))
  }, 100)
})

test_that("max_dimension leaves the lower dimensions as they are", {
  expect_property(function() {
    values <- random_grid(random_size())
    complex <- random_complex()
    most <- sample(0:3, 1)
    whole <- grid_pairs(values, complex = complex)
    identical(grid_pairs(values, max_dimension = most, complex = complex),
              whole[whole[, 1] <= most, , drop = FALSE])
  })
  expect_identical(grid_diagram(volcano, max_dimension = Inf), grid_diagram(volcano))
})

test_that("swapping axes, negating and scaling move the pairs as they should", {
  expect_property(function() {
    rank <- sample(2:3, 1)
    values <- random_grid(random_size(rank, c(0, 60, 16)[rank]))
    complex <- random_complex()
    pairs <- grid_pairs(values, complex = complex)
    scale <- 2^sample(-900:900, 1)
    swapped <- grid_diagram(-scale * aperm(values, sample(rank)), FALSE, complex = complex)
    identical(pairs, with(swapped, sorted_pairs(dimension, -birth / scale, -death / scale)))
  }, 100)
})

test_that("a diagram moves no further than its values do", {
  expect_property(function() {
    values <- random_grid(random_size())
    moved <- values + runif(length(values), -1, 1) * 10^runif(1, -3, 0)
    complex <- random_complex()
    distances <- pd_distance(
      grid_diagram(values, complex = complex), grid_diagram(moved, complex = complex),
      method = "bottleneck", dimension = seq_along(dim(values)) - 1
    )
    all(distances <= max(abs(values - moved)))
  })
})

test_that("large grids have the Euler characteristic of their cubes, with any threads", {
  withr::local_seed(1)
  euler <- function(inside, axis = 3) {
    if (axis == 0) {
      return(sum(inside))
    }
    rolled <- aperm(inside, c(2, 3, 1))
    edges <- rolled[-1, , , drop = FALSE] & rolled[-nrow(rolled), , , drop = FALSE]
    euler(rolled, axis - 1) - euler(edges, axis - 1)
  }
  for (size in list(c(3e5, 1, 1), c(701, 450, 1), c(2, 1e5, 1), c(70, 61, 64), c(3, 3, 3e4))) {
    values <- array(runif(prod(size)), size)
    diagram <- with_threads(2, grid_diagram(values, complex = "cubical"))
    expect_identical(diagram, with_threads(1, grid_diagram(values, complex = "cubical")))
    for (level in c(0.2, 0.5, 0.8)) {
      alive <- diagram$dimension[diagram$birth >= level & diagram$death < level]
      expect_equal(sum((-1)^alive), euler(values >= level))
    }
  }
})

test_that("large grids give one diagram under any vector code, and when transposed", {
  withr::local_seed(1)
  for (size in list(c(333, 290), c(4e4, 3), c(44, 51, 48))) {
    values <- array(sample(20, prod(size), TRUE), size)
    expected <- grid_diagram(values)
    for_each_simd(function() expect_identical(grid_diagram(values), expected))
    expect_identical(grid_pairs(aperm(values)), grid_pairs(values))
  }
})

test_that("known shapes have their known features, in the right places", {
  steps <- seq(-2, 2, by = 0.1)
  at <- expand.grid(x = steps, y = steps, z = steps)
  torus <- array((sqrt(at$x^2 + at$y^2) - 1.2)^2 + at$z^2, rep(length(steps), 3))
  for (complex in c("triangulated", "cubical")) {
    surface <- grid_diagram(torus > 0.1 & torus < 0.4, complex = complex)
    expect_identical(surface$dimension, c(0L, 1L, 1L, 2L))
  }
  peaks <- matrix(0, 4, 7)
  peaks[2, 6] <- 5
  peaks[4, 1] <- 3
  expect_identical(
    as.list(grid_diagram(peaks))[c("birth", "birth_x", "birth_y")],
    list(birth = c(5, 3), birth_x = c(2L, 4L), birth_y = c(6L, 1L))
  )
})

test_that("a path as long as the grid is followed to its end", {
  maze <- matrix(0, 301, 301)
  for (column in seq(1, 301, by = 2)) {
    rows <- if (column %% 4 == 1) 1:301 else 301:1
    maze[rows, column] <- 400 * column + 1:301
    if (column < 301) maze[rows[301], column + 1] <- 400 * column + 302
  }
  maze[1, 1] <- 1e6
  expect_identical(grid_pairs(maze, complex = "cubical"),
                   rbind(c(0, max(maze[, 301]), 402), c(0, 1e6, 0)))
})

test_that("a large grid can be interrupted", {
  skip_on_cran()
  values <- array(withr::with_seed(1, runif(2^22)), c(256, 128, 128))
  expect_error(local({
    on.exit(setTimeLimit())
    setTimeLimit(elapsed = 0.05, transient = TRUE)
    grid_diagram(values)
  }), "time limit")
})

test_that("one node, flat grids and extreme values are handled", {
  for (size in list(1, c(1, 1), c(1, 1, 1), 70, c(9, 8), c(5, 4, 6))) {
    diagram <- grid_diagram(array(3, size))
    expect_identical(as.list(diagram)[1:4],
                     list(dimension = 0L, birth = 3, death = 3, essential = TRUE))
  }
  expect_identical(nrow(grid_diagram(c(0, -0, 0, -0, 0))), 1L)
  huge <- .Machine$double.xmax
  extremes <- grid_diagram(c(huge, -huge, huge, 0, 5e-324, 0))
  expect_identical(extremes$birth, c(huge, huge, 5e-324))
  expect_identical(extremes$death, c(-huge, -huge, 0))
})

test_that("dust is measured against the largest absolute value", {
  births <- function(values, dust) {
    filtration <- new_filtration(1, TRUE, NULL, "cubical", dust)
    image <- list(values = values, axes = list(x = length(values)))
    .Call(C_grid_diagrams, list(image), filtration)[[1]]$birth
  }
  expect_identical(births(c(8, 0, 2, 0, 3), 0.25), c(8, 3))
  expect_identical(births(c(8, 0, 2, 0, 3) - 8, 0.25), c(0, -5))
  expect_identical(births(c(8, 0, 2, 0, 3), 2), 8)
})

test_that("every kind of input gives the diagram of its numbers", {
  expected <- grid_diagram(volcano)
  expect_s3_class(expected, c("pd_diagram", "data.frame"), exact = TRUE)
  expect_named(expected, c("dimension", "birth", "death", "essential",
                           "birth_x", "birth_y", "death_x", "death_y"))
  expect_true(attr(expected, "superlevel"))
  expect_false(attr(grid_diagram(volcano, FALSE), "superlevel"))
  expect_identical(grid_diagram(array(as.integer(volcano), dim(volcano))), expected)
  expect_identical(grid_diagram(as.data.frame(volcano)), expected)
  expect_identical(grid_diagram(data.frame(a = volcano[, 1], b = I(volcano[, -1]))), expected)
  expect_identical(grid_diagram(volcano > 170), grid_diagram((volcano > 170) + 0))
  expect_identical(grid_diagram(lynx), grid_diagram(as.vector(lynx)))
  expect_identical(grid_diagram(table(c(1, 1, 2, 3, 3, 3))), grid_diagram(c(2, 1, 3)))
})

test_that("the axes of a pd_grid name and place the pairs", {
  axes <- list(`{north}` = 10L * seq_len(nrow(volcano)), east = seq_len(ncol(volcano)) / 4)
  grid <- structure(list(values = volcano, axes = axes), class = "pd_grid")
  diagram <- grid_diagram(grid)
  expect_identical(diagram[["birth_{north}"]], 10 * grid_diagram(volcano)$birth_x)
  expect_identical(diagram$death_east, grid_diagram(volcano)$death_y / 4)
  grid$axes <- rev(axes)
  expect_refusal(grid_diagram(grid), "axes.*must be a named list")
  grid$axes <- unname(axes)
  expect_refusal(grid_diagram(grid), "axes.*must be a named list")
})

test_that("bad input is refused", {
  expect_refusal(grid_diagram(numeric()), "`values` is empty")
  expect_refusal(grid_diagram(matrix(0, 3, 0)), "`values` is empty")
  expect_refusal(grid_diagram(data.frame()), "`values` is empty")
  for (values in list(NULL, "a", factor(1:3), Sys.Date(), 1i)) {
    expect_refusal(grid_diagram(values), "`values` must be a numeric")
  }
  expect_refusal(grid_diagram(iris), "Species.* is not numeric")
  expect_refusal(grid_diagram(array(0, rep(2, 4))), "at most three dimensions, not 4")
  expect_refusal(grid_diagram(seq_len(2^27 + 1)), "134,217,729 nodes")
  expect_refusal(grid_diagram(seq_len(2^40)), "the limit is")
  expect_refusal(grid_diagram(1, superlevel = NA), "`superlevel`")
  expect_refusal(grid_diagram(1, complex = "rips"), "`complex`")
  for (most in list(-1, 0.5, NaN, 0:1, "1")) {
    expect_refusal(grid_diagram(1, max_dimension = most), "`max_dimension`")
  }
})

test_that("a long line has the pairs of a strip that repeats it, under any vector code", {
  expect_property(function() {
    count <- sample(c(60:70, 127:130, 2040:2050, 9000), 1)
    steps <- seq_len(count)
    values <- switch(sample(4, 1), random_grid(count), cumsum(rnorm(count)),
                     (-1)^steps * abs(steps - sample(count, 1)),
                     sample(c(-Inf, 1:3, Inf), count, TRUE))
    superlevel <- runif(1) < 0.5
    expected <- grid_pairs(cbind(values, values), superlevel)
    agrees <- TRUE
    for_each_simd(function() {
      agrees <<- agrees && identical(grid_pairs(values, superlevel), expected)
    })
    agrees
  }, 100)
})

test_that("a single missing value is noticed at any place, under any vector code", {
  withr::local_seed(1)
  signal <- runif(71)
  for_each_simd(function() {
    parts <- vapply(2:70, function(i) sum(grid_diagram(replace(signal, i, NA))$essential), 0L)
    expect_equal(parts, rep(2L, 69))
  })
})

test_that("many pairs come longest first, however their lengths are spread", {
  withr::local_seed(1)
  teeth <- 40000
  laws <- list(even = runif(teeth), tied = sample(5, teeth, TRUE),
               many_scales = 10^runif(teeth, -300, 300))
  for (depth in laws) {
    # Each trough between two zeros is a pair as long as it is deep, but for the deepest.
    comb <- c(0, rbind(-depth, 0))
    diagram <- grid_diagram(comb, superlevel = FALSE)
    expect_equal(diagram$birth, sort(-depth), tolerance = 0)
    expect_equal(comb[diagram$birth_x], diagram$birth, tolerance = 0)
    expect_equal(comb[diagram$death_x], numeric(teeth), tolerance = 0)
    expect_setequal(diagram$birth_x, 2L * seq_len(teeth))
    expect_identical(grid_diagram(list(comb, 1), superlevel = FALSE)[[1]], diagram)
  }
})
