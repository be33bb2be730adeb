# Factors, ordered factors and logicals as the columns of a comparison.
#
# A cloud holds their integer codes, and its `categories` has for each column NULL, or an empty
# factor or logical vector that decodes it.

is_category <- function(column) {
  is.factor(column) || is.logical(column) && is.null(dim(column)) && !all(is.na(column))
}

# As read_clouds(), for clouds that may have such columns.
read_mixed_clouds <- function(x, weights, args, call) {
  x <- lapply(x, function(cloud) {
    if (is.matrix(cloud) && is.logical(cloud)) as.data.frame(cloud) else cloud
  })
  columns <- lapply(x, function(cloud) {
    if (!is.data.frame(cloud)) list(cloud) else if (!inherits(cloud, "sf")) table_columns(cloud)
  })
  keys <- lapply(columns, column_keys)
  categories <- list()
  for (key in unique(unlist(Map(function(own, keys) keys[vapply(own, is_category, NA)], columns,
                                keys)))) {
    at <- vapply(keys, match, 0L, x = key)
    held <- which(!is.na(at))
    categories[[key]] <- common_category(Map(`[[`, columns[held], at[held]), key, args[held], call)
    for (i in held) {
      codes <- encode_category(columns[[i]][[at[i]]], categories[[key]])
      if (is.data.frame(x[[i]])) x[[i]][[at[i]]] <- codes else x[[i]] <- codes
    }
  }
  lapply(read_clouds(x, weights, args, call), function(cloud) {
    own <- column_keys(stats::setNames(seq_len(ncol(cloud$points)), cloud$names))
    replace(cloud, "categories", list(unname(categories[own])))
  })
}

# Columns are matched by name if they all have one, and otherwise by position.
column_keys <- function(columns) {
  if (length(columns) > 1L && rlang::is_dictionaryish(columns)) names(columns) else
    as.character(seq_along(columns))
}

# The levels are those of all the clouds. They stay ordered if one cloud has them all in that order.
common_category <- function(columns, key, args, call) {
  logical <- vapply(columns, is.logical, NA)
  if (all(logical)) {
    return(logical())
  }
  odd <- which(!vapply(columns, function(column) is.factor(column) || is.character(column), NA))
  if (length(odd)) {
    pd_abort(c("Column {column_label(key, 1)} is {column_kind(columns[[odd[1]]])} in \\
                {.arg {args[odd[1]]}}, but another kind of column elsewhere.",
               i = "Give it the same type in every cloud."), call = call)
  }
  sets <- lapply(lapply(columns, as.factor), levels)
  levels <- unique(unlist(sets[order(-lengths(sets))], use.names = FALSE))
  ordered <- all(vapply(columns, is.ordered, NA)) && length(levels) == max(lengths(sets)) &&
    !any(vapply(sets, function(own) is.unsorted(match(own, levels)), NA))
  levels <- intersect(levels, unlist(lapply(columns, function(own) as.character(unique(own)))))
  check_levels(levels, sum(lengths(columns)), key, call)
  factor(character(), levels[!is.na(levels)], ordered = ordered)
}

# Each level of a factor becomes a column of the test.
max_levels <- 200L

# A factor with a level for most rows is an identifier, or numbers that were read as text.
check_levels <- function(levels, rows, key, call) {
  count <- length(levels)
  is_number <- grepl("^[-+0-9.,eE ]+$", levels, useBytes = TRUE)
  numbers <- mean(is_number) > 0.5
  stray <- if (numbers) utils::head(levels[!is_number], 1L)
  if (count > max_levels || count > fewest_continuous_values &&
        (count > rows / 2 || length(stray))) {
    pd_abort(c(
      "Column {column_label(key, 1)} is a factor with {with_commas(count)} levels in \\
       {count_of(rows, 'row')}, too many for a category.",
      x = if (length(stray)) "It holds {describe(stray)}.",
      i = if (numbers) "It looks like numbers that were read as text; convert it to numbers." else
        "Merge its rare levels, or leave it out if it identifies the rows."
    ), if (count > max_levels) "pdcompare_limit_error", call = call)
  }
}

encode_category <- function(column, category) {
  if (is.logical(category)) as.integer(column) else match(as.character(column), levels(category))
}

decode_category <- function(codes, category) {
  if (is.null(category)) codes else if (is.logical(category)) codes == 1 else
    structure(as.integer(codes), levels = levels(category), class = class(category))
}

is_numeric_column <- function(cloud) vapply(cloud$categories, is.null, NA)

# The `points` with each factor that is `split` replaced by an indicator of each level, or of the
# second of two. `column` and `level` say where each new column came from.
indicator_columns <- function(cloud, split) {
  factors <- which(vapply(cloud$categories, split, NA))
  widths <- replace(rep(1L, ncol(cloud$points)), factors,
                    vapply(cloud$categories[factors], function(f) {
    if (nlevels(f) > 2L) nlevels(f) else 1L
  }, 0L))
  column <- rep.int(seq_along(widths), widths)
  level <- ifelse(column %in% factors, sequence(widths) + (widths[column] == 1L), NA)
  points <- if (length(factors)) cloud$points[, column, drop = FALSE] else cloud$points
  for (j in which(!is.na(level))) points[, j] <- points[, j] == level[j]
  list(points = points, ranges = .Call(C_column_ranges, points), column = column, level = level)
}

# The numeric columns whose values lie along a line, as shapes and densities need.
continuous_columns <- function(cloud) {
  numeric <- which(is_numeric_column(cloud))
  sample <- spaced_rows(cloud$points, judging_rows)
  numeric[vapply(numeric, function(j) {
    counts <- tabulate(as_codes(sample[, j]))
    length(counts) > fewest_continuous_values && max(counts) < nrow(sample) / 2
  }, NA)]
}
