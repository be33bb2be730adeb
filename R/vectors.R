#' Diagrams as a matrix of features
#'
#' Turns each diagram into a vector of the same length, so that any model can take the diagrams as
#' predictors: a regression, a classifier, principal components or a clustering.
#'
#' A pair with birth \eqn{b} and death \eqn{d} has the lifetime \eqn{l = |d - b|}, the weight
#' \eqn{w = l^{power}}{w = l^power}, and a tent that rises with slope 1 from one end and falls to
#' the other.
#'
#' * `"landscape"`: the highest tent at each level, then the second highest, and so on for `layers`
#'   layers (Bubenik, 2015).
#' * `"betti"`: the number of pairs that are alive at each level, as in [pd_curves()].
#' * `"silhouette"`: the weighted mean of the tents at each level (Chazal et al., 2014).
#' * `"image"`: the sum over the pairs of \eqn{w} times a normal density centred at \eqn{(b, l)},
#'   evaluated at the centre of each pixel (Adams et al., 2017). The error is below 1e-10 of the
#'   highest value.
#'
#' The levels are the middles of `resolution` equal steps between the `limits`, and follow the
#' filtration. So the superlevel diagram of a function gives the same vector as the sublevel diagram
#' of its negative. A diagram without pairs gives zeros. An infinite pair has no weight, so
#' silhouettes and images need `essential = FALSE` if there is one.
#'
#' On the same levels, the Betti curves equal those of GUDHI, and so do the images if its `weight`
#' is the same. GUDHI's landscapes and silhouettes are \eqn{\sqrt 2}{sqrt(2)} times these. TDAvec
#' has the same landscapes and, with `evaluate = "points"`, the same Betti curves and silhouettes.
#' Its images are means over each pixel, and so differ.
#'
#' @param diagrams A list of diagrams in any form that [as_pd_diagram()] reads, or one diagram. They
#'   must all be sublevel or all superlevel.
#' @param type A string: `"landscape"`, `"betti"`, `"silhouette"` or `"image"`.
#' @param ... Must be empty.
#' @param resolution A whole number of levels. For an image, one or two whole numbers of at least 2:
#'   its pixels along birth and along lifetime. `NULL` gives 100 levels, or 20 by 20 pixels.
#' @param limits Two finite numbers, the range of the levels. For an image, a 2 by 2 matrix with the
#'   range of the births and that of the lifetimes as its columns. `NULL` covers the finite ends of
#'   the pairs in each dimension, and an image's lifetimes then start at 0.
#' @param power A number of at least 0: the power of the lifetime that weights a pair in a
#'   silhouette or an image.
#' @param bandwidth One or two positive numbers: the standard deviation of an image's kernel along
#'   birth and along lifetime. `NULL` gives the size of a pixel.
#' @param like An earlier result of `pd_vectors()`, or `NULL`. Its type, dimensions, grid and other
#'   settings are used again, and none of them may be given. Make the training data's matrix first
#'   and pass it here with the test data, so that the test data have no say in the features.
#' @inheritParams pd_curves
#' @return A double matrix with a row for each diagram, named as the list is. The columns of each
#'   dimension follow those of the one before. They are named like `H0_betti_7` for the seventh
#'   level, `H1_landscape2_7` for that level of the second layer, and `H1_image_7_3` for the seventh
#'   birth and the third lifetime. The attribute `grid` is a list with an element for each
#'   dimension, which holds the settings and the `levels` (and an image's `lifetimes`). Subsetting
#'   drops it.
#' @references Bubenik, P. (2015) Statistical topological data analysis using persistence
#'   landscapes. *Journal of Machine Learning Research* 16, 77--102.
#'
#'   Chazal, F., Fasy, B. T., Lecci, F., Rinaldo, A. and Wasserman, L. (2014) Stochastic convergence
#'   of persistence landscapes and silhouettes. *Symposium on Computational Geometry*, 474--483.
#'
#'   Adams, H. and others (2017) Persistence images: a stable vector representation of persistent
#'   homology. *Journal of Machine Learning Research* 18(8), 1--35.
#' @seealso [pd_curves()] for exact curves to plot, and [pd_distance()] for methods that take
#'   distances.
#' @examples
#' set.seed(1)
#' noise <- runif(40, 0.05, 0.4)
#' diagrams <- kde_diagram(lapply(noise, function(sd) sample_circles(300, noise = sd)), 0.2)
#'
#' # Learn the noise from 30 diagrams, and predict it for the other 10
#' train <- pd_vectors(diagrams[1:30], "silhouette", resolution = 5)
#' test <- pd_vectors(diagrams[31:40], like = train)
#' fit <- lm(noise[1:30] ~ ., data.frame(train))
#' cor(predict(fit, data.frame(test)), noise[31:40])
#'
#' pixels <- pd_vectors(diagrams, "image", dimension = 0)
#' image(matrix(colMeans(pixels), 20))
#' @export
pd_vectors <- function(diagrams, type = c("landscape", "betti", "silhouette", "image"), ...,
                       dimension = NULL, resolution = NULL, limits = NULL, layers = 3, power = 1,
                       bandwidth = NULL, essential = TRUE, like = NULL) {
  if (missing(diagrams)) abort_missing("diagrams")
  call <- environment()
  check_dots(list(...))
  diagrams <- if (is_diagram_list(diagrams)) read_diagram_list(diagrams, "diagrams", call) else
    list(read_diagram(diagrams, "diagrams", call))
  grids <- if (is.null(like)) {
    summary <- new_summary(check_choice(type, summary_types), filtration_sign(diagrams),
                           check_whole(layers, max = max_layers), check_flag(essential),
                           check_number(power, 0))
    new_grids(diagrams, summary, dimension, resolution, limits, bandwidth, call)
  } else {
    earlier_grids(like, diagrams, names(match.call())[-1L], call)
  }
  check_vector_count(length(diagrams), sum(vapply(grids, summary_length, 0)), call)
  blocks <- lapply(unname(grids), function(grid) {
    if (grid$type %in% c("silhouette", "image")) check_finite_pairs(diagrams, grid, call)
    summary_matrix(diagrams, grid)
  })
  values <- if (length(blocks) == 1L) blocks[[1L]] else do.call(cbind, blocks)
  if (!is.finite(sum(values))) {
    pd_abort(c("Some values would be infinite.", i = "Leave out the pairs that have no finite \\
                end, with {.code essential = FALSE}, or rescale the diagrams."))
  }
  dimnames(values) <- list(names(diagrams), unlist(lapply(grids, summary_names), FALSE, FALSE))
  attr(values, "grid") <- grids
  values
}

# In the order of pd_summary_kind in C.
summary_types <- c("landscape", "betti", "silhouette", "image")

# With a `dimension` and `levels`, which follow the filtration, this is what summary_matrix() takes.
new_summary <- function(type, sign, layers = 1L, essential = TRUE, power = 1) {
  list(type = type, sign = sign, layers = if (type == "landscape") layers else 1L,
       essential = essential, power = power)
}

summary_length <- function(grid) {
  as.double(length(grid$levels)) * grid$layers * max(length(grid$lifetimes), 1L)
}

summary_names <- function(grid) {
  layer <- if (grid$type == "landscape") rep(seq_len(grid$layers), each = length(grid$levels))
  row <- rep(sprintf("_%d", seq_along(grid$lifetimes)), each = length(grid$levels))
  paste0("H", grid$dimension, "_", grid$type, layer, "_", seq_along(grid$levels), row)
}

# A matrix with a row for each diagram.
summary_matrix <- function(diagrams, grid) {
  grid$kind <- match(grid$type, summary_types)
  grid$levels <- grid$sign * grid$levels
  pairs <- mean(lengths(lapply(diagrams, .subset2, "birth")))
  seconds <- 1e-6 + 5e-8 * pairs + 3e-9 * summary_length(grid)
  rows <- run_batches(length(diagrams), summary_rows, diagrams, grid, seconds, seconds = seconds,
                      label = "Vectors")
  if (length(rows) == 1L) rows[[1L]] else do.call(rbind, rows)
}

summary_rows <- function(items, diagrams, grid, diagram_seconds) {
  .Call(C_summaries, diagrams[items], grid, diagram_seconds)
}

check_vector_count <- function(rows, columns, call) {
  if (rows * columns > max_curve_points) {
    pd_abort("The matrix would have {with_commas(rows * columns)} values, and the limit is \\
              {with_commas(max_curve_points)}. Lower {.arg resolution} or {.arg layers}, or take \\
              the diagrams in parts with {.arg like}.", "pdcompare_limit_error", call = call)
  }
}

check_finite_pairs <- function(diagrams, grid, call) {
  first <- attr(.Call(C_bar_ranges, diagrams, grid), "infinite")
  if (first > 0L) {
    pd_abort(c("Diagram {first} of {.arg diagrams} has an infinite pair in dimension \\
                {grid$dimension}, which has no weight in {.code type = \"{grid$type}\"}.",
               i = "Leave such pairs out with {.code essential = FALSE}."), call = call)
  }
}

earlier_grids <- function(like, diagrams, given, call) {
  grids <- attr(like, "grid", exact = TRUE)
  is_grid <- function(grid) {
    is.list(grid) && isTRUE(grid$type %in% summary_types) && rlang::is_scalar_integer(grid$layers)
  }
  if (!is.list(grids) || !length(grids) || !all(vapply(grids, is_grid, NA))) {
    abort_argument(like, "a whole result of `pd_vectors()`", "like", call)
  }
  given <- setdiff(given, c("diagrams", "like"))
  if (length(given)) {
    pd_abort("{.arg {given}} cannot be given with {.arg like}, which fixes every setting.",
             call = call)
  }
  if (any(unlist(lapply(diagrams, attr, "superlevel")) != (grids[[1L]]$sign < 0), na.rm = TRUE)) {
    pd_abort("One of {.arg diagrams} and {.arg like} is sublevel and the other superlevel.",
             call = call)
  }
  chosen_dimensions(diagrams, joined_field(grids, "dimension"), "diagrams", call)
  grids
}

# The summary with its grid, for each dimension.
new_grids <- function(diagrams, summary, dimension, resolution, limits, bandwidth, call) {
  image <- summary$type == "image"
  dimensions <- chosen_dimensions(diagrams, dimension, "diagrams", call)
  if (!length(dimensions)) {
    pd_abort("No diagram has a pair, so {.arg dimension} must be given.", call = call)
  }
  if (is.null(resolution)) resolution <- if (image) 20L else 100L
  resolution <- rep_len(check_whole(resolution, 1L + image, lengths = c(1L, 1L + image),
                                    call = call), 1L + image)
  check_vector_count(length(diagrams), prod(resolution) * summary$layers * length(dimensions), call)
  if (!is.null(limits)) {
    limits <- matrix(check_number(limits, lengths = 2L + 2L * image, call = call), 2L)
  }
  if (!is.null(bandwidth)) {
    bandwidth <- check_number(bandwidth, 0, lengths = 1:2, above = TRUE, call = call)
  }
  grids <- lapply(dimensions, function(dimension) {
    grid <- c(summary, list(dimension = dimension))
    spans <- if (is.null(limits)) default_limits(diagrams, grid) else
      cbind(sort(summary$sign * limits[, 1L]), if (image) sort(limits[, 2L]))
    steps <- (spans[2L, ] - spans[1L, ]) / resolution
    if (!all(is.finite(steps) & (spans[1L, ] + steps / 2 > spans[1L, ]))) {
      pd_abort("The range of the levels in dimension {dimension} is too narrow or too wide for \\
                {.arg resolution}. Give other {.arg limits}.", call = call)
    }
    grid$levels <- summary$sign * step_middles(spans[, 1L], resolution[1L])
    if (image) {
      grid$lifetimes <- step_middles(spans[, 2L], resolution[2L])
      grid$bandwidth <- if (is.null(bandwidth)) steps else rep_len(bandwidth, 2L)
    }
    grid
  })
  stats::setNames(grids, paste0("H", dimensions))
}

# A column with the range of each axis, in levels that rise along the filtration.
default_limits <- function(diagrams, grid) {
  ranges <- .Call(C_bar_ranges, diagrams, grid)
  if (grid$type == "image") cbind(finite_range(ranges[, 1L]), finite_range(c(0, ranges[, 3L]))) else
    cbind(finite_range(ranges[, 1:2]))
}

step_middles <- function(span, count) {
  share <- (seq_len(count) - 0.5) / count
  (1 - share) * span[1L] + share * span[2L]
}
