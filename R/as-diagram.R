#' Read a persistence diagram from another package or a plain table
#'
#' Every function that takes a diagram calls this first, so it is rarely needed by itself.
#'
#' @details
#' | Source | What is read |
#' |---|---|
#' | TDA | A whole result or its `diagram`. The class that TDA ends at the grid's extreme value, or
#' at `maxscale`, is marked essential. |
#' | phutil | A `persistence` object. |
#' | ripserr, TDAstats, TDApplied | Their tables, and TDApplied's lists that hold one. ripserr's
#' `cubical()` and TDAstats leave the essential class out, so their diagrams have none. |
#' | Matrix or data frame | Columns `birth` and `death`, and perhaps `dimension` (or `dim`,
#' or `degree`) and `essential`, in any order and letter case. In a matrix without such names, two
#' columns are birth and death in dimension 0, and three are dimension, birth and death. |
#'
#' A pair with an infinite end is essential. A diagram is superlevel if its births exceed its
#' deaths; pairs that run both ways are an error.
#'
#' @param x A diagram in any of the forms below.
#' @param superlevel `NULL`, to take the direction from the data, or `TRUE` or `FALSE`, to put the
#'   two ends of each pair in that order. `TDApplied::diagram_to_df()` labels the ends of a
#'   superlevel diagram the wrong way round, and `superlevel = TRUE` mends that.
#' @param ... Passed to methods.
#' @return A data frame of class `pd_diagram`, with a row for each pair and the columns `dimension`
#'   (integer), `birth` and `death` (double) and `essential` (logical).
#' @seealso [as_tda_diagram()] for the way back, and [migration] for the matching calls.
#' @examples
#' as_pd_diagram(cbind(c(0, 0.2), c(Inf, 0.5)))
#' as_pd_diagram(data.frame(Death = c(0, 1), Birth = c(3, 2), Dimension = 0:1))
#' @export
as_pd_diagram <- function(x, ...) {
  if (missing(x)) abort_missing("x")
  UseMethod("as_pd_diagram")
}

#' @rdname as_pd_diagram
#' @export
as_pd_diagram.default <- function(x, superlevel = NULL, ...) {
  call <- rlang::current_env()
  check_dots(list(...))
  if (is.null(superlevel)) {
    return(read_diagram(x, "x", call))
  }
  import_diagram(x, check_flag(superlevel), "x", call)
}

import_diagram <- function(x, superlevel, arg, call) {
  if (inherits(x, "persistence")) {
    return(import_phutil(x, superlevel, arg, call))
  }
  if (is.matrix(x) || is.data.frame(x)) {
    diagram <- diagram_from_columns(name_diagram_columns(x, arg, call), superlevel, arg, call)
    return(if (inherits(x, "diagram")) mark_tda_essential(diagram, attributes(x)) else diagram)
  }
  if (is.list(x) && !is.null(wrapped_diagram(x))) {
    return(import_diagram(wrapped_diagram(x), superlevel, arg, call))
  }
  if (has_import_method(x)) {
    return(import_diagram(as_pd_diagram(x), superlevel, arg, call))
  }
  abort_argument(x, "a persistence diagram (see ?as_pd_diagram)", arg, call)
}

has_import_method <- function(x) {
  any(vapply(oldClass(x), function(class) {
    !is.null(utils::getS3method("as_pd_diagram", class, optional = TRUE))
  }, NA))
}

# The diagram inside a result of TDA or TDApplied, or NULL.
wrapped_diagram <- function(x) {
  companions <- c("birthLocation", "deathLocation", "cycleLocation", "representatives",
                  "thresholds", "subsetted_diag", "subsetted_representatives", "pvals")
  own <- names(x)[!names(x) %in% companions]
  if (length(own) == 1L && own %in% c("diagram", "diag")) .subset2(x, own)
}

# The columns of a matrix or of any kind of data frame, as a plain list.
table_columns <- function(x) {
  if (is.data.frame(x)) {
    return(stats::setNames(lapply(seq_along(x), function(j) .subset2(x, j)), names(x)))
  }
  values <- unclass(x)
  stats::setNames(lapply(seq_len(ncol(values)), function(j) unname(values[, j])), colnames(values))
}

diagram_from_columns <- function(columns, superlevel, arg, call) {
  rows <- length(columns[["birth"]])
  read <- function(name) diagram_column(columns[[name]], name, rows, arg, call)
  birth <- read("birth")
  death <- read("death")
  dimension <- if (is.null(columns[["dimension"]])) integer(rows) else read("dimension")
  essential <- is.infinite(birth) | is.infinite(death)
  if (!is.null(columns[["essential"]])) essential <- essential | read("essential") != 0
  if (any(dimension < 0 | dimension > .Machine$integer.max | dimension != trunc(dimension))) {
    pd_abort("The dimensions in {.arg {arg}} must be whole numbers of at least 0.", call = call)
  }
  if (!is.null(superlevel)) {
    ends <- list(pmin(birth, death), pmax(birth, death))
    birth <- ends[[1 + superlevel]]
    death <- ends[[2 - superlevel]]
  }
  diagram <- new_pd_diagram(as.integer(dimension), birth, death, essential, superlevel)
  if (is.null(.Call(C_diagram_direction, diagram))) {
    pd_abort(c(
      "{.arg {arg}} mixes sublevel and superlevel pairs.",
      i = "Row {which(birth < death)[1]} has birth < death, and row {which(birth > death)[1]} has \\
           birth > death."
    ), call = call)
  }
  read_diagram(diagram, arg, call)
}

name_diagram_columns <- function(x, arg, call) {
  columns <- table_columns(x)
  given <- tolower(trimws(rlang::names2(columns)))
  given[given %in% c("dim", "degree")] <- "dimension"
  known <- given[given %in% c("dimension", "birth", "death", "essential")]
  by_position <- utils::tail(c("dimension", "birth", "death"), length(columns))
  if (all(c("birth", "death") %in% known) && !anyDuplicated(known)) {
    # As in cbind(0, birth, death).
    if (identical(given, c("", "birth", "death"))) given[1] <- "dimension"
    return(stats::setNames(columns, given))
  }
  # A matrix often has the chance names that cbind() gave it. A data frame's names are meant, and
  # unknown ones suggest a point cloud.
  neutral <- if (is.matrix(x)) !grepl("birth|death|dim|essential", given) else
    grepl("^([vx][0-9]+|)$", given)
  if (length(columns) %in% 2:3 &&
        all(neutral | (nzchar(given) & startsWith(by_position, given)) |
              startsWith(given, by_position))) {
    return(stats::setNames(columns, by_position))
  }
  pd_abort(c(
    "{.arg {arg}} must have one {.field birth} column and one {.field death} column.",
    x = if (any(nzchar(given))) "Its columns are {.val {names(columns)}}." else
      "It has {length(columns)} unnamed column{?s}.",
    i = "To get the diagram of a point cloud, use {.fn kde_diagram}."
  ), call = call)
}

diagram_column <- function(values, name, rows, arg, call) {
  if (!(is.numeric(values) || is.logical(values)) || length(values) != rows) {
    pd_abort("The {.field {name}} column of {.arg {arg}} must hold one number for each pair, not \\
              {describe(values)}.", call = call)
  }
  if (anyNA(values)) {
    pd_abort("The {.field {name}} column of {.arg {arg}} is NA or NaN in row \\
              {which(is.na(values))[1]}.", call = call)
  }
  as.double(values)
}

# TDA writes a finite death for a class that never dies: `maxscale` in a Rips diagram, and the
# extreme value on a grid, where the oldest component is the only such class.
mark_tda_essential <- function(diagram, info) {
  if (any(diagram$essential) || !nrow(diagram)) {
    return(diagram)
  }
  if (is.logical(info[["essential"]]) && length(info[["essential"]]) == nrow(diagram)) {
    diagram$essential <- info[["essential"]] %in% TRUE
  } else if ("maxscale" %in% names(info[["call"]])) {
    diagram$essential <- diagram$death == max(diagram$death)
  } else {
    components <- which(diagram$dimension == 0L)
    diagram$essential[components[which.max(lifetimes(diagram)[components])]] <- TRUE
  }
  diagram
}

import_phutil <- function(x, superlevel, arg, call) {
  pairs <- if (is.list(x)) x[["pairs"]]
  if (!is.list(pairs) || !all(vapply(pairs, function(p) is.matrix(p) && ncol(p) == 2, NA))) {
    pd_abort("The {.field pairs} of {.arg {arg}} must be a list of two-column matrices.",
             call = call)
  }
  ends <- do.call(rbind, c(list(matrix(0, 0, 2)), pairs))
  columns <- list(dimension = rep(seq_along(pairs) - 1L, vapply(pairs, nrow, 0L)),
                  birth = ends[, 1], death = ends[, 2])
  parameters <- x[["metadata"]][["parameters"]]
  if (is.null(superlevel) && isFALSE(parameters[["sublevel"]])) superlevel <- TRUE
  diagram <- diagram_from_columns(columns, superlevel, arg, call)
  info <- list(call = x[["metadata"]][["call"]], essential = parameters[["essential"]])
  if (is.call(info$call) || !is.null(info$essential)) mark_tda_essential(diagram, info) else diagram
}
