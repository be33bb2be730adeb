# Reads the forms of pd_compare() into one: a named list of `clouds`, the `labels` that prints use,
# and the `subject`, `strata` and `covariates` of their pooled rows. `block` is left as it was
# given, and `missing` names the variables that had missing values.

# `given` has the user's `subject`, `strata`, `block` and `adjust`, the last as a data frame.
new_groups <- function(clouds, names, labels, args, given, call) {
  check_group_count(length(clouds), call)
  clouds <- stats::setNames(common_window(clouds, args, call), names)
  pooled <- function(values, arg) {
    if (!is.null(values)) unlist(cloud_values(values, clouds, arg, call), use.names = FALSE)
  }
  covariates <- given$adjust
  if (!is.null(covariates)) {
    covariates <- list2DF(lapply(covariates, `[`, pooled(seq_len(nrow(covariates)), "adjust")))
    if (anyNA(covariates)) pd_abort("{.arg adjust} has a missing value.", call = call)
  }
  list(clouds = clouds, labels = labels, subject = pooled(given$subject, "subject"),
       strata = pooled(given$strata, "strata"), covariates = covariates, block = given$block,
       missing = axis_names(clouds[[1L]])[sort(unique(unlist(lapply(clouds, `[[`, "missing"))))])
}

check_group_count <- function(count, call) {
  if (count < 2L || count > max_groups) {
    pd_abort("There must be 2 to {max_groups} groups with data, not {with_commas(count)}.",
             if (count > max_groups) "pdcompare_limit_error", call = call)
  }
}

# From an argument with a value for each row that was given, those of each cloud's kept rows.
cloud_values <- function(values, clouds, arg, call) {
  Map(function(own, cloud) {
    check_row_vector(own, cloud$rows, arg, call)
    if (is.object(own)) own <- replace(as.character(own), is.na(own), NA)
    if (!is.null(cloud$kept)) own <- own[cloud$kept]
    if (anyNA(own)) pd_abort("{.arg {arg}} has a missing value.", call = call)
    own
  }, per_cloud(values, field_of(clouds, "rows"), arg, call), clouds)
}

check_row_vector <- function(x, rows, arg, call) {
  if (!is.atomic(x) || is.raw(x) || length(x) != rows) {
    abort_argument(x, paste("a vector with a value for each of", count_of(rows, "row")), arg, call)
  }
}

cloud_label <- function(expression, fallback) {
  text <- if (is.language(expression)) deparse(expression, width.cutoff = 60L, nlines = 2L)
  if (length(text) == 1L && nchar(as_text(text)) <= 30L) text else fallback
}

# `x` is a list of clouds, and `given` also has the `weights`.
read_cloud_groups <- function(x, names, labels, args, given, call) {
  check_group_count(length(x), call)
  clouds <- read_mixed_clouds(x, given$weights, args, call)
  given$adjust <- read_adjust(given$adjust, NULL, sum(field_of(clouds, "rows")), call)
  new_groups(clouds, names, labels, args, given, call)
}

read_list <- function(x, given, call) {
  names <- rlang::names2(x)
  names <- make.unique(ifelse(nzchar(names), names, paste("group", seq_along(x))))
  read_cloud_groups(x, names, names, sprintf("x[[%d]]", seq_along(x)), given, call)
}

# A vector with a value for each point of a multitype pattern is in the pattern's order, and a list
# has a vector for each type.
read_pattern <- function(x, types, given, call) {
  rows <- split(seq_along(types), types, drop = TRUE)
  order <- unlist(rows, use.names = FALSE)
  adjust <- read_adjust(given$adjust, NULL, length(types), call)
  given <- lapply(given, function(values) {
    if (is.atomic(values) && length(values) == length(types)) values[order] else values
  })
  if (!is.null(adjust)) given$adjust <- list2DF(lapply(adjust, `[`, order))
  groups <- read_list(lapply(rows, take_pattern, x = x), given, call)
  groups$rows <- order[unlist(lapply(groups$clouds, kept_rows))]
  groups
}
