# The default bandwidth: Scott's rule on a robust scale, and never below a column's rounding step.

# Weights are capped at this multiple of their weighted median, so that a few heavy rows cannot set
# the bandwidth.
heaviest_weight <- 4

# Returns one bandwidth for each axis. A permutation test must ignore the labels, so it uses the
# spread of the `pooled` rows. Otherwise the spread within the clouds is used, which does not depend
# on the distance between them.
default_bandwidth <- function(cloud, arg, call, pooled = TRUE) {
  count <- length(cloud$sizes)
  spread <- if (pooled || count == 1L) measure_spread(cloud) else spread_within(cloud)
  constant <- which(!(spread$scale > 0 & is.finite(spread$scale)))
  if (length(constant)) {
    pd_abort(c(
      "Column {column_label(cloud$names, constant[1])} of {.arg {arg}} \\
       {if (spread$scale[constant[1]] %in% 0) 'is constant' else 'spans more than a double holds'}\\
       , so it gives no bandwidth.",
      i = "Leave the column out, or set {.arg bandwidth}."
    ), call = call)
  }
  for (j in which(spread$strays)) warn_of_strays(cloud, j, spread$rest[, j], call)
  pmax.int(spread$scale * scott_factor(spread$size / count, length(spread$scale)), spread$step)
}

# Returns each column's `scale` and rounding `step`, whether it has extreme values (`strays`), the
# range of the `rest`, and the effective `size` of the sample. A spatial pattern has one scale for
# all directions.
measure_spread <- function(cloud) {
  weights <- if (!is.null(cloud$weights)) capped_weights(cloud$weights)
  columns <- .Call(C_column_spreads, cloud$points, weights)
  if (isTRUE(cloud$isotropic)) {
    columns[1L, ] <- sqrt(mean(columns[1L, ]^2))
    columns[2L, ] <- max(columns[2L, ])
  }
  rest <- columns[3:4, , drop = FALSE]
  # A point within a window cannot be a code for a missing value.
  strays <- is.null(cloud$window) &
    (rest[1L, ] > cloud$ranges[1L, ] | rest[2L, ] < cloud$ranges[2L, ])
  list(scale = columns[1L, ], step = columns[2L, ], rest = rest, strays = strays,
       size = if (is.null(weights)) sum(cloud$sizes) else sum(weights)^2 / sum(weights^2))
}

# The cap comes from the weighted median of the weights, so rows that hold most of the total are not
# capped.
capped_weights <- function(weights) {
  weights <- weights / max(weights)
  # That median is at least half of the mean, so most weights need no sorting.
  if (heaviest_weight * mean(weights) / 2 >= 1) {
    return(weights)
  }
  pmin(weights, heaviest_weight * weighted_quantile(weights, weights, 0.5))
}

# The least value up to which `share` of the total weight lies.
weighted_quantile <- function(values, weights, share) {
  .Call(C_weighted_quantile, as.double(values), as.double(weights), share)
}

# As measure_spread(), but from the spreads of a pooled cloud's parts, each weighted by its rows.
# The scale is their geometric mean, which a small part cannot move far. The step is the upper
# quartile of their steps, because a finer one would show the rounding of a quarter of the rows as
# peaks.
spread_within <- function(cloud) {
  parts <- lapply(split_cloud(cloud), measure_spread)
  field <- function(name) do.call(cbind, lapply(parts, `[[`, name))
  scales <- field("scale")
  steps <- field("step")
  # Strays are reported for all the rows at once. A column that is constant in each part has only
  # its pooled spread.
  varies <- rowSums(scales > 0) > 0
  spread <- if (any(field("strays"), !varies)) measure_spread(cloud) else list(strays = FALSE)
  for (j in which(varies)) {
    rows <- cloud$sizes * (scales[j, ] > 0)
    spread$scale[j] <- exp(stats::weighted.mean(log(scales[j, ]), rows))
    spread$step[j] <- weighted_quantile(steps[j, ], rows, 0.75)
  }
  spread$size <- sum(field("size"))
  spread
}

warn_of_strays <- function(cloud, j, rest, call) {
  column <- cloud$points[, j]
  strays <- column[column < rest[1] | column > rest[2] + 1e-14 * abs(rest[2])]
  if (length(strays)) {
    ends <- gsub(" ", "", telling_format(rest, 3), fixed = TRUE)
    warn_of_data(c(
      sprintf("Column %s holds %s in %s, far from its other values (%s to %s).",
              column_label(cloud$names, j),
              paste(short_numbers(unique(strays), 7), collapse = " and "),
              count_of(length(strays), "row"), ends[1], ends[2]),
      "Such rows count as data, but not towards the bandwidth.",
      "If they are codes for missing values, set them to NA."
    ), "pdcompare_stray_warning", call)
  }
}

# Uses a base R warning, since cli takes far longer to format a message than a density takes to
# compute.
warn_of_data <- function(lines, class, call) {
  warning(warningCondition(paste(lines, collapse = "\n"), class = class,
                           call = rlang::error_call(call)))
}
