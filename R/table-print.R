#' Print and plot a simulation table
#'
#' The print is laid out like the paper's appendix, and in R Markdown it becomes one table for each
#' example. The plot has `n` on its horizontal axes. It shows the interquartile range of each
#' distance, with a line through the middles, and the share of pairs with each count of significant
#' RST differences.
#'
#' @param x A `pd_table` from [simulate_table()].
#' @param ... Not used.
#' @return `x`, invisibly.
#' @examples
#' reproduced_tables[reproduced_tables$example == 1, ]
#' plot(reproduced_tables)
#' @export
print.pd_table <- function(x, ...) {
  if (!is_whole_table(x)) {
    return(NextMethod())
  }
  for (rows in example_rows(x)) {
    writeLines(c(example_title(x[rows[1], ]), aligned_groups(table_cells(x[rows, ])), ""))
  }
  write_paragraphs(table_note(x))
  invisible(x)
}

#' @exportS3Method knitr::knit_print
knit_print.pd_table <- function(x, ...) { # nolint: object_name_linter.
  if (!is_whole_table(x)) {
    return(knitr::knit_print(as.data.frame(x), ...))
  }
  tables <- lapply(example_rows(x), function(rows) {
    groups <- table_cells(x[rows, ])
    heads <- unlist(Map(function(group, name) {
      trimws(paste(c(name, rep("", ncol(group) - 1)), colnames(group)))
    }, groups, names(groups)), use.names = FALSE)
    c(knitr::kable(do.call(cbind, groups), "pipe", col.names = heads, align = "r",
                   caption = escape_markdown(example_title(x[rows[1], ]))), "")
  })
  knitr::asis_output(paste(c("", unlist(tables), table_note(x), "", ""), collapse = "\n"))
}

# A table's attributes describe its own run, so a stack of tables keeps none.
#' @export
rbind.pd_table <- function(...) {
  structure(rbind.data.frame(...), settings = NULL, replicates = NULL)
}

spread_names <- c("min", "max", "q1", "q3", "sd")

# A table that has lost columns is treated as an ordinary data frame.
is_whole_table <- function(x) {
  needed <- c("table", "example", "n",
              outer(c("bottleneck_", "wasserstein_"), spread_names, paste0),
              "ratio_min", "ratio_max", "rst_0", "failed")
  nrow(x) > 0L && all(needed %in% names(x)) && !anyNA(x$n)
}

example_rows <- function(x) unname(split(seq_len(nrow(x)), match(x$example, x$example)))

share_columns <- function(x) grep("^rst_[0-9]+$", names(x), value = TRUE)

example_title <- function(row) {
  if (is.na(row$table)) {
    return(as_text(row$example))
  }
  sprintf("Table %s, example %s: %s", row$table, row$example,
          paper_examples$title[as.integer(row$example)])
}

table_note <- function(x) {
  settings <- attr(x, "settings")
  paste0(
    if (!is.null(settings)) {
      sprintf("Each row has %s of H%d diagrams. ", count_of(settings$replicates, "pair"),
              settings$dimension)
    },
    "Wasserstein is the squared order-2 distance, as in the paper, and Ratio is bottleneck over ",
    "Wasserstein. RST gives the share of fitted pairs with each count of significant differences",
    if (identical(settings$p_value, "ks")) ", by the rule of the paper's section 3.3",
    ", and the count of pairs in which a fit failed."
  )
}

# A character matrix for each group of columns.
table_cells <- function(x) {
  fixed <- function(v, digits = 3) {
    small <- !is.na(v) & v > 0 & v < 0.95 * 10^-digits
    ifelse(small, sprintf("%.0e", v), fixed_numbers(v, digits))
  }
  spread <- function(distance) {
    v <- lapply(x[paste0(distance, "_", spread_names)], fixed)
    interval <- function(ends) paste0("[", apply(do.call(cbind, ends), 1L, number_list), "]")
    cbind(Range = interval(v[1:2]), IQR = interval(v[3:4]), Std = v[[5]])
  }
  shares <- do.call(cbind, lapply(x[share_columns(x)], fixed_numbers, 3))
  colnames(shares) <- sub("rst_", "", colnames(shares))
  list(
    cbind(n = as.character(x$n)), Bottleneck = spread("bottleneck"),
    Wasserstein = spread("wasserstein"),
    Ratio = cbind(min = fixed(x$ratio_min, 2), max = fixed(x$ratio_max, 2)),
    RST = cbind(shares, failed = x$failed)
  )
}

# Sets the groups side by side, and starts again below, with `n`, where the console is too narrow.
aligned_groups <- function(groups) {
  blocks <- Map(function(cells, name) {
    padded <- apply(rbind(colnames(cells), cells), 2L, format, justify = "right")
    format(c(name, apply(padded, 1L, paste, collapse = " ")), justify = "centre")
  }, groups, names(groups))
  done <- character()
  lines <- blocks[[1]]
  for (block in blocks[-1]) {
    wide <- nchar(lines[1]) + 2 + nchar(block[1]) > getOption("width")
    if (wide && !identical(lines, blocks[[1]])) {
      done <- c(done, lines)
      lines <- blocks[[1]]
    }
    lines <- paste(lines, block, sep = "  ")
  }
  trimws(c(done, lines), "right")
}
