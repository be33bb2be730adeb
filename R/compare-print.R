#' Read the result of a comparison
#'
#' The print states the hypothesis, the verdict and each statistic. In R Markdown it becomes text
#' and a table.
#'
#' @param x A `pd_comparison` from [pd_compare()].
#' @param level A number between 0 and 1, the significance level of the verdict.
#' @param row.names,optional,... Not used.
#' @return `print()` returns `x` invisibly.
#'
#' `as.data.frame()` and `tidy()` return a data frame with a row for each statistic: its name
#' (`statistic`, character) and `dimension` (integer); its `value`; the 5% and 95% points of its
#' permutation distribution (`null.low`, `null.high`); the count of permutations in which it did not
#' exist (`null.missing`); and its raw `p.value` and its `p.adjusted`.
#'
#' `glance()` returns a data frame of one row: the overall `p.value`, the `permutations` made, the
#' sizes `n.x` and `n.y`, and the `block` length.
#' @examples
#' result <- pd_compare(iris[1:50, 1:2], iris[101:150, 1:2], permutations = 199, seed = 1)
#' print(result, level = 0.01)
#' tidy(result)
#' glance(result)
#' @export
print.pd_comparison <- function(x, level = 0.05, ...) {
  text <- comparison_text(x, check_number(level, 0, 1, above = TRUE))
  write_paragraphs(c(text$hypothesis, text$verdict, ""))
  print(text$table, row.names = FALSE, right = FALSE)
  write_paragraphs(c("", text$notes))
  invisible(x)
}

#' @exportS3Method knitr::knit_print
knit_print.pd_comparison <- function(x, ...) { # nolint: object_name_linter.
  text <- comparison_text(x, 0.05)
  knitr::asis_output(paste(c(
    "", escape_markdown(text$hypothesis), "", paste0("**", escape_markdown(text$verdict), "**"), "",
    knitr::kable(text$table, "pipe", align = "lrrrr"), "", escape_markdown(text$notes), "", ""
  ), collapse = "\n"))
}

comparison_text <- function(x, level) {
  rows <- x$statistics
  blank <- function(values, text) ifelse(is.na(values), "", text)
  table <- data.frame(
    statistic_labels(rows), ifelse(is.na(rows$value), "no fit", short_numbers(rows$value)),
    blank(rows$null.low, paste(short_numbers(rows$null.low), "to", short_numbers(rows$null.high))),
    blank(rows$p.value, short_numbers(rows$p.value)),
    blank(rows$p.adjusted, short_numbers(rows$p.adjusted))
  )
  names(table) <- c("Statistic", "Value", "Null range (90%)", "p", "Adjusted p")
  unfitted <- vapply(x$fits, is.character, NA)
  list(
    hypothesis = sprintf("Hypothesis: %s and %s come from one distribution.", x$labels[1],
                         x$labels[2]),
    verdict = paste("Verdict:", comparison_verdict(x, level)), table = table,
    notes = c(describe_estimate(x$estimate),
              if (is.null(x$reason)) describe_blocks(x$block, "permuted"),
              sprintf("No RST fit exists for %s: %s.", x$labels[unfitted],
                      unlist(x$fits[unfitted])))
  )
}

comparison_verdict <- function(x, level) {
  if (is.na(x$p.value)) {
    return(paste("no test is possible.", x$reason))
  }
  evidence <- sprintf("(p = %s, %s)", short_numbers(x$p.value),
                      count_of(nrow(x$null), "permutation"))
  at_level <- sprintf("at the %s%% level", short_numbers(100 * level))
  if (x$p.value <= level) {
    sprintf("they differ in shape, %s %s.", at_level, evidence)
  } else if (1 / (nrow(x$null) + 1) > level) {
    sprintf("too few permutations to find a difference %s %s.", at_level, evidence)
  } else {
    sprintf("no evidence that they differ in shape, %s %s.", at_level, evidence)
  }
}

statistic_labels <- function(rows) {
  distance <- c(bottleneck = "Bottleneck", wasserstein = "Wasserstein")[rows$statistic]
  paste0(ifelse(is.na(distance), paste("RST", rows$statistic, "|z|"), distance), ", H",
         rows$dimension)
}

#' @rdname print.pd_comparison
#' @export
as.data.frame.pd_comparison <- function(x, row.names = NULL, # nolint: object_name_linter.
                                        optional = FALSE, ...) {
  x$statistics
}

#' @rdname print.pd_comparison
#' @export
tidy.pd_comparison <- function(x, ...) x$statistics

#' @rdname print.pd_comparison
#' @export
glance.pd_comparison <- function(x, ...) {
  data.frame(p.value = x$p.value, permutations = nrow(x$null), n.x = x$estimate$n[1],
             n.y = x$estimate$n[2], block = x$block$length)
}
