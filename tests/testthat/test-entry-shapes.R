test_that("the compiled code refuses arguments of the wrong shape", {
  diagram <- as_pd_diagram(cbind(c(0, 1), c(2, 3)))
  short <- modifyList(unclass(diagram), list(death = 2))
  metric <- list(p = 2, norm = 2, dimension = 0L, essential = TRUE)
  filtration <- new_grid_settings(call = NULL)$filtration
  image <- list(values = runif(12), axes = list(x = 4L, y = 3L))
  grid <- c(new_summary("betti", 1), list(kind = 2L, dimension = 0L, levels = c(1, 2)))
  born_at <- function(node) c(image, list(pairs = list(dimension = 0L, birth = node, death = 0L)))
  expect_identical(.Call(C_summaries, list(diagram), grid, 0), rbind(c(2, 1)))
  expect_length(.Call(C_cycles, list(born_at(1L)), filtration)[[1]][[1]], 12)
  calls <- alist(
    .Call(C_distance, diagram, short, metric),
    .Call(C_distance, diagram, diagram, replace(metric, "dimension", 0)),
    .Call(C_distance_pairs, list(diagram, diagram), NULL, metric, c(1L, 2L), 0),
    .Call(C_matching, diagram, 1, metric, NULL),
    .Call(C_partners, diagram, list(short), metric, 0),
    .Call(C_new_diagram, list(), TRUE),
    .Call(C_ready_diagrams, 1),
    .Call(C_dimensions, list(short)),
    .Call(C_landscape, c(1, 2), 3, 1L),
    .Call(C_bar_ranges, list(short), grid),
    .Call(C_summaries, list(diagram), modifyList(grid, list(levels = c(2, 1))), 0),
    .Call(C_summaries, list(diagram), modifyList(grid, list(kind = 4L)), 0),
    .Call(C_grid_diagram, modifyList(image, list(values = 1:11)), filtration),
    .Call(C_grid_diagram, list(values = 1, axes = list(1L)), filtration),
    .Call(C_grid_diagram, image, list()),
    .Call(C_grid_diagrams, list(c(image, list(periodic = c(TRUE, TRUE)))), filtration),
    .Call(C_cycles, list(born_at(13L)), filtration),
    .Call(C_surrogates, image, filtration, runif(6), 0),
    .Call(C_rst_fit, short, 1L),
    .Call(C_rst_simulate, short, random_streams(1, 1), 1L, 1L),
    .Call(C_rst_neighbour_distances, c(0, 1), c(2, 3), 2L)
  )
  for (call in calls) {
    expect_error(eval(call), class = "pdcompare_internal_error", label = deparse1(call))
  }
})
