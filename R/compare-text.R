# The sentences of a comparison's print. Each function gives none or more.

# Beyond these counts the print points to a table.
most_listed <- c(features = 3L, regions = 3L, pairs = 6L, columns = 4L)

# A ratio of spreads beyond this means that one group has none, which no number says well.
widest_told_ratio <- 1e4

comparison_text <- function(x, level) {
  x <- upgrade_comparison(x)
  differ <- isTRUE(x$p.value <= level)
  list(
    heading = comparison_heading(x), verdict = comparison_verdict(x, level),
    how = c(effect_sentence(x, differ),
            if (differ) c(aspect_sentences(x, level), column_sentence(x, level))),
    where = if (differ) {
      c(pair_sentence(x, level), feature_sentences(x, level), region_sentences(x, level))
    },
    notes = c(method_sentence(x), order_sentences(x, level), data_sentences(x))
  )
}

group_label <- function(x, group) as_text(x$labels[match(group, names(x$points))])

rest_label <- function(x, group) {
  if (length(x$labels) > 2L) rep("the others", length(group)) else
    as_text(x$labels[3L - match(group, names(x$points))])
}

# To two digits, or as many as tell it from a share that is `gap` away.
percent <- function(share, gap) {
  places <- ifelse(share > 0 & share < 0.095, -1 - floor(log10(share)), 0)
  places <- pmax.int(places, ceiling(-log10(100 * gap)))
  paste0(short_numbers(round(10^(2 + places) * share) / 10^places, share_digits), "%")
}

p_text <- function(p) paste("p =", short_numbers(p, 2))

comparison_heading <- function(x) {
  sizes <- paste0(as_text(x$labels), " (", count_of(x$estimate$n, "row"), ")")
  paste0("Comparison of ", and_list(sizes, most = 6L), ".")
}

comparison_verdict <- function(x, level) {
  if (is.na(x$p.value)) {
    return(paste("No test is possible.", x$reason))
  }
  p <- level_p_text(x$p.value, level)
  aspects <- differing_aspects(x, level)
  if (x$p.value <= level) {
    sprintf("They differ (%s)%s.", p, if (length(aspects)) paste(", in", and_list(aspects)) else "")
  } else if (1 / (nrow(x$null) + 1) > level) {
    splits <- if (x$exact) "ways to split the data" else "permutations"
    sprintf("There are too few %s to find a difference at the %s%% level (%s).", splits,
            short_numbers(100 * level), p)
  } else {
    sprintf("There is no evidence that they differ (%s).", p)
  }
}

# With more digits where two would put it on the wrong side of the level.
level_p_text <- function(p, level) {
  if ((signif(p, 2) <= level) == (p <= level)) p_text(p) else paste("p =", short_numbers(p, 4))
}

effect_sentence <- function(x, differ) {
  share <- lapply(x$effect, function(value) paste0(round(100 * value), "%"))
  aim <- if (length(x$labels) > 2L) "a group's mass would have to move to match the others" else
    "the mass would have to move to make them alike"
  if (is.na(x$effect$estimate) || !differ) {
    NULL
  } else if (x$effect$estimate < 0.005) {
    sprintf("Under 1%% of %s (95%% interval up to %s).", aim, share$conf.high)
  } else {
    sprintf("About %s of %s (95%% interval %s to %s).", share$estimate, aim, share$conf.low,
            share$conf.high)
  }
}

aspect_sentences <- function(x, level) {
  effect <- stats::setNames(x$aspects$effect, x$aspects$aspect)
  found <- differing_aspects(x, level)
  if (!length(found)) {
    return(if (!all(is.na(x$aspects$p.value))) "No one aspect of the difference stands out.")
  }
  many <- length(x$labels) > 2L
  c(if ("position" %in% found) position_sentence(effect[["position"]], many),
    if ("spread" %in% found) spread_sentence(effect[["spread"]], many, ncol(x$points[[1L]])))
}

differing_aspects <- function(x, level) x$aspects$aspect[which(x$aspects$p.value <= level)]

position_sentence <- function(distance, many) {
  if (is.finite(distance)) {
    sprintf("Their centres are %s%s apart.", if (many) "up to " else "",
            count_of(signif(distance, 2), "standard deviation"))
  }
}

spread_sentence <- function(ratio, many, columns) {
  if (ratio < widest_told_ratio) {
    sprintf("One is %s%s times as wide as %s%s.", if (many) "up to " else "",
            short_numbers(ratio, if (ratio < 1.2) 3 else 2), if (many) "another" else "the other",
            if (columns > 1L) " in some direction" else "")
  }
}

column_sentence <- function(x, level) {
  found <- as_text(x$columns$column[which(x$columns$p.adjusted <= level)])
  count <- ncol(x$points[[1L]])
  if (!length(found) || (length(found) == count && count <= max_grid_columns)) {
    NULL
  } else if (length(found) == count) {
    sprintf("All %s differ, most of all %s.", count_of(count, "column"), and_list(found[1:2]))
  } else {
    sprintf("The difference shows in %s.", and_list(found, most = most_listed[["columns"]]))
  }
}

pair_sentence <- function(x, level) {
  if (is.null(x$pairs)) {
    return(NULL)
  }
  found <- x$pairs[which(x$pairs$p.adjusted <= level), ]
  if (nrow(found) == nrow(x$pairs)) {
    sprintf("Every pair of groups differs (p %s %s).",
            if (length(unique(found$p.adjusted)) > 1L) "<=" else "=",
            short_numbers(max(found$p.adjusted), 2))
  } else if (nrow(found)) {
    found <- found[order(found$p.adjusted), ]
    pairs <- sprintf("%s from %s (%s)", group_label(x, found$first), group_label(x, found$second),
                     p_text(found$p.adjusted))
    sprintf("Of %s, these differ: %s.", count_of(nrow(x$pairs), "pair"),
            and_list(pairs, most = most_listed[["pairs"]]))
  } else {
    "No one pair of groups stands out."
  }
}

place_matrix <- function(table) as.matrix(table[startsWith(names(table), "at_")])

# A place is rounded to about a thirtieth of its column's spread. Of many columns it names those of
# the plot, or the ones that differ most.
place_text <- function(x, table) {
  at <- place_matrix(table)
  points <- do.call(rbind, lapply(x$points, spaced_rows, judging_rows))
  names <- substring(as_text(colnames(at)), 4L)
  shown <- seq_along(names)
  if (length(shown) > most_listed[["columns"]]) {
    shown <- c(x$scene$plane$columns, match(as_text(x$columns$column), names), shown)
    shown <- unique(shown)[seq_len(if (is.null(x$scene$plane$columns)) max_grid_columns else 2L)]
  }
  parts <- lapply(shown, function(j) {
    spread <- c(stats::IQR(points[, j]), diff(range(points[, j])), 1)
    rounded <- round(at[, j], ceiling(-log10(spread[spread > 0][1L] / 15)))
    text <- vapply(rounded, format, "", digits = 15, scientific = 6)
    if (length(names) == 1L && is.null(colnames(points))) text else paste(names[j], text)
  })
  do.call(paste, c(parts, sep = if (decimal_comma()) "; " else ", "))
}

# A feature that the others lack has only moved if they have as many of its kind, and either the
# same shape or no second one. That is no news beside the aspects.
lacking_features <- function(x, level) {
  features <- x$features
  counts <- table(factor(features$kind, feature_kinds), factor(features$group, names(x$points)))
  # Every group has a peak, even one too small to show it.
  counts["peak", ] <- pmax.int(counts["peak", ], 1L)
  own <- counts[cbind(match(features$kind, feature_kinds), match(features$group, names(x$points)))]
  moved <- own <= apply(counts, 1L, min)[features$kind] &
    (own == 1L | !"shape" %in% differing_aspects(x, level))
  found <- features[!features$in_rest & features$p.adjusted <= level & !moved, ]
  found[order(-found$strength), ]
}

feature_sentences <- function(x, level) {
  found <- lacking_features(x, level)
  shown <- utils::head(found, most_listed[["features"]])
  c(sprintf("%s has a %s %s %s that %s %s.", group_label(x, shown$group), shown$kind,
            ifelse(shown$kind == "peak", "near", "around"), place_text(x, shown),
            rest_label(x, shown$group), if (length(x$labels) > 2L) "lack" else "lacks"),
    more_rows(nrow(found) - nrow(shown), "such feature", "features"))
}

# Each group's largest excess comes before any group's second.
region_sentences <- function(x, level) {
  found <- x$regions[x$regions$p.adjusted <= level, ]
  found <- found[order(found$share_rest - found$share), ]
  found <- found[order(stats::ave(seq_len(nrow(found)), found$group, FUN = seq_along)), ]
  shown <- utils::head(found, most_listed[["regions"]])
  gap <- shown$share - shown$share_rest
  c(sprintf("%s has %s of its mass in a region around %s, where %s %s %s.",
            group_label(x, shown$group), percent(shown$share, gap), place_text(x, shown),
            rest_label(x, shown$group), if (length(x$labels) > 2L) "have" else "has",
            ifelse(shown$share_rest > 0, percent(shown$share_rest, gap), "none")),
    more_rows(nrow(found) - nrow(shown), "region", "regions"))
}

more_rows <- function(count, noun, table) {
  if (count > 0L) sprintf("(%s in $%s.)", count_of(count, paste("more", noun)), table)
}

method_sentence <- function(x) {
  if (is.na(x$p.value)) {
    return(NULL)
  }
  subjects <- x$design$subjects
  moved <- c(
    if (isTRUE(subjects$nested > 0L)) paste("moving", count_of(subjects$nested, "whole subject")),
    if (isTRUE(subjects$paired > 0L)) paste("swapping within", count_of(subjects$paired, "subject"))
  )
  paste0(
    "Test of one distribution", if (isTRUE(x$diagrams_only)) " by the diagrams alone", ": ",
    if (x$exact) paste("all", with_commas(nrow(x$null) + 1), "splits") else
      count_of(nrow(x$null), "permutation"),
    if (length(moved)) paste0(", ", and_list(moved)),
    if (isTRUE(x$design$strata > 1L)) paste(" in", with_commas(x$design$strata), "strata"),
    if (isTRUE(x$estimate$given)) ", at the bandwidth given", "."
  )
}

order_sentences <- function(x, level) {
  independent <- x$p.independent
  few_blocks <- !is.null(independent) && isTRUE(x$design$few_blocks)
  if (few_blocks && !is.na(x$p.value)) {
    return(paste("The rows may be a time series, but were taken as independent, which only favours",
                 "a difference."))
  }
  c(if (is.null(x$reason)) describe_blocks(x$block, "permuted"),
    if (length(independent) && !is.na(independent) &&
          !identical(independent <= level, x$p.value <= level)) {
      form <- if (few_blocks) "That gives %s." else "If the rows are independent (`block = 1`), %s."
      sprintf(form, level_p_text(independent, level))
    })
}

data_sentences <- function(x) {
  thinned <- x$design$subjects$thinned
  c(
    describe_omissions(x$estimate),
    if (isTRUE(x$design$ungrouped > 0L)) {
      sprintf("Left out: %s with no group.", count_of(x$design$ungrouped, "row"))
    },
    if (isTRUE(x$estimate$given) && x$estimate$outside > 0) {
      sprintf("Outside the limits: %s.", count_of(x$estimate$outside, "row"))
    },
    if (isTRUE(thinned > 0L)) {
      sprintf("To match the subjects' sizes between the groups, %s set aside at random.",
              paste(count_of(thinned, "row"), if (thinned == 1L) "was" else "were"))
    }
  )
}
