#' The Fréchet mean of persistence diagrams
#'
#' The diagram whose mean squared distance to a list of diagrams is least, under the Wasserstein
#' distance of order 2 with the Euclidean ground norm: `pd_distance(p = 2, norm = 2)`.
#'
#' The method is that of Turner et al. (2014). Each diagram is matched optimally to the current
#' mean. Each point of the mean then moves to the average of its matches, where a match with the
#' diagonal counts as the nearest place on the diagonal. A point that is matched to no point of the
#' mean starts a new one. The two steps repeat until the variance stops falling.
#'
#' The result is a local minimum, and the global one need not be unique. The start is a running
#' mean, to which the diagrams are added one at a time, from the one with the largest sum of squared
#' lifetimes to the one with the smallest. Nothing is random.
#'
#' A feature that only some diagrams have is pulled towards the diagonal, so a mean has many short
#' pairs; its column `share` tells them apart. Points with an infinite end are averaged in sorted
#' order, and every diagram must have as many of each kind. Each round computes one matching for
#' each diagram, on threads or on the workers of a [future::plan()].
#'
#' @param diagrams A list of diagrams, in any form that [as_pd_diagram()] reads. They must all be
#'   sublevel or all superlevel. Diagrams without pairs count like any other.
#' @param ... Must be empty.
#' @param dimension Whole numbers: the homology dimensions, each averaged by itself. `NULL` takes
#'   all that have pairs.
#' @inheritParams pd_distance
#' @return A `pd_diagram`, ordered by dimension and then from the longest pair to the shortest. A
#'   pair is `essential` if most of its matches are. The added column `share` (double) is the share
#'   of the diagrams that have a point matched to the pair. There are two attributes:
#'   * `variance` (double): the mean squared distance to the diagrams in each dimension, named `H0`,
#'     `H1` and so on.
#'   * `matches` (integer matrix): for each pair of the mean and each diagram, the row of that
#'     diagram which is matched to the pair, or `NA` for the diagonal.
#' @references Turner, K., Mileyko, Y., Mukherjee, S. and Harer, J. (2014) Fréchet means for
#'   distributions of persistence diagrams. *Discrete & Computational Geometry* 52, 44--70.
#' @seealso [pd_group_test()] to test whether groups of diagrams differ, and [pd_vectors()] for
#'   summaries whose mean is unique.
#' @examples
#' set.seed(1)
#' diagrams <- kde_diagram(replicate(10, sample_circles(200, noise = 0.1), simplify = FALSE),
#'                         bandwidth = 0.25)
#' average <- pd_mean(diagrams)
#' average
#' plot(average)
#'
#' # The ring is in every diagram, and these are its rows.
#' attr(average, "matches")[match(1, average$dimension), ]
#' @export
pd_mean <- function(diagrams, ..., dimension = NULL, essential = TRUE) {
  if (missing(diagrams)) abort_missing("diagrams")
  call <- environment()
  check_dots(list(...))
  check_flag(essential)
  diagrams <- read_diagram_list(diagrams, "diagrams", call)
  dimensions <- chosen_dimensions(diagrams, dimension, "diagrams", call)
  means <- lapply(dimensions, function(dimension) {
    metric <- list(p = 2, norm = 2, dimension = dimension, essential = TRUE)
    for (diagram in diagrams) check_matchable(diagram, metric, "diagrams", call)
    parts <- lapply(diagrams, counted_pairs, dimension, essential)
    check_same_rays(parts, dimension, call)
    describe_mean(frechet_mean(parts, metric), parts)
  })
  column <- function(name, empty) c(empty, joined_field(means, name))
  result <- new_pd_diagram(
    column("dimension", integer()), column("birth", numeric()), column("death", numeric()),
    column("essential", logical()), filtration_sign(diagrams) < 0,
    list(share = column("share", numeric()))
  )
  none <- matrix(0L, 0L, length(diagrams), dimnames = list(NULL, names(diagrams)))
  structure(result, matches = do.call(rbind, c(list(none), lapply(means, `[[`, "matches"))),
            variance = stats::setNames(field_of(means, "variance"), sprintf("H%d", dimensions)))
}

check_same_rays <- function(parts, dimension, call) {
  rays <- vapply(parts, function(part) {
    tabulate(is.infinite(part$birth) + 2L * is.infinite(part$death), 3L)
  }, integer(3L))
  other <- which(colSums(rays != rays[, 1L]) > 0L)[1L]
  if (!is.na(other)) {
    pd_abort(c("Diagrams 1 and {other} of {.arg diagrams} have different numbers of infinite pairs \\
                in dimension {dimension}, so every mean is infinitely far from one of them.",
               i = "Leave those pairs out with {.code essential = FALSE}."), call = call)
  }
}

# Returns the `centre`, its `variance`, and the `partner` in it of each point of the `parts` in turn.
frechet_mean <- function(parts, metric) {
  count <- length(parts)
  points <- cbind(joined_field(parts, "birth"), joined_field(parts, "death"))
  points <- cbind(points, rep(1, nrow(points)))
  centre <- running_mean(parts, metric)
  best <- NULL
  repeat {
    seconds <- distance_seconds(list(centre, parts[[1L]]), metric)
    found <- run_batches(count, match_to_centre, centre, parts, metric, seconds, seconds = seconds,
                         label = "Matchings to the mean")
    variance <- mean(joined_field(found, "distance")^2)
    if (!is.null(best) && !(variance < best$variance)) {
      return(best)
    }
    partner <- joined_field(found, "partner")
    best <- list(centre = centre, variance = variance, partner = partner)
    centre <- centre_of(rowsum(points, with_new_points(partner, length(centre$birth)), FALSE),
                        count, metric)
  }
}

match_to_centre <- function(items, centre, parts, metric, matching_seconds) {
  .Call(C_partners, centre, parts[items], metric, matching_seconds)
}

# Gives each point without a partner a number of its own, after the `count` that are in use.
with_new_points <- function(partner, count) {
  replace(partner, is.na(partner), count + seq_len(sum(is.na(partner))))
}

running_mean <- function(parts, metric) {
  weights <- vapply(parts, function(part) sum(finite_lifetimes(part)^2), 0)
  sums <- matrix(0, 0L, 3L)
  added <- 0L
  for (part in parts[order(-weights)]) {
    partner <- .Call(C_partners, centre_of(sums, added, metric), list(part), metric, 0)$partner
    sums <- rbind(sums, matrix(0, sum(is.na(partner)), 3L))
    rows <- with_new_points(partner, nrow(sums) - sum(is.na(partner)))
    sums[rows, ] <- sums[rows, ] + c(part$birth, part$death, rep(1, length(rows)))
    added <- added + 1L
  }
  centre_of(sums, added, metric)
}

finite_lifetimes <- function(part) {
  lifetime <- part$death - part$birth
  lifetime[is.finite(lifetime)]
}

# `sums` has a row for each group of points: the sums of their births and deaths, and their number.
# The best place for a group of k points among `count` diagrams has their mean midpoint, and k / count
# of their mean lifetime.
centre_of <- function(sums, count, metric) {
  size <- sums[, 3L]
  birth <- sums[, 1L] / size
  death <- sums[, 2L] / size
  shrink <- (death - birth) * (1 - size / count) / 2
  shrink[size == count] <- 0
  list(dimension = rep(metric$dimension, length(size)), birth = birth + shrink,
       death = death - shrink, essential = logical(length(size)))
}

# The rows of the result for one dimension.
describe_mean <- function(found, parts) {
  centre <- found$centre
  matches <- matrix(NA_integer_, length(centre$birth), length(parts))
  owner <- rep(seq_along(parts), lengths(lapply(parts, `[[`, "row")))
  matched <- !is.na(found$partner)
  matches[cbind(found$partner, owner)[matched, , drop = FALSE]] <- joined_field(parts, "row")[matched]
  size <- tabulate(found$partner, nrow(matches))
  centre$essential <- tabulate(found$partner[joined_field(parts, "essential")], nrow(matches)) > size / 2
  centre$share <- size / length(parts)
  longest <- order(-lifetimes(centre), centre$birth)
  c(lapply(centre, `[`, longest),
    list(matches = matches[longest, , drop = FALSE], variance = found$variance))
}

describe_variance <- function(variance) {
  if (length(variance)) {
    paste0("A mean diagram, with a variance of ",
           and_list(paste(short_numbers(variance), "in", names(variance))), ".")
  }
}
