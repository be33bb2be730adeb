#' Read the result of a comparison
#'
#' `print()` says in a few sentences whether, how and where the groups differ. It names an aspect, a
#' column, a feature or a region only if the overall test has rejected. `summary()` adds all the
#' tables, with each group's own means and standard deviations. In R Markdown both become text and
#' tables. `augment()` gives the rows with their regions.
#'
#' @section Statistics:
#' The table has a row for each statistic that the overall test joins.
#' `vignette("methods", "pdcompare")` gives their formulas.
#'
#' * `mean` and `rank_mean` are Hotelling's statistics of the columns and of their normal scores.
#' * `column_mean`, `column_variance`, `column_correlation` and `column_wave` are the largest
#'   squared contrasts of one column's normal scores, of their squares, of their products with
#'   another column's, and of a cosine that sees two modes.
#' * `slice` is the largest squared contrast of the share of rows in a tail or a quarter of a
#'   column.
#' * `energy` is the energy statistic of the whitened rows.
#' * `nearest` and `neighbours` measure how often a row's 4 and 16 nearest neighbours share its
#'   group, and `cluster` is the largest squared contrast of one such neighbourhood.
#' * `crowding_sum` and `crowding_max` say whether one group's rows lie where the pooled rows are
#'   most crowded.
#' * `bottleneck` is the distance between the groups' diagrams of rings.
#'
#' With a `bandwidth` of the user's, the statistics are `density_sum` and `density_max`, the sum and
#' the largest of the squared contrasts of the densities; `bottleneck` and `wasserstein`, the
#' distances of [pd_distance()] between the result's `diagrams`; `theta1` to `theta3`, the paper's z
#' statistics between the RST fits, without their sign; and `energy`.
#'
#' @param x,object A `pd_comparison` from [pd_compare()].
#' @param level A number between 0 and 1, the significance level of the sentences. Regions, and the
#'   kinds of difference in the columns, are sought only at 0.05 or below.
#' @param table A string: which of the result's tables to give.
#' @param row.names,optional,... Not used.
#' @return `print()` returns `x` invisibly, and `summary()` a list of class `summary.pd_comparison`
#' with the tables.
#'
#' `tidy()` returns the data frame that `table` names; see [pd_comparison]. It has no rows if that
#' answer was not asked for. `"groups"` has the count `n`, the `mean` and the `sd` of each `column`
#' in each `group`, and for a category the share of each `level` as its mean.
#'
#' `as.data.frame()`, and `tidy()` by default, return a data frame with a row for each statistic:
#' its name (`statistic`, character) and homology `dimension` (integer); its `value`; the 5% and 95%
#' points of its permutation distribution (`null.low`, `null.high`); the count of permutations in
#' which it did not exist (`null.missing`); its raw `p.value` and its `p.adjusted`; and its `weight`
#' in the test.
#'
#' `glance()` returns a data frame of one row: the overall `p.value`, the `permutations` made, each
#' group's size as `n.` and its name, and the `block` length.
#'
#' `augment()` returns a data frame of the rows and columns that were compared, with the factor
#' `.group` and the integer `.region`. That is the first row of `x$regions` whose rule the row
#' meets, or `NA`. For a formula or a multitype pattern, the rows are in the order of the data, and
#' the integer `.row` gives their numbers there.
#' @examples
#' result <- pd_compare(cbind(Sepal.Length, Sepal.Width) ~ Species, iris, seed = 1)
#' print(result, level = 0.01)
#' summary(result)
#' tidy(result, "regions")
#' head(augment(result))
#' @export
print.pd_comparison <- function(x, level = 0.05, ...) {
  text <- comparison_text(x, check_number(level, 0, 1, above = TRUE))
  write_paragraphs(c(text$heading, "", paste(c(text$verdict, text$lead), collapse = " ")))
  if (length(text$findings)) write_paragraphs(c("", text$findings), exdent = 2)
  if (length(text$regions)) {
    write_paragraphs(c("", text$regions[1L]))
    # A rule is code, which wrapping could alter.
    writeLines(sprintf("  %s", text$regions[-1L]))
  }
  if (length(text$notes)) write_paragraphs(c("", paste(text$notes, collapse = " ")))
  invisible(x)
}

#' @exportS3Method knitr::knit_print
knit_print.pd_comparison <- function(x, ...) { # nolint: object_name_linter.
  knitr::asis_output(paste(comparison_markdown(x, 0.05), collapse = "\n"))
}

comparison_markdown <- function(x, level) {
  text <- lapply(comparison_text(x, level), escape_markdown)
  # The arguments that these quote stay code.
  for (part in c("verdict", "lead", "notes")) {
    text[[part]] <- gsub("\\\\`(block|block = 1|strata|adjust)\\\\`", "`\\1`", text[[part]])
  }
  items <- function(lines) if (length(lines)) c(paste("-", lines), "")
  c("", text$heading, "", paste(c(paste0("**", text$verdict, "**"), text$lead), collapse = " "), "",
    items(text$findings),
    if (length(text$regions)) c(text$regions[1L], "", items(text$regions[-1L])),
    paste(text$notes, collapse = " "), "", "")
}

#' @rdname print.pd_comparison
#' @export
summary.pd_comparison <- function(object, level = 0.05, ...) {
  x <- upgrade_comparison(object)
  tables <- c(x, list(groups = group_figures(x)))[names(summary_titles)]
  structure(c(list(comparison = x, level = check_number(level, 0, 1, above = TRUE)),
              Filter(NROW, tables)), class = "summary.pd_comparison")
}

#' @export
print.summary.pd_comparison <- function(x, ...) {
  print(x$comparison, x$level)
  tables <- summary_tables(x)
  for (title in names(tables)) {
    write_paragraphs(c("", title))
    print(tables[[title]], row.names = FALSE)
  }
  invisible(x)
}

#' @exportS3Method knitr::knit_print
knit_print.summary.pd_comparison <- function(x, ...) { # nolint
  tables <- summary_tables(x)
  tables <- Map(function(table, title) {
    table[] <- lapply(table, escape_markdown)
    names <- escape_markdown(names(table))
    c(title, "", knitr::kable(table, "pipe", row.names = FALSE, col.names = names, align = "r"), "")
  }, tables, names(tables))
  knitr::asis_output(paste(c(comparison_markdown(x$comparison, x$level), unlist(tables)),
                           collapse = "\n"))
}

#' @rdname print.pd_comparison
#' @export
as.data.frame.pd_comparison <- function(x, row.names = NULL, # nolint: object_name_linter.
                                        optional = FALSE, ...) {
  x$statistics
}

#' @rdname print.pd_comparison
#' @export
tidy.pd_comparison <- function(x, table = c("statistics", "aspects", "regions", "features", "pairs",
                                            "columns", "groups"), ...) {
  table <- check_choice(table, eval(formals()$table))
  x <- upgrade_comparison(x)
  found <- if (table == "groups") group_figures(x) else x[[table]]
  if (is.null(found)) list2DF(empty_tables[[table]]) else found
}

empty_tables <- list(
  aspects = list(aspect = character(), effect = numeric(), p.value = numeric()),
  regions = list(group = character(), rule = character(), p.adjusted = numeric()),
  features = list(group = character(), kind = character(), p.adjusted = numeric()),
  pairs = list(first = character(), second = character(), p.adjusted = numeric()),
  columns = list(column = character(), by = character(), p.adjusted = numeric())
)

#' @rdname print.pd_comparison
#' @export
augment.pd_comparison <- function(x, ...) {
  x <- upgrade_comparison(x)
  points <- do.call(rbind, unname(x$points))
  # Release 0.2 kept each row's region, and no rules.
  region <- unlist(x$scene$region, use.names = FALSE)
  if (is.null(region)) region <- rep(NA_integer_, nrow(points))
  for (i in rev(seq_along(x$scene$rules))) region[meets_rule(points, x$scene$rules[[i]])] <- i
  columns <- Map(decode_category, table_columns(unname(points)), x$categories)
  rows <- c(stats::setNames(columns, data_names(x)),
            list(.group = rep(factor(names(x$points), names(x$points)), x$estimate$n),
                 .region = region))
  rows$.row <- x$design$rows
  list2DF(if (is.null(rows$.row)) rows else lapply(rows, `[`, order(rows$.row)))
}

#' @rdname print.pd_comparison
#' @export
glance.pd_comparison <- function(x, ...) {
  sizes <- stats::setNames(as.list(x$estimate$n), paste0("n.", names(x$points)))
  list2DF(c(list(p.value = x$p.value, permutations = nrow(x$null)), sizes,
            list(block = x$block$length)))
}
