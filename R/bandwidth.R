# Scott's rule on a robust scale, for each axis, and never below the column's rounding step.
default_bandwidth <- function(cloud, arg, call) {
  spread <- .Call(C_column_spreads, cloud$points, cloud$weights)
  constant <- which(!(spread[1L, ] > 0 & is.finite(spread[1L, ])))
  if (length(constant)) {
    pd_abort(c(
      "Column {column_label(cloud$names, constant[1])} of {.arg {arg}} \\
       {if (spread[1, constant[1]] %in% 0) 'is constant' else 'spans more than a double holds'}, \\
       so it gives no bandwidth.",
      i = "Leave the column out, or set {.arg bandwidth}."
    ), call = call)
  }
  for (j in which(spread[3L, ] > cloud$ranges[1L, ] | spread[4L, ] < cloud$ranges[2L, ])) {
    warn_of_strays(cloud, j, spread[3:4, j], arg, call)
  }
  weights <- cloud$weights
  size <- if (is.null(weights)) nrow(cloud$points) else sum(weights)^2 / sum(weights^2)
  size <- max(1, size / length(cloud$sizes))
  pmax.int(spread[1L, ] * size^(-1 / (ncol(spread) + 4)), spread[2L, ])
}

warn_of_strays <- function(cloud, j, rest, arg, call) {
  column <- cloud$points[, j]
  strays <- column[column < rest[1] | column > rest[2] + 1e-14 * abs(rest[2])]
  if (length(strays)) {
    cli::cli_warn(c(
      "Column {column_label(cloud$names, j)} of {.arg {arg}} holds \\
       {short_numbers(unique(strays), 7)} in {length(strays)} row{?s}, far from its other values \\
       ({short_numbers(rest[1])} to {short_numbers(rest[2])}).",
      i = "Such rows count as data, but not towards the bandwidth. If they are codes for missing \\
           values, set them to NA."
    ), class = "pdcompare_stray_warning", call = call)
  }
}
