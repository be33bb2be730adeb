# A design says which rows are permuted together, and within which strata.
#
# It has the `unit` and `weights` (or NULL) of each row, the `group` of each unit, and the
# `stratum_size`s in units. Units are numbered stratum by stratum, and groups in order of first
# appearance, so the order of the user's levels changes no result. `level` gives the user's number
# for each group.

# An enumeration is held in memory, one label for each unit of each labelling.
max_listed_labels <- 2^25

# `group` counts from 1. `unit` and `stratum` are NULL, or label each row in any way.
new_design <- function(group, unit = NULL, stratum = NULL, weights = NULL) {
  if (is.null(unit)) {
    unit <- seq_along(group)
  } else {
    unit <- as_codes(unit)
    first <- first_rows(unit)
    group <- group[first]
    stratum <- stratum[first]
  }
  stratum_size <- length(group)
  if (!is.null(stratum)) {
    stratum <- as_codes(stratum)
    stratum_size <- tabulate(stratum)
    sorted <- row_order(stratum)
    unit <- row_order(sorted)[unit]
    group <- group[sorted]
  }
  level <- heeding_interrupts(unique(group, nmax = max(group) + 1L))
  list(unit = unit, weights = weights, group = match(seq_len(max(group)), level)[group],
       groups = length(level), level = level, stratum_size = stratum_size)
}

# A simulation study has no units, because each replicate draws new samples.
fresh_design <- function(groups) {
  list(unit = integer(), group = integer(), groups = groups, stratum_size = integer())
}

# Numbers the values, which must not be missing, in order of first appearance. R's match() cannot be
# interrupted, and takes over a second on millions of distinct numbers.
as_codes <- function(x) {
  if (is.numeric(x) && !is.object(x)) .Call(C_number_values, as.double(x)) else
    match(x, heeding_interrupts(unique(x)))
}

# The first place of each of the `codes`, which run from 1 with none left out.
first_rows <- function(codes) {
  rows <- rev(seq_along(codes))
  heeding_interrupts(replace(integer(max(0L, codes)), codes[rows], rows))
}

# As split(), for `codes` from 1 to `count`, without the cost of sorting them.
split_by_code <- function(x, codes, count) {
  split(x, structure(codes, levels = as.character(seq_len(count)), class = "factor"))
}

pair_codes <- function(a, b) as_codes(a + as.double(max(a)) * (b - 1))

# Expands a value for each unit to one for each row. Units of one row with no strata are already in
# the order of the rows.
for_rows <- function(design, values) {
  if (has_units(design) || has_strata(design)) heeding_interrupts(values[design$unit]) else values
}

# The group of each row, in the design's numbers and in the user's; and the strata of rows and
# units.
row_groups <- function(design) for_rows(design, design$group)
row_levels <- function(design) for_rows(design, design$level[design$group])
row_strata <- function(design) for_rows(design, unit_strata(design))
unit_strata <- function(design) {
  heeding_interrupts(rep.int(seq_along(design$stratum_size), design$stratum_size))
}

has_strata <- function(design) length(design$stratum_size) > 1L

# Each row's stratum, or NULL, as new_design() takes them.
declared_strata <- function(design) if (has_strata(design)) row_strata(design)

# Whether any rows move together.
has_units <- function(design) length(design$group) < length(design$unit)

# Each unit's index into the matrix of stratum_counts().
unit_parts <- function(design) {
  if (!has_strata(design)) design$group else
    unit_strata(design) + length(design$stratum_size) * (design$group - 1L)
}

# The design of some of the rows.
subset_design <- function(design, rows) {
  unit <- design$unit[rows]
  new_design(design$level[design$group[unit]], if (has_units(design)) unit,
             if (has_strata(design)) unit_strata(design)[unit], design$weights[rows])
}

# Returns the `unit` and `stratum` of each row, and the counts of `nested` and `paired` subjects.
# The user's `subject` and `strata` are each NULL or have no missing value. A subject within one
# group is permuted whole, among the other such subjects. A subject that spans groups is a stratum
# of its own, in which its rows of each group form one unit.
arrange_subjects <- function(group, subject, strata, call) {
  if (!is.null(strata)) strata <- as_codes(strata)
  if (is.null(subject)) {
    return(list(unit = NULL, stratum = strata, nested = 0L, paired = 0L))
  }
  code <- as_codes(subject)
  astray <- which(strata != strata[first_rows(code)][code])
  if (length(astray)) {
    pd_abort(c(
      "Subject {.val {as_text(subject[astray[1]])}} lies in more than one of the {.arg strata}, \\
       so it cannot move within one.",
      i = "If the strata only reuse the subjects' names, give \\
           {.code interaction(strata, subject)} as {.arg subject}. Otherwise leave out \\
           {.arg strata}."
    ), call = call)
  }
  unit <- pair_codes(code, group)
  paired <- tabulate(code[first_rows(unit)]) > 1L
  stratum <- strata
  if (any(paired)) stratum <- ifelse(paired[code], -code, if (is.null(strata)) 0L else strata)
  list(unit = unit, stratum = stratum, nested = sum(!paired), paired = sum(paired))
}

# Units of each group (columns) in each stratum (rows).
stratum_counts <- function(design) {
  strata <- length(design$stratum_size)
  matrix(tabulate(unit_parts(design), strata * design$groups), strata)
}

# For each group, how many of its units can be exchanged for another group's at once.
movable_units <- function(counts) colSums(pmin(counts, rowSums(counts) - counts))

# Groups with the same count in every stratum are called twins. Returns each group's last twin
# before it, or 0.
twin_groups <- function(counts) {
  kind <- as_codes(lapply(seq_len(ncol(counts)), function(g) counts[, g]))
  vapply(seq_along(kind), function(g) max(0L, which(kind[seq_len(g - 1L)] == kind[g])), 0L)
}

# Every statistic is symmetric in the groups, so labellings that only exchange twins count as one.
count_labellings <- function(design) {
  counts <- stratum_counts(design)
  ways <- sum(lfactorial(design$stratum_size)) - heeding_interrupts(sum(lfactorial(counts)))
  if (ways - lfactorial(design$groups) > log(.Machine$double.xmax)) {
    return(Inf)
  }
  twins <- twin_groups(counts)
  place <- rep(1, length(twins))
  for (g in which(twins > 0L)) place[g] <- place[twins[g]] + 1
  round(exp(ways - sum(log(place))))
}

# Whether a design has enough labellings for a p-value to reach 0.05.
can_reject <- function(design) count_labellings(design) >= 1 / listing_level

# Draws have a `kind` and a column for each replicate: its random stream, or its labels.
new_draws <- function(kind, columns) list(kind = kind, columns = columns)

observed_draws <- function(design) new_draws("listed", matrix(design$group))

random_draws <- function(kind, count, seed) new_draws(kind, random_streams(count, seed))

# No draws, for a test that cannot be made. Only its observed statistics are computed.
no_draws <- function() random_draws("shuffle", 0L, 0L)

# Enumerates all labellings but the observed one if there are at most `permutations` of them, and
# otherwise draws that many at random. An enumeration does not evaluate `seed`.
permutation_draws <- function(design, permutations, seed) {
  count <- count_labellings(design)
  if (count > permutations + 1 || count * length(design$group) > max_listed_labels) {
    return(random_draws("shuffle", permutations, seed))
  }
  labels <- .Call(C_enumerate, design, twin_groups(stratum_counts(design)), count)
  new_draws("listed", labels[, -1L, drop = FALSE])
}

is_enumeration <- function(draws) draws$kind == "listed"
