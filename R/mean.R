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
#' lifetimes to the one with the smallest. In three more passes, each diagram in turn is taken out
#' and matched to the mean of the others. Nothing is random.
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
    check_squarable(parts, call)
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

check_squarable <- function(parts, call) {
  ends <- c(joined_field(parts, "birth"), joined_field(parts, "death"))
  if (sum(ends[is.finite(ends)]^2) == Inf) {
    pd_abort("The values of {.arg diagrams} are too large for a variance. Rescale them.",
             call = call)
  }
}

check_same_rays <- function(parts, dimension, call) {
  rays <- vapply(parts, function(part) {
    tabulate(is.infinite(part$birth) + 2L * is.infinite(part$death), 3L)
  }, integer(3L))
  other <- which(colSums(rays != rays[, 1L]) > 0L)[1L]
  if (!is.na(other)) {
    pd_abort(c("Diagrams 1 and {other} of {.arg diagrams} have different numbers of infinite \\
                pairs in dimension {dimension}, so every mean is infinitely far from one.",
               i = "Leave those pairs out with {.code essential = FALSE}."), call = call)
  }
}

# Returns the `centre`, the root of its variance as `spread` (which cannot underflow), and the
# `partner` in it of each point of the `parts` in turn.
frechet_mean <- function(parts, metric) {
  count <- length(parts)
  points <- do.call(rbind, lapply(parts, point_sums))
  centre <- starting_mean(parts, metric)
  best <- NULL
  repeat {
    seconds <- distance_seconds(list(centre, parts[[1L]]), metric)
    found <- run_batches(count, match_to_centre, centre, parts, metric, seconds, seconds = seconds,
                         label = "Matchings to the mean")
    spread <- norm(cbind(joined_field(found, "distance")), "F") / sqrt(count)
    if (!is.null(best) && !(spread < best$spread)) {
      return(best)
    }
    best <- list(centre = centre, spread = spread, partner = joined_field(found, "partner"))
    groups <- with_new_points(best$partner, length(centre$birth))
    centre <- centre_of(unname(rowsum(points, groups, reorder = FALSE)), count, metric)
    if (identical(centre, best$centre)) {
      return(best)
    }
  }
}

match_to_centre <- function(items, centre, parts, metric, matching_seconds) {
  .Call(C_partners, centre, parts[items], metric, matching_seconds)
}

# Gives each point without a partner a number of its own, after the `count` that are in use.
with_new_points <- function(partner, count) {
  replace(partner, is.na(partner), count + seq_len(sum(is.na(partner))))
}

# Each point as a group of its own, in the form that centre_of() takes.
point_sums <- function(part) cbind(part$birth, part$death, rep(1, length(part$birth)))

# The passes after the first cost about as much as the rounds that they save, and give a lower
# variance. More of them gain little.
start_passes <- 4L

# The points with an infinite end have only one optimal matching, so any diagram's will do.
starting_mean <- function(parts, metric) {
  points <- lapply(parts, point_sums)
  finite <- lapply(points, function(x) is.finite(x[, 1L]) & is.finite(x[, 2L]))
  rays <- points[[1L]][!finite[[1L]], , drop = FALSE] * length(parts)
  points <- Map(function(x, kept) x[kept, , drop = FALSE], points, finite)
  points <- points[order(-vapply(points, function(x) norm(x %*% c(-1, 1, 0), "F"), 0))]
  steps <- start_passes * length(parts)
  group <- function(advance) grouped_in_turn(points, metric, advance)
  slow <- length(split_items(seq_len(steps), distance_seconds(parts, metric))) > 1L
  sums <- if (slow) with_progress_bar(steps, "Start of the mean", group) else group(ignore_progress)
  centre_of(rbind(rays, sums), length(parts), metric)
}

# The first pass matches each diagram to the mean of those before it. Each later pass takes a
# diagram out and matches it to the mean of the others, so that its points do not attract
# themselves.
grouped_in_turn <- function(points, metric, advance) {
  parts <- lapply(points, centre_of, 1L, metric)
  groups <- vector("list", length(points))
  sums <- matrix(0, 0L, 3L)
  for (step in seq_len(start_passes * length(points)) - 1L) {
    i <- step %% length(points) + 1L
    if (step >= length(points)) sums[groups[[i]], ] <- sums[groups[[i]], ] - points[[i]]
    live <- which(sums[, 3L] > 0)
    others <- centre_of(sums[live, , drop = FALSE], min(step, length(points) - 1L), metric)
    partner <- live[.Call(C_partners, others, parts[i], metric, 0)$partner]
    groups[[i]] <- with_new_points(partner, nrow(sums))
    if (anyNA(partner)) sums <- rbind(sums, matrix(0, sum(is.na(partner)), 3L))
    sums[groups[[i]], ] <- sums[groups[[i]], ] + points[[i]]
    advance(amount = 1)
  }
  sums[sums[, 3L] > 0, , drop = FALSE]
}

# `sums` has a row for each group of points: the sums of their births and deaths, and their number.
# The best place for a group of k points among `count` diagrams has their mean midpoint, and k /
# count of their mean lifetime.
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
  matches[cbind(found$partner[matched], owner[matched])] <- joined_field(parts, "row")[matched]
  size <- tabulate(found$partner, nrow(matches))
  essential <- tabulate(found$partner[joined_field(parts, "essential")], nrow(matches))
  centre$essential <- essential > size / 2
  centre$share <- size / length(parts)
  longest <- order(-lifetimes(centre), centre$birth)
  c(lapply(centre, `[`, longest),
    list(matches = matches[longest, , drop = FALSE], variance = found$spread^2))
}

describe_variance <- function(variance) {
  if (length(variance)) {
    paste0("A mean diagram, with a variance of ",
           and_list(paste(short_numbers(variance), "in", names(variance))), ".")
  }
}
