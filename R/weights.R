# Whether the weights of several clouds can be exchanged between them.

# A weight travels with its row, so weights of one law must be left as they are. Only their ratios
# within a cloud matter, though, so clouds whose weights are plainly on unlike scales are each
# brought to a mean of 1. If they are then still unlike, the cloud with the more unequal weights has
# the noisier density, and there is a `reason` against a test. Weights may differ between strata,
# and where there are subjects only their ratios within each one's `unit` matter.
comparable_weights <- function(weights, group, stratum = NULL, unit = NULL) {
  if (is.null(weights)) {
    return(NULL)
  }
  stratum <- if (is.null(stratum)) rep.int(1L, length(group)) else as_codes(stratum)
  logs <- c(residuals_by(log(weights), stratum))
  reason <- if (unequally_noisy(weights, logs, group, stratum, unit)) {
    paste("The clouds are weighted too differently for their points to be exchanged.",
          "If the weights are counts, repeat the rows instead.")
  }
  if (is.null(unit) && means_differ(logs, group)) {
    weights <- weights / c(fitted_by(weights, group))
    weights <- weights / max(weights)
  }
  list(weights = weights, reason = reason)
}

# Whether the groups' weights vary by amounts that differ enough to matter, and significantly by
# Levene's test on their `logs`. That test counts each `unit` once.
unequally_noisy <- function(weights, logs, group, stratum, unit) {
  own <- if (is.null(unit)) group else unit
  noise <- means_by((weights / c(fitted_by(weights, own)))^2, group)
  deviations <- c(residuals_by(abs(residuals_by(logs, own)), stratum))
  if (!is.null(unit)) {
    first <- first_rows(unit)
    deviations <- fitted_by(deviations, unit)[first]
    group <- group[first]
  }
  max(noise) > weights_noise_ratio * min(noise) && means_differ(deviations, group)
}

# The F test of a one-way analysis of variance, for values that are more than rounding error.
means_differ <- function(x, group) {
  fitted <- c(fitted_by(x, group))
  freedom <- pmax.int(1, c(max(group) - 1, length(x) - max(group)))
  ratio <- sum((fitted - mean(x))^2) / sum((x - fitted)^2) * freedom[2L] / freedom[1L]
  diff(range(fitted)) > sqrt(.Machine$double.eps) &&
    stats::pf(ratio, freedom[1L], freedom[2L], lower.tail = FALSE) < weights_level
}
