# Reads the point patterns of spatstat and the points of sf.
#
# Their rows are `independent`, since a map has no order, and their cloud is `isotropic`: both
# columns are lengths in one unit. A pattern of spatstat also has the `window` in which it was
# observed.

spatial_classes <- c("ppp", "sf", "sfc")

# Spatial classes that are not planar point patterns, each with the advice that its error gives.
other_spatial_classes <- c(
  hyperframe = "Give its column of patterns, as in {.code x$pattern}.",
  lpp = "Its points lie on a network, but densities here spread over the plane.",
  ppx = "Give its coordinates, from {.fn spatstat.geom::coords}; they get no edge correction.",
  im = "{.fn grid_diagram} takes an image.",
  psp = "Give points, such as {.fn spatstat.geom::midpoints.psp}.",
  owin = "Give the pattern that was observed in it.",
  Spatial = "Convert it with {.fn sf::st_as_sf}."
)

check_not_other_spatial <- function(x, arg, call) {
  found <- inherits(x, names(other_spatial_classes), which = TRUE) > 0
  if (any(found)) {
    pd_abort(c("{.arg {arg}} must be a point cloud, not an object of class {.cls {class(x)[1]}}.",
               i = other_spatial_classes[[which.max(found)]]), call = call)
  }
}

# A double matrix with the columns x and y, and a row for each point. An empty point is NA.
spatial_points <- function(x, arg, call) {
  coordinates <- if (inherits(x, "ppp")) c(x$x, x$y) else sf_coordinates(x, arg, call)
  matrix(as.double(coordinates), ncol = 2L, dimnames = list(NULL, c("x", "y")))
}

sf_coordinates <- function(x, arg, call) {
  need_package("sf", "to read {.arg {arg}}", call)
  geometry <- sf::st_geometry(x)
  if (isTRUE(sf::st_is_longlat(geometry))) {
    pd_abort(c(
      "{.arg {arg}} is in longitude and latitude, whose degrees differ in length.",
      i = "Project it with {.fn sf::st_transform} to a system for its region, such as its UTM zone."
    ), call = call)
  }
  if (!inherits(geometry, "sfc_POINT")) {
    kinds <- setdiff(as.character(sf::st_geometry_type(geometry)), "POINT")
    if (length(kinds)) {
      pd_abort(c(
        "{.arg {arg}} must hold one POINT a row, not a {kinds[1]}.",
        i = "{.code sf::st_cast(x, \"POINT\")} parts multipoints, and {.fn sf::st_centroid} gives \\
             a point for any shape."
      ), call = call)
    }
  }
  # A point may go on to a height and a measure.
  values <- unlist(geometry, use.names = FALSE)
  sizes <- lengths(unclass(geometry))
  first <- cumsum(sizes) - sizes + 1
  values[c(first, first + 1)]
}

# `purpose` is a cli template in the caller's variables.
need_package <- function(name, purpose, call) {
  if (!requireNamespace(name, quietly = TRUE)) {
    pd_abort(paste0("Install the package {.pkg ", name, "} ", purpose, "."), call = call,
             envir = parent.frame())
  }
}

# How many rows `x` has as a cloud.
row_count <- function(x) if (inherits(x, "ppp")) length(x$x) else NROW(x)

# The type of each point of a multitype pattern, or else NULL. The types are the marks, or the one
# factor among several marks.
pattern_types <- function(x) {
  if (inherits(x, "ppp")) {
    types <- Filter(is.factor, if (is.data.frame(x$marks)) x$marks else list(x$marks))
    if (length(types) == 1L) types[[1L]]
  }
}

# Some of a pattern's points, without their marks.
take_pattern <- function(x, rows) {
  structure(list(window = x$window, n = length(rows), x = x$x[rows], y = x$y[rows],
                 markformat = "none"), class = "ppp")
}

# Plain numbers, and patterns that name no unit, are assumed to share the coordinate system of the
# others.
check_same_system <- function(x, args, call) {
  spatial <- which(vapply(x, inherits, NA, spatial_classes))
  systems <- lapply(x[spatial], coordinate_system)
  stated <- lengths(systems) > 0L
  first <- which.max(stated)
  for (i in which(stated)) {
    if (!same_system(systems[[first]], systems[[i]])) {
      abort_unlike_systems(systems[c(first, i)], args[spatial[c(first, i)]], call)
    }
  }
}

# A `crs` of sf, the name of a pattern's unit, or NULL.
coordinate_system <- function(x) {
  if (!inherits(x, "ppp")) {
    return(sf::st_crs(x))
  }
  unit <- unclass(x$window$units)
  multiple <- if (!isTRUE(unit$multiplier == 1)) unit$multiplier
  name <- paste(c(multiple, unit$singular), collapse = " ")
  if (!name %in% c("unit", "")) name
}

same_system <- function(a, b) identical(class(a), class(b)) && isTRUE(a == b)

abort_unlike_systems <- function(systems, args, call) {
  units <- vapply(systems, is.character, NA)
  pd_abort(c(
    "{.arg {args[1]}} and {.arg {args[2]}} have unlike \\
     {if (all(units)) 'units' else 'coordinate systems'}: \\
     {.val {as_text(vapply(systems, format, ''))}}.",
    i = if (all(units)) {
      "Convert one with {.fn spatstat.geom::rescale}, or set its {.fn spatstat.geom::unitname}."
    } else if (any(units)) {
      "Make both patterns with {.fn spatstat.geom::as.ppp}, or both objects of sf."
    } else {
      "Convert one with {.fn sf::st_transform}, or state a missing one with {.fn sf::st_set_crs}."
    }
  ), call = call)
}
