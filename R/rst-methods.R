#' Model methods for an RST fit
#'
#' An [rst_fit()] has methods for the usual model generics. [stats::AIC()], [stats::BIC()] and
#' [stats::update()] work through the methods here and the stored call.
#'
#' The likelihood is a pseudolikelihood, so intervals, p-values and information criteria are
#' approximate. Its degrees of freedom are `k`, and one more unless `alpha` was fixed in the call.
#' Where `alpha` lies on a bound it has no standard error: its entries are 0 in `vcov()` and `NA`
#' elsewhere. Intervals are Wald intervals, and that of `alpha` is truncated at its bounds.
#'
#' @param x,object An `rst_fit`.
#' @param parm Names or positions of coefficients; all of them by default.
#' @param level,conf.level A number between 0 and 1: the confidence level.
#' @param conf.int `TRUE` or `FALSE`: whether to add the columns `conf.low` and `conf.high`.
#' @param digits A whole number of significant digits.
#' @param ... Not used.
#' @return `coef()` gives a named numeric vector, `vcov()` and `confint()` matrices, `logLik()` a
#'   `logLik` and `nobs()` the number of points fitted. `tidy()` gives a data frame with a row for
#'   each coefficient, and `glance()` one with a single row. `summary()` gives a list with the `fit`
#'   and its table of `coefficients`. `print()` returns its argument invisibly.
#' @name rst_methods
#' @examples
#' set.seed(1)
#' diagram <- kde_diagram(sample_circles(1000), bandwidth = 0.1)
#' fit <- rst_fit(diagram)
#' confint(fit)
#' tidy(fit, conf.int = TRUE)
#' glance(fit)
#' AIC(fit, update(fit, k = 1))
NULL

#' @rdname rst_methods
#' @importFrom stats coef
#' @export
coef.rst_fit <- function(object, ...) object$coefficients

#' @rdname rst_methods
#' @importFrom stats vcov
#' @export
vcov.rst_fit <- function(object, ...) object$vcov

#' @rdname rst_methods
#' @importFrom stats nobs
#' @export
nobs.rst_fit <- function(object, ...) length(object$birth)

#' @rdname rst_methods
#' @importFrom stats logLik
#' @export
logLik.rst_fit <- function(object, ...) {
  fit <- read_fit(object, "object", environment())
  structure(fit$loglik, df = free_coefficients(fit$k, fit$alpha_bounds), nobs = nobs(fit),
            class = "logLik")
}

free_coefficients <- function(k, alpha_bounds) k + (alpha_bounds[1] < alpha_bounds[2])

standard_errors <- function(fit) {
  se <- sqrt(diag(fit$vcov))
  replace(se, se == 0, NA)
}

wald_limits <- function(fit, level) {
  tails <- c(1 - level, 1 + level) / 2
  limits <- fit$coefficients + outer(standard_errors(fit), stats::qnorm(tails))
  limits[1, ] <- clamp(limits[1, ], fit$alpha_bounds)
  dimnames(limits) <- list(
    names(fit$coefficients), paste(format(100 * tails, trim = TRUE, digits = 3), "%")
  )
  limits
}

#' @rdname rst_methods
#' @importFrom stats confint
#' @export
confint.rst_fit <- function(object, parm, level = 0.95, ...) {
  call <- environment()
  level <- check_number(level, min = 0, max = 1, above = TRUE)
  limits <- wald_limits(read_fit(object, "object", call), level)
  if (missing(parm)) {
    return(limits)
  }
  if (!all(parm %in% if (is.numeric(parm)) seq_len(nrow(limits)) else rownames(limits))) {
    abort_argument(parm, "names or positions of coefficients", "parm", call)
  }
  limits[if (is.numeric(parm)) parm else as.character(parm), , drop = FALSE]
}

coefficient_table <- function(fit) {
  se <- standard_errors(fit)
  z <- fit$coefficients / se
  cbind(Estimate = fit$coefficients, "Std. Error" = se, "z value" = z,
        "Pr(>|z|)" = 2 * stats::pnorm(-abs(z)))
}

#' @rdname rst_methods
#' @export
tidy.rst_fit <- function(x, conf.int = FALSE, conf.level = 0.95, # nolint: object_name_linter.
                         ...) {
  fit <- read_fit(x, "x", environment())
  table <- coefficient_table(fit)
  if (check_flag(conf.int)) {
    level <- check_number(conf.level, min = 0, max = 1, above = TRUE)
    table <- cbind(table, wald_limits(fit, level))
  }
  columns <- c("estimate", "std.error", "statistic", "p.value", "conf.low", "conf.high")
  colnames(table) <- columns[seq_len(ncol(table))]
  data.frame(term = rownames(table), table, row.names = NULL)
}

#' @rdname rst_methods
#' @export
glance.rst_fit <- function(x, ...) {
  fit <- read_fit(x, "x", environment())
  loglik <- logLik(fit)
  list2DF(list(
    k = fit$k, dimension = fit$dimension, df = attr(loglik, "df"), logLik = fit$loglik,
    AIC = stats::AIC(loglik), BIC = stats::BIC(loglik), nobs = nobs(fit)
  ))
}

rst_heading <- function(fit) {
  left_out <- if (isTRUE(fit$left_out > 0)) paste0("; ", fit$left_out, " essential left out")
  paste0("RST fit to ", count_of(nobs(fit), "pair"), " of H", fit$dimension, ", with ",
         count_of(fit$k, "neighbour"), left_out)
}

alpha_remark <- function(fit) {
  if (fit$alpha_bounds[1] == fit$alpha_bounds[2]) {
    "alpha was fixed."
  } else if (fit$vcov[1] == 0) {
    lower <- fit$coefficients[[1]] == fit$alpha_bounds[1]
    paste("alpha lies on its", if (lower) "lower" else "upper", "bound, and counts as fixed.")
  }
}

#' @rdname rst_methods
#' @export
print.rst_fit <- function(x, digits = 4, ...) {
  fit <- read_fit(x, "x", environment())
  writeLines(rst_heading(fit))
  print(rbind(estimate = fit$coefficients, std.error = standard_errors(fit)), digits = digits,
        na.print = "")
  writeLines(c(alpha_remark(fit), paste("Log pseudolikelihood:", fixed_numbers(fit$loglik, 1))))
  print_selection(fit, digits)
  invisible(x)
}

#' @rdname rst_methods
#' @export
summary.rst_fit <- function(object, ...) {
  fit <- read_fit(object, "object", environment())
  structure(list(fit = fit, coefficients = coefficient_table(fit)), class = "summary.rst_fit")
}

#' @export
print.summary.rst_fit <- function(x, digits = 4, ...) {
  fit <- x$fit

  writeLines(c(rst_heading(fit), ""))
  stats::printCoefmat(x$coefficients, digits = digits, na.print = "")
  writeLines(c(
    alpha_remark(fit), "",
    paste("Bandwidths of the diagram's density:",
          number_list(short_numbers(fit$bandwidth, digits))),
    number_list(paste(c("Log pseudolikelihood:", "AIC:", "BIC:"),
                      fixed_numbers(c(fit$loglik, stats::AIC(fit), stats::BIC(fit)), 1))),
    "Standard errors treat the points as independent, so they are approximate."
  ))
  invisible(x)
}
