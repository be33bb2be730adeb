# Finds serial dependence in the order of a cloud's rows.
#
# Each column gives two series: its ranks, and their distances from the middle rank, which follow
# its spread. A series is dependent if its lag-1 autocorrelation is significant, and stays so after
# its largest shifts of level are removed. Stacked samples differ only by such shifts.

# The mean lag of the longest dependence, or 0 for independent rows.
dependence_lag <- function(points) {
  if (nrow(points) < 12L) {
    return(0)
  }
  columns <- table_columns(points)
  roles <- vapply(columns, order_role, "")
  if (any(roles == "sorted")) {
    return(0)
  }
  ranks <- lapply(columns[roles == "free"], centred_ranks)
  series <- lapply(c(ranks, lapply(ranks, abs)), function(x) x - sum(x) / length(x))
  if (!any(vapply(series, is_dependent, NA))) {
    return(0)
  }
  max(vapply(Filter(is_autocorrelated, series), mean_lag, 0))
}

# A column that runs one way, but for a few restarts, shows that the rows were "sorted" by it. It
# shows nothing if it is a mere "index": evenly stepped as time is, or with a few levels only.
order_role <- function(column) {
  steps <- diff(column)
  up <- sum(steps > 0)
  down <- sum(steps < 0)
  if (min(up, down) > 0.05 * (up + down)) {
    return("free")
  }
  sizes <- abs(steps)
  even <- mean(abs(sizes - stats::median(sizes)) < 1e-6 * sizes) > 0.9
  if (even || up + down < 10) "index" else "sorted"
}

centred_ranks <- function(x) {
  order <- order(x, method = "radix")
  ties <- rle(x[order])$lengths
  x[order] <- rep.int(cumsum(ties) - (ties - 1) / 2, ties)
  x - (length(x) + 1) / 2
}

# The statistic is normalised by its own terms, so it allows for changes of variance. A strong
# correlation needs less evidence, because it does more harm when it is missed.
is_autocorrelated <- function(x) {
  products <- x[-1L] * x[-length(x)]
  total <- abs(sum(products))
  total > sqrt(sum(products^2)) * if (total > 0.55 * sum(x^2)) 2.75 else 3.5
}

is_dependent <- function(x) {
  edges <- c(0L, length(x))
  for (i in seq_len(min(12L, length(x) %/% 20L))) {
    if (!is_autocorrelated(x)) {
      return(FALSE)
    }
    at <- largest_shift(x, edges)
    part <- findInterval(at, edges)
    for (rows in list((edges[part] + 1L):at, (at + 1L):edges[part + 1L])) {
      x[rows] <- x[rows] - mean(x[rows])
    }
    edges <- append(edges, at, part)
  }
  is_autocorrelated(x)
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
