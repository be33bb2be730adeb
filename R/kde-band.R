#' Which features of a density are more than noise?
#'
#' Computes a cloud's diagram with the bootstrap confidence band of Fasy et al. (2014), and marks
#' the pairs that lie outside the band.
#'
#' The rows are resampled, and the band's half-width is the `level` quantile of the largest
#' difference between a resample's density and the cloud's. With that confidence the estimate is
#' within the half-width of its expectation everywhere, and so is its diagram, in bottleneck
#' distance. A pair that lives longer than twice the half-width cannot then be noise. The statement
#' is about the density *smoothed at this bandwidth*, and it is cautious: a pair inside the band may
#' well be real.
#'
#' Serially dependent rows are resampled in blocks, as in [pd_compare()]. The band is widened as
#' Student's t widens a normal interval, which matters only when the rows or blocks are few. With
#' fewer than four there is no band: `significant` is `NA`, and the print says why.
#'
#' In more than three columns the density lives on the neighbour graph of [kde_diagram()], which the
#' resamples share. The band then covers the error of the density at the graph's nodes. That of the
#' graph itself is smaller up to 4,096 rows, and beyond them the band is widened by a fixed
#' allowance for it. Each 16 resamples take about as long as the diagram.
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
#'   `band` is a list with the `half_width` and the `level`. [plot.pd_diagram()] draws the band.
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
  band <- list(half_width = NA_real_, level = level, replicates = replicates,
               block = summarise_blocks(blocks), reason = blocks$reason)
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
    draws <- random_draws("bootstrap", replicates, seed)
    band$half_width <- if (on_graph) {
      half_width(design, graph_support(rows, plan), level, draws) + gap_allowance(cloud, plan)
    } else {
      grid_half_width(design, rows, plan, level, draws)
    }
  }
  diagrams <- if (on_graph) planned_graph_diagrams(list(cloud), plan) else
    cloud_diagrams(cloud, plan)
  diagram <- diagrams[[1L]]
  diagram$significant <- lifetimes(diagram) > 2 * band$half_width
  attr(diagram, "band") <- band
  diagram
}

half_width <- function(design, support, level, draws) {
  density <- observed_density(design, support)
  bootstrap_bounds("deviation", design, list(support), list(density), level, draws)
}

# A bootstrap draws a unit more often than this once in 10^10 times.
most_repeats <- 12

# Low ground cannot set the band: a resample raises no row's share, and so no node's density, more
# than `growth` times. So on a large grid the resamples need only the box about the nodes above the
# half-width over `growth`, which leaves out long tails. The half-width is guessed first, as the
# standard error of a count of the rows under the peak's kernel. If it turns out smaller, a second
# run settles it, since a larger box can only raise it.
grid_half_width <- function(design, cloud, plan, level, draws) {
  support <- exact_support(cloud, plan)
  lattice <- plan$lattice
  if (prod(lattice$size) <= small_resampled_nodes || !is.null(lattice$correction)) {
    return(half_width(design, support, level, draws))
  }
  density <- observed_density(design, support)
  masses <- weights_by(design$unit, design$weights)
  growth <- most_repeats * mean(masses) / min(masses)
  above <- function(deviation) {
    plan$lattice <- lattice_about(which(density >= min(deviation / growth, max(density))), lattice)
    half_width(design, exact_support(cloud, plan), level, draws)
  }
  guess <- sqrt(max(density) / length(masses)) / sqrt(prod(sqrt(2 * pi) * lattice$bandwidth))
  found <- above(guess)
  deviation <- found / few_blocks_factor(level, length(masses))
  if (deviation >= guess) found else above(deviation)
}

# The least box of a lattice that holds these `nodes`, for densities only.
lattice_about <- function(nodes, lattice) {
  ends <- apply(arrayInd(nodes, lattice$size), 2L, range)
  lattice$origin <- lattice$origin + (ends[1L, ] - 1) * lattice$spacing
  lattice$size <- ends[2L, ] - ends[1L, ] + 1
  lattice$axes <- NULL
  lattice
}

describe_band <- function(band) {
  if (is.null(band)) {
    NULL
  } else if (is.null(band$reason)) {
    c(sprintf("Pairs that live longer than %s are significant, with %s%% confidence.",
              short_numbers(2 * band$half_width), 100 * band$level),
      describe_blocks(band$block, "resampled"))
  } else {
    paste("There is no confidence band.", band$reason)
  }
}
