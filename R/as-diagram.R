#' Read a persistence diagram from another package or a plain table
#'
#' Every function that takes a diagram calls this first, so it is rarely needed by itself.
#'
#' @details
#' | Source | What is read |
#' |---|---|
#' | TDA | A whole result or its `diagram`. The classes that TDA ends at the grid's extreme value,
#' at `maxscale` or at `diagLimit` are marked essential. |
#' | phutil | A `persistence` object. |
#' | ripserr, TDAstats, TDApplied | Their tables, and the full diagram in a result of TDApplied's
#' `bootstrap_persistence_thresholds()` or `universal_null()`. ripserr's `cubical()` and TDAstats
#' leave the essential class out, so their diagrams have none. |
#' | List of two-column matrices | Births and deaths in dimensions 0, 1 and so on, as phutil and
#' Ripser.py keep them, or in the dimensions that names such as `H1` give. Where a function takes a
#' list of diagrams, such a list is several diagrams: call `as_pd_diagram()` on it first. |
#' | Table with names | Columns `birth` and `death`, and perhaps `dimension` (or `dim`, `degree` or
#' `homology_dimension`) and `essential`, in any order and letter case. The dimension may be a
#' factor or text, such as `"1"` (as in ggtda) or `"H1"`. |
#' | Table without names | Two columns are birth and death, and three are dimension, birth and
#' death. |
#' | CSV file from R or pandas | What [read.csv()] returns. The saved row index is dropped. |
#' | GUDHI's four columns | Pass `x[, 2:4]`. |
#' | CubicalRipser's nine columns | Pass `x[, 1:3]`. |
#'
#' Pairs without a dimension are in dimension 0. A pair with an infinite end is essential, and the
#' largest double (1.8e308) or float (3.4e38), which other tools write for "never", is read as
#' infinite. A diagram is superlevel if its births exceed its deaths; pairs that run both ways are
#' an error.
#'
#' A table that could be read in two ways is an error too, and naming its columns `dimension`,
#' `birth` and `death` always settles it. That happens when
#' * the first of three unnamed columns counts the rows, or holds anything but 0, 1, 2 and 3;
#' * the last of three unnamed columns could as well be the dimension;
#' * no column is named as the dimension, but one holds text or repeated or small whole numbers.
#'
#' A long table, in which a column says which sample each pair belongs to, is an error as well.
#' `split(x, x$sample)` makes it a list of diagrams. Such a column is recognised by its name, by
#' repeated text, or by numbers that come in unbroken runs.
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
#' as_pd_diagram(list(cbind(0, c(1, Inf)), cbind(1, 1.5)))
#' as_pd_diagram(read.csv(text = ",0,1\n0,1,4\n1,0,inf"))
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
    return(import_table(x, superlevel, arg, call))
  }
  if (!is.null(wrapped_diagram(x))) {
    return(import_diagram(wrapped_diagram(x), superlevel, arg, call))
  }
  if (has_import_method(x)) {
    return(import_diagram(as_pd_diagram(x), superlevel, arg, call))
  }
  if (!is.null(listed_dimensions(x))) {
    return(diagram_from_columns(stack_dimensions(x, listed_dimensions(x), arg, call), superlevel,
                                arg, call))
  }
  abort_argument(x, "a persistence diagram (see ?as_pd_diagram)", arg, call)
}

import_table <- function(x, superlevel, arg, call) {
  diagram <- diagram_from_columns(diagram_columns(x, arg, call), superlevel, arg, call)
  if (inherits(x, "diagram")) mark_tda_essential(diagram, attributes(x)) else diagram
}

has_import_method <- function(x) {
  any(vapply(oldClass(x), function(class) {
    !is.null(utils::getS3method("as_pd_diagram", class, optional = TRUE))
  }, NA))
}

# The diagram inside a result of TDA or TDApplied, or NULL.
wrapped_diagram <- function(x) {
  companions <- c("birthLocation", "deathLocation", "cycleLocation", "representatives",
                  "thresholds", "subsetted_diag", "subsetted_representatives", "pvals",
                  "alpha_thresh")
  own <- names(x)[!names(x) %in% companions]
  if (is.list(x) && length(own) == 1L && own %in% c("diagram", "diag")) .subset2(x, own)
}

is_pair_matrix <- function(x) is.matrix(x) && ncol(x) == 2L

# The dimensions of a list that holds one matrix for each, or NULL. A long list, or one with other
# names, is more likely a list of diagrams.
listed_dimensions <- function(x) {
  if (!rlang::is_bare_list(x) || !length(x) || !all(vapply(x, is_pair_matrix, NA))) {
    return(NULL)
  }
  if (is.null(names(x))) {
    if (length(x) <= max_unnamed_dimension + 1L) seq_along(x) - 1L
  } else if (rlang::is_dictionaryish(x) && all(grepl("^[Hh][0-9]+$", as_text(names(x))))) {
    as.double(substring(names(x), 2L))
  }
}

stack_dimensions <- function(matrices, dimensions, arg, call) {
  parts <- lapply(unname(matrices), diagram_columns, arg, call)
  stacked <- function(name) c(numeric(), unlist(lapply(parts, `[[`, name)))
  list(dimension = rep(dimensions, vapply(matrices, nrow, 0L)), birth = stacked("birth"),
       death = stacked("death"))
}

# The largest float and double stand for "never" in other tools, and in their files are rounded to
# as few as two digits.
restore_infinity <- function(values) {
  largest_float <- (2 - 2^-23) * 2^127
  if (isTRUE(max(max(values, 0), -min(values, 0)) > 0.999 * largest_float)) {
    huge <- which(abs(values) > 0.999 * largest_float)
    size <- abs(values[huge])
    never <- huge[size < 1.001 * largest_float | size > 0.999 * .Machine$double.xmax]
    values[never] <- values[never] * Inf
  }
  values
}

diagram_from_columns <- function(columns, superlevel, arg, call) {
  rows <- length(columns[["birth"]])
  columns[["dimension"]] <- dimension_numbers(columns[["dimension"]])
  read <- function(name) numeric_column(columns[[name]], name, rows, arg, call)
  birth <- restore_infinity(read("birth"))
  death <- restore_infinity(read("death"))
  dimension <- if (is.null(columns[["dimension"]])) integer(rows) else read("dimension")
  essential <- is.infinite(birth) | is.infinite(death)
  if (!is.null(columns[["essential"]])) essential <- essential | read("essential") != 0
  if (min(dimension, 0) < 0 || max(dimension, 0) > .Machine$integer.max ||
        any(dimension != trunc(dimension))) {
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
           birth > death.",
      i = if (any(death == -1)) "If a death of -1 means never, as in Perseus, replace it with Inf."
    ), call = call)
  }
  read_diagram(diagram, arg, call)
}

# Reads labels such as "1" and "H1" as numbers, and returns any other column as it is.
dimension_numbers <- function(values) {
  text <- if (is.character(values) || is.factor(values)) trimws(as_text(values))
  if (is.null(text) || !all(grepl("^[Hh]?[0-9]+$", text) | is.na(text))) values else
    as.double(sub("^[Hh]", "", text))
}

numeric_column <- function(values, name, rows, arg, call) {
  if (!(is.numeric(values) || is.logical(values)) || length(values) != rows) {
    text <- if (is.character(values) || is.factor(values)) as_text(values)
    row <- which(is.na(suppressWarnings(as.double(text))))[1]
    pd_abort(c(
      "The {.field {name}} column of {.arg {arg}} must hold one number for each pair, not \\
       {describe(values)}.",
      x = if (!is.na(row)) "Row {row} holds {.val {text[row]}}."
    ), call = call)
  }
  if (anyNA(values)) {
    pd_abort("The {.field {name}} column of {.arg {arg}} is NA or NaN in row \\
              {which(is.na(values))[1]}.", call = call)
  }
  as.double(values)
}

# TDA writes a finite death for the classes that never die, and the oldest component is always one.
# On a grid it is the only one. In other filtrations, they are all that die with it.
mark_tda_essential <- function(diagram, info) {
  if (any(diagram$essential) || !nrow(diagram)) {
    return(diagram)
  }
  given <- names(info[["call"]])
  components <- which(diagram$dimension == 0L)
  oldest <- components[which.max(lifetimes(diagram)[components])]
  if (is.logical(info[["essential"]]) && length(info[["essential"]]) == nrow(diagram)) {
    diagram$essential <- info[["essential"]] %in% TRUE
  } else if ("maxscale" %in% given || all(c("filtration", "diagLimit") %in% given)) {
    diagram$essential <- diagram$death %in% diagram$death[oldest]
  } else {
    diagram$essential[oldest] <- TRUE
  }
  diagram
}

import_phutil <- function(x, superlevel, arg, call) {
  pairs <- if (is.list(x)) x[["pairs"]]
  if (!is.list(pairs) || !all(vapply(pairs, is_pair_matrix, NA))) {
    pd_abort("The {.field pairs} of {.arg {arg}} must be a list of two-column matrices.",
             call = call)
  }
  columns <- stack_dimensions(lapply(pairs, unname), seq_along(pairs) - 1L, arg, call)
  parameters <- x[["metadata"]][["parameters"]]
  if (is.null(superlevel) && isFALSE(parameters[["sublevel"]])) superlevel <- TRUE
  diagram <- diagram_from_columns(columns, superlevel, arg, call)
  info <- list(call = x[["metadata"]][["call"]], essential = parameters[["essential"]])
  if (is.call(info$call) || !is.null(info$essential)) mark_tda_essential(diagram, info) else diagram
}
