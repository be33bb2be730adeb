#' Kernel density estimate on a grid
#'
#' Estimates the density of a point cloud in one to three dimensions with a Gaussian product kernel.
#' The error of each value is at most 1e-10 times the highest density. It is also small relative to
#' the local density, so no value is negative and the gaps between clusters hold no false peaks.
#'
#' @section Data:
#' Rows with a missing value are left out, and the result says how many. These inputs are errors: a
#' column that is not numeric or has an infinite value; a constant column, unless you give a
#' `bandwidth`; a table of births and deaths that looks like a persistence diagram; and angles of
#' class `circular`, whose cosine and sine you can give as two columns instead.
#'
#' @section Spatial patterns:
#' A `ppp` of spatstat, or `sf` or `sfc` points, is read as a cloud with the columns `x` and `y`.
#' Marks, other columns and heights are ignored; `split()` gives a list with a pattern for each
#' type. The rows count as independent, and the default bandwidth is the same in all directions.
#' Longitude and latitude must first be projected, with `sf::st_transform()`. Clouds in different
#' coordinate systems or units are an error.
#'
#' A `ppp` has a window, and the default grid covers it. The estimate has the uniform edge
#' correction: at each node it is divided by the share of the kernel that lies in the window, so a
#' uniform pattern has a flat density up to its edge.
#'
#' Nodes outside the window, or in a part of it much thinner than the bandwidth, are `NA` in
#' `kde_grid()`. For a diagram, each connected patch of such nodes is given the lowest density along
#' its boundary. A hole in the window therefore does not count as a ring, and a uniform pattern has
#' no feature whatever the window's shape. Dense regions are never joined across such a patch, so a
#' density with a trend can have a peak on each side of one.
#'
#' Patterns in different windows are cropped to the intersection of the windows, and the print says
#' how many points that leaves out. Points of sf have no window; to give them one, make a `ppp`.
#'
#' @section Default bandwidth:
#' The bandwidth of each axis is `s * n^(-1 / (d + 4))`, which is Scott's rule for `n` points in `d`
#' dimensions. It follows any change of the column's units. The scale `s` is the smaller of two
#' robust estimates. One is the scaled median absolute deviation (MAD) of the values that differ
#' from the median, which is positive even for a column that is mostly zero. The other is the
#' standard deviation of the values within four MADs of the median. With weights, `n` is the
#' effective sample size, and the weights are capped at four times their weighted median.
#'
#' For a list of clouds, [kde_diagram()] uses their mean size and the geometric mean of their own
#' scales, so the distance between the clouds does not affect the bandwidth. The same holds for the
#' `diagrams` of [pd_compare()], though its test has bandwidths of its own. If `pd_compare()` is
#' given `spacing` or `limits` but no `bandwidth`, its test and its diagrams both use the scale of
#' the pooled rows.
#'
#' If most of a column is rounded to some step, the bandwidth is at least that step. A few frequent
#' values do not count as rounding. Up to two extreme values at each end, such as the code -9999,
#' are left out of the rule, with a warning.
#'
#' Scott's rule suits a smooth density with one mode. To see fine structure, such as thin rings,
#' give a bandwidth near the width of that structure.
#'
#' @section Grid size:
#' A grid may have up to 2^27 nodes. [kde_diagram()], [kde_band()] and the `diagrams` of
#' [pd_compare()] skip the empty stretches of a large default grid, which changes no diagram and
#' makes outliers cheap; `kde_grid()` always returns an evenly spaced grid.
#'
#' If `bandwidth`, `spacing` and `limits` are all `NULL`, the grid has at most 2^22 nodes, or four
#' for each point if that is more. Where outliers or long tails would need more nodes, the grid
#' leaves out as few of the outermost rows as it can, and at most 5% of them. If that is not enough,
#' the bandwidth is widened. The print reports both, and there is a warning if more than one row in
#' 1,000 lies outside or the bandwidth grew more than fourfold.
#'
#' @param x A numeric matrix or data frame with a row for each point and one to three columns, a
#'   numeric vector, or a spatial pattern (`ppp`, `sf` or `sfc`).
#' @param bandwidth The kernel's standard deviation: a positive number, or one for each axis.
#'   `NULL` takes it from the data.
#' @param spacing The distance between nodes: a positive number, or one for each axis. `NULL` gives
#'   half the bandwidth, or a little less to fit a pattern's window.
#' @param limits A numeric matrix with the low and high end of each axis in a column, or one pair
#'   for all axes. The nodes are at `seq(low, high, spacing)`. `NULL` goes five bandwidths past the
#'   data, or covers a pattern's window.
#' @param weights A numeric vector with a weight of at least 0 for each row, or `NULL`. Only their
#'   ratios matter.
#' @return A list of class `pd_grid`: `values`, a double array with a dimension for each column of
#'   `x`, which is `NA` outside a pattern's window; `axes`, a named list of the nodes' coordinates;
#'   and `bandwidth`, a double vector.
#' @seealso [kde_diagram()], [plot.pd_grid()]
#' @references Scott, D. W. (1992) *Multivariate Density Estimation*. Wiley.
#' @examples
#' density <- kde_grid(faithful)
#' density
#' plot(density)
#' @export
kde_grid <- function(x, bandwidth = NULL, spacing = NULL, limits = NULL, weights = NULL) {
  if (missing(x)) abort_missing("x")
  call <- environment()
  cloud_grid(read_points(x, weights, "x", call), bandwidth, spacing, limits, call)
}

cloud_grid <- function(cloud, bandwidth, spacing, limits, call) {
  cloud <- pool_clouds(list(cloud))
  plan <- plan_estimate(cloud, bandwidth, spacing, limits, "x", call, close_gaps = FALSE)
  grid <- list(values = .Call(C_kde_grid, cloud$points, cloud$weights, plan$lattice),
               axes = plan$lattice$axes, bandwidth = plan$about$bandwidth)
  if (plan$about$corrected) grid$values[plan$lattice$correction == 0] <- NA
  attr(grid, "estimate") <- plan$about
  class(grid) <- "pd_grid"
  grid
}

#' @export
print.pd_grid <- function(x, ...) {
  ends <- vapply(x$axes, function(axis) {
    paste(trimws(telling_format(range(axis), 3)), collapse = " to ")
  }, "")
  peak <- max(x$values, na.rm = TRUE)
  writeLines(c(paste("Kernel density estimate with a peak of", short_numbers(peak)),
               describe_estimate(attr(x, "estimate")), paste0("  ", names(x$axes), ": ", ends)))
  invisible(x)
}

#' Persistence diagram of a point cloud's density
#'
#' Estimates the density as [kde_grid()] does, and computes the persistent homology of its
#' superlevel sets. As the level falls, each mode starts a component (dimension 0), which dies where
#' it merges with that of a higher mode. Each ring encloses a hole (dimension 1), and each shell a
#' void (dimension 2). Pairs with a long lifetime are real features, and [kde_band()] says which are
#' significant.
#'
#' Pairs whose lifetime is below 1e-12 times the highest density are rounding error, and are
#' dropped. The highest mode is the `essential` class, and dies at the grid's lowest value. An
#' isolated cluster dies at 0, and the place of its death is an arbitrary node where the density is
#' 0.
#'
#' @section More than three columns:
#' With four to 2,000 columns a grid would be too large, so the density is computed exactly at the
#' points themselves. The diagram is that of a neighbour graph on the points, with its triangles
#' filled. It has peaks and rings, but no voids. Each point first makes one step of the mean shift
#' algorithm, which removes much of the noise. It is then joined to its nearest neighbour and to all
#' points within two bandwidths. The density counts as 0 away from the points, so an isolated
#' cluster or an empty ring dies at 0. The place of that death is the point of lowest density.
#'
#' If there are more than 4,096 distinct rows, up to that many are chosen as nodes, evenly and by
#' weight. The density at them still sums over all the rows, so the time is linear in the rows. Gaps
#' between the nodes then make short false pairs, which can hide a cluster of under 1% of the rows.
#' The result does not depend on the order of the rows.
#'
#' Scott's rule is too narrow in many dimensions, where each point would be isolated. The default
#' bandwidth is instead chosen so that the median point has a share `n^(-1/4)` of the others within
#' three bandwidths, and is a little wider below 400 rows. A column's bandwidth is proportional to
#' its robust scale divided by its standardised Fisher information. That information is 1 for a
#' normal column and more for one with sharp modes, so columns of noise do not hide those modes. A
#' constant column has no effect. The clouds of a list share the geometric mean of their bandwidths,
#' and each has its own graph. At half the default bandwidth or less, the graph can break up into
#' many false peaks and rings.
#'
#' `spacing`, `limits` and `complex` are for grids only. Unnamed columns are called `x1`, `x2` and
#' so on. If the kernel's height is above 1e100 or below 1e-100, births and deaths are given in
#' units of that height. The attribute `estimate` then holds its logarithm as `log_unit`, which is
#' otherwise 0.
#'
#' @inheritSection kde_grid Data
#' @inheritSection kde_grid Spatial patterns
#' @inheritParams kde_grid
#' @param x A numeric matrix or data frame with a row for each point and up to 2,000 columns, a
#'   numeric vector, or a spatial pattern (`ppp`, `sf` or `sfc`). Or a list of those: the clouds
#'   then share one bandwidth and spacing, so that their diagrams can be compared, and named columns
#'   are matched by name.
#' @param weights A numeric vector with a weight of at least 0 for each row, or `NULL`. For a list
#'   of clouds, a list of such vectors.
#' @param max_dimension A whole number, the highest homology dimension to compute. `NULL`, or a
#'   number that is too high for the grid, gives all: one fewer than the grid has axes.
#' @param complex A string, `"triangulated"` or `"cubical"`, as for [grid_diagram()].
#' @return A superlevel `pd_diagram`, or a list of them with the names of `x`. It is a data frame
#'   with a row for each pair: `dimension` (integer), `birth` and `death` (double), `essential`
#'   (logical), and where the pair is born and dies (double), as `birth_` and `death_` before each
#'   column's name. The attribute `estimate` is a list that holds the `bandwidth`, the `spacing`,
#'   the count `n` of rows used and the count of `incomplete` ones.
#' @seealso [kde_grid()] for the default bandwidth and grid, and [pd_compare()] to test clouds.
#' @examples
#' kde_diagram(faithful)
#'
#' set.seed(1)
#' ring <- sample_circles(500, noise = 0.1)
#' plot(kde_diagram(ring, bandwidth = 0.15))
#'
#' species <- kde_diagram(split(iris[3:4], iris$Species))
#' pd_distance(species)
#'
#' # The ring beside eight columns of noise
#' kde_diagram(cbind(ring, matrix(rnorm(500 * 8), 500)))
#' @export
kde_diagram <- function(x, bandwidth = NULL, spacing = NULL, limits = NULL, weights = NULL,
                        max_dimension = NULL, complex = c("triangulated", "cubical")) {
  if (missing(x)) abort_missing("x")
  call <- environment()
  several <- is_cloud_list(x)
  clouds <- if (several) read_cloud_list(x, weights, call) else
    list(read_points(x, weights, "x", call))
  compute <- if (needs_graph(clouds[[1L]])) graph_diagrams else gridded_diagrams
  diagrams <- compute(clouds, bandwidth, spacing, limits, max_dimension, complex, call)
  if (several) stats::setNames(diagrams, names(x)) else diagrams[[1L]]
}

read_cloud_list <- function(x, weights, call) {
  if (!length(x)) pd_abort("{.arg x} is an empty list.", call = call)
  args <- sprintf("x[[%d]]", seq_along(x))
  common_window(read_clouds(x, weights, args, call), args, call)
}

# The clouds share a bandwidth and a spacing, and also a grid unless that would be mostly empty.
gridded_diagrams <- function(clouds, bandwidth, spacing, limits, max_dimension, complex, call) {
  # No row moves between these clouds, so each one's weights can have their own scale.
  for (i in seq_along(clouds)) clouds[[i]] <- pool_clouds(clouds[i])
  pooled <- pool_clouds(clouds)
  grid <- settle_grid(pooled, bandwidth, spacing, limits, FALSE, "x", call)
  filtration <- density_filtration(pooled, max_dimension, complex, call)
  diagrams_of <- function(cloud, plan) cloud_diagrams(cloud, c(plan, list(filtration = filtration)))
  if (lie_apart(clouds, pooled, grid)) {
    unlist(Map(diagrams_of, unname(clouds), plan_apart(clouds, grid, call)), recursive = FALSE)
  } else {
    diagrams_of(pooled, plan_together(pooled, grid, TRUE, call))
  }
}

density_filtration <- function(cloud, max_dimension, complex, call) {
  new_filtration(dim(cloud$points)[2L], TRUE, max_dimension, complex, density_dust, call)
}

kde_argument_names <- c("bandwidth", "spacing", "limits", "weights", "max_dimension", "complex")

# The arguments of kde_diagram() that another function's `...` may hold.
kde_arguments <- function(dots, call) {
  dots <- check_dots(dots, kde_argument_names, call)
  if (is.null(dots$complex)) dots$complex <- "triangulated"
  dots
}

# The plan of plan_estimate() for a pooled cloud, with a `filtration`.
plan_resampling <- function(cloud, dots, arg, call) {
  plan <- plan_estimate(cloud, dots$bandwidth, dots$spacing, dots$limits, arg, call,
                        resampled = TRUE)
  plan$filtration <- density_filtration(cloud, dots$max_dimension, dots$complex, call)
  if (plan$about$outside == sum(cloud$sizes)) {
    pd_abort("Every point of {.arg {arg}} lies outside {.arg limits}.", call = call)
  }
  plan
}

# A diagram for each part of a pooled cloud.
cloud_diagrams <- function(cloud, plan) {
  points <- lattice_points(cloud, plan$lattice)
  diagrams <- .Call(C_kde_diagrams, points, cloud$weights, cloud$sizes, plan$lattice,
                    plan$filtration, sum(diagram_seconds(cloud$sizes, plan$lattice$size)))
  about <- plan$about
  for (i in seq_along(diagrams)) {
    about$n <- cloud$sizes[i]
    about$incomplete <- cloud$incomplete[i]
    about$cropped <- cloud$cropped[i]
    if (plan$about$outside > 0 && length(diagrams) > 1L) {
      rows <- sum(cloud$sizes[seq_len(i - 1L)]) + seq_len(about$n)
      about$outside <- count_outside(points[rows, , drop = FALSE], plan$lattice)
    }
    attr(diagrams[[i]], "estimate") <- about
  }
  diagrams
}

# A rough time for one diagram on one thread, from which batches choose their chunks.
diagram_seconds <- function(points, size) {
  rank <- length(size)
  2e-5 + points * c(1e-8, 3e-8, 5e-7)[rank] + prod(size) * c(3e-9, 3e-9, 3e-8)[rank]
}
