#' Kernel density estimate on a grid
#'
#' The Gaussian product-kernel density of a point cloud in one to three dimensions. Every value is
#' within 1e-10 of the peak of the exact sum. The error is also small beside the local density, so
#' no value is negative and the gaps between clusters hold no false peaks.
#'
#' @section Data:
#' Rows with a missing value are left out, and the result says how many. A column that is not
#' numeric or holds an infinite value is an error that names it. So is a constant column, unless
#' you give a `bandwidth`. Angles of class `circular` are refused: use their cosine and sine as two
#' columns. So is a table of births and deaths that looks like a persistence diagram.
#'
#' @section Spatial patterns:
#' A `ppp` of spatstat, or `sf` or `sfc` points, is a cloud with the columns `x` and `y`. Marks,
#' other columns and heights are ignored; `split()` gives a list with a pattern for each type. The
#' rows count as independent, and the default bandwidth is the same in all directions. Longitude and
#' latitude must first be projected, with `sf::st_transform()`. Clouds in unlike coordinate systems
#' or units are an error.
#'
#' A `ppp` has a window, and the default grid covers it. At each node the density is divided by the
#' share of the kernel that lies in the window, so a uniform pattern is flat up to its edge. Nodes
#' outside the window, or in a sliver of it much thinner than the bandwidth, are `NA` in
#' `kde_grid()`. In a diagram each patch of them takes the lowest density along its edge. So a hole
#' in the window does not count as a ring, and a uniform pattern has no feature whatever the
#' window's shape. Dense regions are never joined across such a patch, so where the density has a
#' trend, two parts of the window that a patch separates can give two peaks.
#'
#' Patterns in unlike windows are cropped to the part that all share, and the print says how many
#' points that leaves out. Points of sf have no window: to give them one, make a `ppp`.
#'
#' @section Default bandwidth:
#' Each axis gets `s * n^(-1 / (d + 4))`, Scott's rule for `n` points in `d` dimensions, so a change
#' of units changes no verdict. The scale `s` is the smaller of the scaled median absolute deviation
#' and the standard deviation of the values within four of those from the median. Values equal to
#' the median are left out of the former, which keeps it positive for a column that is mostly zero.
#' With weights, `n` is the effective sample size, and no row counts for more than four times the
#' weight that halves the total.
#'
#' For a list of clouds, [kde_diagram()] takes their mean size and the geometric mean of their own
#' scales, so the distance between them does not matter. So do the `diagrams` of [pd_compare()],
#' whose test has bandwidths of its own. Given `spacing` or `limits` alone, both take the scale of
#' the pooled rows.
#'
#' The bandwidth is never below the step to which most of a column is rounded. A few frequent values
#' do not count as rounding. Up to two stray values at each end, such as the code -9999, are left
#' out of the rule, with a warning.
#'
#' Scott's rule suits a smooth density with one mode. To see fine structure, such as thin rings,
#' give a bandwidth near the width of that structure.
#'
#' @section Grid size:
#' A grid may have up to 2^27 nodes. [kde_diagram()], [kde_band()] and the `diagrams` of
#' [pd_compare()] skip the empty stretches of a large default grid, which changes no diagram and
#' makes outliers cheap; `kde_grid()` always returns an evenly spaced grid.
#'
#' If `bandwidth`, `spacing` and `limits` are all `NULL`, the grid has at most 2^22 nodes (or four a
#' point). Where outliers or long tails would need more, it stops short of the outermost rows: as
#' few as will do, and at most 5% of the data. Only if that is not enough is the bandwidth widened.
#' The print says so, and there is a warning if more than one row in 1,000 lies outside or the
#' bandwidth grew more than fourfold.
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
#' Estimates the density as [kde_grid()] does and lowers a level from its peak. Each mode is a
#' component (dimension 0) that is born at its height and dies where it joins a higher one. Each
#' ring is a hole (dimension 1) and each shell a void (dimension 2). Long pairs are features, and
#' [kde_band()] tells how long that is.
#'
#' Pairs shorter than 1e-12 of the peak are rounding error and are dropped. The highest mode is the
#' `essential` class, and dies at the grid's lowest value. A cluster that lies alone dies at 0, and
#' the place of its death is some node where the density is 0.
#'
#' @section More than three columns:
#' No grid fits in four to 2,000 columns, so the points themselves are the nodes. Each holds the
#' exact density there, and the diagram is that of a neighbour graph with its triangles. It has
#' peaks and rings, but no voids. Two points are neighbours if they lie within two bandwidths once
#' each has made one step of the mean shift algorithm, which removes much of the noise.
#' Each is also joined to its nearest. Where no point lies the density counts as 0, so a separate
#' cluster or an empty ring dies at 0, with the point of lowest density as its place.
#'
#' Of more than 4,096 distinct rows, up to that many are chosen as nodes, evenly and by weight. The
#' density at them still sums over all the rows, so time is linear in the rows. Gaps between the
#' nodes then make short false pairs, among which a cluster of under one row in 100 can be lost.
#' The result does not depend on the order of the rows.
#'
#' Under Scott's rule no point would have another within reach of its kernel. The default bandwidth
#' is instead so wide that the median point has a share `n^(-1/4)` of the others within three
#' bandwidths, and a little wider below 400 rows. A column's bandwidth is in proportion to its
#' robust scale over its standardised Fisher information. The latter is 1 for a normal column and
#' more for one with sharp modes, which columns of noise would otherwise hide. A constant column has
#' no effect. The clouds of a list share the geometric mean of their bandwidths, and each has its
#' own graph. At half the default bandwidth or less, the graph can fall into many false peaks and
#' rings.
#'
#' `spacing`, `limits` and `complex` are for grids only. Unnamed columns are called `x1`, `x2` and
#' so on. Where the kernel's height is beyond 1e100 or below 1e-100, births and deaths are multiples
#' of it. The attribute `estimate` then holds its logarithm as `log_unit`, which is otherwise 0.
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
