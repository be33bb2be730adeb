# Permutation p-values: the one tie rule, and the one way to join several statistics.
#
# `values` has the observed statistics in row 1 and those of a permutation in each other row. They
# are at least 0, and large ones speak against the hypothesis. Every step treats all rows alike, so
# the tests are exact.

# Values that differ by less than this share are tied.
tie_tolerance <- 1e-10

least_tied <- function(values) values * (1 - tie_tolerance * sign(values))

# The share of the `sorted` null that is at least as large as each of `values`, which may be
# negative. Each column of the values has its own column of the null.
tail_shares <- function(values, sorted) {
  (NROW(sorted) - .Call(C_count_below, least_tied(values), sorted)) / NROW(sorted)
}

permutation_p_value <- function(values) sum(values >= least_tied(values[1L])) / length(values)

# The lead of the largest value is judged by the spacings of this many below it, but by none finer
# than `finest_spacing`, which ties would otherwise bring to 0.
tail_values <- 20L
finest_spacing <- 0.05

# The logarithm of a lead is cut off here, so that sums of evidence stay finite.
longest_lead <- 100

# Puts each statistic on the scale that all share: 1 / p, for each row as if it were the observed
# one, times the statistic's share `weights` of the test's level. A missing value counts as 0.
weighted_evidence <- function(values, weights = 1) {
  values[is.na(values)] <- 0
  rows <- nrow(values)
  sorted <- .Call(C_sort_columns, values)
  odds <- 1 / tail_shares(values, sorted)
  top <- sorted[rows + 1L - seq_len(min(rows, tail_values + 2L)), , drop = FALSE]
  leads <- vapply(seq_len(ncol(top)), function(j) lead_factor(top[, j]), 0)
  first <- which(odds == rows)
  odds[first] <- rows * leads[(first - 1L) %/% rows + 1L]
  odds * rep(weights, each = rows)
}

# Every statistic has some largest row, so ranks alone could give no joint p-value below (number of
# statistics) / rows. That row's p is therefore carried on along a power law, with Hill's estimate
# of its exponent from the `top` values, the largest first. Returns the factor on its evidence.
lead_factor <- function(top) {
  top <- log(top[top > 0])
  last <- length(top)
  if (last <= 2L || !all(is.finite(top))) {
    return(1)
  }
  spacing <- max(finest_spacing, sum(top[-c(1L, last)]) / (last - 2L) - top[last])
  exp(min((top[1L] - top[2L]) / spacing, longest_lead))
}

row_maxima <- function(x) x[cbind(seq_len(nrow(x)), max.col(x, "first"))]

# Westfall and Young's step-down adjustment of the columns of weighted_evidence().
step_down <- function(odds) {
  strongest_first <- order(-odds[1L, ])
  adjusted <- numeric(ncol(odds))
  strongest <- 0
  for (j in rev(strongest_first)) {
    strongest <- pmax.int(strongest, odds[, j])
    adjusted[j] <- mean(strongest >= least_tied(odds[1L, j]))
  }
  adjusted[strongest_first] <- cummax(adjusted[strongest_first])
  adjusted
}

# The sum of the evidence, which is the reciprocal of a harmonic mean of p-values. It finds more
# than the smallest p-value does where several statistics each show a little.
joint_p_value <- function(values, weights = 1) {
  permutation_p_value(rowSums(weighted_evidence(values, weights)))
}

# Each statistic's `raw` and `adjusted` p-value, which are NA where it does not exist, and the
# `overall` one of joint_p_value().
permutation_p_values <- function(values, weights = 1) {
  missing <- is.na(values[1L, ])
  values[is.na(values)] <- 0
  odds <- weighted_evidence(values, weights)
  list(raw = ifelse(missing, NA_real_, apply(values, 2L, permutation_p_value)),
       adjusted = ifelse(missing, NA_real_, step_down(odds)),
       overall = permutation_p_value(rowSums(odds)))
}
