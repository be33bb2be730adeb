# Whether the weights of several clouds can be exchanged between them.

# A weight is permuted with its row, so weights that come from one distribution must be left
# unchanged. But only their ratios within a cloud matter, so if the clouds' weights are clearly on
# different scales, each cloud's are rescaled to the same mean. If their variances then still
# differ, the cloud with the more variable weights has the noisier density, and the result gives a
# `reason` why no test is possible. Weights may differ between strata. With subjects, only their
# ratios within each `unit` matter.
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

# Whether the variances of the groups' weights differ both by a large ratio and significantly, by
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

# The F test of a one-way analysis of variance. Differences within rounding error do not count.
means_differ <- function(x, group) {
  fitted <- c(fitted_by(x, group))
  freedom <- pmax.int(1, c(max(group) - 1, length(x) - max(group)))
  ratio <- sum((fitted - mean(x))^2) / sum((x - fitted)^2) * freedom[2L] / freedom[1L]
  diff(range(fitted)) > sqrt(.Machine$double.eps) &&
    stats::pf(ratio, freedom[1L], freedom[2L], lower.tail = FALSE) < weights_level
}
