# Finds the dimension, birth and death among the columns of a plain table. A table that could be
# read in two ways is refused.

# Homology above this dimension is so rare that larger numbers in an unnamed column are something
# else, such as grey levels.
max_unnamed_dimension <- 3L

dimension_names <- c("dimension", "dim", "degree", "homology_dimension")

# Patterns for the names of columns that describe a pair, and of those that name a sample.
pair_properties <- "^(birth|death|life)|^(dimension|essential|persistence|significant|p.adjusted)$"
sample_names <- "sample|subject|patient|group|diagram|dataset|replicate|file|image|frame|trial"

# What read.csv(), readr and pandas call the row index that write.csv() and pandas save.
index_names <- c("X", "X.1", "...1", "Unnamed: 0", "Unnamed..0", "index")

# The columns of a matrix or of any kind of data frame, as a plain list.
table_columns <- function(x) {
  if (is.data.frame(x)) {
    return(stats::setNames(lapply(seq_along(x), function(j) .subset2(x, j)), names(x)))
  }
  values <- unname(unclass(x))
  columns <- lapply(seq_len(ncol(values)), function(j) values[, j])
  names(columns) <- dimnames(x)[[2L]]
  columns
}

# The table's columns as a list, in which `birth`, `death` and perhaps `dimension` and `essential`
# have those names.
diagram_columns <- function(x, arg, call) {
  columns <- table_columns(x)
  if (are_plain_names(names(columns))) {
    stats::setNames(columns, tolower(names(columns)))
  } else if (is.null(names(columns)) && length(columns) == 3L) {
    check_first_is_dimension(columns, arg, call)
    stats::setNames(columns, c("dimension", "birth", "death"))
  } else {
    columns_by_name(columns, is.matrix(x), arg, call)
  }
}

columns_by_name <- function(columns, is_matrix, arg, call) {
  columns <- without_file_columns(stats::setNames(columns, as_text(rlang::names2(columns))),
                                  is_matrix)
  roles <- tolower(trimws(names(columns)))
  roles[roles %in% dimension_names] <- "dimension"
  known <- roles[roles %in% c("dimension", "birth", "death", "essential")]
  if (!all(c("birth", "death") %in% known) || anyDuplicated(known)) {
    return(columns_by_position(columns, roles, is_matrix, arg, call))
  }
  # As in cbind(0, birth, death).
  if (is_matrix && identical(roles, c("", "birth", "death"))) {
    check_first_is_dimension(columns, arg, call)
    roles[1] <- "dimension"
  }
  if (!"dimension" %in% roles) check_no_hidden_dimension(columns, roles, arg, call)
  check_one_sample(columns, roles, arg, call)
  stats::setNames(columns, roles)
}

# The usual names, which are this package's and TDA's, need no further checks.
are_plain_names <- function(names) {
  identical(names, c("dimension", "birth", "death")) || identical(names, c("birth", "death")) ||
    identical(names, c("dimension", "Birth", "Death")) ||
    identical(names, c("dimension", "Death", "Birth"))
}

# Whether all are tables without a dimension column, whose pairs are read as dimension 0.
lack_dimensions <- function(diagrams) {
  for (x in diagrams) {
    columns <- if (inherits(x, "pd_diagram")) x else if (is.matrix(x) || is.data.frame(x)) {
      tryCatch(diagram_columns(x, "x", NULL), pdcompare_error = function(e) NULL)
    }
    if (is.null(columns) || "dimension" %in% names(columns)) {
      return(FALSE)
    }
  }
  TRUE
}

are_counts <- function(values) {
  is.numeric(values) && all(is.finite(values) & values >= 0 & values == trunc(values))
}

are_consecutive <- function(numbers) all(diff(sort(numbers)) == 1)

# Saving a table can add row indices, and empty columns that read.csv() calls X, X.1 and so on.
without_file_columns <- function(columns, is_matrix) {
  spare <- names(columns) == "X" | startsWith(names(columns), "X.")
  spare[spare] <- vapply(columns[spare], function(v) is.logical(v) && all(is.na(v)), NA)
  columns <- columns[!spare]
  while (length(columns) > 2L && is_saved_index(columns, is_matrix)) columns <- columns[-1L]
  columns
}

is_saved_index <- function(columns, is_matrix) {
  name <- names(columns)[1]
  values <- columns[[1L]]
  # A blank name is common in a matrix, but only pandas numbers the columns after it from 0.
  named <- name %in% c(index_names, if (!is_matrix) "") ||
    (name %in% c("", "V1") && names(columns)[2] == "0")
  named && !anyDuplicated(values[!is.na(values)]) && (!is.double(values) || are_counts(values))
}

columns_by_position <- function(columns, roles, is_matrix, arg, call) {
  expected <- utils::tail(c("dimension", "birth", "death"), length(columns))
  # A matrix often has accidental names from cbind(). A data frame's names are deliberate, so
  # unknown ones suggest a point cloud.
  unnamed <- if (is_matrix) !grepl("birth|death|dim|essential", roles) else are_numbered(roles)
  if (!length(columns) %in% 2:3 ||
        !all(unnamed | (nzchar(roles) & startsWith(expected, roles)) | startsWith(roles, expected))
  ) {
    abort_columns(columns, all(unnamed), arg, call)
  }
  if (length(columns) == 3L && !startsWith(roles[1], "dim")) {
    check_first_is_dimension(columns, arg, call)
  }
  stats::setNames(columns, expected)
}

# V1, V2 and X0, X1 are the names that R and pandas make up. X0, X7 are a pair read as a header.
are_numbered <- function(names) {
  numbers <- as.double(sub("^x", "", grep("^x?[0-9]+$", names, value = TRUE)))
  grepl("^(v[0-9]+|)$", names) |
    (grepl("^x?[0-9]+$", names) & are_consecutive(numbers) & min(numbers, Inf) <= 2)
}

could_be_dimension <- function(values) {
  is.numeric(values) && isTRUE(max(values, 0) <= max_unnamed_dimension) && are_counts(values)
}

# Other tools put a row index or a level first, or the dimension last.
check_first_is_dimension <- function(columns, arg, call) {
  if (!all(vapply(columns, function(v) is.numeric(v) && !anyNA(v), NA))) {
    return()
  }
  first <- columns[[1L]]
  doubt <- if (could_end_with_dimension(first, columns[[2L]], columns[[3L]])) {
    c("its last column looks like the dimension",
      "If so, as in giotto-tda, name the columns {.code c(\"birth\", \"death\", \"dimension\")}.")
  } else if (counts_rows(first)) {
    c("its first column looks like a row index", "If so, drop that column.")
  } else if (!could_be_dimension(first)) {
    c("its first column holds {short_numbers(first[!first %in% 0:max_unnamed_dimension][1], 7)}",
      "To get the diagram of a point cloud, use {.fn kde_diagram}.")
  }
  if (!is.null(doubt)) {
    pd_abort(c(
      paste0("{.arg {arg}} would be read as dimension, birth and death, but ", doubt[1], "."),
      i = doubt[2],
      i = "Columns named {.field dimension}, {.field birth} and {.field death} are read as such."
    ), call = call)
  }
}

# Nearly all unnamed tables are sublevel, so a reading competes only if it makes the table so.
could_end_with_dimension <- function(first, second, third) {
  is_sublevel <- function(dimension, birth, death) {
    could_be_dimension(dimension) && all(birth <= death)
  }
  is_sublevel(third, first, second) && !is_sublevel(first, second, third)
}

# Two rows are not taken for an index, since they may be one component and one loop.
counts_rows <- function(values) {
  length(values) > 2L && !anyDuplicated(values) && are_counts(values) && are_consecutive(values)
}

# Dropping a dimension column would pool the dimensions, so each other column must be plainly
# something else: a property of the pair by its name, a measurement, or an index.
check_no_hidden_dimension <- function(columns, roles, arg, call) {
  plain <- grepl(pair_properties, roles) | vapply(columns, is_measure_or_index, NA)
  if (!all(plain)) {
    pd_abort(c(
      "{.arg {arg}} has no {.field dimension} column, and its column {which(!plain)[1]}, \\
       {.val {names(columns)[!plain][1]}}, may hold the dimensions.",
      i = "If it does, call it {.field dimension}, with whole numbers.",
      i = "If it names samples, {.fn split} the table by it into a list of diagrams, and leave \\
           that column out of each. Otherwise drop it."
    ), call = call)
  }
}

# A long table holds several diagrams, and reading it as one would pool them.
check_one_sample <- function(columns, roles, arg, call) {
  dimension <- c(columns[roles == "dimension"], 0L)[[1L]]
  for (j in which(!grepl(pair_properties, roles))) {
    if (names_samples(columns[[j]], roles[j], dimension)) {
      pd_abort(c(
        "{.arg {arg}} seems to hold several diagrams, since its column \\
         {.val {names(columns)[j]}} divides its rows.",
        i = "If so, {.fn split} the table by that column, and pass the list of diagrams.",
        i = "If it is one diagram, drop that column."
      ), call = call)
    }
  }
}

# A column of samples varies within a dimension. Unless its name says what it is, its values also
# repeat: in any order if they are text or an `id`, and otherwise in unbroken runs.
names_samples <- function(values, role, dimension) {
  if (!is_label_column(values) || !is_label_column(dimension)) {
    return(FALSE)
  }
  dimension <- rep_len(match(dimension, dimension), length(values))
  parts <- (match(values, values) + length(values) * as.double(dimension))[order(dimension)]
  count <- length(unique(parts))
  if (count == length(unique(dimension))) {
    FALSE
  } else if (grepl(sample_names, role)) {
    TRUE
  } else if (is.character(values) || is.factor(values) || grepl("(^|[._])id$", role)) {
    count < length(values)
  } else {
    count <= length(values) / 2 && length(rle(parts)$lengths) == count
  }
}

is_label_column <- function(values) {
  is.atomic(values) && !is.logical(values) && length(values) > 0L && is.null(dim(values))
}

is_measure_or_index <- function(values) {
  values <- if (is.atomic(values)) values[!is.na(values)]
  if (!is.numeric(values)) {
    return(!length(values))
  }
  !length(values) || !are_counts(values) || (!anyDuplicated(values) && !could_be_dimension(values))
}

abort_columns <- function(columns, unnamed, arg, call) {
  pd_abort(c(
    "{.arg {arg}} must have one {.field birth} column and one {.field death} column.",
    x = if (any(nzchar(names(columns)))) "Its columns are {.val {names(columns)}}." else
      "It has {length(columns)} unnamed column{?s}.",
    i = c(if (unnamed) layout_advice(columns), naming_advice(names(columns)))[1]
  ), call = call)
}

layout_advice <- function(columns) {
  if (length(columns) == 4L && could_be_dimension(columns[[2L]])) {
    "GUDHI's four columns are the field, dimension, birth and death: pass {.code {arg}[, 2:4]}."
  } else if (length(columns) %in% c(9L, 11L) && could_be_dimension(columns[[1L]])) {
    "CubicalRipser's columns begin with dimension, birth and death: pass {.code {arg}[, 1:3]}."
  }
}

naming_advice <- function(names) {
  if (length(names) == 1L) {
    "If it was read from a file, check the separator, and skip any lines above the header."
  } else if (length(names) && all(grepl("^X?[-0-9.]|^[Ii]nf", names))) {
    "If those names are a file's first row of numbers, read it with {.code header = FALSE}."
  } else if (any(grepl("birth|death", names, ignore.case = TRUE))) {
    "Give exactly those names to the two columns, and {.field dimension} to at most one more."
  } else {
    "Name them so, and in a file skip any lines above the header. To get the diagram of a point \\
     cloud, use {.fn kde_diagram}."
  }
}
