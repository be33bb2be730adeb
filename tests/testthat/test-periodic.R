test_that("periodic grids have the pairs of the reduced boundary matrix", {
  expect_property(cases = 150, function() {
    case <- random_torus_case()
    diagram <- do.call(grid_diagram, case)
    placed <- identical(values_at(case$values, diagram, "birth_"), diagram$birth) &&
      identical(values_at(case$values, diagram, "death_"), diagram$death)
    if (!placed) return("a place does not hold its value")
    all.equal(rising_pairs(diagram, case$superlevel), do.call(twin_periodic_pairs, case),
              tolerance = 0)
  })
})

test_that("rolling a periodic grid changes no pair", {
  expect_property(cases = 40, function() {
    rank <- sample(3, 1)
    size <- 2 * sample(c(200, 30, 9)[rank], rank, TRUE)
    complex <- random_complex()
    values <- random_grid(size)
    shifts <- sample(50, rank) * if (complex == "triangulated") 2 else 1
    places <- Map(function(n, by) (1:n + by - 1) %% n + 1, size, shifts)
    rolled <- do.call(`[`, c(list(values), places))
    pairs <- lapply(list(values, rolled), function(x) {
      rising_pairs(grid_diagram(x, complex = complex, periodic = TRUE), TRUE)
    })
    essential <- tabulate(pairs[[1]][pairs[[1]][, 3] == Inf, 1] + 1)
    identical(pairs[[1]], pairs[[2]]) && all(essential == choose(rank, 0:rank))
  })
})

test_that("periodic diagrams keep to max_dimension, lists, threads and vector code", {
  set.seed(1)
  grids <- replicate(3, array(runif(20^3), rep(20, 3)), simplify = FALSE)
  for (complex in grid_complexes) {
    whole <- with_threads(1, lapply(grids, grid_diagram, complex = complex, periodic = TRUE))
    expect_identical(with_threads(2, grid_diagram(grids, TRUE, NULL, complex, TRUE)), whole)
    for (top in 0:2) {
      part <- grid_diagram(grids[[1]], TRUE, top, complex, TRUE)
      expect_identical(part$birth, whole[[1]]$birth[whole[[1]]$dimension <= top])
      expect_identical(attr(part, "max_dimension"), top)
    }
  }
  for_each_simd(function() {
    expect_identical(grid_diagram(grids[[1]], complex = "pixels", periodic = TRUE), whole[[1]])
  })
})

test_that("axes of one node and infinite values mean the same on a periodic grid", {
  set.seed(1)
  plane <- matrix(runif(48), 6)
  flat <- grid_diagram(array(plane, c(6, 1, 8)), periodic = c(TRUE, FALSE, TRUE))
  expect_identical(flat$death, grid_diagram(plane, periodic = TRUE)$death)
  ring <- grid_diagram(c(Inf, 0, 2, -Inf, 3, 1), periodic = TRUE)
  expect_identical(c(ring$birth, ring$death), c(Inf, 3, 2, -Inf, 1, 0))
  expect_identical(grid_diagram(plane, periodic = c(FALSE, FALSE)), grid_diagram(plane))
})

test_that("a grid that cannot wrap is refused", {
  expect_refusal(grid_diagram(volcano, periodic = TRUE), "Axis 1.*odd number of nodes \\(87\\)")
  expect_refusal(grid_diagram(matrix(1:4), periodic = TRUE), "Axis 2.*one node")
  expect_refusal(grid_diagram(1:4, periodic = c(TRUE, TRUE)), "2 values.*1 axis")
  expect_refusal(grid_diagram(1:4, periodic = NA), "periodic")
  expect_refusal(grid_diagram(list(1:4, NA + 1:4), periodic = TRUE), "values\\[\\[2")
  expect_error(grid_diagram(seq_len(2^27), periodic = TRUE), class = "pdcompare_limit_error")
})
