# The tables of a comparison's summary.

summary_titles <- c(
  aspects = "How they differ:", pairs = "Pairs of groups:",
  columns = "Columns, with the group that is higher than the rest, and a 95% interval:",
  groups = "Each group's own figures:", regions = "Regions where a group has more than the rest:",
  features = "Significant peaks, rings and voids:",
  statistics = "Statistics that the p-value joins:"
)

# A summary prints this many of the columns.
most_summary_columns <- 10L

effect_units <- c("standard deviations apart", "times as wide", "of the highest peak")

# The weighted `mean` and `sd` of some of a group's columns, and the `correlation` of the first two.
# With equal weights they are those of mean(), sd() and cor().
group_moments <- function(x, group, columns, points = x$points[[group]][, columns, drop = FALSE]) {
  weights <- x$scene$weights[[group]]
  weights <- if (is.null(weights)) rep(1, nrow(points)) else weights / max(weights)
  cloud <- list(points = points, ranges = .Call(C_column_ranges, points))
  values <- unit_range(cloud)
  mean <- column_means(values, weights)
  values <- less_columns(values, mean)
  squares <- column_means(values^2, weights)
  list(mean = cloud$ranges[1L, ] + mean * column_spans(cloud),
       sd = sqrt(squares / (1 - sum(weights^2) / sum(weights)^2)) * column_spans(cloud),
       correlation = if (ncol(values) == 2L) scatter(values, weights)[2L] / sqrt(prod(squares)))
}

# A row for each group and column, or each level of a factor, whose mean is its share.
group_figures <- function(x) {
  levels <- lapply(x$categories, function(category) {
    if (is.null(category)) NA_character_ else if (is.logical(category)) "TRUE" else levels(category)
  })
  column <- rep.int(seq_along(levels), lengths(levels))
  code <- sequence(lengths(levels))
  level <- unlist(levels)
  rows <- lapply(seq_along(x$points), function(g) {
    points <- x$points[[g]][, column, drop = FALSE]
    for (j in which(!is.na(level))) points[, j] <- points[, j] == code[j]
    moments <- group_moments(x, g, points = points)
    data.frame(column = data_names(x)[column], level = level, group = names(x$points)[g],
               n = nrow(points),
               mean = moments$mean,
               sd = replace(moments$sd, !is.na(level) | nrow(points) == 1L, NA))
  })
  `row.names<-`(do.call(rbind, rows)[order(rep(seq_along(column), length(rows))), ], NULL)
}

# Data frames of text, named by their titles.
summary_tables <- function(x) {
  tables <- x[intersect(names(summary_titles), names(x))]
  tables$aspects <- if (!all(is.na(x$aspects$effect))) {
    cbind(x$aspects[1:2], unit = effect_units, x$aspects[-(1:2)])
  }
  tables$statistics <- statistics_text(strongest_statistics(x$statistics))
  tables$columns <- utils::head(tables$columns, most_summary_columns)
  shown <- utils::head(unique(c(tables$columns$column, tables$groups$column)), most_summary_columns)
  tables$groups <- tables$groups[tables$groups$column %in% shown, ]
  if (!is.null(tables$regions$rule)) {
    tables$regions <- tables$regions[!startsWith(names(tables$regions), "at_")]
  }
  stats::setNames(lapply(tables, table_text), summary_titles[names(tables)])
}

# A place in many columns shows the first of them, and a column of text that is all NA is left out.
table_text <- function(table) {
  places <- which(startsWith(names(table), "at_"))
  empty <- which(vapply(table, function(column) is.character(column) && all(is.na(column)), NA))
  table <- table[setdiff(seq_along(table), c(empty, places[-seq_len(max_grid_columns + 1L)]))]
  table[] <- Map(function(column, name) {
    text <- if (name %in% c("group", "first", "second", "level")) label_text(column) else
      if (!is.double(column)) as_text(column) else
        if (startsWith(name, "at_")) telling_format(column, 3) else
        short_numbers(column, if (name == "mean") 5 else 3)
    replace(text, is.na(column), "")
  }, table, names(table))
  stats::setNames(table, as_text(names(table)))
}

# Release 0.2 took each statistic at several scales, of which this keeps the strongest.
strongest_statistics <- function(rows) {
  strongest <- order(rows$p.adjusted, -rows$value / rows$null.high)
  rows[sort(strongest[!duplicated(rows[strongest, c("statistic", "dimension")])]), ]
}

statistics_text <- function(rows) {
  range <- paste(short_numbers(rows$null.low), "to", short_numbers(rows$null.high))
  data.frame(
    statistic = format(statistic_labels(rows)),
    value = ifelse(is.na(rows$value), "no fit", short_numbers(rows$value)),
    `null range (90%)` = replace(range, is.na(rows$null.low), ""),
    p.value = rows$p.value, p.adjusted = rows$p.adjusted, check.names = FALSE
  )
}

statistic_labels <- function(rows) {
  theta <- startsWith(rows$statistic, "theta")
  label <- ifelse(theta, paste("RST", rows$statistic), gsub("_", " ", rows$statistic))
  of <- !theta & !is.na(rows$dimension)
  label[of] <- paste0(label[of], ", ", feature_kinds[rows$dimension[of] + 1L], "s")
  label
}
