# The exact sum, term by term.
slow_density <- function(x, bandwidth, axes, weights = NULL) {
  x <- as.matrix(x)
  weights <- if (is.null(weights)) rep(1, nrow(x)) else weights
  bandwidth <- rep_len(bandwidth, ncol(x))
  kernels <- lapply(seq_along(axes), function(j) {
    outer(axes[[j]], x[, j], stats::dnorm, sd = bandwidth[j])
  })
  lower <- t(weights / sum(weights))
  for (kernel in utils::head(kernels, -1)) {
    lower <- lower[rep(seq_len(nrow(lower)), nrow(kernel)), , drop = FALSE] *
      kernel[rep(seq_len(nrow(kernel)), each = nrow(lower)), , drop = FALSE]
  }
  array(tcrossprod(lower, kernels[[length(kernels)]]), lengths(axes, FALSE))
}

density_error <- function(x, bandwidth, ..., weights = NULL) {
  grid <- kde_grid(x, bandwidth, ..., weights = weights)
  exact <- slow_density(x, grid$bandwidth, grid$axes, weights)
  if (min(grid$values) < 0) Inf else max(abs(grid$values - exact)) / max(exact, 1e-290)
}

normal_cloud <- function(n, rank = 2) matrix(stats::rnorm(n * rank), n)

pair_values <- function(diagram) cbind(diagram$dimension, diagram$birth, diagram$death)

autoregression <- function(n, coefficient, rank = 2) {
  noise <- normal_cloud(n + 100, rank)
  apply(noise, 2, stats::filter, coefficient, "recursive")[-(1:100), , drop = FALSE]
}
