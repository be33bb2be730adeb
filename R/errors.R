# Raises a `pdcompare_error`. `message` is a cli template: pass users' text in as a value
# (`{.val {name}}`), never by pasting it into the template.
pd_abort <- function(message, class = NULL, ..., call = parent.frame(), envir = parent.frame()) {
  cli::cli_abort(message, class = c(class, "pdcompare_error"), ..., call = call, .envir = envir)
}

# C calls these three.
abort_misshapen <- function() {
  pd_abort(c("Compiled code was given values whose sizes do not agree.",
             i = "If you have not altered an object of pdcompare, this is a fault in the package."),
           "pdcompare_internal_error", call = NULL)
}

abort_no_memory <- function() {
  pd_abort(
    c("There is not enough memory for this computation.",
      i = "A coarser grid, smaller diagrams or fewer threads need less."),
    "pdcompare_memory_error", call = NULL
  )
}

abort_threads_option <- function() {
  abort_argument(getOption("pdcompare.threads"), "a whole number of at least 1",
                 "options(pdcompare.threads)", NULL)
}

abort_missing <- function(arg, call = parent.frame()) {
  pd_abort("{.arg {arg}} must be given.", call = call)
}

abort_argument <- function(x, expected, arg, call) {
  pd_abort("{.arg {arg}} must be {expected}, not {describe(x)}.", call = call)
}

describe <- function(x) {
  if (is.null(x)) {
    "NULL"
  } else if (is.atomic(x) && is.vector(x) && length(x) %in% 1:4) {
    if (is.character(x)) toString(encodeString(x, quote = "\"")) else number_list(x)
  } else if (is.object(x) || is.null(dim(x))) {
    sprintf("an object of class <%s> and length %.0f", class(x)[1], length(x))
  } else {
    sprintf("a %s %s %s", paste(dim(x), collapse = " x "), mode(x), class(x)[1])
  }
}
