# Permutation p-values: the one tie rule, and the one way to join several statistics.
#
# `values` has the observed statistics in row 1 and those of a permutation in each other row. Large
# values speak against the hypothesis. Every step treats all rows alike, so the tests are exact.

# Values that differ by less than this share are tied. Contrasts are in single precision, and the
# evidence of a statistic magnifies their rounding error.
tie_tolerance <- 1e-5

least_tied <- function(values) values * (1 - tie_tolerance * sign(values))

# The share of the `sorted` null that is at least as large as each of `values`, which may be
# negative. Each column of the values has its own column of the null.
tail_shares <- function(values, sorted) {
  (NROW(sorted) - .Call(C_count_below, least_tied(values), sorted)) / NROW(sorted)
}

permutation_p_value <- function(values) sum(values >= least_tied(values[1L])) / length(values)

# The skewness of a fitted null distribution is kept within these limits. Below the first its upper
# tail would be too short, and above the second its approximation fails.
skewness_limits <- c(0.1, 9)

# Logarithms of evidence are cut off here, so that sums of evidence stay finite.
most_log_evidence <- 300

# Puts each statistic on a scale that all share, 1 / sqrt(p), and multiplies it by its weight. A
# missing value counts as 0.
#
# Each row's p comes from the Pearson type III distribution with the mean, variance and skewness of
# the other rows, by Wilson and Hilferty's approximation. A p-value from ranks would vary more with
# the seed, and could not tell a statistic that is far beyond every permutation from one just
# beyond.
weighted_evidence <- function(values, weights = 1) {
  values[is.na(values)] <- 0
  others <- max(1, nrow(values) - 1)
  values <- map_columns(values, limit = sqrt(.Machine$double.xmax) / nrow(values))
  centre <- colMeans(values)
  x <- less_columns(values, centre)
  spread <- sqrt(colMeans(x * x))
  x <- over_columns(x, ifelse(spread > tie_tolerance * abs(centre), spread, Inf))
  mean <- -x / others
  square <- (others + 1 - x * x) / others
  cube <- less_columns(-x * x * x, -colSums(x * x * x)) / others
  sd <- sqrt(pmax.int(square - mean * mean, tie_tolerance^2))
  skewness <- clamp((cube - mean * (3 * square - 2 * mean * mean)) / (sd * sd * sd),
                    skewness_limits)
  root <- pmax.int(1 + skewness * (x - mean) / sd / 2, 0)^(1 / 3)
  log_p <- stats::pnorm(6 * (root - 1) / skewness + skewness / 6, lower.tail = FALSE, log.p = TRUE)
  matrix(exp(pmin.int(-log_p / 2, most_log_evidence)) * rep(weights, each = nrow(x)), nrow(x))
}

row_maxima <- function(x) x[cbind(seq_len(nrow(x)), max.col(x, "first"))]

# Westfall and Young's step-down adjustment of the columns of weighted_evidence().
step_down <- function(evidence) {
  strongest_first <- order(-evidence[1L, ])
  adjusted <- numeric(ncol(evidence))
  strongest <- 0
  for (j in rev(strongest_first)) {
    strongest <- pmax.int(strongest, evidence[, j])
    adjusted[j] <- mean(strongest >= least_tied(evidence[1L, j]))
  }
  adjusted[strongest_first] <- cummax(adjusted[strongest_first])
  adjusted
}

# The permutation p-value of the sum of the evidence. The sum finds more than the smallest p-value
# does where several statistics each show a little.
joint_p_value <- function(values, weights = 1) {
  permutation_p_value(rowSums(joined_evidence(values, weights)))
}

# A lone statistic needs no common scale, and keeps its own order. That of its evidence can differ
# among the smallest values, since each row has its own fit.
joined_evidence <- function(values, weights) {
  if (ncol(values) > 1L) {
    return(weighted_evidence(values, weights))
  }
  values[is.na(values)] <- 0
  1 / tail_shares(values, sort.int(values))
}

# Each statistic's `raw` and `adjusted` p-value, which are NA where it does not exist, and the
# `overall` one of joint_p_value().
permutation_p_values <- function(values, weights = 1) {
  missing <- is.na(values[1L, ])
  values[is.na(values)] <- 0
  evidence <- joined_evidence(values, weights)
  raw <- ifelse(missing, NA_real_, apply(values, 2L, permutation_p_value))
  list(raw = raw, adjusted = pmax(raw, step_down(evidence)),
       overall = permutation_p_value(rowSums(evidence)))
}
