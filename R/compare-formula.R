# Reads a formula and its data into the groups of compare-input.R.

# `quoted` holds the quosures of `subject`, `strata`, `block`, `weights` and `subset`. The result
# also has the `rows` of `data` that the pooled rows came from, and the count of those `ungrouped`.
read_formula <- function(formula, data, quoted, adjust, call) {
  if (length(formula) != 3L) abort_formula_shape(call)
  data <- read_data(data, call)
  group <- rlang::new_quosure(formula[[3L]], environment(formula))
  quoted <- lapply(c(list(group = group), quoted), column_quosure, data)
  given <- Map(read_variable, quoted, list(data), names(quoted), list(call))
  used <- unlist(lapply(quoted[names(quoted) != "subset"], all.vars))
  used <- c(used, if (is.data.frame(adjust)) names(adjust) else all.vars(adjust))
  left <- read_response(formula[[2L]], data, used, environment(formula), call)
  response <- left$values
  count <- if (is_cloud_list(response)) length(response) else row_count(response)
  given$adjust <- read_adjust(adjust, data, count, call)
  for (arg in c("group", "subject", "strata")) {
    if (arg == "group" || !is.null(given[[arg]])) check_row_vector(given[[arg]], count, arg, call)
  }
  rows <- chosen_rows(given$subset, count, call)
  if (!is.null(given$subset)) {
    response <- take_observations(response, rows)
    given <- lapply(given, function(x) if (NROW(x) == count) take_observations(x, rows) else x)
  }
  reader <- if (is_cloud_list(response)) group_replicates else group_rows
  groups <- reader(response, known_groups(given), given, call)
  groups$labels <- level_labels(groups$labels, rlang::quo_get_expr(quoted$group))
  groups$rows <- rows[groups$rows]
  groups$terms <- left$terms
  groups$ungrouped <- sum(is.na(given$group))
  groups$missing <- c(groups$missing,
                      names(Filter(anyNA,
                                   c(given$adjust, given[c("subject", "strata", "weights")]))))
  groups
}

abort_formula_shape <- function(call) {
  pd_abort(c(
    "The formula must have the columns on its left and one grouping variable on its right.",
    i = "For instance: {.code cbind(u, v) ~ group}, or {.code . ~ group}.",
    i = "Cross two factors with {.fn interaction}, or give the second as {.arg strata}, \\
         {.arg subject} or {.arg adjust}."
  ), call = call)
}

# "TRUE has a peak" and "1 has a peak" are no sentences, so such levels get their variable's name.
level_labels <- function(levels, term) {
  while (rlang::is_call(term, c("(", "factor", "I"), n = 1L)) term <- term[[2L]]
  name <- if (is.name(term)) as.character(term) else cloud_label(term, "group")
  if (setequal(levels, c(TRUE, FALSE))) {
    ifelse(levels == "TRUE", name, paste("not", name))
  } else if (all(grepl("^[-0-9.,e+]+$", levels, useBytes = TRUE))) {
    paste(name, levels)
  } else if (all(grepl("^(yes|no)$", levels, ignore.case = TRUE, useBytes = TRUE))) {
    paste(name, "=", levels)
  } else {
    ifelse(nzchar(levels), levels, paste("blank", name))
  }
}

read_data <- function(data, call) {
  if (is.matrix(data)) data <- as.data.frame(data)
  if (!is.null(data) && !is.list(data) && !is.environment(data)) {
    abort_argument(data, "a data frame", "data", call)
  }
  if (!inherits(data, "hyperframe")) {
    return(data)
  }
  need_package("spatstat.geom", "to read a hyperframe", call)
  as.list(data)
}

# `id`, `"id"` and `~id` all name a column.
column_quosure <- function(quosure, data) {
  expression <- rlang::quo_get_expr(quosure)
  if (rlang::is_formula(expression, lhs = FALSE)) expression <- expression[[2L]]
  if (rlang::is_string(expression) && expression %in% names(data)) expression <- as.name(expression)
  rlang::quo_set_expr(quosure, expression)
}

# Labels are read as the terms of a model are, so `a + b` never adds them. Strata may cross or nest
# any variables. Subjects and blocks must be one term, such as `a:b`, and groups one variable.
read_variable <- function(quosure, data, arg, call) {
  expression <- rlang::quo_get_expr(quosure)
  if (arg %in% c("weights", "subset") || !is_model_term(expression)) {
    value <- evaluate_in(quosure, data, arg, call)
    if (!rlang::is_formula(value, lhs = FALSE)) {
      return(value)
    }
    return(read_variable(rlang::as_quosure(value), data, arg, call))
  }
  if (arg == "group") abort_formula_shape(call)
  model <- rlang::new_formula(NULL, expression, rlang::quo_get_env(quosure))
  frame <- evaluate_in(quosure, data, arg, call, stats::model.frame(model, data, na.action = NULL))
  if (arg != "strata" && length(labels(stats::terms(frame))) > 1L) {
    pd_abort(c(
      "{.arg {arg}} must name one level of units, not {.code {deparse1(expression)}}.",
      i = "Give the outermost level that is independent. If its labels are reused within another \\
           variable, join the two as in {.code site:id}."
    ), call = call)
  }
  codes <- Reduce(pair_codes, lapply(frame, function(x) as_codes(as.character(x))))
  replace(codes, Reduce(`|`, lapply(frame, is.na)), NA)
}

# An operator between variables. With a number on either side, as in `1:10`, it is plain R code.
is_model_term <- function(expression) {
  while (rlang::is_call(expression, "(")) expression <- expression[[2L]]
  rlang::is_call(expression, c("+", "*", ":", "/", "-", "|"), n = 2L) &&
    all(vapply(as.list(expression)[-1L], function(side) {
      is.language(side) && !rlang::is_call(side, c("<", ">", "<=", ">=", "==", "!="))
    }, NA))
}

evaluate_in <- function(quosure, data, arg, call,
                        code = eval(rlang::quo_get_expr(quosure), data,
                                    rlang::quo_get_env(quosure))) {
  withCallingHandlers(code, error = function(e) {
    pd_abort("{.code {rlang::as_label(quosure)}}, the {arg}, could not be found or computed.",
             parent = e, call = call)
  })
}

# The `values` on the left, and for each column the code in `terms` that gives it, or NULL if its
# name does. The arguments of cbind() are taken one by one, since cbind() would turn a factor into
# its codes.
read_response <- function(term, data, used, env, call) {
  if (identical(term, quote(.))) {
    return(other_columns(data, used, call))
  }
  if (rlang::is_call(term, "+", n = 2L)) {
    pd_abort(c("The left of the formula is a sum.",
               i = "Join columns with {.fn cbind}, or wrap a sum in {.fn I}."), call = call)
  }
  terms <- if (rlang::is_call(term, "cbind")) as.list(term)[-1L] else list(term)
  columns <- lapply(terms, function(one) {
    evaluate_in(rlang::new_quosure(one, env), data, "response", call)
  })
  for (column in columns) check_not_coordinates(column, "formula", call)
  if (length(columns) == 1L && (is.list(columns[[1L]]) || is.matrix(columns[[1L]]))) {
    return(list(values = columns[[1L]], terms = table_terms(columns[[1L]], terms[[1L]], data)))
  }
  named <- nzchar(rlang::names2(terms))
  names(columns) <- ifelse(named, names(terms), vapply(terms, term_name, ""))
  terms[named & !vapply(columns, is.matrix, NA)] <- list(NULL)
  column_frame(columns, terms, data, call)
}

# The columns of a table such as `scale(cbind(u, v))` are not the data's `u` and `v`, so a rule must
# index the `term`. Names serve for the data's own columns, and for a table that is a variable.
table_terms <- function(table, term, data) {
  if (is.matrix(table) || is.data.frame(table) && !inherits(table, "sf")) {
    lapply(seq_len(ncol(table)), column_term, table, term, data)
  }
}

column_term <- function(j, table, term, data) {
  name <- colnames(table)[j]
  if (!rlang::is_dictionaryish(stats::setNames(seq_len(ncol(table)), colnames(table)))) {
    return(bquote(.(term)[, .(as.double(j))]))
  }
  own <- if (name %in% names(data)) {
    identical(as.vector(data[[name]]), as.vector(table[, j, drop = TRUE]))
  } else {
    is.name(term) && !as.character(term) %in% names(data)
  }
  if (!own) bquote(.(term)[, .(name)])
}

term_name <- function(term) if (is.name(term)) as.character(term) else deparse1(term)

# What `.` stands for: the columns that are not `used`, or the one among them that holds clouds.
other_columns <- function(data, used, call) {
  if (!is.list(data)) {
    pd_abort("A formula with {.code .} needs a data frame as {.arg data}.", call = call)
  }
  columns <- unclass(data)[!names(data) %in% used]
  clouds <- Filter(function(column) inherits(column, "sfc") || is_cloud_list(column), columns)
  if (length(clouds) == 1L) {
    return(list(values = clouds[[1L]]))
  }
  terms <- Map(function(column, name) if (is.matrix(column) && nzchar(name)) as.name(name), columns,
               rlang::names2(columns))
  column_frame(columns, terms, data, call)
}

# As read_response(), from `columns` of which some may be matrices, and a term or NULL for each.
column_frame <- function(columns, terms, data, call) {
  terms <- unlist(Map(function(column, term) {
    if (is.matrix(column)) table_terms(column, term, data) else list(term)
  }, columns, terms), recursive = FALSE, use.names = FALSE)
  columns <- unlist(lapply(seq_along(columns), function(j) {
    check_not_coordinates(columns[[j]], "data", call)
    if (is.matrix(columns[[j]])) as.list(as.data.frame(columns[[j]])) else columns[j]
  }), recursive = FALSE)
  if (length(unique(lengths(columns))) != 1L) {
    pd_abort("The left of the formula must give one or more columns of one length.", call = call)
  }
  rows <- .set_row_names(length(columns[[1L]]))
  list(values = structure(columns, class = "data.frame", row.names = rows), terms = terms)
}

# The rows that `subset` chooses, in its order and with its repeats, as in model.frame().
chosen_rows <- function(subset, count, call) {
  if (is.null(subset)) {
    return(seq_len(count))
  }
  if (is.logical(subset)) {
    check_row_vector(subset, count, "subset", call)
  } else {
    excludes <- is.numeric(subset) && any(subset < 0, na.rm = TRUE)
    ends <- if (excludes) c(-count, -1L) else c(1L, count)
    check_whole(subset, ends[1L], ends[2L], NULL, call = call)
  }
  rows <- stats::na.omit(seq_len(count)[subset])
  if (!length(rows)) pd_abort("{.arg subset} chooses no row.", call = call)
  c(rows)
}

take_observations <- function(x, rows) {
  if (inherits(x, "ppp")) take_pattern(x, rows) else
    if (length(dim(x)) == 2L) x[rows, , drop = FALSE] else x[rows]
}

# The group of each row, or NA if that or its subject, stratum or any covariate is missing.
known_groups <- function(given) {
  group <- given$group
  for (values in c(given[c("group", "subject", "strata")], given$adjust)) group[is.na(values)] <- NA
  group
}

# The groups of the rows that are `used`, as a factor. They are counted first, since a measurement
# on the right of the formula would make a great many.
group_factor <- function(group, used, call) {
  count <- length(unique(group[used]))
  if (count > max(2L, sum(used) / 2) && is.numeric(unclass(group)) && !is.factor(group)) {
    pd_abort(c(
      "The right of the formula has {with_commas(count)} values in {count_of(sum(used), 'row')}, \\
       so it is a measurement and not a grouping.",
      i = "Put the measurements on the left, or make groups with {.fn cut}. For the effect of a \\
           measured predictor, use a regression or {.fn vegan::adonis2}."
    ), if (count > max_groups) "pdcompare_limit_error", call = call)
  }
  check_group_count(count, call)
  factor(replace(group, !used, NA))
}

# As in kruskal.test(), a row with any missing value is left out, and so is a level with no rows.
group_rows <- function(response, group, given, call) {
  arg <- if (is.null(given$subset)) "data" else "data[subset, ]"
  whole <- read_mixed_clouds(list(response), list(given$weights), arg, call)[[1L]]
  complete <- kept_rows(whole)
  group <- group_factor(group, complete & !is.na(group), call)
  weightless <- if (is.null(given$weights)) FALSE else given$weights %in% 0
  lost <- table(factor(given$group[is.na(group) & !weightless], levels(group)))
  code <- as.integer(group)[complete]
  clouds <- lapply(seq_along(lost), function(g) {
    replace(keep_points(whole, code %in% g), "incomplete", lost[[g]])
  })
  groups <- new_groups(clouds, levels(group), levels(group), levels(group), given, call)
  c(groups, list(rows = unlist(lapply(groups$clouds, function(own) which(kept_rows(own))),
                               use.names = FALSE)))
}

# Each row of the data holds a whole cloud, which is a subject unless `subject` says otherwise.
group_replicates <- function(response, group, given, call) {
  known <- which(!is.na(group))
  group <- group_factor(group, !is.na(group), call)
  known <- known[order(group[known])]
  args <- sprintf("data[%d, ]", known)
  parts <- read_mixed_clouds(response[known], given$weights[known], args, call)
  parts <- common_window(parts, args, call)
  clouds <- lapply(split(parts, group[known]), function(own) {
    cloud <- pool_clouds(own)
    for (count in c("rows", "sizes", "incomplete", "cropped")) cloud[[count]] <- sum(cloud[[count]])
    cloud
  })
  rows <- rep.int(known, field_of(parts, "rows", 0L))
  if (is.null(given$subject)) given$subject <- seq_along(response)
  for (arg in c("subject", "strata", "adjust")) {
    if (!is.null(given[[arg]])) given[[arg]] <- take_observations(given[[arg]], rows)
  }
  groups <- new_groups(clouds, levels(group), levels(group), levels(group), given, call)
  c(groups, list(rows = rows[unlist(lapply(groups$clouds, kept_rows))]))
}
