#' Run the paper's simulation study, or your own
#'
#' For each example and sample size, draws many pairs of samples and compares each pair's density
#' diagrams by the two distances and by the RST z-tests. With its defaults this is the whole of the
#' paper's Tables A.1 to A.4; [reproduced_tables] holds such a run.
#'
#' The table follows the paper's conventions: its Wasserstein columns are the **square** of the
#' order-2 distance, and the essential class counts in the distances but not in the RST fit.
#'
#' @section Examples in the paper:
#' Where there are two circles, the smaller has 40% of the points and lies at the origin.
#'
#' | | First sample | Second sample |
#' |---|---|---|
#' | 1 | Unit circle | The same |
#' | 2 | Unit circle | Circle of radius 3 |
#' | 3 | Distinct: radii 0.5 and 1.2, the larger at (1.5, 1.5) | The same |
#' | 4 | As in 3 | Wide distinct: radii 1.2 and 4, the larger at (4.5, 4.5) |
#' | 5 | Concentric: radii 1 and 2 | The same |
#' | 6 | As in 5 | Concentric: radii 2 and 4 |
#' | 7 | Wide distinct | Concentric, as in 5 |
#'
#' @section Large runs:
#' The work runs on threads, or on the workers of a [future::plan()]. Each replicate has its own
#' random stream, fixed by the seed, the example, the size and the replicate's number. A row of the
#' table therefore does not depend on the number of threads or workers, or on which other rows are
#' asked for.
#'
#' With `checkpoint`, finished work is saved every few seconds and when the run stops. The file is
#' replaced atomically, so it is never half written. Repeat the call to resume; with `seed = NULL`
#' the saved seed is used. A file that was saved with other settings is an error, and is left
#' unchanged. Only `p_value` may differ, since it is applied afterwards. To check that your own
#' samplers have not changed, one saved replicate of each row is drawn again and must agree.
#'
#' Several R processes may run one study on one file: each save keeps what the others have saved. A
#' symbolic link is followed. A path that cannot be written is an error before any work is done. A
#' save that fails later is a warning, and the run goes on and returns its table.
#'
#' @param example Whole numbers from 1 to 7, for the paper's examples. Or a named list of your own,
#'   each a list of two functions that take `n` and return a point cloud.
#' @param n A vector of whole numbers, the sizes of each sample.
#' @param replicates A whole number of pairs for each row.
#' @inheritParams pd_compare
#' @param checkpoint A string, the path of a file in which to save the work, or `NULL`.
#' @param ... Must be empty, so that the arguments below are given by name.
#' @param bandwidth A positive number, or one for each axis.
#' @param spacing,limits,complex As for [kde_diagram()]. By default each sample has its own grid.
#' @param dimension A whole number, the homology dimension to compare.
#' @param k A whole number of nearest neighbours in the RST model.
#' @param p_value A string. `"z"` uses the z-tests of [rst_wald()]. `"ks"` is the rule of the
#'   paper's section 3.3. It tests each coefficient's differences for normality with a
#'   Kolmogorov-Smirnov test. If that rejects, the p-value of a difference is the share of all the
#'   differences whose estimated density is no higher than its own. This compares a difference with
#'   its own distribution, so it has almost no power.
#' @return A data frame of class `pd_table` with a row for each example and size. It has the
#'   columns of [paper_tables] up to `rst_k`, and `failed`, the integer count of pairs in which an
#'   RST fit did not exist. Such pairs count in the distances and not in the RST shares. The
#'   attribute `replicates` is a data frame with each pair's distances, count of `differences`, and
#'   reason for `failure`.
#' @seealso [print.pd_table()], `vignette("paper", "pdcompare")`
#' @references Agami, S. (2020) Comparison of persistence diagrams. arXiv:2003.01352.
#' @examples
#' simulate_table(example = 1:2, n = c(100, 300), replicates = 50, seed = 1)
#'
#' noisy <- function(n) sample_circles(n, noise = 0.1)
#' simulate_table(list(`Clean against noisy` = list(sample_circles, noisy)),
#'                n = 300, replicates = 50, seed = 1, bandwidth = 0.08)
#' @export
simulate_table <- function(example = 1:7, n = pdcompare::paper_sizes, replicates = 1000,
                           seed = NULL, checkpoint = NULL, ..., bandwidth = 0.1, spacing = NULL,
                           limits = NULL, complex = c("triangulated", "cubical"), dimension = 0,
                           k = 3, p_value = c("z", "ks")) {
  call <- environment()
  check_dots(list(...))
  p_value <- check_choice(p_value, c("z", "ks"))
  check_number(bandwidth, min = 0, above = TRUE, lengths = 1:3)
  study <- new_study(example, n, replicates, list(bandwidth = bandwidth, spacing = spacing,
                                                  limits = limits), complex, dimension, k, call)
  if (!is.null(checkpoint)) checkpoint <- checkpoint_file(checkpoint, call)
  state <- open_checkpoint(checkpoint, study_settings(study), seed, call)
  study <- check_samplers(study, state, checkpoint, call)
  statistics <- run_study(study, state, checkpoint, call)
  summarise_study(study, unpack_statistics(statistics, study$k), p_value, state$seed)
}

summarise_study <- function(study, parts, p_value, seed) {
  k <- study$k
  row <- rep(seq_len(nrow(study$rows)), each = study$replicates)
  differences <- lapply(split(seq_along(row), row), function(pairs) {
    count_differences(parts$difference[pairs, , drop = FALSE],
                      parts$variance[pairs, , drop = FALSE], p_value)
  })
  replicates <- data.frame(
    example = study$rows$example[row], n = study$rows$n[row], bottleneck = c(parts$bottleneck),
    wasserstein = c(parts$wasserstein)^2, differences = unlist(differences, use.names = FALSE),
    failure = unname(c(NA, rst_reasons)[parts$outcome + 1L])
  )
  table <- cbind(study$rows, spread_columns(replicates, "bottleneck", row),
                 spread_columns(replicates, "wasserstein", row))
  table$ratio_min <- table$bottleneck_min / table$wasserstein_min
  table$ratio_max <- table$bottleneck_max / table$wasserstein_max
  for (j in 0:k) {
    table[[paste0("rst_", j)]] <- vapply(differences, function(counts) {
      if (all(is.na(counts))) NA_real_ else mean(counts == j, na.rm = TRUE)
    }, 0, USE.NAMES = FALSE)
  }
  table$failed <- vapply(differences, function(counts) sum(is.na(counts)), 0L, USE.NAMES = FALSE)
  structure(table, class = c("pd_table", "data.frame"), replicates = replicates,
            settings = list(replicates = study$replicates, seed = seed, p_value = p_value,
                            dimension = study$dimension))
}

spread_columns <- function(replicates, distance, row) {
  columns <- t(vapply(unname(split(replicates[[distance]], row)), function(x) {
    c(range(x), stats::quantile(x, c(0.25, 0.75), names = FALSE), stats::sd(x))
  }, numeric(5)))
  colnames(columns) <- paste0(distance, c("_min", "_max", "_q1", "_q3", "_sd"))
  columns
}

# Counts the coefficients that differ in each pair of one row. The count is NA where a fit failed.
count_differences <- function(difference, variance, p_value, level = 0.05) {
  significant <- rst_z_tests(difference, variance, level)$significant
  fitted <- !is.na(difference[, 1L])
  if (p_value == "ks") {
    for (j in seq_len(ncol(difference))) {
      delta <- difference[fitted, j]
      if (rejects_normality(delta, level)) {
        significant[fitted, j] <- empirical_p_values(delta) < level / ncol(difference)
      }
    }
  }
  as.integer(rowSums(significant))
}

rejects_normality <- function(x, level) {
  x <- unique(x)
  length(x) > 2L && stats::ks.test(x, stats::pnorm, mean(x), stats::sd(x))$p.value < level
}

# The share of `x` whose estimated density is no higher than each value's. For a unimodal density
# this is a two-sided tail probability.
empirical_p_values <- function(x) {
  height <- rep(0, length(x))
  near <- abs(x - stats::median(x)) <= 50 * stats::IQR(x)
  density <- stats::density(x[near], stats::bw.nrd0(x), n = 4096)
  height[near] <- stats::approx(density, xout = x[near])$y
  rank(height, ties.method = "max") / length(x)
}
