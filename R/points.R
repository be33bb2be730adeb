# The one reader of point clouds.
#
# A cloud holds data and no settings, and nothing changes it once it is read. It has `points` (a
# double matrix of the complete rows of positive weight), `weights`, `ranges`, `names` (NULL unless
# every column has its own), `rows` (how many were given), `kept` (which of them remain, or NULL for
# all), `sizes` (how many remain), `incomplete` (how many had a missing value), `cropped` (how many
# lay outside a shared window), `missing` (the columns that had one) and `series` (whether the class
# of `x` declares a time series). For `independent`, `isotropic` and `window`, see spatial.R.

# A matrix with a row and a column for each of these takes 32 MB.
max_cloud_columns <- 2000L

read_points <- function(x, weights, arg, call) {
  spatial <- is.object(x) && inherits(x, spatial_classes)
  points <- point_matrix(if (spatial) spatial_points(x, arg, call) else x, arg, call)
  names <- dimnames(points)[[2L]]
  if (!is.null(names) && !rlang::is_dictionaryish(stats::setNames(nm = names))) names <- NULL
  cloud <- list(points = points, weights = NULL, ranges = .Call(C_column_ranges, points),
                names = names, rows = dim(points)[1L], kept = NULL, sizes = dim(points)[1L],
                incomplete = 0L, cropped = 0L,
                series = is.object(x) && inherits(x, c("ts", "zoo")),
                independent = spatial || isTRUE(attr(x, "independent", exact = TRUE)),
                isotropic = spatial,
                window = if (spatial && inherits(x, "ppp")) x$window)
  if (is.null(cloud$ranges) || !is.null(weights)) usable_rows(cloud, weights, arg, call) else cloud
}

point_matrix <- function(x, arg, call) {
  check_not_diagram(x, arg, call)
  if (is.double(x) && is.matrix(x) && !is.object(x)) {
    check_cloud_size(dim(x)[1L], dim(x)[2L], arg, call)
    return(x)
  }
  coerce_points(x, arg, call)
}

coerce_points <- function(x, arg, call) {
  check_not_angles(x, arg, call)
  check_not_other_spatial(x, arg, call)
  check_not_coordinates(x, arg, call)
  if (!(is.data.frame(x) || is.numeric(x)) || length(dim(x)) > 2L) {
    abort_argument(x, "a numeric matrix, data frame or vector with a row for each point", arg, call)
  }
  check_cloud_size(NROW(x), NCOL(x), arg, call)
  if (is.data.frame(x)) {
    return(frame_to_matrix(x, arg, call))
  }
  matrix(plain_numbers(x), NROW(x), dimnames = list(NULL, if (is.matrix(x)) colnames(x)))
}

# A class may declare values to be missing, as haven's does for SPSS.
plain_numbers <- function(x) if (is.object(x)) replace(as.double(x), is.na(x), NA) else as.double(x)

check_cloud_size <- function(rows, columns, arg, call) {
  if (rows == 0 || columns == 0) {
    pd_abort("{.arg {arg}} has no {if (columns) 'rows' else 'columns'}.", call = call)
  }
  if (rows > .Machine$integer.max) {
    pd_abort("{.arg {arg}} has more than 2^31 - 1 points.", call = call)
  }
  if (columns > max_cloud_columns) {
    pd_abort(c(
      "{.arg {arg}} has {with_commas(columns)} columns, and the limit is \\
       {with_commas(max_cloud_columns)}.",
      i = if (rows <= max_cloud_columns) "If each column is a point, transpose it with {.fn t}."
    ), "pdcompare_limit_error", call = call)
  }
}

frame_to_matrix <- function(x, arg, call) {
  columns <- table_columns(x)
  for (j in seq_along(columns)) {
    column <- columns[[j]]
    check_not_coordinates(column, arg, call)
    if (!is.numeric(column) || length(column) != nrow(x)) {
      odd <- if (is.character(column)) which(!grepl("^[-+0-9.eE ]*$", column, useBytes = TRUE))
      odd <- odd[!is.na(column[odd])]
      pd_abort(c(
        "Column {column_label(names(x), j)} of {.arg {arg}} is {column_kind(column)}, but \\
         coordinates must be plain numbers.",
        x = if (length(odd)) "Row {odd[1]} holds {describe(column[odd[1]])}.",
        i = "Leave it out, or convert it to numbers.",
        i = if (is.character(column) && rlang::is_call(call, "pd_compare")) {
          "If it holds categories, convert it with {.fn factor}."
        }
      ), call = call)
    }
  }
  matrix(unlist(lapply(columns, plain_numbers), use.names = FALSE), nrow(x),
         dimnames = list(NULL, names(x)))
}

column_kind <- function(column) {
  if (is.character(column)) {
    "text"
  } else if (inherits(column, c("Date", "POSIXt"))) {
    "a date"
  } else if (is.logical(column)) {
    if (all(is.na(column))) "all missing" else "logical"
  } else if (is.matrix(column)) {
    "a matrix"
  } else {
    paste("a", setdiff(c(class(column), typeof(column)), "AsIs")[1])
  }
}

column_label <- function(names, j) {
  if (is.null(names)) as.character(j) else encodeString(names[j], quote = "`")
}

usable_rows <- function(cloud, weights, arg, call) {
  points <- cloud$points
  if (any(is.infinite(points))) {
    at <- which(is.infinite(points), arr.ind = TRUE)[1, ] # nolint: object_usage_linter.
    pd_abort(c(
      "Column {column_label(cloud$names, at[2])} of {.arg {arg}} is infinite in row {at[1]}.",
      i = "Set it to NA to leave that row out."
    ), call = call)
  }
  kept <- stats::complete.cases(points)
  if (!is.null(weights)) {
    check_weights(weights, nrow(points), call)
    kept <- kept & !is.na(weights)
  }
  cloud$incomplete <- sum(!kept)
  gaps <- colSums(is.na(points))
  cloud$missing <- which(unname(gaps) > 0)
  if (!any(kept)) {
    pd_abort(if (ncol(points) > 1L && any(gaps == nrow(points))) {
      c("Column {column_label(cloud$names, which.max(gaps))} of {.arg {arg}} is empty.",
        i = "Leave it out.")
    } else {
      "Every row of {.arg {arg}} has a missing value."
    }, call = call)
  }
  if (!is.null(weights)) {
    kept <- kept & weights > 0
    if (!any(kept)) pd_abort("{.arg weights} is zero for every complete row.", call = call)
    cloud$weights <- plain_numbers(weights)
  }
  keep_points(cloud, kept)
}

# `keep` is logical, with an element for each of the cloud's points.
keep_points <- function(cloud, keep) {
  if (!all(keep)) {
    kept <- kept_rows(cloud)
    cloud$kept <- replace(kept, kept, keep)
    cloud$sizes <- sum(keep)
    cloud$points <- cloud$points[keep, , drop = FALSE]
    cloud["weights"] <- list(cloud$weights[keep])
  }
  cloud$ranges <- .Call(C_column_ranges, cloud$points)
  cloud
}

check_weights <- function(weights, rows, call) {
  if (inherits(weights, "units")) {
    pd_abort(c("{.arg weights} has units, but must be plain numbers.",
               i = "Convert it with {.fn as.numeric}."), call = call)
  }
  if (!is.numeric(weights) || length(weights) != rows) {
    abort_argument(weights, paste("one number for each of the", count_of(rows, "row")), "weights",
                   call)
  }
  bad <- which(weights < 0 | is.infinite(weights))
  if (length(bad)) {
    pd_abort("{.arg weights} must be finite and not negative, but element {bad[1]} is \\
              {weights[bad[1]]}.", call = call)
  }
}

is_cloud_list <- function(x) {
  is.list(x) &&
    !inherits(x, c("data.frame", diagram_classes, spatial_classes, names(other_spatial_classes)))
}

# Several clouds with the same columns, in the order of a map's or else of the first cloud that
# names them.
read_clouds <- function(x, weights, args, call) {
  weights <- per_cloud(weights, vapply(x, row_count, 0), "weights", call)
  clouds <- lapply(seq_along(x), function(i) read_points(x[[i]], weights[[i]], args[i], call))
  if (length(x) > 1L && any(vapply(x, is.object, NA))) {
    check_same_units(x, args, call)
    check_same_system(x, args, call)
  }
  named <- lengths(lapply(clouds, `[[`, "names")) > 0L
  model <- which.max(2L * field_of(clouds, "isotropic", NA) + named)
  for (i in seq_along(x)[-model]) {
    clouds[[i]] <- match_columns(clouds[[i]], clouds[[model]], args[c(i, model)], call)
  }
  clouds
}

# Vectors and columns of the packages units and Hmisc, and time differences, say what they are
# measured in.
check_same_units <- function(x, args, call) {
  seen <- list()
  for (i in which(!vapply(x, inherits, NA, spatial_classes))) {
    columns <- if (is.data.frame(x[[i]])) as.list(x[[i]]) else x[i]
    if (length(columns) == 1L) names(columns) <- "."
    units <- Filter(length, lapply(columns, attr, "units", exact = TRUE))
    for (name in intersect(names(units), names(seen))) {
      if (!identical(units[[name]], seen[[name]])) {
        pd_abort(paste(if (length(columns) > 1L) "Column {column_label(name, 1)} of",
                       "{.arg {args[i]}} is in other units than before; convert the clouds to the \\
                        same units."), call = call)
      }
    }
    seen <- c(seen, units[!names(units) %in% names(seen)])
  }
}

# Splits an argument that has a value for each row into a list with a vector for each cloud.
per_cloud <- function(values, rows, arg, call) {
  if (is.null(values) || (is.list(values) && length(values) == length(rows))) {
    return(values)
  }
  if (is.atomic(values) && length(values) == sum(rows)) {
    return(split(values, factor(rep(seq_along(rows), rows), seq_along(rows))))
  }
  if (is.atomic(values) && all(length(values) == rows)) {
    return(rep(list(values), length(rows)))
  }
  abort_argument(values, sprintf("a list of %d vectors, or one vector for all %s", length(rows),
                                 count_of(sum(rows), "row")), arg, call)
}

match_columns <- function(cloud, model, args, call) {
  rank <- dim(model$points)[2L]
  if (dim(cloud$points)[2L] != rank) {
    pd_abort(c(
      "{.arg {args[2]}} has {rank} column{?s}, but {.arg {args[1]}} has {ncol(cloud$points)}.",
      i = if (cloud$rows == rank || cloud$rows == model$rows && cloud$rows < rank) {
        "Each row must be one observation. If each column is one, transpose the table with {.fn t}."
      }
    ), call = call)
  }
  if (rank > 1L && !is.null(cloud$names) && !identical(cloud$names, model$names)) {
    order <- match(model$names, cloud$names)
    if (anyNA(order)) {
      pd_abort(c(
        "{.arg {args[2]}} has the columns {.val {model$names}}, but {.arg {args[1]}} has \\
         {.val {cloud$names}}.",
        i = "Give them the same names, or use {.code unname(as.matrix(.))} to match by position."
      ), call = call)
    }
    cloud$points <- cloud$points[, order, drop = FALSE]
    cloud$ranges <- cloud$ranges[, order, drop = FALSE]
    cloud$missing <- match(cloud$missing, order)
  }
  cloud["names"] <- list(model$names)
  cloud
}

# All the clouds as one, in which each count has an element for each. They must share any window:
# see common_window(). The weights share one factor, which makes the largest 1: a factor for each
# cloud would write the labels into them, and permuting would no longer be exact.
pool_clouds <- function(clouds) {
  pooled <- clouds[[1L]]
  if (length(clouds) == 1L && is.null(pooled$weights)) {
    return(pooled)
  }
  if (length(clouds) > 1L) {
    for (count in c("rows", "sizes", "incomplete", "cropped")) {
      for (i in seq_along(clouds)) pooled[[count]][i] <- clouds[[i]][[count]]
    }
    if (sum(pooled$sizes, 0) > .Machine$integer.max) {
      pd_abort("The clouds have more than 2^31 - 1 points in all.", "pdcompare_limit_error",
               call = NULL)
    }
    stack <- function(name) .Call(C_stack_tables, lapply(clouds, `[[`, name))
    pooled$points <- stack("points")
    pooled$ranges <- .Call(C_column_ranges, stack("ranges"))
    pooled$isotropic <- any(field_of(clouds, "isotropic", NA))
    if (any(pooled$sizes < pooled$rows)) pooled$kept <- unlist(lapply(clouds, kept_rows))
  }
  weights <- lapply(clouds, `[[`, "weights")
  if (any(lengths(weights))) {
    weights <- unlist(Map(function(w, size) if (is.null(w)) rep(1, size) else w, weights,
                          pooled$sizes), use.names = FALSE)
    pooled$weights <- pmax(weights / max(weights), .Machine$double.xmin)
  }
  pooled
}

kept_rows <- function(cloud) if (is.null(cloud$kept)) rep(TRUE, cloud$rows) else cloud$kept

# The parts of a pooled cloud, as far as measure_spread() needs them.
split_cloud <- function(cloud) {
  Map(function(before, size) {
    rows <- before + seq_len(size)
    points <- take_rows(cloud$points, rows)
    list(points = points, weights = cloud$weights[rows], ranges = .Call(C_column_ranges, points),
         sizes = size, isotropic = cloud$isotropic, window = cloud$window)
  }, cumsum(cloud$sizes) - cloud$sizes, cloud$sizes)
}
