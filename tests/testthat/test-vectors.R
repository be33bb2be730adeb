# A diagram's vector from the definitions, on the grid that pd_vectors() reports.
slow_vector <- function(bars, grid) {
  bars <- bars[bars[, 1] != bars[, 2], , drop = FALSE]
  birth <- bars[, 1]
  lifetime <- abs(bars[, 2] - birth)
  weight <- lifetime^grid$power
  switch(
    grid$type,
    betti = slow_betti(birth, bars[, 2], grid$levels),
    landscape = unlist(lapply(seq_len(grid$layers), slow_landscape, birth = birth,
                              death = bars[, 2], levels = grid$levels)),
    silhouette = vapply(grid$levels, function(level) {
      weighted.mean(pmax(0, lifetime / 2 - abs(level - rowMeans(bars))), weight)
    }, 0),
    image = c(outer(grid$levels, birth, dnorm, grid$bandwidth[1]) %*%
                (weight * outer(lifetime, grid$lifetimes, dnorm, grid$bandwidth[2])))
  )
}

test_that("every vector equals its definition, in either direction", {
  expect_property(cases = 200, function() {
    type <- sample(summary_types, 1)
    image <- type == "image"
    bars <- random_bars(infinite = type == "betti")
    limits <- if (runif(1) < 0.5) cbind(runif(2, -4, 4), if (image) runif(2, 0, 4))
    found <- pd_vectors(bars, type, resolution = sample(2:30, 1 + image), limits = limits,
                        layers = sample(4, 1), power = sample(c(0, 1, 2.5), 1),
                        bandwidth = if (runif(1) < 0.5) 10^runif(2, -1.5, 1))
    expected <- slow_vector(bars, attr(found, "grid")$H0)
    max(abs(found - expected)) <= 1e-10 * max(expected, 1e-3)
  })
})

test_that("columns are named, and the grid covers the pairs", {
  diagrams <- grid_diagram(list(a = volcano, b = volcano[1:50, ]))
  found <- pd_vectors(diagrams, resolution = 4, layers = 2)
  expect_identical(dimnames(found[, c(1, 6, 16)]),
                   list(c("a", "b"), c("H0_landscape1_1", "H0_landscape2_2", "H1_landscape2_4")))
  expect_identical(attr(found, "grid")$H0$levels, 195 - (1:4 - 0.5) * 101 / 4)
  image <- pd_vectors(diagrams, "image", dimension = 1, resolution = 2:3)
  expect_identical(colnames(image)[c(2, 5)], c("H1_image_2_1", "H1_image_1_3"))
  for (type in summary_types) {
    expect_identical(c(pd_vectors(grid_diagram(-volcano, FALSE, complex = "cubical"), type)),
                     c(pd_vectors(grid_diagram(volcano, complex = "cubical"), type)))
  }
})

test_that("like reuses a grid, so that a diagram's row owes nothing to the others", {
  set.seed(1)
  diagrams <- grid_diagram(replicate(300, matrix(rnorm(400), 20), simplify = FALSE))
  for (type in summary_types) {
    train <- with_threads(2, pd_vectors(diagrams, type, power = 2, essential = FALSE))
    test <- with_threads(1, pd_vectors(c(diagrams[3:4], list(grid_diagram(volcano))), like = train))
    expect_identical(test[1:2, ], train[3:4, ])
    expect_identical(attr(test, "grid"), attr(train, "grid"))
  }
  expect_refusal(pd_vectors(diagrams, like = train[1:2, ]), "whole result")
  expect_refusal(pd_vectors(diagrams, "betti", like = train), "`type` cannot be given")
  expect_refusal(pd_vectors(cbind(0, 1), like = train), "sublevel")
  expect_refusal(pd_vectors(grid_diagram(volcano, max_dimension = 0), like = train), "unknown")
})

test_that("empty, infinite and mixed diagrams are settled or refused", {
  none <- matrix(numeric(), 0, 2)
  ray <- cbind(c(0, 1), c(Inf, 2))
  for (type in summary_types) expect_true(all(pd_vectors(list(none, cbind(0, 1)), type)[1, ] == 0))
  expect_identical(c(pd_vectors(ray, resolution = 2, layers = 1)), c(0.5, 1.5))
  expect_refusal(pd_vectors(list(none, ray), "image"), "Diagram 2.*infinite")
  expect_identical(pd_vectors(ray, "silhouette", essential = FALSE)[1, ],
                   pd_vectors(cbind(1, 2), "silhouette")[1, ])
  expect_refusal(pd_vectors(cbind(-Inf, Inf)), "infinite")
  expect_refusal(pd_vectors(list(none)), "`dimension` must be given")
  expect_refusal(pd_vectors(list()), "empty")
  expect_refusal(pd_vectors(list(cbind(0, 1), cbind(1, 0))), "sublevel")
  expect_refusal(pd_vectors(ray, limits = c(1, 1)), "too narrow")
  expect_refusal(pd_vectors(ray, "image", limits = 0:1), "`limits` must be 4")
  expect_refusal(pd_vectors(ray, "image", resolution = 1), "resolution")
  expect_error(pd_vectors(ray, resolution = 1e9), class = "pdcompare_limit_error")
})
