# Refuses data that have the form of a point cloud and would be misread as one.

# The classes of this package, TDA, ripserr and phutil.
diagram_classes <- c("pd_diagram", "diagram", "PHom", "persistence")

check_not_diagram <- function(x, arg, call) {
  declared <- is.object(x) && inherits(x, diagram_classes)
  if (declared || holds_pairs(x)) {
    pd_abort(c(
      "{.arg {arg}} must be a point cloud, not a diagram; {.fn pd_distance} and \\
       {.fn pd_group_test} compare diagrams.",
      i = if (!declared) "Its births and deaths look like a diagram's. If its rows are \\
                          observations, rename one of those columns."
    ), call = call)
  }
}

# Births and deaths that all run one way, alone or beside a column that could be their dimension.
holds_pairs <- function(x) {
  names <- if (is.matrix(x)) dimnames(x)[[2L]] else if (is.data.frame(x)) names(x)
  birth <- names == "birth" | names == "Birth"
  death <- names == "death" | names == "Death"
  if (!any(birth, na.rm = TRUE) || !any(death, na.rm = TRUE)) {
    return(FALSE)
  }
  ends <- c(which.max(birth), which.max(death))
  columns <- table_columns(x)
  is_dimension <- function(column) is.atomic(column) && all(column %in% 0:9)
  if (!all(vapply(columns[ends], is.numeric, NA)) ||
        (length(columns) > 2L && !any(vapply(columns[-ends], is_dimension, NA)))) {
    return(FALSE)
  }
  lifetimes <- columns[[ends[2L]]] - columns[[ends[1L]]]
  all(lifetimes >= 0, na.rm = TRUE) || all(lifetimes <= 0, na.rm = TRUE)
}

# On a line, the first and the last degree would be as far apart as can be.
check_not_angles <- function(x, arg, call) {
  j <- if (is.data.frame(x)) which(vapply(table_columns(x), inherits, NA, "circular"))
  if (length(j) || inherits(x, "circular")) {
    pd_abort(c(
      paste(if (length(j)) "Column {column_label(names(x), j[1])} of",
            "{.arg {arg}} holds angles, which wrap around, but coordinates lie on a line."),
      i = "Use their cosine and sine as two columns: {.code cbind(cos(a), sin(a))}, where \\
           {.code a <- as.numeric(circular::conversion.circular(angles, \"radians\"))}."
    ), call = call)
  }
}

# Classes that hold numbers which are not the coordinates of points, with the way out for each.
numeric_look_alikes <- c(
  Surv = "Censored times need a test that allows for censoring, such as {.fn survival::survdiff}.",
  dist = "To test groups by their distances, give the dist object to {.fn pd_group_test}.",
  Matrix = "Convert a sparse or other Matrix with {.fn as.matrix}."
)

check_not_coordinates <- function(x, arg, call) {
  found <- if (is.object(x)) Filter(function(class) inherits(x, class), names(numeric_look_alikes))
  if (length(found)) {
    pd_abort(c("{.arg {arg}} must hold plain numbers, not an object of class {.cls {class(x)[1]}}.",
               i = numeric_look_alikes[[found[1L]]]), call = call)
  }
}
