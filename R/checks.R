# Checks of simple arguments. Each returns the value in the type that C expects. `arg` and `call`
# are evaluated only on failure, which keeps a check under two microseconds.

# `lengths = NULL` allows any length but 0. `above = TRUE` excludes `min` itself.
check_number <- function(x, min = -Inf, max = Inf, lengths = 1L, above = FALSE, finite = TRUE,
                         whole = FALSE, arg = deparse1(substitute(x)), call = parent.frame()) {
  shaped <- is.numeric(x) && if (is.null(lengths)) length(x) > 0L else any(length(x) == lengths)
  if (!shaped || anyNA(x) ||
        any(if (above) x <= min else x < min, x > max, if (finite) is.infinite(x),
            if (whole) x != trunc(x))) {
    abort_argument(x, describe_numbers(min, max, lengths, above, finite, whole), arg, call)
  }
  as.double(x)
}

check_whole <- function(x, min = 1L, max = .Machine$integer.max, lengths = 1L,
                        arg = deparse1(substitute(x)), call = parent.frame()) {
  as.integer(check_number(x, min, max, lengths, whole = TRUE, arg = arg, call = call))
}

describe_numbers <- function(min, max, lengths, above, finite, whole) {
  kind <- if (whole) "whole number" else if (finite) "finite number" else "number"
  count <- if (all(lengths == 1) && length(lengths)) {
    paste("a", kind)
  } else {
    trimws(paste0(paste(unique(lengths), collapse = " or "), " ", kind, "s"))
  }
  bound <- function(value) with_commas(value, scientific = 10)
  bounds <- c(
    if (min > -Inf) paste(if (above) "above" else "of at least", bound(min)),
    if (max < Inf) paste("at most", bound(max))
  )
  trimws(paste(count, paste(bounds, collapse = " and ")))
}

check_flag <- function(x, arg = deparse1(substitute(x)), call = parent.frame()) {
  if (!is.logical(x) || length(x) != 1L || is.na(x)) {
    abort_argument(x, "TRUE or FALSE", arg, call)
  }
  x
}

# As match.arg(): the whole default gives its first element, and a prefix is enough.
check_choice <- function(x, choices, arg = deparse1(substitute(x)), call = parent.frame()) {
  if (identical(x, choices)) {
    return(choices[1L])
  }
  found <- if (is.character(x) && length(x) == 1L) pmatch(x, choices) else NA
  if (is.na(found)) {
    abort_argument(x, paste("one of", toString(dQuote(choices, FALSE))), arg, call)
  }
  choices[found]
}

# Returns `list(...)` if every element has one of the `allowed` names.
check_dots <- function(dots, allowed = character(), call = parent.frame(), hint = NULL) {
  given <- rlang::names2(dots)
  unknown <- given[!given %in% allowed | duplicated(given)]
  if (length(unknown)) {
    name <- as_text(unknown[1])
    cause <- if (nzchar(name)) "{.arg {name}} is unknown or repeated." else
      "An argument in {.arg ...} has no name."
    takes <- if (length(allowed)) "{.arg ...} takes {.arg {allowed}}."
    pd_abort(c(cause, i = takes, i = hint), call = call)
  }
  dots
}
