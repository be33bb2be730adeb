# Permutation p-values, raw and jointly adjusted by Westfall and Young's step-down minimum p.

# `statistics` has the observed values in row 1 and a permutation in each other row. Large values
# speak against the hypothesis, and a missing one counts as the smallest possible in every row, so
# all rows are treated alike and the overall test is exact.
permutation_p_values <- function(statistics) {
  rows <- nrow(statistics)
  missing <- is.na(statistics[1L, ])
  statistics[is.na(statistics)] <- -1
  # How many rows are at least as extreme, where rounding error does not break a tie.
  counts <- apply(statistics, 2L, function(values) {
    rows - findInterval(values - 1e-9 * abs(values), sort.int(values), left.open = TRUE)
  })
  # Each statistic has some most extreme row. The other statistics of those rows rank them, or no
  # p-value could fall below (number of statistics) / rows.
  tie_break <- rowMeans(log(counts)) / (2 * log(rows))
  adjusted <- numeric(ncol(counts))
  smallest <- Inf
  for (j in order(counts[1L, ], decreasing = TRUE)) {
    smallest <- pmin.int(smallest, counts[, j] + tie_break)
    adjusted[j] <- max(sum(smallest <= counts[1L, j] + tie_break[1L] + 1e-9), counts[1L, j])
  }
  adjusted <- vapply(counts[1L, ], function(count) max(adjusted[counts[1L, ] <= count]), 0)
  list(raw = ifelse(missing, NA_real_, counts[1L, ] / rows),
       adjusted = ifelse(missing, NA_real_, adjusted / rows), overall = min(adjusted) / rows)
}
