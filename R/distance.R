max_matched_points <- 2e6
max_distances <- 5e8

#' Wasserstein and bottleneck distances between persistence diagrams
#'
#' The exact distance between two diagrams, between all pairs in a list, or between two lists.
#'
#' @details
#' A matching sends each point either to a point of the other diagram or to the diagonal, and a
#' pair costs its length in the ground norm. The Wasserstein distance of order `p` is the least
#' `sum(cost^p)^(1 / p)` over all matchings, and the bottleneck distance is the least `max(cost)`.
#' Both are metrics. `TDA::wasserstein()` and the paper take no root, so they give the `p`-th power
#' of this distance.
#'
#' Repeated points count as often as they occur, and points on the diagonal not at all. Points with
#' an infinite end match each other in sorted order; if their numbers differ, the distance is `Inf`.
#' An essential class with a finite death, as on a grid, is an ordinary point. A sublevel diagram
#' cannot be compared with a superlevel one. Swapping two diagrams or reordering their rows changes
#' no bit of the result.
#'
#' @section Method:
#' The Wasserstein distance comes from the Hungarian method, as shortest augmenting paths with dual
#' variables. Costs are computed when needed, so memory is linear in the number of points. Repeated
#' points are merged, and large diagrams use a spatial index. Where the paths grow long, a sample of
#' the points or an auction supplies the starting duals. Diagrams whose births are all equal, as in
#' dimension 0 of a Rips filtration, are aligned in sorted order instead. The bottleneck distance
#' comes from augmenting paths under a rising threshold, and for large diagrams from push-relabel
#' matching. Neither is an approximation: the only error is rounding, for any `p` and any scale of
#' values.
#'
#' Lists are computed on threads, or on the workers of a [future::plan()]; see [pdcompare-package].
#'
#' @section Limits:
#' A diagram may have 2 million points in a dimension, and one call may return 500 million
#' distances in each. Two diagrams of 100,000 points take a few seconds and little memory. The slow
#' cases are large diagrams with very many almost equally good matchings. At 20,000 points, a dense
#' cluster that has moved, or points that lie almost on one line, can take up to 10 times as long as
#' scattered points, and orders of 40 or more 10 to 30 times. Norms other than 1, 2 and `Inf` also
#' cost several times more.
#'
#' @param x,y A diagram in any form that [as_pd_diagram()] reads, or a list of diagrams. Leave `y`
#'   as `NULL` to compare the diagrams of the list `x` with each other.
#' @param method A string: `"wasserstein"` or `"bottleneck"`.
#' @param p A number of at least 1: the order of the Wasserstein distance. `Inf` gives the
#'   bottleneck distance.
#' @param dimension Whole numbers: the homology dimensions to compare, each by itself.
#' @param norm A number of at least 1: the ground norm in the plane. `Inf` is the sup norm and 2 the
#'   Euclidean one.
#' @param essential `TRUE` or `FALSE`: whether the essential classes count. These are the features
#'   that never die: the pairs marked `essential`, and those with an infinite end. Leave them out
#'   when their deaths only record where a filtration was cut off, or when one tall peak would
#'   dominate the distance.
#' @return For two diagrams, a number. For one list, a [`dist`][stats::dist] object labelled with
#'   the list's names. For two lists, or a list and a diagram, a matrix with a row for each diagram
#'   of `x` and a column for each of `y`. Several dimensions give a vector of numbers or a list of
#'   the others, named `H0`, `H1` and so on.
#' @seealso [pd_matching()] for the matched pairs, and [pd_group_test()] for a test between groups.
#' @examples
#' x <- cbind(birth = c(0, 1, 2), death = c(4, 2, 2.5))
#' y <- cbind(birth = c(0, 1.2), death = c(5, 2.1))
#' pd_distance(x, y)
#' pd_distance(x, y, p = 1, norm = 2)
#' pd_distance(x, y, "bottleneck")
#' pd_distance(rbind(x, c(0, Inf)), y, essential = FALSE)
#'
#' diagrams <- list(x = x, y = y, wide = 2 * x, narrow = y / 2)
#' pd_distance(diagrams)
#' plot(hclust(pd_distance(diagrams)))
#' pd_distance(diagrams[1:2], diagrams[3:4])
#' @export
pd_distance <- function(x, y = NULL, method = c("wasserstein", "bottleneck"), p = 2, dimension = 0,
                        norm = Inf, essential = TRUE) {
  if (missing(x)) abort_missing("x")
  call <- environment()
  metric <- read_metric(method, p, dimension, norm, call, essential = essential)
  if (is.null(y) || is_diagram_list(x) || is_diagram_list(y)) {
    tables <- distance_tables(x, y, metric, call)
    return(if (length(tables) == 1L) tables[[1L]] else tables)
  }
  pair <- read_pair(x, y, metric, call)
  distance <- .Call(C_distance, pair[[1L]], pair[[2L]], metric)
  if (length(distance) > 1L) names(distance) <- paste0("H", metric$dimension)
  distance
}

# Checking the arguments takes as long as a distance between small diagrams, and loops pass the same
# ones every time.
latest_metric <- new.env(parent = emptyenv())

# The arguments that define a distance, as C reads them.
read_metric <- function(method, p, dimension, norm, call, dimensions = NULL, essential = TRUE) {
  given <- list(method, p, dimension, norm, dimensions, essential)
  if (!identical(given, latest_metric$seen$given)) {
    method <- check_choice(method, c("wasserstein", "bottleneck"), call = call)
    p <- check_number(p, min = 1, finite = FALSE, call = call)
    latest_metric$seen <- list(given = given, metric = list(
      p = if (method == "bottleneck") Inf else p,
      norm = check_number(norm, min = 1, finite = FALSE, call = call),
      dimension = check_whole(dimension, min = 0L, lengths = dimensions, call = call),
      essential = check_flag(essential, call = call)
    ))
  }
  latest_metric$seen$metric
}

describe_metric <- function(metric) {
  paste0(
    if (metric$p == Inf) "bottleneck distance" else paste0(metric$p, "-Wasserstein distance"),
    if (metric$norm < Inf) paste0(" (L", metric$norm, " ground norm)"),
    " in ", paste0("H", metric$dimension, collapse = " and "),
    if (isFALSE(metric$essential)) " without essential classes"
  )
}

read_pair <- function(x, y, metric, call) {
  check_bare_pairs(list(x, y), metric, call)
  pair <- list(read_diagram(x, "x", call), read_diagram(y, "y", call))
  if (!identical(attr(pair[[1L]], "superlevel"), attr(pair[[2L]], "superlevel"))) {
    check_same_direction(pair, call)
  }
  check_matchable(pair[[1L]], metric, "x", call)
  check_matchable(pair[[2L]], metric, "y", call)
  pair
}

# Bare births and deaths are read as dimension 0, so any other would give a false distance of 0.
check_bare_pairs <- function(diagrams, metric, call) {
  if (all(metric$dimension > 0L) && length(diagrams) && lack_dimensions(diagrams)) {
    pd_abort(c(
      "{.arg dimension} is {metric$dimension}, but tables of two columns are read as dimension 0.",
      i = "Leave {.arg dimension} out, or give the tables a {.field dimension} column."
    ), call = call)
  }
}

check_matchable <- function(diagram, metric, arg, call) {
  check_computed(diagram, metric$dimension, arg, call)
  dimension <- .subset2(diagram, "dimension")
  if (length(dimension) <= max_matched_points) {
    return()
  }
  count <- max(tabulate(match(dimension, metric$dimension)))
  if (count > max_matched_points) {
    pd_abort(c(
      "{.arg {arg}} has {with_commas(count)} points in one dimension, and the limit is \\
       {with_commas(max_matched_points)}.",
      i = "Drop the shortest pairs, or smooth the data more."
    ), call = call)
  }
}
