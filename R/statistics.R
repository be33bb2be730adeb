# The R side of the comparison of two diagrams that every batch makes in C.

# The list that C reads. Distances run from `first_dimension` to the filtration's highest, and the
# RST model is fitted in `first_dimension` with rst_fit()'s defaults.
new_comparison <- function(filtration, first_dimension = 0L, k = 3L) {
  list(filtration = filtration, first_dimension = first_dimension, k = k,
       alpha = eval(formals(rst_fit)$alpha))
}

# Names the parts of C's result, which has a column for each pair of diagrams. Every part but
# `outcome`, which is 0 or an index into `rst_reasons`, is a matrix with a row for each pair.
unpack_statistics <- function(statistics, k) {
  dimensions <- (nrow(statistics) - 1L) / 2L - k
  part <- rep(c("bottleneck", "wasserstein", "outcome", "difference", "variance"),
              c(dimensions, dimensions, 1L, k, k))
  statistics[is.nan(statistics)] <- NA
  parts <- lapply(split(seq_along(part), part), function(rows) t(statistics[rows, , drop = FALSE]))
  parts$outcome <- as.integer(parts$outcome)
  parts
}
