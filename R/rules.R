# Rules: the conditions on the columns that define regions.
#
# A rule is a list of conditions that must all hold. A condition has the `columns` that it reads. It
# bounds their sum with `weights` by `low` < sum <= `high`, either of which may be infinite; or it
# is a disc with a `centre` and a `radius`.

new_condition <- function(columns, low, high, weights = 1) {
  list(columns = columns, weights = weights, low = low, high = high)
}

# A rule as a call in base R. `terms` stand for the columns, and `categories` decode them.
rule_call <- function(rule, terms, categories = NULL) {
  parts <- lapply(rule, function(condition) {
    own <- terms[condition$columns]
    category <- categories[[condition$columns[1L]]]
    if (!is.null(condition$radius)) {
      squares <- Map(function(term, centre) call("^", call("(", plus(term, -centre)), 2), own,
                     condition$centre)
      list(call("<=", call("+", squares[[1L]], squares[[2L]]), call("^", condition$radius, 2)))
    } else if (is.null(category)) {
      value <- combination_call(own, condition$weights)
      c(if (is.finite(condition$low)) call(">", value, condition$low),
        if (is.finite(condition$high)) call("<=", value, condition$high))
    } else {
      list(category_call(own[[1L]], category, condition))
    }
  })
  Reduce(function(a, b) call("&", a, b), unlist(parts, recursive = FALSE, use.names = FALSE))
}

# `a + number * b`, written with a minus for a negative number and without a factor of 1.
plus <- function(a, number, b = NULL) {
  size <- if (is.null(b)) abs(number) else if (abs(number) == 1) b else call("*", abs(number), b)
  if (number == 0) a else call(if (number < 0) "-" else "+", a, size)
}

# The first weight is always 1.
combination_call <- function(terms, weights) {
  Reduce(function(sum, j) plus(sum, weights[j], terms[[j]]), seq_along(terms)[-1L], terms[[1L]])
}

category_call <- function(term, category, condition) {
  if (is.logical(category)) {
    return(if (condition$high < 1) call("!", term) else term)
  }
  codes <- seq_len(nlevels(category))
  levels <- levels(category)[codes > condition$low & codes <= condition$high]
  call(if (length(levels) == 1L) "==" else "%in%", term, levels)
}

# Evaluates a call that `make` builds from symbols for the `columns` of `points`. The arithmetic is
# then exactly that of the printed rule.
evaluate_on <- function(points, columns, make) {
  names <- paste0("x", seq_len(max(columns)))
  values <- lapply(stats::setNames(columns, names[columns]), function(j) points[, j])
  eval(make(lapply(names, as.name)), values, baseenv())
}

meets_rule <- function(points, rule) {
  evaluate_on(points, unique(unlist(lapply(rule, `[[`, "columns"))),
              function(terms) rule_call(rule, terms))
}

# The values along the axis of a condition that is not a disc.
axis_values <- function(points, axis) {
  evaluate_on(points, axis$columns, function(terms) {
    combination_call(terms[axis$columns], axis$weights)
  })
}

call_text <- function(call) deparse1(call, collapse = "", backtick = TRUE)

# The number that R reads from a value's 15 digits, which is what a printed rule means.
as_printed <- function(x) as.numeric(sprintf("%.15g", x))

# Round numbers that divide `values` near the multiples of 1 / `rule_quantiles`, and near the tails
# that hold half of the first, a quarter, ... down to four rows.
round_cuts <- function(values) {
  runs <- rle(c(.Call(C_sort_columns, values)))
  gaps <- length(runs$values) - 1L
  if (gaps == 0L) {
    return(numeric())
  }
  below <- cumsum(runs$lengths)[seq_len(gaps)] / length(values)
  tails <- 2^-seq_len(max(0, log2(length(values) / rule_quantiles / 4))) / rule_quantiles
  target <- c(seq_len(rule_quantiles - 1L) / rule_quantiles, tails, 1 - tails)
  play <- pmin.int(target, 1 - target, 1 / rule_quantiles) / 3
  nearest_gap <- function(share) findInterval(share, (below[-1L] + below[-gaps]) / 2) + 1L
  low <- runs$values[nearest_gap(target - play)]
  high <- runs$values[nearest_gap(target + play) + 1L]
  cuts <- low
  # A value such as 3 * 0.1 lies just above the number that it prints as. That number is then no cut
  # above it, and would be a misleading one below it.
  ceilings <- pmin.int(high, as_printed(high))
  for (multiple in c(0.5, 1, 5, 10)) {
    step <- multiple * 10^floor(log10(high - low))
    rounder <- as_printed(ceiling(low / step - 1e-9) * step) + 0
    rounder <- ifelse(rounder < low, as_printed(rounder + step), rounder)
    cuts <- ifelse(is.finite(rounder) & rounder >= low & rounder < ceilings, rounder, cuts)
  }
  cuts <- sort.int(as_printed(cuts))
  cuts[!duplicated(findInterval(cuts, runs$values))]
}
