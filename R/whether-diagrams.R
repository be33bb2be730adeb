# The diagrams' part in the overall test: their distances, and the paper's RST fits.

# Bandwidths, as multiples of Scott's, for one to three columns. RST takes the first of its own at
# which diagrams have enough points for every one of `rst_trials` shuffles to be fitted.
distance_scales <- list(c(1, 0.5), c(1, 0.5), 1)
rst_scales <- 2^(-(1:7) / 2)
rst_trials <- 16L
rst_k <- 3L

# A finer grid than this, for one to three columns, would cost more than the rest of the test.
most_test_nodes <- c(2^11, 2^14, 2^15)

# The `supports` and `statistics` of the diagrams, with each statistic's `scale`, and the `view`
# whose `cells` and `design` they take: the first that a grid can hold. NULL if there is none.
# Without a `pilot`, RST is left out.
plan_diagram_test <- function(outlook, filtration, pilot) {
  if (isTRUE(outlook$fixed)) {
    return(if (!is.null(outlook$exact)) plan_exact_test(outlook$exact))
  }
  view <- Find(function(name) ncol(outlook$views[[name]]$cells$centres) <= max_grid_columns,
               names(outlook$views))
  cells <- outlook$views[[view]]$cells
  design <- outlook$views[[view]]$design
  scale <- distance_scales[[ncol(cells$centres)]]
  supports <- lapply(scale, test_grid, cells, design, filtration)
  names(supports) <- paste0("grid", seq_along(scale))
  statistics <- Map(distance_statistic, names(supports), lapply(supports, held_dimensions))
  fitted <- if (!is.null(pilot)) rst_grid(cells, design, filtration, pilot)
  if (!is.null(fitted)) {
    on <- c(names(supports)[scale == fitted$scale], "fitted")[1L]
    if (on == "fitted") supports$fitted <- fitted$support
    statistics$rst <- rst_statistic(on, rough = TRUE)
  }
  list(view = view, cells = cells, design = design, supports = supports, statistics = statistics,
       scale = c(scale, fitted$scale))
}

plan_exact_test <- function(support) {
  statistics <- list(distances = distance_statistic("exact", held_dimensions(support)),
                     rst = rst_statistic("exact"))
  list(view = "all", supports = list(exact = support), scale = c(NA, NA), statistics = statistics)
}

test_grid <- function(scale, cells, design, filtration) {
  ranges <- clip_farthest(.Call(C_column_ranges, cells$centres))
  bandwidth <- scale * scott_factor(cells$count / design$groups, ncol(ranges))
  binned_support(cells$centres, binned_lattice(ranges, bandwidth), filtration, design$groups)
}

rst_grid <- function(cells, design, filtration, pilot) {
  filtration$max_dimension <- 0L
  # An enumeration starts at the observed labels, so no part of it would ignore them.
  trials <- pilot
  if (!is_enumeration(pilot)) trials$columns <- pilot$columns[, seq_len(rst_trials)]
  statistics <- list(rst = rst_statistic("grid", rough = TRUE))
  for (scale in rst_scales) {
    support <- test_grid(scale, cells, design, filtration)
    if (prod(support$lattice$size) > most_test_nodes[ncol(cells$centres)]) break
    experiment <- new_experiment(design, list(grid = support), statistics, cells)
    if (mean(run_draws(experiment, trials)$rst$outcome != 0) < 1 / rst_trials) {
      return(list(support = support, scale = scale))
    }
  }
}

# A list of new_statistics(), from the `results` of the planned `diagrams`.
diagram_statistics <- function(diagrams, results, groups) {
  Map(function(name, scale) {
    result <- results[[name]]
    if (name == "rst") {
      return(new_statistics(largest_z(result, groups), "rst", paste0("theta", seq_len(rst_k)), 0L,
                            scale, diagrams$view))
    }
    count <- ncol(result$bottleneck)
    new_statistics(cbind(result$bottleneck, result$wasserstein), "diagrams",
                   rep(c("bottleneck", "wasserstein"), each = count), seq_len(count) - 1L, scale,
                   diagrams$view)
  }, names(diagrams$statistics), diagrams$scale[seq_along(diagrams$statistics)])
}

# The largest absolute z statistic of the paper between two groups, for each coefficient.
largest_z <- function(fits, groups) {
  z <- Reduce(pmax, utils::combn(groups, 2L, simplify = FALSE, function(pair) {
    theta <- theta_contrast(fits, rst_k, pair)
    abs(theta$difference) / sqrt(theta$variance)
  }))
  replace(z, is.nan(z), NA)
}

# Each group's RST fit in the test, or why it has none. NULL where the result's own diagrams are the
# ones to fit.
tested_fits <- function(outlook, diagrams) {
  if (isTRUE(outlook$fixed)) {
    return(NULL)
  }
  design <- diagrams$design
  if (is.null(diagrams$statistics$rst)) {
    return(rep(list(unname(rst_reasons[1L])), design$groups))
  }
  support <- diagrams$supports[[diagrams$statistics$rst$on]]
  values <- matrix(observed_density(design, support, diagrams$cells), ncol = design$groups)
  lapply(order(design$level), function(g) fit_or_reason(binned_diagram(values[, g], support)))
}

fit_or_reason <- function(...) {
  tryCatch(rst_fit(...), pdcompare_no_fit = function(e) e$reason)
}
