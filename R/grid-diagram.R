#' Persistence diagram of values on a grid
#'
#' Finds the components (dimension 0), loops (1) and voids (2) of the level sets of a signal, an
#' image or a volume, with the values and the places at which each is born and dies.
#'
#' The values sit on the nodes of the grid, and a cell enters the filtration with the last of its
#' nodes. The result is exact: every birth and death is one of `values`. Pairs of zero length are
#' left out. The component that never dies is marked `essential`, and its death is the extreme
#' value at which the whole grid has entered.
#'
#' @section Complexes:
#' `"triangulated"` is the complex of `TDA::gridDiag()`. Each square is cut by one diagonal,
#' alternating like a chessboard, and each cube into five tetrahedra. The diagonals meet at the
#' first node and at every node an even number of steps from it, so reversing an axis of even
#' length can change the diagram.
#'
#' `"cubical"` joins nodes along the axes only, as do `ripserr::cubical()` and GUDHI's
#' `CubicalComplex(vertices = )`.
#'
#' `"pixels"` gives each value to a square or a cube, so that pixels which touch at a corner are
#' joined. This is the T-construction, GUDHI's `CubicalComplex(top_dimensional_cells = )`. GUDHI
#' sweeps upwards, as `superlevel = FALSE` does. All three complexes agree in one dimension.
#'
#' @section Periodic grids:
#' Along a `periodic` axis the last node is a neighbour of the first, as in a simulation box or a
#' map that wraps round in longitude. Do not repeat the first node at the end. The pairs are those
#' of GUDHI's `PeriodicCubicalComplex`. Each periodic axis adds essential classes: a torus in two
#' dimensions has one component, two loops and one class of dimension 2, which is born with the last
#' node. Like every essential class, they die at the extreme value.
#'
#' With `"cubical"` or `"pixels"`, rolling the array along a periodic axis changes only the pairs'
#' places. The chessboard of `"triangulated"` repeats every two nodes, so that holds for rolls by an
#' even number of nodes, and a periodic axis of an image or volume must have an even length.
#'
#' @section Missing and infinite values:
#' A cell that is `NA` or `NaN` is masked and never enters. Each separate part of what is left has
#' an essential component, and each masked hole an essential loop or void. They die at the extreme
#' value of the cells that are not masked, so that distances stay finite. To compare images without
#' them, see `essential` in [pd_distance()].
#'
#' Infinite values are ordered like any other, as in GUDHI, and give pairs with an infinite end.
#' Those are marked `essential` too.
#'
#' @section Method and limits:
#' The complex is never built. One pass over the nodes finds the extrema and saddles. Union-find
#' pairs them in dimension 0 and, by duality, in the top dimension. Loops in three dimensions come
#' from reducing the boundary matrix of the saddles that are left; `max_dimension = 0` saves that
#' work. Time and memory grow with the nodes and, more steeply, with the pairs.
#'
#' A grid may have up to 2^27 nodes, such as 11,585 x 11,585 or 512 x 512 x 512; `"pixels"` counts
#' two more along each axis of a volume, and a periodic grid five more along each axis. The images
#' of a list share the threads. Where values are tied, the pairs are unique but their places are
#' not, and one valid choice is reported.
#'
#' @param values A numeric, logical or raw vector, matrix or three-dimensional array; a data frame
#'   of numeric columns, which is read as a matrix; a spatstat image of class `im`; or the result
#'   of [kde_grid()]. Or a list of those. An array is a volume, so take one channel of a colour
#'   image.
#' @param superlevel `TRUE` to sweep from the highest value down, so that peaks are born first and
#'   birth exceeds death. `FALSE` to sweep upwards.
#' @param max_dimension A whole number, the highest homology dimension to compute. `NULL`, or a
#'   number that is too high for the grid, gives all: one fewer than the grid has axes, or as many
#'   if every axis is periodic.
#' @param complex A string: `"triangulated"`, `"cubical"` or `"pixels"`.
#' @param periodic `TRUE` or `FALSE`, or one of those for each axis: whether the axis wraps round.
#' @return A data frame of class `pd_diagram`, or a list of them with the names of `values`. It has
#'   a row for each pair, ordered by dimension, with the essential classes first and then the rest
#'   from the longest to the shortest. Its columns are `dimension` (integer), `birth` and `death`
#'   (double) and `essential` (logical), then `birth_x`, `birth_y`, `birth_z` and `death_x`,
#'   `death_y`, `death_z` (integer) for as many axes as there are. These index the nodes that hold
#'   the two values, so `x` is a matrix's row and `y` its column. For an `im` or the result of
#'   [kde_grid()] they take the names and the coordinates (double) of its axes.
#' @references Guillou, P., Vidal, J. and Tierny, J. (2024) Discrete Morse sandwich: fast
#'   computation of persistence diagrams for scalar data. *IEEE Transactions on Visualization and
#'   Computer Graphics* 30, 1897--1915.
#'
#'   Bleile, B., Garin, A., Heiss, T., Maggs, K. and Robins, V. (2021) The persistent homology of
#'   dual digital image constructions. arXiv:2102.11397.
#' @seealso [kde_diagram()] to start from points, [pd_signal()] to tell features from noise,
#'   [pd_cycles()] to draw them, and [pd_distance()] to compare diagrams.
#' @examples
#' # The summit of Maunga Whau, and its crater as the longest loop
#' diagram <- grid_diagram(volcano)
#' diagram
#' volcano[diagram$birth_x[1], diagram$birth_y[1]]
#'
#' # The troughs of a series, each with the peak at which it merges into a deeper one
#' head(grid_diagram(lynx, superlevel = FALSE))
#'
#' # Several images at once. Masking the crater's floor makes its loop essential.
#' flooded <- volcano
#' flooded[28:31, 33:35] <- NA
#' diagrams <- grid_diagram(list(dry = volcano, flooded = flooded), complex = "pixels")
#' subset(diagrams$flooded, essential)
#'
#' # A hollow ball has one void
#' steps <- seq(-1.5, 1.5, by = 0.1)^2
#' radius <- sqrt(outer(outer(steps, steps, "+"), steps, "+"))
#' grid_diagram(abs(radius - 1) < 0.2, complex = "cubical")
#'
#' # One period of a wave has a peak at each end. On a circle they are one peak.
#' wave <- cos(2 * pi * (0:11) / 12)
#' grid_diagram(wave)
#' grid_diagram(wave, periodic = TRUE)
#' @export
grid_diagram <- function(values, superlevel = TRUE, max_dimension = NULL,
                         complex = c("triangulated", "cubical", "pixels"), periodic = FALSE) {
  if (missing(values)) abort_missing("values")
  call <- environment()
  settings <- new_grid_settings(superlevel, max_dimension, complex, periodic, call)
  if (!is_image_list(values)) {
    return(image_diagram(read_image(values, settings, "values", call), settings, "values", call))
  }
  images <- read_images(values, settings, "values", call)
  diagrams <- in_image_batches(images, "Diagrams", function(items) {
    .Call(C_grid_diagrams, images[items], settings$filtration)
  })
  masked <- which(lengths(diagrams) == 0L)
  if (length(masked)) abort_all_masked(sprintf("values[[%d]]", masked[1L]), call)
  stats::setNames(diagrams, names(values))
}

image_diagram <- function(image, settings, arg, call) {
  diagram <- .Call(C_grid_diagram, image, settings$filtration)
  if (is.null(diagram)) abort_all_masked(arg, call)
  diagram
}

grid_complexes <- c("triangulated", "cubical", "pixels")

# The arguments of grid_diagram() after `values`. The rank given to the filtration is 4, because a
# periodic volume has a class of dimension 3.
new_grid_settings <- function(superlevel = TRUE, max_dimension = NULL, complex = grid_complexes,
                              periodic = FALSE, call) {
  if (!is.logical(periodic) || !length(periodic) || anyNA(periodic)) {
    abort_argument(periodic, "TRUE or FALSE, or one of those for each axis", "periodic", call)
  }
  list(filtration = new_filtration(4L, superlevel, max_dimension, complex, 0, call, grid_complexes),
       periodic = periodic, wraps = any(periodic))
}

# The same, from the checked `...` of another function.
grid_settings <- function(dots, call) do.call(new_grid_settings, c(dots, call = call), quote = TRUE)

abort_all_masked <- function(arg, call) {
  pd_abort("Every value of {.arg {arg}} is missing.", call = call)
}

# The list that pd_read_filtration() reads in C.
new_filtration <- function(rank, superlevel, max_dimension, complex, dust = 0, call,
                           complexes = c("triangulated", "cubical")) {
  if (!is.null(max_dimension)) {
    max_dimension <- check_number(max_dimension, 0, whole = TRUE, finite = FALSE, call = call)
  }
  complex <- check_choice(complex, complexes, call = call)
  list(
    superlevel = check_flag(superlevel, call = call),
    cubical = complex != "triangulated",
    pixels = complex == "pixels",
    max_dimension = as.integer(min(max_dimension, rank - 1L)),
    dust = dust
  )
}
