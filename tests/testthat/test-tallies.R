# Each group's excess of mass in each cell, for the observed labels and then for each draw. With two
# groups only the first has columns, and they count rows.
dealt_counts <- function(design, cells, draws) {
  statistic <- list(kind = "scores", on = "cells", scale = rep(1, cells$count))
  support <- dense_support(diag(cells$count), gl(1, cells$count))
  experiment <- new_experiment(design, list(cells = support), list(z = statistic), cells)
  run_test(experiment, draws)$z$z
}

test_that("tallied rows give the observed contrasts of the rows, under every design", {
  expect_property(function() {
    design <- varied_design(1200)
    if (runif(1) < 0.3) design <- new_design(rep(1:2, 600), rep(1:12, 100), NULL, design$weights)
    cells <- list(cell = sample(rep_len(1:5, 1200)), count = 5L)
    tallied <- tally_rows(design, cells, no_draws())
    all.equal(dealt_counts(tallied$design, tallied$cells, no_draws()),
              dealt_counts(design, cells, no_draws()), tolerance = 1e-4)
  })
})

test_that("subjects' tallied rows give each shuffle the contrasts of the rows", {
  set.seed(1)
  design <- new_design(rep(1:2, 600), rep(1:12, 100), NULL, runif(1200))
  cells <- list(cell = sample(5L, 1200, TRUE), count = 5L)
  draws <- random_draws("shuffle", 40, 1)
  tallied <- tally_rows(design, cells, draws)
  expect_length(tallied$design$unit, 60)
  expect_equal(dealt_counts(tallied$design, tallied$cells, draws),
               dealt_counts(design, cells, draws), tolerance = 1e-4)
})

test_that("a dealt count is hypergeometric, for small and large cells and groups", {
  for (case in list(c(3, 400, 9), c(150, 400, 200), c(398, 400, 130), c(4e4, 1e5, 3e4))) {
    marked <- case[1]
    total <- case[2]
    drawn <- case[3]
    design <- new_design(rep(1:2, c(marked, total - marked)))
    cells <- list(cell = rep(1:2, c(drawn, total - drawn)), count = 2L)
    draws <- random_draws("shuffle", 20000, 1)
    tallied <- tally_rows(design, cells, draws)
    expect_lte(length(tallied$design$tally), 4)
    counts <- dealt_counts(tallied$design, tallied$cells, draws)[, 1] + marked * drawn / total
    expect_equal(counts[1], min(marked, drawn), tolerance = 1e-6)
    expect_lt(max(abs(counts - round(counts))), 0.01)
    below <- phyper(0:drawn, marked, total - marked, drawn)
    # Kolmogorov's distance passes this one time in a thousand.
    expect_lt(max(abs(ecdf(round(counts[-1]))(0:drawn) - below)), 1.95 / sqrt(20000))
  }
})

test_that("tallies of several groups and strata are dealt as their rows are shuffled", {
  set.seed(1)
  stratum <- rep(1:2, c(500, 900))
  design <- new_design(sample(3, 1400, TRUE, c(1, 3, 6)), NULL, stratum)
  cells <- list(cell = pmin(sample(3L, 1400, TRUE) + (stratum == 2), 4L), count = 4L)
  draws <- random_draws("shuffle", 8000, 1)
  tallied <- tally_rows(design, cells, draws)
  expect_equal(sum(tallied$design$tally), 1400)
  dealt <- dealt_counts(tallied$design, tallied$cells, draws)
  shuffled <- dealt_counts(design, cells, draws)
  expect_equal(cov(dealt), cov(shuffled), tolerance = 0.06)
  expect_lt(max(abs(colMeans(dealt[-1, ])) / sqrt(diag(cov(shuffled)) / 8000 + 1e-9)), 4)
  expect_identical(with_threads(1, dealt_counts(tallied$design, tallied$cells, draws)), dealt)
})

test_that("listed labellings keep their rows", {
  design <- new_design(rep(1:2, c(1, 300)))
  cells <- list(cell = rep(1L, 301), count = 1L)
  expect_identical(tally_rows(design, cells, permutation_draws(design, 999, 1))$design, design)
})
