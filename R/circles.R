#' Sample points from circles
#'
#' Draws points at uniform angles on one or more circles, as in the paper's examples. Each circle
#' gets its exact share of the points, and the rows come circle after circle.
#'
#' @param n A whole number of points in all.
#' @param radius A numeric vector with a radius for each circle.
#' @param center A numeric matrix with two columns and a row for each circle, or one pair for all.
#' @param weight A numeric vector with each circle's share of the points, or one number for equal
#'   shares.
#' @param noise A number, the standard deviation of normal noise added to each coordinate.
#' @return A double matrix with `n` rows and two columns. With several circles it has the attribute
#'   `independent`, which tells [pd_compare()] and [kde_band()] that the rows are no time series.
#' @examples
#' # The paper's two distinct circles
#' points <- sample_circles(500, c(0.5, 1.2), rbind(c(0, 0), c(1.5, 1.5)), weight = c(0.4, 0.6))
#' plot(points, asp = 1, xlab = "x", ylab = "y")
#' @export
sample_circles <- function(n, radius = 1, center = c(0, 0), weight = 1, noise = 0) {
  if (missing(n)) abort_missing("n")
  n <- check_whole(n, max = max_sample_size)
  circles <- new_circles(n, radius, center, weight, environment())
  check_number(noise, min = 0)
  points <- .Call(C_place_on_circles, circles, stats::runif(n))
  if (noise > 0) points <- points + stats::rnorm(2 * n, sd = noise)
  if (length(circles$size) > 1L) attr(points, "independent") <- TRUE
  points
}

max_sample_size <- 1e8

# Returns the list that C reads. The `size` of each circle comes from the largest remainder method.
new_circles <- function(n, radius = 1, center = c(0, 0), weight = 1, call = NULL) {
  radius <- check_number(radius, min = 0, lengths = NULL, call = call)
  if (is.data.frame(center)) center <- as.matrix(center)
  check_number(center, lengths = NULL, call = call)
  if (!is.matrix(center) && length(center) == 2L) center <- t(center)
  count <- max(length(radius), NROW(center), length(weight))
  if (NCOL(center) != 2L || !nrow(center) %in% c(1L, count)) {
    abort_argument(center, "a pair, or a matrix with a row of two for each circle", "center", call)
  }
  radius <- check_number(radius, lengths = c(1L, count), call = call)
  weight <- rep_len(check_number(weight, min = 0, lengths = c(1L, count), call = call), count)
  if (all(weight == 0)) pd_abort("{.arg weight} is zero for every circle.", call = call)
  share <- n * (weight / max(weight)) / sum(weight / max(weight))
  size <- floor(share + 1e-9)
  extra <- order(size - share)[seq_len(n - sum(size))]
  size[extra] <- size[extra] + 1
  list(size = as.integer(size), radius = rep_len(radius, count),
       center = as.double(center[rep_len(seq_len(nrow(center)), count), ]))
}
