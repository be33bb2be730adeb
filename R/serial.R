# Finds dependence in the order of a cloud's rows, of the kind that raises false alarms.
#
# Each column gives two series: its ranks, and their distances from the middle rank, which follow
# its spread. Dependence does harm when it inflates the variance of their means, so only positive
# autocorrelation counts. Its extent is the `memory`, 2 sum(k r_k) / (1 + 2 sum(r_k)) over the lags
# k: blocks of b rows miss a share memory / b of that variance.

# Whether the rows of any cloud are `serial`, or were `sorted`; and their longest `memory`, in rows.
diagnose_order <- function(clouds) {
  clouds <- Filter(function(cloud) !isTRUE(cloud$independent), clouds)
  found <- unlist(lapply(clouds, function(cloud) {
    declared <- isTRUE(cloud$series)
    level <- order_levels[[1L + declared]] / length(clouds)
    views <- row_views(dim(cloud$points), length(clouds))
    lapply(views, function(rows) {
      view <- diagnose_view(take_rows(cloud$points, rows), declared, level / length(views))
      replace(view, "memory", view$memory * (rows[2L] - rows[1L]))
    })
  }), recursive = FALSE)
  list(serial = any(field_of(found, "serial", NA)), sorted = any(field_of(found, "sorted", NA)),
       memory = max(0, field_of(found, "memory")))
}

# A long cloud is seen twice: its first rows show short dependence, and evenly spaced rows long.
row_views <- function(size, clouds) {
  rows <- as.integer(clamp(view_values / size[2L] / clouds, view_rows))
  if (size[1L] < shortest_series) {
    list()
  } else if (size[1L] < 2 * rows) {
    list(seq_len(size[1L]))
  } else {
    list(seq_len(rows), seq_len(rows) * (size[1L] %/% rows))
  }
}

diagnose_view <- function(points, declared, level) {
  ranks <- centred_ranks(points)
  found <- find_dependence(ranks, level)
  if (found$serial && !declared) {
    roles <- column_roles(points)
    if (is_repeated(points) || is_sorted(points, ranks, roles, level)) {
      return(list(serial = FALSE, memory = 0, sorted = TRUE))
    }
    free <- roles == "free"
    if (!all(free)) found <- find_dependence(ranks[, free, drop = FALSE], level)
  }
  c(found, sorted = FALSE)
}

# Ranks are whole or half numbers, so rounding makes them exact.
centred_ranks <- function(x) round(2 * nrow(x) * .Call(C_mid_shares, x) - nrow(x)) / 2

# Looks at the rows, and then at the means of 4, 16, ... rows.
find_dependence <- function(ranks, level) {
  means <- centre_columns(cbind(ranks, abs(ranks)))
  widths <- 4^(0:max(0, log(nrow(means) / fewest_means, 4)))
  memories <- NULL
  for (width in widths) {
    if (width > 1) means <- centre_columns(means_of_four(means))
    for (lags in if (width == 1) c(1L, lasting_lags) else lasting_lags) {
      dependent <- autocorrelated(means, lags, level / (length(widths) + 1))
      memories <- c(memories, width * vapply(dependent, function(j) memory_of(means[, j], lags), 0))
    }
  }
  list(serial = length(memories) > 0L, memory = max(0, memories))
}

means_of_four <- function(x) {
  count <- nrow(x) %/% 4L
  matrix(.colMeans(x[seq_len(4L * count), ], 4L, count * ncol(x)), count)
}

# The sum of the `lags` rows before each row.
preceding <- function(x, lags) {
  padded <- rbind(matrix(0, lags, ncol(x)), x)
  rows <- seq_len(nrow(x))
  Reduce(`+`, lapply(seq_len(lags) - 1L, function(shift) take_rows(padded, rows + shift)))
}

# The centred columns whose first `lags` autocorrelations have a significantly positive sum. The
# second standard error keeps a few neighbours in a mostly constant column from counting.
autocorrelated <- function(x, lags, level) {
  products <- x * preceding(x, lags)
  z <- colSums(products) / pmax.int(colSums(x^2) * sqrt(lags / nrow(x)), sqrt(colSums(products^2)))
  found <- which(z > stats::qnorm(level / max(1L, ncol(x)), lower.tail = FALSE))
  if (length(found) > most_series) found[order(-z[found])[seq_len(most_series)]] else found
}

# The sums take the `lags` that were tested, and go on until the autocorrelation sinks into its
# standard error, which is Bartlett's.
memory_of <- function(x, lags) {
  n <- length(x)
  power <- Mod(stats::fft(c(x, numeric(stats::nextn(2 * n) - n))))^2
  covariance <- Re(stats::fft(power, inverse = TRUE))[seq_len(n)]
  r <- pmax.int(covariance[-1L] / covariance[1L], 0)
  k <- seq_along(r)
  k <- seq_len(which.max(c(k > lags & r < sqrt((1 + 2 * cumsum(r^2)) / n), TRUE)) - 1L)
  2 * sum(k * r[k]) / (1 + 2 * sum(r[k]))
}
