#' Which features of one diagram are more than noise?
#'
#' Tests each pair of the diagram of a signal, an image or a volume against the diagrams of noise,
#' and gives it a p-value that is adjusted for all the pairs together. With `null`, it tests any
#' diagram against any model.
#'
#' @section The default null:
#' The noise is taken to be a **stationary Gaussian field** with the spectrum of `x`. Each replicate
#' has the Fourier amplitudes and the mean of `x`, and random phases (Theiler et al., 1992). The
#' test is exact for a field that wraps round, and in simulations it keeps its level for a field
#' that is cropped from a larger one.
#'
#' Anything else about `x` counts as signal: skewed or heavy-tailed noise, such as small counts, and
#' noise that is stronger in one part of the image. Transform or standardise such data first, or
#' give a `null`. A trend, and the features themselves, are part of the spectrum, so a strong trend
#' or many large features make the test cautious. A masked image has no spectrum, so missing and
#' infinite values are an error. For the density of a point cloud use [kde_band()].
#'
#' @section The test:
#' A pair's score is its lifetime. Under the default null, only the part of a peak's lifetime above
#' the mean of `x` counts, so that a peak gains nothing from a chance trough beside it. To test the
#' dips of a signal, set `superlevel = FALSE`.
#'
#' An essential class has no death of its own, so its score is how
#' early it is born: a lone source is the essential component, and is judged by its height. The
#' class that fills a wholly periodic grid is born at the deepest hole, and is judged by how late it
#' is born.
#'
#' The essential classes of each dimension form one family, and its other pairs another. A pair's
#' raw p-value is the share of diagrams, the observed one included, in which the highest score of
#' its family is at least its own. The families are joined by the single-step minimum p-value method
#' of Westfall and Young (1993). So if `x` comes from the null, the chance that any pair is called
#' significant is at most `1 - level`. With \eqn{F} families and \eqn{B} replicates, no p-value is
#' much below \eqn{F / (B + 1)}; an image has three families. There is a warning if the replicates
#' are too few for any pair to be significant.
#'
#' The null diagrams must vary as diagrams of new data would. Those of [simulate.rst_fit()] do not,
#' since they are variations on the observed diagram.
#'
#' @param x A signal, image or volume in any form that [grid_diagram()] reads. If `null` is given,
#'   it may instead be a diagram in any form that [as_pd_diagram()] reads; a plain matrix of two or
#'   three columns, and any data frame, is then read as a diagram. Or a list of those, each of which
#'   is tested by itself.
#' @param null `NULL` for the default null; a list of diagrams or images from the null hypothesis;
#'   or a function without arguments that simulates one. Each call of the function has its own
#'   random stream. Images are turned into diagrams as `x` is.
#' @param ... `superlevel`, `max_dimension`, `complex` and `periodic`, as for [grid_diagram()].
#' @param level A number between 0 and 1, the confidence level.
#' @param replicates A whole number of null diagrams, up to a million. A list has its own number.
#' @param seed A whole number, which leaves R's random state as it was; or `NULL`, to draw one from
#'   that state. The result does not depend on the number of threads or workers.
#' @return The diagram of `x` with the classes `pd_signal` and `pd_diagram`, or a list of them. It
#'   gains the columns `p.adjusted` (double) and `significant` (logical). Its attribute `signal` is
#'   a list with the `level`, the number of `replicates`, and the `image` if there is one.
#' @references Theiler, J., Eubank, S., Longtin, A., Galdrikian, B. and Farmer, J. D. (1992) Testing
#'   for nonlinearity in time series: the method of surrogate data. *Physica D* 58, 77--94.
#'
#'   Westfall, P. H. and Young, S. S. (1993) *Resampling-Based Multiple Testing*. Wiley.
#' @seealso [plot.pd_signal()], and [pd_cycles()] for the extent of the features.
#' @examples
#' # Two sources in noise
#' set.seed(1)
#' source_at <- function(x, y) outer(dnorm(1:64, x, 1.5), dnorm(1:64, y, 1.5)) * 100
#' sky <- matrix(rnorm(64^2), 64) + source_at(15, 40) + source_at(45, 20)
#' found <- pd_signal(sky)
#' subset(found, significant)
#' plot(found)
#'
#' # Counts are not Gaussian, so they get a null of their own
#' counts <- matrix(rpois(64^2, 0.5 + 2 * source_at(30, 30)), 64)
#' found <- pd_signal(counts, function() matrix(rpois(64^2, mean(counts)), 64))
#' subset(found, significant)
#' @export
pd_signal <- function(x, null = NULL, ..., level = 0.95, replicates = 199, seed = NULL) {
  if (missing(x)) abort_missing("x")
  call <- environment()
  settings <- grid_settings(check_dots(list(...), grid_argument_names), call)
  level <- check_number(level, 0, 1 - 1 / max_replicates, above = TRUE)
  replicates <- check_whole(replicates, max = max_replicates)
  check_null(null, call)
  several <- holds_several(x)
  if (several && !length(x)) pd_abort("{.arg x} is an empty list.")
  args <- if (several) sprintf("x[[%d]]", seq_along(x)) else "x"
  observed <- Map(read_observed, if (several) unclass(x) else list(x), args,
                  MoreArgs = list(is.null(null), settings, call))
  streams <- if (!is.list(null)) random_streams(replicates, resolve_seed(seed))
  shared <- if (!is.null(null)) given_null(null, streams, settings, call)
  judge <- function(one) {
    nulls <- if (is.null(null)) surrogate_null(one$image, streams, settings) else shared
    judge_pairs(one, nulls, level, call)
  }
  if (several) judge_each(observed, judge) else judge(observed[[1L]])
}

check_null <- function(null, call) {
  if (!is.null(null) && !is.function(null) && !(holds_several(null) && length(null))) {
    abort_argument(null, "NULL, a list of diagrams or a function that makes one", "null", call)
  }
}

# One progress bar counts the images, so those of their replicates are turned off.
judge_each <- function(observed, judge) {
  with_progress_bar(length(observed), "Tests", function(advance) {
    old <- options(progressr.enable = FALSE)
    on.exit(options(old))
    lapply(observed, function(one) {
      result <- judge(one)
      advance(amount = 1)
      result
    })
  })
}

grid_argument_names <- c("superlevel", "max_dimension", "complex", "periodic")

holds_several <- function(x) is_image_list(x) && is_diagram_list(x)

is_plain_image <- function(x) {
  inherits(x, c("pd_grid", "im")) ||
    is.atomic(x) && !inherits(x, "diagram") && !(is.matrix(x) && ncol(x) %in% 2:3)
}

# The `diagram` of an image or a diagram, and the `image` if it is one. The default null's copies
# share its mean, the `background`.
read_observed <- function(x, arg, default_null, settings, call) {
  if (default_null) check_has_spectrum(x, arg, call)
  if (!default_null && !is_plain_image(x)) {
    return(list(diagram = read_diagram(x, arg, call)))
  }
  image <- read_image(x, settings, arg, call)
  values <- if (default_null) heeding_interrupts(as.double(image$values))
  if (default_null && !is.finite(max(values) - min(values))) {
    pd_abort(c("{.arg {arg}} has missing values or an infinite range, which the default null \\
                cannot copy.",
               i = "Crop it to a box without them, or give a {.arg null} that simulates images \\
                    with the same mask."), call = call)
  }
  list(diagram = image_diagram(image, settings, arg, call), image = image,
       background = if (default_null) mean(values))
}

check_has_spectrum <- function(x, arg, call) {
  if (inherits(x, "pd_grid")) {
    pd_abort(c("{.arg {arg}} is the density of a point cloud, which is no stationary field.",
               i = "Use {.fn kde_band} on the points, or give a {.arg null}."), call = call)
  }
  named <- all(c("birth", "death") %in% tolower(as_text(colnames(x))))
  if (named || inherits(x, "diagram") || is_image_list(x)) {
    pd_abort(c("{.arg {arg}} is a diagram, so {.arg null} is needed.",
               i = "Give the image itself, a list of null diagrams, or a function that makes one."),
             call = call)
  }
}

# Each stream makes two copies. A rough time for a copy is three times that of a diagram.
surrogate_null <- function(image, streams, settings) {
  seconds <- 6 * seconds_per_node * length(image$values)
  copies <- run_batches(ceiling(ncol(streams) / 2), surrogate_diagrams, image, settings$filtration,
                        streams, seconds, seconds = seconds, label = "Replicates")
  unlist(copies, recursive = FALSE)[seq_len(ncol(streams))]
}

surrogate_diagrams <- function(items, image, filtration, streams, stream_seconds) {
  .Call(C_surrogates, image, filtration, streams[, items], stream_seconds)
}

# The time of the user's function is not known, so it is taken to be worth a progress bar.
simulation_seconds <- 0.05

given_null <- function(null, streams, settings, call) {
  if (is.list(null)) {
    return(lapply(seq_along(null), function(i) {
      null_diagram(.subset2(null, i), sprintf("null[[%d]]", i), settings, call)
    }))
  }
  with_progress_bar(ncol(streams), "Replicates", function(advance) {
    chunks <- split_items(seq_len(ncol(streams)), simulation_seconds)
    unlist(recursive = FALSE, map_chunks(chunks, simulated_diagrams, null, streams, settings,
                                         advance = advance, user_code = list(null)))
  })
}

simulated_diagrams <- function(items, null, streams, settings) {
  lapply(items, function(i) {
    null_diagram(with_stream(streams[, i], null()), "null()", settings, quote(pd_signal()))
  })
}

null_diagram <- function(x, arg, settings, call) {
  read_observed(x, arg, FALSE, settings, call)$diagram
}

judge_pairs <- function(observed, nulls, level, call) {
  diagram <- observed$diagram
  diagrams <- c(list(diagram), nulls)
  check_same_direction(diagrams, call)
  if (nrow(diagram)) chosen_dimensions(nulls, unique(diagram$dimension), "null", call)
  found <- min_p(pair_scores(diagrams, observed$image, observed$background), length(diagrams))
  if (found$least > 1 - level + level_tolerance && found$least < 1) {
    cli::cli_warn("With {length(nulls)} null diagram{?s} no p-value can be below \\
                   {short_numbers(found$least)}, so no pair can be significant. Use more.",
                  class = "pdcompare_warning")
  }
  diagram$p.adjusted <- found$p
  diagram$significant <- found$p <= 1 - level + level_tolerance
  structure(diagram, class = c("pd_signal", "pd_diagram", "data.frame"),
            signal = list(level = level, replicates = length(nulls), image = observed$image))
}

# 1 - 0.9 is a little less than 0.1.
level_tolerance <- 1e-12

# For the pairs of all the diagrams in turn: the `owner`, the `family` and the `score`. Dimensions
# that the first diagram left out are in no family. `background` is NULL or the level of the mean.
pair_scores <- function(diagrams, image = NULL, background = NULL) {
  sign <- filtration_sign(diagrams)
  dimension <- joined_field(diagrams, "dimension")
  essential <- joined_field(diagrams, "essential")
  birth <- sign * joined_field(diagrams, "birth")
  death <- sign * joined_field(diagrams, "death")
  rank <- if (is.null(image)) -1L else length(long_axes(image$axes))
  peaks <- dimension == 0L
  if (!is.null(background)) death[peaks] <- pmin(death[peaks], sign * background)
  known <- dimension <= min(attr(diagrams[[1L]], "max_dimension", exact = TRUE), Inf)
  list(owner = rep(seq_along(diagrams), lengths(lapply(diagrams, .subset2, "birth"))),
       family = ifelse(known, 2 * dimension + essential, NA),
       score = ifelse(essential, ifelse(dimension == rank, birth, -birth), death - birth))
}

# Westfall and Young's adjusted `p` for the pairs of the first of `count` diagrams, and the `least`
# one possible. A rank is the number of diagrams whose highest score in the family is as high.
min_p <- function(pairs, count) {
  rank_among <- function(x, highest) count - findInterval(x, sort(highest), left.open = TRUE)
  best_rank <- rep(count, count)
  rank <- rep(count, sum(pairs$owner == 1L))
  for (family in setdiff(pairs$family, NA)) {
    rows <- which(pairs$family == family)
    rows <- rows[order(pairs$score[rows])]
    highest <- replace(rep(-Inf, count), pairs$owner[rows], pairs$score[rows])
    best_rank <- pmin(best_rank, rank_among(highest, highest))
    own <- rows[pairs$owner[rows] == 1L]
    rank[own] <- rank_among(pairs$score[own], highest)
  }
  adjusted <- function(rank) findInterval(rank, sort(best_rank)) / count
  list(p = adjusted(rank), least = adjusted(min(best_rank)))
}

describe_signal <- function(x) {
  about <- attr(x, "signal")
  if (!is.null(about) && is.logical(x$significant)) {
    found <- sum(x$significant)
    sprintf("Against %s, %s %s significant with %s%% confidence, allowing for all the pairs.",
            count_of(about$replicates, "null diagram"), count_of(found, "pair"),
            ifelse(found == 1, "is", "are"), short_numbers(100 * about$level, 8))
  }
}
