# The class pd_diagram: its constructor, the checks that every diagram passes, and its printing.

new_pd_diagram <- function(dimension, birth, death, essential, superlevel, where = NULL) {
  columns <- list(dimension = dimension, birth = birth, death = death, essential = essential)
  .Call(C_new_diagram, c(columns, where), superlevel)
}

# A diagram that C may read. The direction is taken from the pairs, and from the attribute only if
# they all lie on the diagonal. So an edited diagram cannot keep a wrong attribute.
read_diagram <- function(x, arg, call) {
  bare <- .Call(C_bare_diagram, x)
  if (!is.null(bare)) {
    return(bare)
  }
  superlevel <- if (inherits(x, "pd_diagram")) .Call(C_diagram_direction, x)
  if (is.null(superlevel)) {
    return(import_diagram(x, NULL, arg, call))
  }
  stated <- attr(x, "superlevel", exact = TRUE)
  if (!identical(stated, superlevel) && !(is.na(superlevel) && rlang::is_bool(stated))) {
    attr(x, "superlevel") <- superlevel
  }
  x
}

# A dimension that `max_dimension` left out is unknown, which is not the same as empty.
check_computed <- function(diagram, dimension, arg, call) {
  computed <- attr(diagram, "max_dimension", exact = TRUE)
  if (!is.null(computed) && isTRUE(max(dimension) > computed)) {
    pd_abort("{.arg {arg}} was made with {.code max_dimension = {computed}}, so its pairs in \\
              {.arg dimension} {max(dimension)} are unknown.", call = call)
  }
}

is_diagram_list <- function(x) {
  is.list(x) && !inherits(x, c("data.frame", "persistence")) && is.null(wrapped_diagram(x)) &&
    !has_import_method(x)
}

read_diagrams <- function(x, arg, call) {
  diagrams <- as.list(unname(.subset(x, seq_along(x))))
  for (i in which(!.Call(C_ready_diagrams, diagrams))) {
    diagrams[[i]] <- read_diagram(diagrams[[i]], sprintf("%s[[%d]]", arg, i), call)
  }
  names(diagrams) <- names(x)
  diagrams
}

# A list of at least one diagram, which all run in one direction.
read_diagram_list <- function(x, arg, call) {
  if (!is_diagram_list(x)) abort_argument(x, "a list of diagrams", arg, call)
  if (!length(x)) pd_abort("{.arg {arg}} is an empty list.", call = call)
  diagrams <- read_diagrams(x, arg, call)
  check_same_direction(diagrams, call)
  diagrams
}

# One element of each of a list of lists or diagrams, joined end to end.
joined_field <- function(records, name) unlist(lapply(records, .subset2, name), use.names = FALSE)

# The user's `dimension` in increasing order, or for NULL the dimensions that have pairs.
chosen_dimensions <- function(diagrams, dimension, arg, call) {
  dimension <- if (is.null(dimension)) .Call(C_dimensions, diagrams) else
    check_whole(dimension, 0L, lengths = NULL, call = call)
  dimension <- sort.int(unique(as.integer(dimension)))
  computed <- lapply(diagrams, attr, "max_dimension", exact = TRUE)
  if (length(dimension)) {
    for (diagram in diagrams[lengths(computed) > 0L]) check_computed(diagram, dimension, arg, call)
  }
  dimension
}

# The four columns and the `row` of the pairs of one dimension that lie off the diagonal.
counted_pairs <- function(diagram, dimension, essential) {
  diagram <- unclass(diagram)
  kept <- diagram$dimension == dimension & diagram$birth != diagram$death
  if (!essential) {
    kept <- kept & !diagram$essential & is.finite(diagram$birth) & is.finite(diagram$death)
  }
  row <- which(kept)
  list(dimension = diagram$dimension[row], birth = diagram$birth[row], death = diagram$death[row],
       essential = diagram$essential[row], row = row)
}

check_same_direction <- function(diagrams, call) {
  superlevel <- unlist(lapply(diagrams, attr, "superlevel"), use.names = FALSE)
  if (any(superlevel, na.rm = TRUE) && !all(superlevel, na.rm = TRUE)) {
    pd_abort(c(
      "A sublevel diagram (birth < death) cannot be compared with a superlevel one.",
      i = "Diagram {which(!superlevel)[1]} is sublevel and diagram {which(superlevel)[1]} is \\
           superlevel.",
      i = "If only the columns are swapped, use {.code as_pd_diagram(x, superlevel = TRUE)}."
    ), call = call)
  }
}

lifetimes <- function(x) ifelse(x$birth == x$death, 0, abs(x$death - x$birth))

# The diagram that a print or summary method describes, or NULL for one edited out of shape.
readable <- function(x) tryCatch(read_diagram(x, "x", NULL), pdcompare_error = function(e) NULL)

#' Print and summarise a persistence diagram
#'
#' @param x,object A `pd_diagram`.
#' @param n A whole number or `Inf`: how many pairs of each dimension to print, longest first.
#' @param digits A whole number of significant digits.
#' @param ... Not used.
#' @return `print()` returns `x` invisibly. `summary()` returns a data frame with a row for each
#'   homology dimension: the counts of `pairs` and of `essential` classes, and the `longest`,
#'   `median` and `total` lifetime of the pairs that are not essential.
#' @examples
#' diagram <- kde_diagram(faithful)
#' diagram
#' summary(diagram)
#' @export
print.pd_diagram <- function(x, n = 5, digits = 4, ...) {
  check_number(n, min = 0, finite = FALSE)
  check_whole(digits, max = 15L)
  diagram <- readable(x)
  if (is.null(diagram)) {
    print(as.data.frame(x), digits = digits)
    return(invisible(x))
  }
  write_paragraphs(c(diagram_heading(diagram), describe_estimate(attr(x, "estimate")),
                     describe_band(attr(x, "band")), describe_variance(attr(x, "variance")),
                     describe_signal(x)))
  longest_first <- order(diagram$dimension, -lifetimes(diagram))
  shown <- longest_first[sequence(rle(diagram$dimension[longest_first])$lengths) <= n]
  rows <- as.data.frame(diagram)[shown, , drop = FALSE]
  places <- grepl("^(birth|death)_", names(rows)) & vapply(rows, is.double, NA)
  rows[places] <- lapply(rows[places], telling_format, digits)
  if (length(shown)) print(rows, digits = digits)
  if (length(shown) < nrow(diagram)) {
    cat("... and ", count_of(nrow(diagram) - length(shown), "shorter pair"),
        "; print(n = Inf) shows all\n", sep = "")
  }
  invisible(x)
}

diagram_heading <- function(x) {
  superlevel <- attr(x, "superlevel")
  kind <- if (is.na(superlevel)) "Persistence" else if (superlevel) "Superlevel" else "Sublevel"
  counts <- table(x$dimension)
  paste0(kind, " diagram with ", count_of(nrow(x), "pair"),
         if (nrow(x)) paste0(": ", toString(paste0(counts, " in H", names(counts)))))
}

#' @rdname print.pd_diagram
#' @export
summary.pd_diagram <- function(object, ...) {
  x <- read_diagram(object, "object", rlang::current_env())
  dimensions <- sort(unique(x$dimension))
  dimension <- factor(x$dimension, dimensions)
  mortal <- split(lifetimes(x)[!x$essential], dimension[!x$essential])
  over <- function(f) unname(vapply(mortal, function(v) if (length(v)) f(v) else NA_real_, 0))
  data.frame(
    dimension = dimensions, pairs = tabulate(dimension, length(dimensions)),
    essential = tabulate(dimension[x$essential], length(dimensions)),
    longest = over(max), median = over(stats::median), total = unname(vapply(mortal, sum, 0))
  )
}
