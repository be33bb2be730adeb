#' The paper's z-tests between two RST fits
#'
#' Tests each \eqn{\theta_j} of one fit against that of the other with a two-sided z-test, at
#' `level` divided by the number of thetas (Bonferroni), and counts the significant differences.
#'
#' @section Where the tests hold:
#' They reproduce the paper's tables, and are no general test of whether two data sets differ. The
#' thetas depend on the sample size, and isolated data points all give nearly the same pair.
#' The tests keep close to their level for samples of *equal size* from a distribution with *bounded
#' support*, such as a circle or a uniform square. With unequal sizes, or with tails as light as the
#' normal's, they call samples from one distribution different far more often than `level` says:
#' from about a quarter of the time to nearly always. For a verdict on your own data use
#' [pd_compare()], which is calibrated by permutation. To ask which features of one diagram are more
#' than noise, use [pd_signal()].
#'
#' @param x,y Fits from [rst_fit()] with the same `k`, homology dimension and direction.
#' @param level A number between 0 and 1: the significance level of all the tests together.
#' @return An `rst_wald`: a list with `tests`, a data frame with a row for each theta (`term`, the
#'   estimates `x` and `y`, their `difference`, its `std.error`, the z `statistic`, the unadjusted
#'   `p.value` and whether it is `significant`); the count of significant `differences`; the
#'   Bonferroni-adjusted overall `p.value`; and `level`. `as.data.frame()` and `tidy()` give
#'   `tests`.
#' @examples
#' set.seed(1)
#' fit_circle <- function(radius) {
#'   rst_fit(kde_diagram(sample_circles(1000, radius), bandwidth = 0.1))
#' }
#' rst_wald(fit_circle(1), fit_circle(3))
#' @export
rst_wald <- function(x, y, level = 0.05) {
  if (missing(x)) abort_missing("x")
  if (missing(y)) abort_missing("y")
  call <- environment()
  x <- read_fit(x, "x", call)
  y <- read_fit(y, "y", call)
  level <- check_number(level, min = 0, max = 1, above = TRUE)
  for (setting in c("k", "dimension", "superlevel")) {
    if (isTRUE(x[[setting]] != y[[setting]])) {
      pd_abort("{.arg x} and {.arg y} must have the same {.field {setting}}, \\
                not {x[[setting]]} and {y[[setting]]}.")
    }
  }
  theta <- lapply(list(x = x, y = y), function(fit) unname(fit$coefficients[-1L]))
  variance <- lapply(list(x, y), function(fit) unname(diag(fit$vcov))[-1L])
  both <- function(parts) t(unlist(parts, use.names = FALSE))
  contrast <- theta_contrast(list(theta = both(theta), variance = both(variance)), x$k)
  z <- rst_z_tests(contrast$difference, contrast$variance, level)
  tests <- list2DF(list(
    term = names(x$coefficients)[-1L], x = theta$x, y = theta$y,
    difference = c(contrast$difference), std.error = sqrt(c(contrast$variance)),
    statistic = c(z$z), p.value = c(z$p.value), significant = c(z$significant)
  ))
  structure(
    list(tests = tests, differences = sum(z$significant), p.value = min(1, x$k * z$p.value),
         level = level),
    class = "rst_wald"
  )
}

# `difference` and `variance` have a row for each pair of fits and a column for each theta, and so
# do the results. The p-values are not adjusted; `significant` is, by Bonferroni's rule.
rst_z_tests <- function(difference, variance, level = 0.05) {
  z <- difference / sqrt(variance)
  p <- z
  p[] <- 2 * stats::pnorm(-abs(z))
  list(z = z, p.value = p, significant = p < level / ncol(z))
}

#' @export
print.rst_wald <- function(x, digits = 4, ...) {
  tests <- x$tests
  cat("The paper's z-tests between two RST fits\n\n")
  tests$p.value <- format.pval(tests$p.value, digits = 2)
  tests$significant <- ifelse(tests$significant, "yes", "no")
  print(tests, digits = digits, row.names = FALSE)
  cat(sprintf("\nSignificant differences: %d of %d, each tested at %s / %d.\n", x$differences,
              nrow(tests), format(x$level), nrow(tests)),
      "These tests can raise many false alarms; pd_compare() gives a calibrated verdict.\n",
      sep = "")
  invisible(x)
}

#' @export
as.data.frame.rst_wald <- function(x, ...) x$tests

#' @export
tidy.rst_wald <- function(x, ...) x$tests
