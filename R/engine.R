# The R side of the engine in src/engine, which runs every test, band and study.
#
# An experiment joins a design (design.R), named supports and named statistics (statistics.R).
# Supports and statistics are lists with a `kind`, which src/entry reads, and a statistic names its
# support as `on`. A support's `seconds` is a rough time for one replicate, from which batches
# choose their chunks and threads. A result has, for each statistic, a named list of matrices with a
# row for each replicate.

# As PD_LANES in C: this many replicates share the work of one.
pack_size <- 16L

# `cells` has the `cell` of each row and their `count`, for the supports that read masses.
new_experiment <- function(design, supports, statistics, cells = NULL) {
  on <- vapply(statistics, function(statistic) c(statistic$on, "")[1L], "")
  seconds <- unlist(lapply(c(supports, statistics), `[[`, "seconds"))
  shuffling <- min(3e-5, 6e-9 * length(design$group))
  list(design = design, cells = cells, supports = supports, statistics = statistics,
       on = match(on, names(supports), length(supports) + 1L),
       seconds = sum(seconds) + shuffling + 3e-10 * length(cells$cell))
}

run_experiment <- function(experiment, draws, label) {
  packs <- max(1, ceiling(ncol(draws$columns) / pack_size))
  bind_results(run_batches(packs, run_packs, experiment, draws,
                           seconds = pack_size * experiment$seconds, label = label))
}

run_packs <- function(packs, experiment, draws) {
  before <- pack_size * (packs[1L] - 1L)
  count <- min(pack_size * length(packs), ncol(draws$columns) - before)
  draws$columns <- draws$columns[, before + seq_len(count), drop = FALSE]
  if (packs[1L] > 1L) draws$observed_first <- FALSE
  run_draws(experiment, draws)
}

run_draws <- function(experiment, draws) .Call(C_run_experiment, experiment, draws)

observe <- function(experiment) run_draws(experiment, observed_draws(experiment$design))

# The observed results in row 1, and those of the draws below. The observed labels take a lane like
# any others, so that equal labellings tie exactly.
run_test <- function(experiment, draws, label = "Permuting") {
  if (!ncol(draws$columns)) {
    return(observe(experiment))
  }
  draws$columns <- cbind(draws$columns[, 1L], draws$columns)
  draws$observed_first <- TRUE
  run_experiment(experiment, draws, label)
}

bind_results <- function(results) {
  if (length(results) == 1L) {
    return(results[[1L]])
  }
  do.call(Map, c(function(...) Map(rbind, ...), results))
}
