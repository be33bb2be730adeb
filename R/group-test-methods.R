#' Read the result of a group test
#'
#' The print states the design, the p-values in each dimension and the verdict, and then which
#' groups differ and at which levels. In R Markdown it becomes text and a table.
#'
#' @param x A `pd_group_test` from [pd_group_test()].
#' @param level A number between 0 and 1: the level at which the verdict is stated.
#' @param table A string that names a table: `"groups"`, `"dimensions"`, `"tests"`, `"pairs"`,
#'   `"levels"` or `"curves"`.
#' @param row.names,optional,... Not used.
#' @return `print()` returns `x` invisibly.
#'
#' `tidy()` returns a data frame. By default it has a row for each `group`: its `size` in diagrams,
#' its part of the joint `loss`, and the mean distances `within` it and `between` it and the
#' others, in which a subject counts once. [pd_group_test()] describes the other tables; one that
#' the test lacks has no rows.
#'
#' `as.data.frame()` and `glance()` return a data frame of one row: the joint loss as `statistic`,
#' the `p.value`, whether that is `exact`, the counts of `assignments`, `groups` and diagrams
#' (`nobs`), and the `distance` as text.
#' @examples
#' test <- pd_group_test(dist(iris[1:4]), iris$Species, seed = 1)
#' print(test, level = 0.01)
#' tidy(test)
#' tidy(test, "pairs")
#' glance(test)
#' @export
print.pd_group_test <- function(x, level = 0.05, ...) {
  text <- group_test_text(x, check_number(level, min = 0, max = 1, above = TRUE))
  write_paragraphs(c(text$title, "", text$facts, ""), exdent = 2)
  print(text$table, row.names = FALSE, right = FALSE)
  write_paragraphs(c("", text$verdict, text$findings))
  invisible(x)
}

#' @exportS3Method knitr::knit_print
knit_print.pd_group_test <- function(x, ...) { # nolint: object_name_linter.
  text <- group_test_text(x, 0.05)
  align <- ifelse(names(text$table) == "Feature", "l", "r")
  knitr::asis_output(paste(c(
    "", paste0("**", escape_markdown(text$verdict), "**"), escape_markdown(text$findings), "",
    knitr::kable(text$table, "pipe", align = align), "", paste("-", escape_markdown(text$facts)),
    "", ""
  ), collapse = "\n"))
}

# Fills in what a saved test lacks. Release 0.1.0 had independent diagrams and one loss for all the
# dimensions. Up to release 0.2.3, the loss was the only statistic.
complete_group_test <- function(x) {
  if (is.null(x$design)) {
    x$design <- new_design(as.integer(x$group))
    x$unit <- seq_along(x$group)
    x$counts <- c(nested = 0L, paired = 0L, strata = 0L, left_out = 0L, surplus = 0L)
    x$size_matched <- FALSE
    x$null_by_dimension <- cbind(x$null)
    x$dimensions <- dimension_table(NA_integer_, x$statistic, x$null_by_dimension,
                                    list(raw = x$p.value, adjusted = x$p.value))
  }
  if (is.null(x$tests)) {
    x$counts[c("blocks", "sets", "spanning")] <- 0L
    x$null_by_test <- x$null_by_dimension
    rows <- x$dimensions
    x$tests <- data.frame(dimension = rows$dimension, test = "Loss", statistic = rows$loss,
                          null.median = rows$null.median, p.value = rows$p.value)
    if (x$counts[["left_out"]] > 0) {
      x$left_out <- list(count = x$counts[["left_out"]], causes = c("group", "subject", "strata"))
    }
  }
  x
}

tests_loss <- function(x) x$tests$test[1L] == "Loss"

group_test_text <- function(x, level) {
  x <- complete_group_test(x)
  groups <- paste0(label_text(names(x$sizes)), " (", x$sizes, ")")
  tried <- count_of(length(x$null), if (x$exact) "possible assignment" else "random assignment")
  list(
    title = paste0("Permutation test for groups of persistence diagrams",
                   if (tests_loss(x)) " (Robinson and Turner)"),
    facts = c(
      paste0("Groups: ", toString(groups, width = 300), "."), describe_group_design(x),
      paste0("Distance: ", describe_distances(x$distances), "."),
      paste0("Hypothesis: a diagram's distribution does not depend on its group",
             if (length(x$covariates)) paste(", given", and_list(as_text(x$covariates), 6L)),
             "; judged by ", if (x$exact) "all ", tried, ".")
    ),
    table = group_test_table(x), verdict = group_verdict(x, level),
    findings = c(
      x$reason, describe_left_out(x$left_out), describe_surplus(x), describe_assumptions(x),
      if (!is.na(x$p.value)) {
        c(describe_pairs_apart(x$pairs, level), describe_small_pairs(x, level),
          describe_levels(x, level), describe_isolated(x))
      }
    )
  )
}

describe_group_design <- function(x) {
  counts <- as.list(x$counts)
  moves <- c(
    if (counts$nested > 0) paste("between", count_of(counts$nested, "whole subject")),
    if (counts$paired > 0) paste("within", count_of(counts$paired, "paired subject")),
    if (counts$blocks > 0) paste("between", count_of(counts$blocks, "whole block"))
  )
  limits <- c(
    if (counts$strata > 1) paste("within each of", with_commas(counts$strata), "strata"),
    if (counts$sets > 1) paste("within each of", count_of(counts$sets, "matched set")),
    if (x$size_matched && !is.na(x$p.value)) {
      paste0("among clouds of like size, since sizes go with the groups (",
             describe_cloud_sizes(x), ")")
    }
  )
  clauses <- c(if (length(moves)) and_list(moves),
               if (length(limits)) paste("only", and_list(limits)))
  if (length(clauses)) paste0("Design: labels move ", toString(clauses), ".")
}

# Readings of the design that the user may not have meant.
describe_assumptions <- function(x) {
  counts <- as.list(x$counts)
  c(
    if (counts$paired > 0) {
      paste(count_of(counts$paired, "subject"), "with diagrams in more than one group",
            if (counts$paired == 1) "was" else "were", "taken as paired. If the groups only reuse",
            "the subjects' names, give `interaction(group, subject)` as `subject`.")
    },
    if (counts$spanning > 0) {
      paste("Every label of `block` occurs in more than one group, and its diagrams in each group",
            "were taken as a separate block. To permute within each label, give it as `strata`.")
    },
    if (counts$blocks > 0 && !is.null(x$independent_p)) {
      "Consecutive diagrams are alike, as in a series, so they were permuted in blocks."
    }
  )
}

describe_left_out <- function(left_out) {
  if (!is.null(left_out)) {
    lost <- left_out$groups[left_out$groups > 0]
    by_group <- toString(paste(lost, "from", label_text(names(lost))), width = 200)
    sprintf("Left out: %s with a missing value of %s%s.", count_of(left_out$count, "diagram"),
            paste0("`", as_text(left_out$causes), "`", collapse = " or "),
            if (length(lost)) paste0(" (", by_group, ")") else "")
  }
}

describe_surplus <- function(x) {
  if (x$counts[["surplus"]] > 0) {
    unit <- if (x$counts[["blocks"]] > 0) "block" else "subject"
    sprintf(paste("Left out: %s beyond the first %s of a %s, since a group whose %ss",
                  "have fewer would raise false alarms."),
            count_of(x$counts[["surplus"]], "diagram"), with_commas(max(tabulate(x$unit))), unit,
            unit)
  }
}

describe_size_confounding <- function(x) {
  paste0(
    "The clouds' sizes go with the groups (", describe_cloud_sizes(x), "), and size alone ",
    "changes a diagram. If sizes are ignored, p = ", short_numbers(x$p.value), ". Draw equally ",
    "many points from every cloud, or give the points to pd_compare() with each cloud as a ",
    "`subject`. If size is part of the difference, test pd_distance(diagrams)."
  )
}

describe_cloud_sizes <- function(x) {
  spans <- tapply(x$points, x$group, function(n) {
    paste(with_commas(unique(range(n))), collapse = " to ")
  })
  toString(paste(spans, "points in", label_text(names(spans))), width = 300)
}

each_dimension <- function(distances) if (is.list(distances)) distances else list(distances)

# The distances of several dimensions differ only in that.
describe_distances <- function(distances) {
  method <- attr(each_dimension(distances)[[1L]], "method")
  if (is.null(method)) {
    "as given"
  } else if (is.list(distances)) {
    sub("H[0-9]+", and_list(names(distances)), method)
  } else {
    method
  }
}

# Only a density's diagrams know their `points`, and only their features have plain names.
feature_names <- function(x, dimension) {
  plain <- if (!is.null(x$points)) c("peaks", "rings", "voids")
  ifelse(dimension < length(plain), plain[dimension + 1L], paste0("H", dimension, " features"))
}

group_test_table <- function(x) {
  rows <- x$dimensions
  columns <- if (tests_loss(x)) {
    list(`Joint loss` = rows$loss, `Median by chance` = rows$null.median, p = rows$p.value)
  } else {
    parts <- split(x$tests, factor(x$tests$test, unique(x$tests$test)))
    shown <- if (is.na(x$p.value)) "statistic" else "p.value"
    if (!is.na(x$p.value)) names(parts) <- paste(names(parts), "p")
    c(lapply(parts, `[[`, shown), list(`Combined p` = rows$p.value))
  }
  if (nrow(rows) > 1L) columns$`Adjusted p` <- rows$p.adjusted
  columns <- lapply(Filter(Negate(anyNA), columns), short_numbers)
  list2DF(c(if (!anyNA(rows$dimension)) list(Feature = feature_names(x, rows$dimension)), columns))
}

# Why a test has no p-value, in a few words.
describe_obstacle <- function(x) {
  if (is.null(x$independent_p) || x$counts[["blocks"]] > 0) {
    "size and group cannot be told apart"
  } else {
    "the diagrams are serially dependent"
  }
}

group_verdict <- function(x, level) {
  if (is.na(x$p.value)) {
    return(paste0("No test is possible: ", describe_obstacle(x), "."))
  }
  at_level <- sprintf("at the %s%% level", short_numbers(100 * level))
  evidence <- sprintf("(p = %s%s)", short_numbers(x$p.value), if (x$exact) ", exact" else "")
  smallest <- 1 / (length(x$null) + !x$exact)
  if (x$p.value <= level) {
    found <- stats::na.omit(x$dimensions$dimension[x$dimensions$p.adjusted <= level])
    paste0("The groups differ ", at_level, " ", evidence,
           if (length(found)) paste(", in their", and_list(feature_names(x, found))), ".")
  } else if (isTRUE(x$independent_p <= level)) {
    sprintf(paste("The verdict depends on the diagrams' order: p = %s if they are a series, and",
                  "p = %s if they are independent, which `block = 1` declares."),
            short_numbers(x$p.value), short_numbers(x$independent_p))
  } else if (smallest > level) {
    sprintf("No difference could show %s %s: with so few %s the p-value cannot fall below %s.",
            at_level, evidence, if (x$exact) "possible assignments" else "permutations",
            short_numbers(smallest))
  } else {
    sprintf("No evidence %s that the groups differ %s.", at_level, evidence)
  }
}

# The print spells out this many pairs, or stretches of levels, and leaves the rest to tidy().
most_findings <- 5L

abridged <- function(findings, table) {
  left <- length(findings) - most_findings
  c(utils::head(findings, most_findings),
    if (left > 0L) sprintf("%s more in tidy(x, \"%s\")", with_commas(left), table))
}

describe_pairs_apart <- function(pairs, level) {
  apart <- which(pairs$p.adjusted <= level)
  if (length(apart)) {
    pairs <- pairs[apart[order(pairs$p.adjusted[apart])], ]
    findings <- sprintf("%s and %s (p = %s)", label_text(pairs$first), label_text(pairs$second),
                        short_numbers(pairs$p.adjusted))
    paste0("Pairs that differ: ", paste(abridged(findings, "pairs"), collapse = "; "), ".")
  }
}

# A pair's p-value cannot be expected to fall below one over the count of its assignments.
describe_small_pairs <- function(x, level) {
  if (is.null(x$pairs) || any(x$pairs$p.adjusted <= level, na.rm = TRUE)) {
    return(NULL)
  }
  group <- row_levels(x$design)
  counts <- utils::combn(length(x$sizes), 2L, function(pair) {
    count_labellings(subset_design(x$design, which(group %in% pair)))
  })
  if (1 / max(counts) > level) {
    sprintf("No pair of groups is large enough to reach p = %s: none has more than %s.",
            short_numbers(level), count_of(max(counts), "possible assignment"))
  }
}

# A sentence for each group, dimension and direction, the widest first.
describe_levels <- function(x, level) {
  rows <- differing_levels(x$curves, level)
  if (!NROW(rows)) {
    return(NULL)
  }
  step <- level_steps(x$curves, rows$dimension)
  shown <- function(level) short_numbers(round(level, -floor(log10(step))), 15)
  where <- ifelse(rows$from == rows$to, paste("near", shown(rows$from)),
                  paste("from", shown(rows$from), "to", shown(rows$to)))
  amount <- if (x$curve == "betti") c("fewer", "more") else c("weaker", "stronger")
  group <- match(rows$group, names(x$sizes))
  claims <- sprintf("Group %s has %s %s%s at %s", label_text(names(x$sizes))[group],
                    amount[1L + rows$higher], feature_names(x, rows$dimension),
                    if (length(x$sizes) > 2L) " than the rest" else "",
                    if (is.null(x$points)) "levels" else "densities")
  widths <- tapply((rows$to - rows$from) / step + 1, claims, sum)
  findings <- vapply(unique(claims[order(-widths[claims])]), function(claim) {
    paste(claim, and_list(abridged(where[claims == claim], "levels")))
  }, "", USE.NAMES = FALSE)
  paste0(abridged(findings, "levels"), ".")
}

describe_isolated <- function(x) {
  alone <- label_text(names(x$sizes))[rowSums(groups_meet(x$design)) == 0]
  if (length(alone)) {
    shared <- c(if (x$counts[["strata"]] > 1) "stratum", if (x$counts[["paired"]] > 0) "subject",
                if (x$counts[["sets"]] > 1) "matched set", if (x$size_matched) "size of cloud")
    sprintf("The test says nothing of %s, for want of a %s in common with another group.",
            toString(alone, width = 300), paste(shared, collapse = " or "))
  }
}

#' @rdname print.pd_group_test
#' @export
as.data.frame.pd_group_test <- function(x, row.names = NULL, optional = FALSE, ...) { # nolint
  data.frame(
    statistic = x$statistic, p.value = x$p.value, exact = x$exact, assignments = length(x$null),
    groups = length(x$sizes), nobs = sum(x$sizes), distance = describe_distances(x$distances)
  )
}

#' @rdname print.pd_group_test
#' @export
glance.pd_group_test <- function(x, ...) as.data.frame(x)

#' @rdname print.pd_group_test
#' @export
tidy.pd_group_test <- function(x, table = c("groups", "dimensions", "pairs", "levels", "curves",
                                            "tests"), ...) {
  table <- check_choice(table, eval(formals()$table))
  x <- complete_group_test(x)
  if (table == "groups") group_table(x) else c(Filter(length, x), absent_group_tables)[[table]]
}

absent_group_tables <- list(
  pairs = data.frame(first = character(), second = character(), p.adjusted = numeric()),
  levels = data.frame(dimension = integer(), from = numeric(), to = numeric(), group = character(),
                      higher = logical(), p.adjusted = numeric()),
  curves = data.frame(dimension = integer(), level = numeric(), group = factor(), mean = numeric(),
                      z = numeric(), p.adjusted = numeric())
)

group_table <- function(x) {
  distances <- each_dimension(x$distances)
  between <- unit_costs(distances, x$unit, x$q)
  losses <- group_losses(between$costs, x$design, no_draws())
  loss <- Reduce(`+`, Map(function(found, scale) scale * c(found$groups), losses, between$scale))
  joint <- Reduce(`+`, lapply(distances, function(d) as.matrix(d)^x$q))^(1 / x$q)
  apart <- block_means(joint, x$unit)
  diag(apart) <- 0
  group <- row_levels(x$design)
  size <- tabulate(group)
  sums <- rowsum(t(rowsum(apart, group)), group)
  data.frame(
    group = names(x$sizes), size = unname(x$sizes), loss = loss[order(x$design$level)],
    within = diag(sums) / size / (size - 1),
    between = (rowSums(sums) - diag(sums)) / size / (sum(size) - size), row.names = NULL
  )
}
