#' Which features of a density are more than noise?
#'
#' Computes the diagram of a cloud's density with a bootstrap confidence band, and marks the pairs
#' that are significant. For an image or another grid of values, use [pd_signal()].
#'
#' A pair is significant if its lifetime exceeds the width of a confidence band for the square root
#' of the density:
#' \deqn{\sqrt{\mathrm{birth}} - \sqrt{\mathrm{death}} > w.}{sqrt(birth) - sqrt(death) > w.}
#' The rows are resampled, and \eqn{w} is the `level` quantile of the range of the difference
#' between a resample's root density and the cloud's. By the stability of diagrams, a longer pair
#' belongs to a feature of the expected density. This is the method of Fasy et al. (2014), with the
#' square root as a variance-stabilising transformation, so that a low feature is not judged by the
#' noise of a high one. The features of [pd_compare()] follow the same rule at several bandwidths.
#'
#' The statement is about the density *smoothed at this bandwidth*. It is cautious: a pair that is
#' not significant may well be real.
#'
#' Serially dependent rows are resampled in blocks, as in [pd_compare()]. The band is widened by the
#' ratio of Student's quantile to the normal one, which matters only when the rows or blocks are
#' few. With fewer than four there is no band: `significant` is `NA`, and the print says why.
#'
#' In more than three columns the density is evaluated on the neighbour graph of [kde_diagram()],
#' and **only peaks can be significant**. Chance gaps in the graph make long-lived loops, which no
#' band for the density can rule out. To test for a ring, project the cloud on two or three columns.
#' Beyond 4,096 rows the graph has only a sample of them as nodes, and each death is raised by a
#' fixed allowance for that. Each 16 resamples take about as long as the diagram.
#'
#' @inheritParams kde_grid
#' @param x A numeric matrix or data frame with a row for each point and up to 2,000 columns, a
#'   numeric vector, or a spatial pattern (`ppp`, `sf` or `sfc`).
#' @inheritParams pd_compare
#' @param level A number between 0 and 1, the confidence level.
#' @param ... `bandwidth`, `spacing`, `limits`, `weights`, `max_dimension` and `complex`, as for
#'   [kde_diagram()].
#' @param replicates A whole number of bootstrap samples.
#' @param block `NULL`, to choose from the data; a whole number of consecutive rows that are drawn
#'   together, where 1 declares the rows independent; or a vector with each row's block.
#' @return The `pd_diagram` of [kde_diagram()], with a logical column `significant`. Its attribute
#'   `band` is a list of numbers: the `level`; the `root_width`, which is \eqn{w}; and the
#'   `half_width` of Fasy et al.'s band for the density itself, which does not decide significance.
#'   [plot.pd_diagram()] shades the pairs that may be noise.
#' @references Fasy, B. T., Lecci, F., Rinaldo, A., Wasserman, L., Balakrishnan, S. and Singh, A.
#'   (2014) Confidence sets for persistence diagrams. *Annals of Statistics* 42, 2301--2339.
#' @examples
#' set.seed(1)
#' diagram <- kde_band(sample_circles(1000, noise = 0.1), bandwidth = 0.3, replicates = 199)
#' diagram[diagram$significant, ]
#' plot(diagram)
#' @export
kde_band <- function(x, level = 0.95, ..., replicates = 999, block = NULL, seed = NULL) {
  if (missing(x)) abort_missing("x")
  call <- environment()
  level <- check_number(level, 0, 1 - 1 / max_replicates, above = TRUE)
  replicates <- check_whole(replicates, ceiling(level / (1 - level) - 1e-6), max_replicates)
  check_not_image(x, call)
  dots <- kde_arguments(list(...), call)
  clouds <- list(read_points(x, dots$weights, "x", call))
  cloud <- pool_clouds(clouds)
  on_graph <- needs_graph(cloud)
  plan <- if (on_graph) {
    plan_graph(list(cloud), dots$bandwidth, dots$spacing, dots$limits, dots$max_dimension,
               dots$complex, call)
  } else {
    plan_resampling(cloud, dots, "x", call)
  }
  blocks <- choose_blocks(clouds, block, call)
  seed <- resolve_seed(seed)
  band <- list(half_width = NA_real_, root_width = NA_real_, level = level,
               replicates = replicates, block = summarise_blocks(blocks), reason = blocks$reason,
               on_graph = on_graph, allowance = if (on_graph) gap_allowance(cloud, plan) else 0)
  count <- band$block$count
  if (is.null(band$reason) && count < fewest_blocks) {
    band$reason <- sprintf("The bootstrap needs at least %d independent rows or blocks, not %d.",
                           fewest_blocks, count)
  }
  if (is.null(band$reason)) {
    order <- canonical_order(cloud)
    design <- new_design(rep(1L, cloud$sizes), block_units(blocks)[order],
                         weights = cloud$weights[order])
    rows <- cloud_rows(cloud, order)
    support <- if (on_graph) graph_support(rows, plan) else exact_support(rows, plan)
    errors <- bootstrap_errors(design, support, random_draws("bootstrap", replicates, seed))
    largest <- pmax.int(errors$density$above, errors$density$below)
    band$half_width <- bootstrap_quantile(largest, level, design) + band$allowance
    band$root_width <- root_band_width(errors$root, level, design)
  }
  diagrams <- if (on_graph) planned_graph_diagrams(list(cloud), plan) else
    cloud_diagrams(cloud, plan)
  diagram <- diagrams[[1L]]
  diagram$significant <- diagram$birth > least_significant_birth(diagram$death, band) &
    !(on_graph & diagram$dimension > 0L)
  if (!is.null(band$reason)) diagram$significant <- rep(NA, nrow(diagram))
  attr(diagram, "band") <- band
  diagram
}

# A numeric matrix may be a table of points or an image, so only the unmistakable forms are refused.
check_not_image <- function(x, call) {
  if (inherits(x, c("im", "raster", "nativeRaster", "pd_grid")) ||
        is.array(x) && length(dim(x)) > 2L) {
    pd_abort(c("{.arg x} is an image or a grid of values, and {.fn kde_band} resamples points.",
               i = "Use {.fn pd_signal} to find the significant features of an image."),
             call = call)
  }
}

# How far each resample's `density`, and its `root`, rise `above` the cloud's and fall `below` it.
bootstrap_errors <- function(design, support, draws) {
  density <- observed_density(design, support)
  statistics <- list(
    density = list(kind = "deviation", on = "cloud", reference = density),
    root = list(kind = "deviation", on = "cloud", reference = sqrt(pmax.int(density, 0)),
                roots = TRUE)
  )
  run_experiment(new_experiment(design, list(cloud = support), statistics), draws, "Resampling")
}

# A pair of pure noise lives no longer than the range of the error.
root_band_width <- function(errors, level, design) {
  bootstrap_quantile(errors$above + errors$below, level, design)
}

# A bootstrap's variance is too small by (units - 1) / units, and is itself only an estimate. The
# quantile is widened by the factor that would make the interval for a normal mean exact.
bootstrap_quantile <- function(values, level, design) {
  rank <- clamp(ceiling(level * (length(values) + 1) - 1e-6), c(1, length(values)))
  units <- length(design$group)
  tail <- (1 + max(level, 0.01)) / 2
  sort(values)[rank] * sqrt(units / (units - 1)) * stats::qt(tail, units - 1) / stats::qnorm(tail)
}

# The edge of a `band`: a pair with this `death` is significant if it is born higher. Up to release
# 0.2.3, a band had the same width at every level.
least_significant_birth <- function(death, band) {
  if (is.null(band$root_width)) death + 2 * band$half_width else
    (sqrt(pmax.int(death, 0) + 2 * band$allowance) + band$root_width)^2
}

describe_band <- function(band) {
  if (is.null(band)) {
    return(NULL)
  }
  if (!is.null(band$reason)) {
    return(paste("There is no confidence band.", band$reason,
                 if (isTRUE(band$on_graph)) "If the matrix is an image, use pd_signal()."))
  }
  rule <- if (is.null(band$root_width)) {
    paste("Pairs that live longer than", short_numbers(2 * band$half_width))
  } else {
    sprintf("%s with sqrt(birth) - sqrt(death%s) above %s", if (band$on_graph) "Peaks" else "Pairs",
            if (band$allowance > 0) paste(" +", short_numbers(2 * band$allowance)) else "",
            short_numbers(band$root_width))
  }
  c(sprintf("%s are significant, with %s%% confidence.", rule, short_numbers(100 * band$level, 6)),
    if (isTRUE(band$on_graph)) {
      "Loops are not tested in more than three columns. If the matrix is an image, use pd_signal()."
    },
    describe_blocks(band$block, "resampled"))
}
