#' Betti curves and persistence landscapes
#'
#' Turns diagrams into curves over the level, which can be averaged and drawn together. The *Betti
#' curve* counts the features that are alive at each level. The *landscape* puts a tent on each
#' pair, which rises with slope 1 from one end and falls to the other; its first layer is the
#' highest tent at each level, its second the next highest, and so on. So a Betti curve counts every
#' feature alike, and a landscape favours those that last.
#'
#' Without `levels` the rows are each curve's exact breakpoints. A Betti curve keeps a row's `value`
#' until the next row, and a landscape is straight between rows. Both are 0 before the first row.
#' A curve that is 0 everywhere has no rows.
#'
#' A feature is alive at its birth and not at its death. An essential class with a finite death, as
#' on a grid, is an ordinary pair. One that never dies counts at every later level, and its tent
#' rises for ever, which shows as a row with an infinite `level` and `value`.
#'
#' @param x A diagram, in any form that [as_pd_diagram()] reads, or a list of them.
#' @param type A string: `"betti"` or `"landscape"`.
#' @param ... Must be empty.
#' @param dimension Whole numbers: the homology dimensions, or `NULL` for all that have pairs.
#' @param levels Finite numbers at which to evaluate every curve, or `NULL` for the breakpoints.
#' @param layers A whole number: how many layers of a landscape.
#' @param essential `TRUE` or `FALSE`: whether the essential classes count, as in [pd_distance()].
#' @return A data frame of class `pd_curves` with the columns `diagram` (a factor of the list's
#'   names, or of its positions), `dimension` (integer), `layer` (integer, for landscapes only),
#'   `level` and `value` (double). Each curve's rows follow the filtration, so their levels fall for
#'   a superlevel diagram, such as a density's.
#' @seealso [plot.pd_curves()]; [pd_vectors()] for a matrix of features; [pd_group_test()] to test
#'   whether groups of diagrams differ.
#' @examples
#' set.seed(1)
#' diagrams <- kde_diagram(list(ring = sample_circles(300, noise = 0.1),
#'                              blob = matrix(rnorm(600, sd = 0.6), ncol = 2)))
#' plot(pd_curves(diagrams))
#' plot(pd_curves(diagrams, "landscape"))
#'
#' # At common levels, curves can be averaged.
#' curves <- pd_curves(diagrams, levels = c(0.05, 0.1, 0.15))
#' aggregate(value ~ level + dimension, curves, mean)
#' @export
pd_curves <- function(x, type = c("betti", "landscape"), ..., dimension = NULL, levels = NULL,
                      layers = 3, essential = TRUE) {
  if (missing(x)) abort_missing("x")
  call <- environment()
  type <- check_choice(type, c("betti", "landscape"))
  check_dots(list(...))
  layers <- check_whole(layers, max = max_layers)
  check_flag(essential)
  if (!is.null(levels)) levels <- unique(check_number(levels, lengths = NULL))
  diagrams <- if (is_diagram_list(x)) read_diagrams(x, "x", call) else
    list(read_diagram(x, "x", call))
  check_same_direction(diagrams, call)
  curves <- expand.grid(dimension = chosen_dimensions(diagrams, dimension, "x", call),
                        diagram = seq_along(diagrams))
  check_curve_size(diagrams, nrow(curves), levels, if (type == "betti") 1L else layers, call)

  sign <- filtration_sign(diagrams)
  pieces <- if (is.null(levels)) {
    Map(function(diagram, dimension) {
      bars <- rising_bars(diagrams[[diagram]], dimension, sign, essential)
      if (type == "betti") list(betti_steps(bars)) else
        lapply(landscape_layers(bars, layers), envelope_corners)
    }, curves$diagram, curves$dimension)
  } else {
    sampled_curves(diagrams, curves, new_summary(type, sign, layers, essential), levels)
  }
  structure(new_pd_curves(pieces, curves, diagrams, type, sign),
            direction = if (is.null(levels)) sign)
}

# A layer has up to three rows for each pair, so these keep a result within a few gigabytes.
max_layers <- 10000L
max_curve_points <- 1e8

check_curve_size <- function(diagrams, count, levels, layers, call) {
  pairs <- as.double(vapply(diagrams, nrow, 0L))
  points <- max(pairs * pmin(pairs, layers), as.double(count) * layers * length(levels))
  if (points > max_curve_points) {
    pd_abort("These curves could have {with_commas(points)} points. Ask for fewer {.arg layers} \\
              or {.arg levels}.", "pdcompare_limit_error", call = call)
  }
}

# `pieces` has, for each row of `curves`, the points of each layer.
new_pd_curves <- function(pieces, curves, diagrams, type, sign) {
  layers <- unlist(pieces, recursive = FALSE)
  column <- function(name) as.double(unlist(lapply(layers, `[[`, name)))
  sizes <- vapply(layers, function(layer) length(layer$level), 0L)
  curve <- rep.int(rep.int(seq_along(pieces), lengths(pieces)), sizes)
  labels <- rlang::names2(diagrams)
  labels <- make.unique(replace(labels, !nzchar(labels), as.character(which(!nzchar(labels)))))
  result <- list2DF(list(
    diagram = structure(curves$diagram[curve], levels = labels, class = "factor"),
    dimension = curves$dimension[curve], layer = rep.int(sequence(lengths(pieces)), sizes),
    level = sign * column("level"), value = column("value")
  ))
  if (type == "betti") result$layer <- NULL
  structure(result, class = c("pd_curves", "data.frame"),
            density = all(vapply(diagrams, is_density_diagram, NA)))
}

# The pieces that new_pd_curves() takes, at common `levels`.
sampled_curves <- function(diagrams, curves, summary, levels) {
  rising <- sort(summary$sign * levels)
  dimensions <- unique(curves$dimension)
  values <- lapply(dimensions, function(dimension) {
    grid <- c(summary, list(dimension = dimension, levels = summary$sign * rising))
    summary_matrix(diagrams, grid)
  })
  Map(function(diagram, block) {
    lapply(seq_len(summary$layers) - 1L, function(layer) {
      columns <- layer * length(rising) + seq_along(rising)
      list(level = rising, value = values[[block]][diagram, columns])
    })
  }, curves$diagram, match(curves$dimension, dimensions))
}

# One curve of each diagram at common `levels`, as a matrix with a row for each diagram.
curve_matrix <- function(diagrams, type, dimension, levels, layer = 1L, essential = TRUE) {
  grid <- new_summary(type, filtration_sign(diagrams), layer, essential)
  along <- order(grid$sign * levels)
  values <- summary_matrix(diagrams, c(grid, list(dimension = as.integer(dimension),
                                                  levels = levels[along])))
  values[, ncol(values) - length(levels) + order(along), drop = FALSE]
}

# Levels for `curve_matrix()`: the middles of `count` equal steps across the pairs' finite ends.
common_levels <- function(diagrams, dimension, count) {
  grid <- new_summary("betti", filtration_sign(diagrams))
  grid$dimension <- as.integer(dimension)
  step_middles(sort(grid$sign * default_limits(diagrams, grid)), count)
}

# Levels times this sign rise along the filtration. Everything below works with those.
filtration_sign <- function(diagrams) {
  if (any(unlist(lapply(diagrams, attr, "superlevel")), na.rm = TRUE)) -1 else 1
}

rising_bars <- function(diagram, dimension, sign, essential) {
  pairs <- counted_pairs(diagram, dimension, essential)
  list(birth = sign * pairs$birth, death = sign * pairs$death)
}

# For each layer, bars whose births and deaths both increase. The layer is the upper envelope of
# their tents.
landscape_layers <- function(bars, layers) {
  found <- .Call(C_landscape, bars$birth, bars$death, layers)
  Map(function(size, end) {
    rows <- end - size + seq_len(size)
    list(birth = found$birth[rows], death = found$death[rows])
  }, found$sizes, cumsum(found$sizes))
}

betti_steps <- function(bars) {
  bars <- lapply(bars, function(ends) c(.Call(C_sort_columns, ends)))
  level <- sort.int(c(bars$birth, bars$death[bars$death < Inf]), method = "radix")
  value <- findInterval(level, bars$birth) - findInterval(level, bars$death)
  changes <- diff(c(0L, value)) != 0L
  list(level = level[changes], value = value[changes])
}

# The halves are taken first so that nothing overflows. A tent with no finite end is infinite
# everywhere, wherever its peak is put.
tent_peaks <- function(bars) {
  level <- bars$birth / 2 + bars$death / 2
  list(level = replace(level, is.nan(level), Inf), value = bars$death / 2 - bars$birth / 2)
}

# Each tent gives its foot, or the valley where it crosses the one before; its peak; and its other
# foot, if it comes down before the next rises.
envelope_corners <- function(bars) {
  count <- length(bars$birth)
  if (!count) {
    return(list(level = numeric(), value = numeric()))
  }
  valleys <- tent_peaks(list(birth = bars$birth, death = c(-Inf, bars$death[-count])))
  crosses <- c(FALSE, bars$birth[-1L] < bars$death[-count])
  peaks <- tent_peaks(bars)
  endless <- bars$birth == -Inf & bars$death == Inf
  level <- rbind(ifelse(crosses, valleys$level, bars$birth), peaks$level, bars$death)
  value <- rbind(ifelse(crosses, valleys$value, ifelse(endless, Inf, 0)), peaks$value, 0)
  kept <- rbind(bars$birth > -Inf | endless, TRUE, bars$death < c(bars$birth[-1L], Inf))
  list(level = level[kept], value = value[kept])
}
