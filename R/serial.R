# Finds serial dependence in the order of a cloud's rows.
#
# Each column gives two series: its ranks, and their distances from the middle rank, which follow
# its spread. A series is dependent if its lag-1 autocorrelation is significant and is not explained
# by a few shifts of level, which are all that stacked samples differ by.

# The mean lag of the longest dependence; 0 for independent rows, and NA for sorted ones.
dependence_lag <- function(points) {
  if (nrow(points) < 12L) {
    return(0)
  }
  columns <- table_columns(points)
  roles <- vapply(columns, function(column) order_role(diff(column)), "")
  free <- columns[roles == "free"]
  if (any(roles == "sorted") ||
        (any(roles == "levels") && !depends_within(free, columns[roles == "levels"]))) {
    return(NA_real_)
  }
  ranks <- lapply(free, centred_ranks)
  series <- lapply(c(ranks, lapply(ranks, abs)), function(x) x - sum(x) / length(x))
  if (!any(vapply(series, is_dependent, NA))) {
    return(0)
  }
  max(vapply(Filter(is_autocorrelated, series), mean_lag, 0))
}

# A column that runs one way, but for a few restarts, shows that the rows were "sorted" by it,
# unless it is an "index", evenly stepped as time is, or has "levels", as a month or a rounded
# reading does.
order_role <- function(steps) {
  up <- sum(steps > 0)
  down <- sum(steps < 0)
  if (min(up, down) > 0.05 * (up + down)) {
    return("free")
  }
  sizes <- abs(steps)
  if (up + down < 2 || mean(abs(sizes - stats::median(sizes)) < 1e-6 * sizes) > 0.6) {
    "index"
  } else if (up + down <= length(steps) / 2) {
    "levels"
  } else {
    "sorted"
  }
}

# Within a month a time series goes on being one, whereas rows that were sorted by a rounded reading
# are in no order there, or are sorted again.
depends_within <- function(columns, levels) {
  same <- Reduce(`&`, lapply(levels, function(level) diff(level) == 0))
  run <- cumsum(c(TRUE, !same))
  any(vapply(columns, function(column) {
    x <- centred_ranks(column)
    x <- x - (rowsum(x, run) / tabulate(run))[run]
    order_role(diff(column)[same]) == "free" && sum(x[-1L] * x[-length(x)]) > 0 &&
      is_autocorrelated(x)
  }, NA))
}

centred_ranks <- function(x) {
  order <- order(x, method = "radix")
  ties <- rle(x[order])$lengths
  x[order] <- rep.int(cumsum(ties) - (ties - 1) / 2, ties)
  x - (length(x) + 1) / 2
}

# Significant both by the classical standard error and by one that allows for changes of variance.
# A strong correlation needs less evidence, because it does more harm when it is missed.
is_autocorrelated <- function(x) {
  products <- x[-1L] * x[-length(x)]
  total <- abs(sum(products))
  classical <- sum(x^2) / sqrt(length(x))
  total > 3.5 * max(classical, sqrt(sum(products^2))) || total > max(3 * classical, 0.55 * sum(x^2))
}

# Cuts the series, up to 20 times, and takes out each part's mean. The shifts explain the series if
# they leave no autocorrelation and beat a first-order autoregression by Schwarz's criterion.
is_dependent <- function(x) {
  if (!is_autocorrelated(x)) {
    return(FALSE)
  }
  n <- length(x)
  criterion <- function(residuals, parameters) n * log(mean(residuals^2)) + parameters * log(n)
  slope <- sum(x[-1L] * x[-n]) / sum(x[-n]^2)
  autoregression <- criterion(x[-1L] - slope * x[-n], 1)
  edges <- c(0L, n)
  for (cuts in seq_len(min(20L, n %/% 6L))) {
    at <- largest_shift(x, edges)
    part <- findInterval(at, edges)
    for (rows in list((edges[part] + 1L):at, (at + 1L):edges[part + 1L])) {
      x[rows] <- x[rows] - mean(x[rows])
    }
    edges <- append(edges, at, part)
    if (criterion(x, 2 * cuts) <= autoregression && !is_autocorrelated(x)) {
      return(FALSE)
    }
  }
  TRUE
}

# The row after which a cut explains the most variance. `x` has mean 0 between any two edges.
largest_shift <- function(x, edges) {
  lengths <- diff(edges)
  before <- as.double(sequence(lengths))
  size <- rep.int(lengths, lengths)
  gain <- cumsum(x)^2 * size / (before * (size - before))
  gain[edges] <- -1
  which.max(gain)
}

# The mean of the lags, weighted by autocorrelation, until that first falls below 0.2.
mean_lag <- function(x) {
  n <- length(x)
  power <- Mod(stats::fft(c(x, numeric(stats::nextn(2 * n) - n))))^2
  covariance <- Re(stats::fft(power, inverse = TRUE))[seq_len(n)]
  correlation <- abs(covariance[-1L]) / covariance[1L]
  lags <- seq_len(max(1L, which.max(c(correlation, 0) < 0.2) - 1L))
  sum(lags * correlation[lags]) / sum(correlation[lags])
}
