# The difference between one group's mean and the rest's, with its standard error, in any design.
#
# It is the least-squares coefficient of the group's indicator in a model with a level for each
# stratum, fitted to the units' means. Without strata its two standard errors are exactly Welch's
# and Student's, and for pairs both are that of the paired t-test. Welch's is too small for a small
# skewed group, and Student's for a small varied one, so the less favourable is always used.

# `values` has a row for each of the `units`, a design from design_of_units(). So has any matrix of
# `covariates`, which join the model. Returns for each column the `estimate`, and matrices of `se`
# and `df` with a row for each kind of standard error. The estimate is NaN if the group shares no
# stratum with another.
mean_difference <- function(values, units, group, covariates = NULL) {
  weights <- units$weights
  stratum <- unit_strata(units)
  own <- units$group == group
  member <- c(residuals_by(as.double(own), stratum, weights))
  mixed <- member != 0
  values <- residuals_by(values, stratum, weights)
  leverage <- weights / weights_by(stratum, weights)[stratum]
  if (!is.null(covariates)) {
    basis <- mixed * residuals_by(covariates, stratum, weights)
    # A covariate that was matched exactly leaves only rounding error.
    basis[abs(basis) < sqrt(least_variance_share)] <- 0
    basis <- basis %*% whitening(crossprod(basis * sqrt(weights)))
    member <- c(member - basis %*% crossprod(basis, weights * member))
    values <- values - basis %*% crossprod(basis, weights * values)
    leverage <- leverage + weights * rowSums(basis^2)
  }
  share <- weights * member / sum(weights * member^2)
  estimate <- c(crossprod(share, values))
  squares <- (values - tcrossprod(member, estimate))^2
  # One less each unit's leverage, which gives the sandwich estimate HC2.
  free <- mixed * (1 - leverage - share * member)
  free[is.na(free) | free <= least_variance_share] <- 0
  sides <- sums_by(squares, own + 1L, ifelse(free > 0, share^2 / free, 0), 2L)
  freedom <- weights_by(own + 1L, free, 2L)
  welch <- colSums(sides)
  student <- sum(share^2 / weights) * c(crossprod(weights * (free > 0), squares)) / sum(free)
  list(estimate = estimate, se = sqrt(rbind(welch, student)),
       df = rbind(pmax.int(1, ifelse(welch > 0, welch^2 / colSums(sides^2 / freedom), sum(free))),
                  if (all(freedom > 0)) sum(free) else NA))
}

# The logarithm of the one-sided p-value for a positive difference, or 0 if there is none.
difference_log_p <- function(found) {
  t <- rep(found$estimate, each = 2L) / found$se
  log_p <- matrix(stats::pt(t, found$df, lower.tail = FALSE, log.p = TRUE), 2L)
  replace(pmax.int(log_p[1L, ], log_p[2L, ]), is.na(colSums(log_p)), 0)
}

# The half-width of an interval that leaves out `tail` on each side, or NA if the data do not vary.
difference_margin <- function(found, tail) {
  margins <- stats::qt(rep(tail, each = 2L, length.out = length(found$se)), found$df,
                       lower.tail = FALSE) * found$se
  margin <- pmax.int(margins[1L, ], margins[2L, ])
  replace(margin, !(margin > least_variance_share), NA)
}
