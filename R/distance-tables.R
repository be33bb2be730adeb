# Distances within a list of diagrams and between two lists.

# A list with a dist object or a matrix for each dimension.
distance_tables <- function(x, y, metric, call, arg = "x") {
  if (is.null(y) && !is_diagram_list(x)) {
    read_diagram(x, arg, call)
    pd_abort("{.arg y} is needed, since {.arg x} is one diagram and not a list of diagrams.",
             call = call)
  }
  rows <- if (is_diagram_list(x)) length(x) else 1
  count <- if (is.null(y)) choose(rows, 2) else 1 * rows * if (is_diagram_list(y)) length(y) else 1
  if (count > max_distances) {
    pd_abort(c(
      "{.arg {arg}} asks for {with_commas(count)} distances, and \\
       the limit is {with_commas(max_distances)}.",
      i = "Compute them in blocks, as {.code pd_distance(x[rows], x[columns])}."
    ), call = call)
  }
  listed <- function(d) if (is_diagram_list(d)) unclass(d) else if (length(d)) list(d)
  check_bare_pairs(c(listed(x), listed(y)), metric, call)
  xs <- read_matchable(x, metric, arg, call)
  ys <- if (!is.null(y)) read_matchable(y, metric, "y", call)
  check_same_direction(c(xs, ys), call)
  tables <- lapply(metric$dimension, function(dimension) {
    metric$dimension <- dimension
    distance_table(xs, ys, count, metric)
  })
  stats::setNames(tables, paste0("H", metric$dimension))
}

read_matchable <- function(x, metric, arg, call) {
  diagrams <- if (is_diagram_list(x)) read_diagrams(x, arg, call) else
    list(read_diagram(x, arg, call))
  for (diagram in diagrams) check_matchable(diagram, metric, arg, call)
  diagrams
}

distance_table <- function(xs, ys, count, metric) {
  values <- numeric()
  if (count > 0) {
    seconds <- distance_seconds(c(xs, ys), metric)
    values <- unlist(run_batches(count, distance_cells, xs, ys, metric, seconds,
                                 seconds = seconds, label = "Distances"))
  }
  if (is.null(ys)) {
    return(structure(values, Size = length(xs), Labels = names(xs), Diag = FALSE, Upper = FALSE,
                     method = describe_metric(metric), class = "dist"))
  }
  labels <- list(names(xs), names(ys))
  matrix(values, length(xs), length(ys), dimnames = if (any(lengths(labels))) labels)
}

distance_cells <- function(items, xs, ys, metric, cell_seconds) {
  .Call(C_distance_pairs, xs, ys, metric, c(items[1L], length(items)), cell_seconds)
}

# A rough time for one distance.
distance_seconds <- function(diagrams, metric) {
  sizes <- vapply(diagrams, function(x) sum(.subset2(x, "dimension") == metric$dimension), 0L)
  2e-7 + mean(sizes^1.5) * if (metric$p == Inf) 1e-8 else 3e-8
}
