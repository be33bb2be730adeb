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

test_that("the entries for pooled rows and experiments refuse arguments of the wrong shape", {
  x <- matrix(sin(1:12), 6)
  design <- new_design(rep(1:2, 3))
  cells <- row_cells(6L)
  sparse <- sparse_support(list(size = 2L, cell = c(1L, 7L), weight = c(1, 1)))
  lattice <- binned_lattice(cbind(0:1, 0:1), 1)
  filtration <- new_filtration(2, TRUE, NULL, "triangulated", call = NULL)
  contrasts <- function(support, with = design, on = cells) {
    test_contrasts(list(nodes = support), with, on, no_draws())
  }
  statistic <- function(...) observe(new_experiment(design, list(), list(list(...))))
  energy <- energy_support(as.matrix(dist(x)))
  expect_gt(contrasts(energy)$nodes$form, 0)
  calls <- alist(
    take_rows(x, 7L), take_rows(x, 0L), take_rows(x, NA_integer_), row_order(x, c(1, 2)),
    sums_by(x, 1:5), sums_by(x, 1:6, count = 5L), sums_by(x, 1:6, c(1, 2)),
    sums_by(x, 1:6, pairs = cbind(1L, 3L)), map_columns(x, x[1:2, ], group = rep(3L, 6)),
    choose_rows(1:3, c(1, 1)), node_sums(sparse, x),
    .Call(C_stack_tables, list(x, t(x))), .Call(C_count_below, x, t(x)),
    .Call(C_bin_columns, x, list(0)), .Call(C_cell_distances, matrix(1:4, 2)),
    .Call(C_neighbourhoods, x, rep(1, 6), 2), .Call(C_neighbourhoods, diag(6), rep(1, 5), 2),
    .Call(C_footprint, x, lattice, 1, 0), .Call(C_fit_turns, x, diag(3), lattice, x),
    .Call(C_lies_outside, x[, 1, drop = FALSE], lattice),
    .Call(C_kde_grid, x, NULL, replace(lattice, "size", list(c(0, 0)))),
    with_scales(sparse, design, cells), with_scales(dense_support(x[-1, ]), design, cells),
    with_scales(dense_support(x), design, row_cells(5L)),
    contrasts(sparse), contrasts(dense_support(x)), contrasts(energy_support(diag(5))),
    contrasts(c(dense_support(x), scale = 1)),
    contrasts(energy, replace(design, "weights", 1)),
    contrasts(energy, replace(design, "stratum_size", 5L)),
    contrasts(energy, replace(design, "groups", 1L)),
    contrasts(energy, on = list(cell = 2:7, count = 6L)),
    observed_density(design, binned_support(x[-1, ], lattice, filtration, 2L), cells),
    statistic(kind = "welch", values = x[-1, ], weights = rep(1, 6)),
    statistic(kind = "welch", values = x, weights = 1),
    statistic(kind = "loss", costs = c(1, 2))
  )
  for (call in calls) {
    expect_error(eval(call), class = "pdcompare_internal_error", label = deparse1(call))
  }
})
