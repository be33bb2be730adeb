# The design of a group test. Its rows are units: single diagrams, blocks of diagrams, or a
# subject's diagrams in one group. A unit counts once however many diagrams it has.

# The diagrams `kept`, with the `group`, `subject`, `strata`, `block` and `covariates` of each as
# far as they were given. As in kruskal.test(), diagrams with a missing value are left out, and
# `left_out` says how many each group lost and for want of what.
read_diagram_design <- function(group, subject, strata, adjust, block, count, call) {
  if (!is.null(subject) && !is.null(block)) {
    pd_abort(c("{.arg subject} and {.arg block} cannot both be given.",
               i = "A subject's diagrams already move together, so leave out {.arg block}."),
             call = call)
  }
  block_length <- if (length(block) == 1L) check_whole(block, call = call)
  declared <- list(subject = subject, strata = strata, block = if (length(block) != 1L) block)
  labels <- c(list(group = group), Filter(Negate(is.null), declared))
  labels <- Map(read_diagram_labels, labels, names(labels), count, list(call))
  covariates <- read_adjust(adjust, NULL, count, call)
  missing <- lapply(c(labels, covariates), is.na)
  kept <- which(!Reduce(`|`, missing))
  left_out <- if (length(kept) < count) {
    list(count = count - length(kept), groups = c(table(labels$group[!seq_len(count) %in% kept])),
         causes = unique(names(Filter(any, missing))))
  }
  labels <- lapply(labels, function(label) droplevels(label[kept]))
  if (nlevels(labels$group) < 2L) {
    pd_abort(c("{.arg group} must name at least two groups, not {nlevels(labels$group)}.",
               i = if (!is.null(left_out)) "{describe_left_out(left_out)}"), call = call)
  }
  spanning <- !is.null(labels$block) && all(rowSums(table(labels$block, labels$group) > 0) > 1)
  if (isTRUE(block_length > 1L)) {
    labels$block <- consecutive_blocks(length(kept), group_cells(labels), block_length)
  }
  c(labels, list(covariates = if (!is.null(covariates)) covariates[kept, , drop = FALSE],
                 kept = kept, left_out = left_out, spanning = spanning))
}

# The diagrams of one group in one stratum share a code.
group_cells <- function(labels) {
  group <- as.integer(labels$group)
  if (is.null(labels$strata)) group else pair_codes(group, as.integer(labels$strata))
}

# The diagrams `kept`, with the `group` and `unit` of each; the units' `design`; and the `counts` of
# subjects, strata, blocks and matched sets that the print reports.
arrange_diagrams <- function(labels, call) {
  group <- as.integer(labels$group)
  arranged <- arrange_subjects(group, labels$subject, labels$strata, call)
  unit <- if (!is.null(labels$block)) {
    pair_codes(group_cells(labels), as.integer(labels$block))
  } else if (!is.null(labels$subject)) {
    as_codes(arranged$unit)
  } else {
    seq_along(group)
  }
  first <- !duplicated(unit)
  check_replication(labels$group[first], intersect(c("subject", "block"), names(labels)), call)
  design <- new_design(group[first], stratum = arranged$stratum[first])
  if (count_labellings(design) == 1) abort_fixed_labels(call)
  sets <- 0L
  if (!is.null(labels$covariates)) {
    sets <- matched_strata(labels$covariates, group, arranged$stratum, unit, call,
                           levels(labels$group))
    design <- new_design(group[first], stratum = sets[first])
  }
  list(kept = labels$kept, group = labels$group, unit = unit, design = design,
       counts = c(nested = arranged$nested, paired = arranged$paired,
                  strata = nlevels(labels$strata), left_out = sum(labels$left_out$count),
                  blocks = if (is.null(labels$block)) 0L else max(unit), sets = max(sets),
                  spanning = labels$spanning, surplus = 0L))
}

read_diagram_labels <- function(labels, arg, count, call) {
  if (!is.atomic(labels) || is.raw(labels) || length(labels) != count) {
    abort_argument(labels, sprintf("a vector with one value for each of the %.0f diagrams", count),
                   arg, call)
  }
  factor(replace(if (is.array(labels)) c(labels) else labels, is.na(labels), NA))
}

# `group` is that of each unit. `units` is "subject", "block", or empty for single diagrams.
check_replication <- function(group, units, call) {
  single <- as_text(levels(group)[tabulate(group) < 2L])
  if (length(single)) {
    pd_abort(if (!length(units)) {
      c("Each {.arg group} needs at least two diagrams, and {.val {single[1]}} has one.",
        i = "To compare two point clouds, use {.fn pd_compare}.")
    } else {
      c("Each {.arg group} needs at least two {units}s, and {.val {single[1]}} has one, so the \\
         group cannot be told from the {units}.",
        i = if (units == "block") "Give a shorter {.arg block}." else
          "To draw conclusions about these subjects alone, leave out {.arg subject}.")
    }, call = call)
  }
}

abort_fixed_labels <- function(call) {
  pd_abort(c(
    "The groups cannot be told from the {.arg strata}: no label can move within one.",
    i = "A stratum must hold more than one group to count. Merge the strata, or leave them out."
  ), call = call)
}

# For each two of the user's groups, whether a stratum holds both, so that labels move between them.
groups_meet <- function(design) {
  meet <- crossprod(stratum_counts(design)[, order(design$level), drop = FALSE]) > 0
  diag(meet) <- FALSE
  meet
}

# For the check of serial dependence, a diagram is described by its distances to this many others.
series_landmarks <- 4L

# Checks a `test` of single diagrams for serial dependence within its groups and strata. If there is
# any, `test_with(layout)` repeats the test on blocks, and the first p-value is kept beside it.
allow_for_series <- function(test, labels, test_with, call) {
  landmarks <- spaced(seq_along(test$group), series_landmarks)
  coordinates <- do.call(cbind, lapply(each_dimension(test$distances), distances_to, landmarks))
  coordinates <- residuals_by(coordinates, pair_codes(as.integer(test$group),
                                                      row_strata(test$design)))
  clouds <- lapply(unname(split(seq_along(test$group), test$group)), function(rows) {
    read_points(coordinates[rows, , drop = FALSE], NULL, "diagrams", call)
  })
  blocks <- choose_blocks(clouds, NULL, call)
  if (!isTRUE(blocks$length > 1L)) {
    return(test)
  }
  independent <- test$p.value
  labels$block <- consecutive_blocks(length(labels$group), group_cells(labels), blocks$length)
  layout <- if (is.null(blocks$reason)) {
    tryCatch(arrange_diagrams(labels, call), pdcompare_error = function(error) NULL)
  }
  test <- if (!is.null(layout)) test_with(layout) else withhold_p_values(test, sprintf(paste(
    "Consecutive diagrams are alike, as in a series, and they make too few blocks of %s.",
    "If they are independent, p = %s: set `block = 1`. If they come from subjects, give `subject`."
  ), with_commas(blocks$length), short_numbers(independent)))
  c(test, list(independent_p = independent))
}

# A column for each of the `landmarks`, in units of the longest distance.
distances_to <- function(distances, landmarks) {
  size <- attr(distances, "Size")
  low <- outer(seq_len(size), landmarks, pmin)
  high <- outer(seq_len(size), landmarks, pmax)
  values <- distances[pmax((low - 1) * (size - low / 2) + high - low, 1)]
  ifelse(low == high, 0, values / max(distances, .Machine$double.xmin))
}
