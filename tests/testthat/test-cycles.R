# The cells of a complex that a loop or a surface is made of, modulo 2.
cells_of_cycle <- function(cycle, cells, complex) {
  at <- as.matrix(cycle[-(1:3)]) + if (complex == "pixels") 0.5 else 0
  key <- function(corners) toString(sort(unique(c(corners %*% 100^seq_len(ncol(corners))))))
  rows <- if (cycle$dimension[1] == 2) split(seq_len(nrow(at)), cycle$piece) else
    lapply(which(diff(cycle$piece) == 0), function(i) i + 0:1)
  alike <- which(cells$dimension == cycle$dimension[1])
  found <- alike[match(vapply(rows, function(i) key(at[i, , drop = FALSE]), ""),
                       vapply(cells$corners[alike], key, ""))]
  if (anyNA(found)) stop("a step is no cell of the complex")
  which(tabulate(found) %% 2 == 1)
}

# The nodes that are joined to `node` by edges that enter before `level`.
slow_component <- function(cells, height, node, level) {
  edges <- cells$nodes[cells$dimension <= 1 & !is.na(height) & height < level]
  repeat {
    grown <- unique(c(node, unlist(Filter(function(nodes) any(nodes %in% node), edges))))
    if (length(grown) == length(node)) return(node)
    node <- grown
  }
}

check_cycle <- function(cycle, pair, case, cells, height) {
  sign <- if (case$superlevel) -1 else 1
  death <- if (pair$essential) Inf else sign * pair$death
  size <- dim(case$values)
  if (pair$dimension == 0) {
    number <- array(seq_along(case$values), size)
    present <- which(sign * case$values < death)
    cells$nodes <- lapply(cells$nodes, intersect, present)
    expected <- slow_component(cells, height, number[places_of(pair, "birth_")], death)
    return(identical(sort(c(number[as.matrix(cycle[-(1:3)])])), as.integer(sort(expected))))
  }
  chain <- cells_of_cycle(cycle, cells, case$complex)
  bounds_at <- twin_bounding_level(cells, height, chain)
  exact <- pair$dimension == length(size) - 1
  all(tabulate(unlist(cells$faces[chain])) %% 2 == 0) && max(height[chain]) == sign * pair$birth &&
    if (exact) bounds_at == death else bounds_at >= death
}

test_that("each cycle is a cycle, is born with its pair, and does not bound before it dies", {
  expect_property(cases = 70, function() {
    case <- random_torus_case(shortest = 3, wraps = runif(1) < 0.5)
    if (runif(1) < 0.5) case$values[] <- case$values + rnorm(length(case$values))
    diagram <- do.call(grid_diagram, case)
    pairs <- diagram[diagram$dimension < 2 | !diagram$essential, ]
    if (all(pairs$birth == pairs$death)) return(TRUE)
    cycles <- pd_cycles(case$values, pairs, complex = case$complex, periodic = case$periodic)
    cells <- twin_torus(dim(case$values), case$periodic, case$complex)
    height <- twin_heights(cells, case$values, case$superlevel, case$complex)
    sound <- vapply(seq_len(nrow(pairs)), function(i) {
      check_cycle(as.data.frame(cycles)[cycles$pair == i, ], pairs[i, ], case, cells, height)
    }, NA)
    if (all(sound)) TRUE else paste("row", which(!sound))
  })
})

test_that("every pair of a rough volume gets a closed cycle of its own", {
  set.seed(1)
  values <- array(sample(50, 14^3, TRUE), rep(14, 3))
  for (complex in grid_complexes) {
    pairs <- grid_diagram(values, complex = complex)
    cycles <- pd_cycles(values, pairs, complex = complex)
    expect_identical(unique(cycles$pair), seq_len(nrow(pairs)))
    paths <- cycles[cycles$dimension > 0, ]
    node <- paste(paths$x, paths$y, paths$z)
    piece <- paste(paths$pair, paths$piece)
    expect_identical(node[!duplicated(piece)], node[!duplicated(piece, fromLast = TRUE)])
    expect_false(anyDuplicated(lapply(split(node, paths$pair), sort)) > 0)
  }
})

test_that("a density's ring and shell are found in the data's own units", {
  set.seed(1)
  ring <- setNames(as.data.frame(sample_circles(2000, noise = 0.05)), c("east", "north"))
  loop <- subset(kde_diagram(ring, 0.2), dimension == 1)[1, ]
  cycle <- pd_cycles(kde_grid(ring, 0.2), loop)
  expect_named(cycle, c("pair", "dimension", "piece", "east", "north"))
  expect_true(all(abs(sqrt(cycle$east^2 + cycle$north^2) - 1) < 0.3))
  expect_identical(pd_cycles(kde_grid(ring, 0.2), loop[1:4]), cycle)

  shell <- matrix(rnorm(9000), ncol = 3)
  shell <- kde_grid(shell / sqrt(rowSums(shell^2)), 0.25)
  surface <- pd_cycles(shell, subset(grid_diagram(shell), dimension == 2)[1, ])
  expect_true(all(abs(sqrt(rowSums(surface[4:6]^2)) - 1) < 0.4))
})

test_that("lists, flat axes and empty choices work", {
  grids <- list(a = volcano, b = t(volcano))
  diagrams <- grid_diagram(grids)
  expect_identical(with_threads(2, pd_cycles(grids, diagrams)), Map(pd_cycles, grids, diagrams))
  flat <- array(volcano, c(87, 1, 61))
  cycles <- pd_cycles(flat, grid_diagram(flat))
  expect_identical(cycles$z, pd_cycles(volcano, diagrams$a)$y)
  expect_identical(unique(cycles$y), 1L)
  expect_identical(nrow(pd_cycles(volcano, diagrams$a[0, ])), 0L)
  expect_identical(pd_cycles(7, grid_diagram(7))$x, 1L)
})

test_that("lines() draws outlines, paths and bars", {
  expect_identical(nrow(outline(list(c(2L, 3L), c(1L, 1L)), list(1:3, 1:2))), 6L)
  steps <- path_steps(list(c(1, 2, 3, 4, 1), rep(2, 5)), rep(1L, 5), list(1:4, 1:4), c(TRUE, FALSE))
  expect_identical(steps[, 3], c(2, 3, 4))
  expect_identical(unname(level_bar(2L, 1:3, 7)), rbind(c(1.5, 7, 2.5, 7)))
  withr::local_pdf(NULL)
  plot(1:2)
  for (values in list(lynx, volcano, array(sin(1:216), c(6, 6, 6)))) {
    cycles <- pd_cycles(values, grid_diagram(values))
    expect_identical(lines(cycles, col = 1:2, lty = 2), cycles)
  }
  expect_refusal(lines(cycles[1:3]), "lost")
})

test_that("pairs that are not the grid's, or that have no cycle, are refused", {
  diagram <- grid_diagram(volcano)
  expect_refusal(pd_cycles(volcano + 1, diagram), "Row 1 of `pairs` is not a pair")
  expect_refusal(pd_cycles(volcano, diagram, superlevel = TRUE), "unknown")
  expect_refusal(pd_cycles(list(volcano), diagram), "a diagram for each grid")
  expect_refusal(pd_cycles(list(), list()), "empty")
  expect_refusal(pd_cycles(NA * volcano, diagram), "missing")
  expect_refusal(pd_cycles(list(volcano, volcano), list(diagram, grid_diagram(volcano, FALSE))),
                 "sublevel")
  torus <- grid_diagram(volcano, complex = "cubical", periodic = TRUE)
  expect_refusal(pd_cycles(volcano, torus, complex = "cubical", periodic = TRUE), "no cycle")
})
