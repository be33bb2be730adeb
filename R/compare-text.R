# The sentences of a comparison's print about whether and how the groups differ, and where. Each
# function gives none or more. compare-notes.R has those about the data and the design.

# Beyond these counts the print points to a table.
most_listed <- c(features = 3L, regions = 4L, pairs = 6L, columns = 3L)

comparison_text <- function(x, level) {
  x <- upgrade_comparison(x)
  differ <- isTRUE(x$p.value <= level)
  list(
    heading = comparison_heading(x), verdict = comparison_verdict(x, level),
    lead = c(if (differ) effect_sentence(x), caution_sentences(x, level)),
    findings = if (differ) {
      c(pair_sentence(x, level), column_sentences(x, level), unclear_mean_sentence(x, level),
        feature_sentences(x, level))
    } else {
      equivalence_sentences(x)
    },
    regions = if (differ || is.na(x$p.value)) region_sentences(x, level),
    notes = c(method_sentence(x), data_sentences(x))
  )
}

group_label <- function(x, group) label_text(x$labels)[match(group, names(x$points))]

rest_label <- function(x, group) {
  if (length(x$labels) > 2L) rep("the others", length(group)) else
    label_text(x$labels)[3L - match(group, names(x$points))]
}

# To two digits, or as many as tell it from 100% and from a share that is `gap` away.
percent <- function(share, gap = 1) {
  places <- ifelse(share > 0 & share < 0.095, -1 - floor(log10(share)), 0)
  gap <- pmin.int(abs(gap), ifelse(share < 1, 2 * (1 - share), 1))
  places <- pmax.int(places, ifelse(gap > 0, ceiling(-log10(100 * gap)), 0))
  paste0(short_numbers(round(10^(2 + places) * share) / 10^places, 12), "%")
}

p_text <- function(p) paste("p =", short_numbers(p, 2))

# With more digits where two would put it on the wrong side of the level.
level_p_text <- function(p, level) {
  if ((signif(p, 2) <= level) == (p <= level)) p_text(p) else paste("p =", short_numbers(p, 4))
}

comparison_heading <- function(x) {
  sizes <- paste0(label_text(x$labels), " (", count_of(x$estimate$n, "row"), ")")
  paste0("Comparison of ", and_list(sizes, most = 6L), ".")
}

comparison_verdict <- function(x, level) {
  independent <- x$p.independent
  if (is.na(x$p.value)) {
    other <- if (isTRUE(independent >= 0)) {
      sprintf("That reading gives %s.", level_p_text(independent, level))
    }
    return(paste(c("No test is possible.", x$reason, other), collapse = " "))
  }
  p <- level_p_text(x$p.value, level)
  aspects <- x$aspects$aspect[which(x$aspects$p.value <= level)]
  if (isTRUE((independent <= level) != (x$p.value <= level))) {
    sprintf(paste("The verdict depends on the order of the rows: %s if they are a series, as they",
                  "seem to be, and %s if they are independent, which `block = 1` declares."),
            p, level_p_text(independent, level))
  } else if (x$p.value <= level) {
    sprintf("They differ (%s)%s.", p, if (length(aspects)) paste(", in", and_list(aspects)) else "")
  } else if (1 / (nrow(x$null) + 1) > level) {
    splits <- if (x$exact) "ways to split the data" else "permutations"
    sprintf("There are too few %s to find a difference at the %s%% level (%s).", splits,
            short_numbers(100 * level), p)
  } else {
    sprintf("There is no evidence that they differ (%s).", p)
  }
}

# The bound is rounded down, so that it stays true.
effect_sentence <- function(x) {
  if (isTRUE(x$effect$conf.low >= 0.01)) {
    aim <- if (length(x$labels) > 2L) {
      "a group's mass, on average, would have to move to match the others"
    } else {
      "the mass would have to move to make them alike"
    }
    sprintf("With 95%% confidence, at least %d%% of %s; the estimate is %d%%.",
            floor(100 * x$effect$conf.low), aim, round(100 * x$effect$estimate))
  }
}

pair_sentence <- function(x, level) {
  if (is.null(x$pairs)) {
    return(NULL)
  }
  found <- x$pairs[which(x$pairs$p.adjusted <= level), ]
  if (nrow(found) == nrow(x$pairs)) {
    most <- max(found$p.adjusted)
    sprintf("Every pair of groups differs (p %s).", if (all(found$p.adjusted == most)) {
      paste("=", short_numbers(most, 2))
    } else {
      paste("<=", short_numbers(ceiling(1000 * most - 1e-9) / 1000))
    })
  } else if (nrow(found)) {
    found <- found[order(found$p.adjusted), ]
    pairs <- sprintf("%s from %s (%s)", group_label(x, found$first), group_label(x, found$second),
                     p_text(found$p.adjusted))
    sprintf("Of %s, these differ: %s.", count_of(nrow(x$pairs), "pair"),
            and_list(pairs, most = most_listed[["pairs"]]))
  } else if (!isTRUE(x$design$small_pairs)) {
    "No one pair of groups stands out."
  }
}

# The columns in which one group's mean, or its share of a level, is significantly the highest.
clear_means <- function(x, level) {
  rows <- x$columns
  clear <- if (is.null(rows$estimate)) FALSE else is.na(rows$conf.low) | rows$conf.low > 0
  rows[which(rows$p.adjusted <= level & rows$by %in% c("mean", "share") & clear), ]
}

# Where no mean stands out, that of a lone column still shows the direction.
unclear_mean_sentence <- function(x, level) {
  if (NROW(x$columns) == 1L && !nrow(clear_means(x, level))) equivalence_sentences(x)
}

column_sentences <- function(x, level) {
  found <- x$columns[which(x$columns$p.adjusted <= level), ]
  if (!NROW(found)) {
    return(NULL)
  }
  means <- utils::head(clear_means(x, level), most_listed[["columns"]])
  remarks <- c(variance_sentence(x, found$column), correlation_sentence(x, found$column))
  others <- setdiff(found$column, c(means$column, unlist(lapply(remarks, attr, "columns"))))
  c(mean_sentences(x, means, "The %s is higher in %s than in %s by %s"), unlist(remarks),
    if (length(others) && ncol(x$points[[1L]]) > 1L) {
      sprintf("The groups %sdiffer in the column%s %s.",
              if (length(others) < nrow(found)) "also " else "",
              if (length(others) > 1L) "s" else "",
              and_list(label_text(others), most = 2L * most_listed[["columns"]]))
    })
}

# A lone column with no name needs none.
column_text <- function(x, column) {
  if (ncol(x$points[[1L]]) == 1L && is.null(colnames(x$points[[1L]]))) "the values" else
    label_text(column)
}

# `form` is a template for the quantity, the group, the rest and the difference.
mean_sentences <- function(x, rows, form) {
  vapply(seq_len(nrow(rows)), function(i) {
    row <- rows[i, ]
    is_share <- !is.na(row$level)
    numbers <- interval_numbers(unlist(row[c("estimate", "conf.low", "conf.high")]) * 100^is_share)
    what <- if (is_share) {
      sprintf("share with %s = %s", label_text(row$column), label_text(row$level))
    } else {
      paste("mean of", column_text(x, row$column))
    }
    what <- paste(c(if (is_stratified(x$design)) "adjusted", what,
                    if (!is.null(x$design$subjects)) "per subject"), collapse = " ")
    paste0(sprintf(form, what, group_label(x, row$group), rest_label(x, row$group), numbers[1L]),
           if (is_share) " percentage points",
           if (!is.na(row$conf.low)) sprintf(" (95%% interval %s to %s)", numbers[2L], numbers[3L]),
           ".")
  }, "")
}

# An estimate and its limits, to two digits of the interval's half-width.
interval_numbers <- function(numbers) {
  if (anyNA(numbers)) {
    return(short_numbers(numbers))
  }
  short_numbers(round(numbers, 1 - floor(log10(diff(numbers[-1L]) / 2))), 12)
}

# With no evidence of a difference, the intervals show how large one could still be.
equivalence_sentences <- function(x) {
  if (is.na(x$p.value) || is.null(x$columns$estimate)) {
    NULL
  } else if (nrow(x$columns) > most_listed[["columns"]]) {
    "summary() gives each column's difference of means, with its interval."
  } else {
    mean_sentences(x, x$columns[order(match(x$columns$column, data_names(x))), ],
                   "The difference in the %s, %s less %s, is %s")
  }
}

data_names <- function(x) {
  axis_names(list(points = x$points[[1L]], names = colnames(x$points[[1L]])))
}

# A group's own figure against the other's, or against the range of the others'. NULL unless it lies
# furthest out, on the side that `sign` gives if there is one.
contrast_text <- function(x, figures, group, sign = NULL) {
  others <- range(figures[-group])
  side <- (figures[group] > others[2L]) - (figures[group] < others[1L])
  furthest <- length(figures) == 2L || which.max(abs(figures - mean(figures)))[1L] == group
  if (isTRUE(furthest && side != 0 && side == c(sign, side)[1L])) {
    digits <- clamp(ceiling(log10(max(abs(figures)) / min(abs(figures[group] - others)))) + 1,
                    c(2, 12))
    name <- names(x$points)[group]
    sprintf("%s in %s, against %s in %s", short_numbers(figures[group], digits),
            group_label(x, name),
            paste(unique(short_numbers(others, digits)), collapse = " to "), rest_label(x, name))
  }
}

# These two give a list of at most one sentence, with the `columns` that it names.
variance_sentence <- function(x, found) {
  remarks <- x$scene$remarks
  i <- which(!is.na(remarks$varies) & data_names(x)[remarks$column] %in% found)[1L]
  if (!is.na(i)) {
    name <- data_names(x)[remarks$column[i]]
    sds <- vapply(seq_along(x$points), function(g) group_moments(x, g, remarks$column[i])$sd, 0)
    text <- contrast_text(x, sds, remarks$varies[i], 2 * remarks$wider[i] - 1)
    if (length(text)) {
      list(structure(sprintf("The standard deviation of %s is %s.", column_text(x, name), text),
                     columns = name))
    }
  }
}

correlation_sentence <- function(x, found) {
  remarks <- x$scene$remarks
  i <- which(!is.na(remarks$partner) & data_names(x)[remarks$column] %in% found)[1L]
  if (!is.na(i)) {
    pair <- sort(c(remarks$column[i], remarks$partner[i]))
    correlations <- vapply(seq_along(x$points), function(g) group_moments(x, g, pair)$correlation,
                           0)
    text <- contrast_text(x, round(correlations, 2), remarks$correlated[i])
    if (length(text)) {
      names <- data_names(x)[pair]
      list(structure(sprintf("The correlation of %s is %s.", and_list(label_text(names)), text),
                     columns = names))
    }
  }
}

place_matrix <- function(table) as.matrix(table[startsWith(names(table), "at_")])

# A place in the columns in which features were sought, rounded to about a thirtieth of their
# spread.
place_text <- function(x, table) {
  at <- place_matrix(table)
  points <- do.call(rbind, lapply(x$points, spaced_rows, judging_rows))
  shown <- if (length(x$scene$columns)) x$scene$columns else
    utils::head(x$scene$leading, max_grid_columns)
  parts <- lapply(shown, function(j) {
    spread <- c(stats::IQR(points[, j]), diff(range(points[, j])), 1)
    rounded <- round(at[, j], ceiling(-log10(spread[spread > 0][1L] / 15)))
    text <- vapply(rounded, format, "", digits = 15, scientific = 6)
    if (ncol(at) == 1L && is.null(colnames(points))) text else
      paste(label_text(data_names(x)[j]), "=", text)
  })
  do.call(paste, c(parts, sep = if (decimal_comma()) "; " else ", "))
}

# A feature that the others lack has only moved if they have as many of its kind. That is no news
# beside the columns and the regions.
feature_sentences <- function(x, level) {
  features <- x$features
  if (!NROW(features)) {
    return(NULL)
  }
  counts <- table(factor(features$kind, feature_kinds), factor(features$group, names(x$points)))
  # Every group has a peak or a ridge, even one too small to show it.
  counts["peak", ] <- pmax.int(counts["peak", ], counts["ring", ] == 0L)
  own <- counts[cbind(match(features$kind, feature_kinds), match(features$group, names(x$points)))]
  found <- features[!features$in_rest & features$p.adjusted <= level &
                      own > apply(counts, 1L, min)[features$kind], ]
  shown <- utils::head(found[order(-found$strength), ], most_listed[["features"]])
  c(sprintf("%s has a %s %s %s that %s %s.", group_label(x, shown$group), shown$kind,
            ifelse(shown$kind == "peak", "near", "around"), place_text(x, shown),
            rest_label(x, shown$group), if (length(x$labels) > 2L) "lack" else "lacks"),
    more_rows(nrow(found) - nrow(shown), "such feature", "features"))
}

# A title, and a line for each region.
region_sentences <- function(x, level) {
  found <- x$regions[is.na(x$regions$p.adjusted) | x$regions$p.adjusted <= level, ]
  if (is.null(found$rule) || !nrow(found)) {
    return(if (NROW(found)) sprintf("%s in $regions.", count_of(nrow(found), "region")))
  }
  shown <- utils::head(found, most_listed[["regions"]])
  both <- function(own, rest) list(percent(own, own - rest), percent(rest, own - rest))
  shares <- both(shown$share, shown$share_rest)
  lines <- sprintf("%s: %s of %s, %s of %s", as_text(shown$rule), shares[[1L]],
                   group_label(x, shown$group),
                   shares[[2L]], rest_label(x, shown$group))
  if (!is.null(shown$adjusted)) {
    adjusted <- both(shown$adjusted, shown$adjusted_rest)
    same <- adjusted[[1L]] == shares[[1L]] & adjusted[[2L]] == shares[[2L]]
    lines[!same] <- sprintf("%s (adjusted, %s and %s)", lines, adjusted[[1L]],
                            adjusted[[2L]])[!same]
  }
  if (!is.null(shown$subject_low)) {
    ends <- function(low, high) {
      ifelse(low == high, percent(low), paste(percent(low), "to", percent(high)))
    }
    lines <- sprintf("%s (by subject, %s and %s)", lines,
                     ends(shown$subject_low, shown$subject_high),
                     ends(shown$subject_low_rest, shown$subject_high_rest))
  }
  c(if (is.na(x$p.value)) "Where these samples differ, untested:" else "Where they differ:",
    paste0(lines, "."), more_rows(nrow(found) - nrow(shown), "region", "regions"))
}

more_rows <- function(count, noun, table) {
  if (count > 0L) sprintf("(%s in $%s.)", count_of(count, paste("more", noun)), table)
}
