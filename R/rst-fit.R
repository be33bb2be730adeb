rst_max_k <- 20L
rst_max_points <- 2e6
rst_max_alpha <- 100

# In the order of rst_outcome in src/rst/rst.h.
rst_reasons <- c(
  too_few = "too few distinct points",
  collinear = "all points lie on one line",
  unbounded = "the likelihood has no maximum",
  repeated = "every point is repeated",
  unidentified = "the thetas cannot be told apart",
  unresolved = "the likelihood has no maximum within reach",
  narrow_bandwidth = "the bandwidth is too small",
  out_of_range = "the values are too large or too small"
)

rst_advice <- c(
  too_few = "The model needs more than {.arg k} points, and three distinct ones.",
  collinear = "The model is a density on a plane. All births are equal in the H0 diagram of a \\
               Rips filtration, for one; compare such diagrams with {.fn pd_distance}.",
  unbounded = "It rises for ever as the thetas grow. A smaller {.arg k} may have a fit.",
  repeated = "With each point on its nearest neighbour, the likelihood rises for ever with theta1.",
  unidentified = "Two ranks of neighbour always coincide. A smaller {.arg k} may have a fit.",
  unresolved = "It is still rising when the thetas are too large to integrate, as for a few \\
                points that are nearly on a line. A smaller {.arg k} may have a fit.",
  narrow_bandwidth = "The points span many hundreds of bandwidths. Raise {.arg bandwidth}.",
  out_of_range = "The variances of the thetas do not fit in a double. Rescale the diagram."
)

#' Fit the RST model to a persistence diagram
#'
#' Fits the Gibbs model for *replicating statistical topology* (RST) to the pairs of one homology
#' dimension, by maximum pseudolikelihood.
#'
#' @section The model:
#' Each pair becomes the point \eqn{x} = (the lower of birth and death, the lifetime). Given its
#' \eqn{k} nearest neighbours \eqn{n_1, \dots, n_k}, a point has a density proportional to
#' \deqn{\hat f(z)^\alpha \exp(-\sum_j \theta_j \|z - n_j\|)}{f(z)^alpha exp(-sum_j theta_j |z -
#' n_j|)} on the half plane of lifetimes of at least 0. Here \eqn{\hat f}{f} is the Gaussian kernel
#' density of the diagram's own points. The pseudolikelihood is the product of these densities at
#' the observed points. A positive \eqn{\theta_j} draws a point towards its \eqn{j}th neighbour.
#' The thetas are in inverse units of the diagram, and single ones are often negative.
#'
#' Essential classes and pairs with an infinite end are left out. Repeated points all count, and
#' are each other's nearest neighbours. Among neighbours at the same distance, the one with the
#' lower first coordinate and then the shorter lifetime comes first, so row order does not matter.
#' Coordinates and distances that agree to twelve digits are equal, so rounding error does not
#' matter either.
#'
#' @section Method and accuracy:
#' The log pseudolikelihood is concave, and Newton's method finds its maximum. Each point's integral
#' uses a Gauss-Legendre product rule whose panels end at the neighbours, and which is refined until
#' two successive rules agree. The estimate is nearly always within 0.03 standard errors of the
#' exact maximum. Time and memory are close to linear in the number of points, and a large fit uses
#' threads. Outliers that are remote enough to set the bandwidth make a fit two to five times as
#' slow. With a few hundred points or fewer, they occasionally make it far slower than that.
#'
#' The hardest case is a small diagram whose points are collinear to within about a millionth of
#' their spread. Its likelihood is almost flat up to very large thetas. The fit is then slower, its
#' error can slightly exceed 0.03 standard errors, and those are very large and only approximate.
#'
#' The covariance is the inverse of the observed information. Where `alpha` lies on a bound it
#' counts as fixed, and its row and column are 0. This treats the points as independent, which they
#' are not, so standard errors, intervals and AIC are only approximate.
#'
#' @section When no fit exists:
#' The error then has the class `pdcompare_no_fit`, and its `reason` element says why:
#' * There are `k` points or fewer, or fewer than three distinct ones.
#' * All points lie on one line, as in the H0 diagram of a Rips filtration.
#' * Every point is repeated, or the likelihood is otherwise unbounded.
#' * Two ranks of neighbour coincide at every point, so only the sum of their thetas matters.
#' * The points are so near one of these patterns that the integrals cannot be resolved.
#'
#' @param x A diagram: anything that [as_pd_diagram()] takes, with at most two million pairs in
#'   the chosen dimension.
#' @param k A whole number from 1 to 20: how many neighbours each point depends on.
#' @param dimension A whole number: the homology dimension to fit.
#' @param alpha Two numbers from 0 to 100, the bounds of \eqn{\alpha}; or one number that fixes it.
#' @param bandwidth One or two positive numbers: the bandwidth of \eqn{\hat f}{f} on the two axes.
#'   `NULL` gives each axis its standard deviation times \eqn{N^{-1/6}}, for \eqn{N} points.
#' @return An `rst_fit`: a plain list with the `coefficients` (`alpha`, `theta1`, ...), their
#'   `vcov`, the log pseudolikelihood `loglik`, the `bandwidth` used, the fitted pairs' `birth` and
#'   `death`, the count of pairs `left_out`, `k`, `dimension`, `superlevel`, `alpha_bounds` and the
#'   `call`.
#' @references Agami, S. (2020). Comparison of persistence diagrams.
#'   \doi{10.48550/arXiv.2003.01352}
#' @seealso [rst_methods] for the methods of a fit, [rst_select()] to choose `k`,
#'   [simulate.rst_fit()] for replicates, and [rst_wald()] to compare two fits.
#' @examples
#' set.seed(1)
#' diagram <- kde_diagram(sample_circles(1000), bandwidth = 0.1)
#' fit <- rst_fit(diagram)
#' fit
#' summary(fit)
#'
#' # Equal births leave the points on a line.
#' try(rst_fit(cbind(birth = 0, death = 1:10)))
#' @export
rst_fit <- function(x, k = 3, dimension = 0, alpha = c(0, 3), bandwidth = NULL) {
  if (missing(x)) abort_missing("x")
  call <- environment()
  k <- check_whole(k, max = rst_max_k)
  setup <- rst_setup(x, dimension, alpha, bandwidth, call)
  fit <- rst_estimate(setup, k, match.call())
  if (is.integer(fit)) abort_no_fit(fit, setup, k, call)
  fit
}

# The checked pairs and settings, which do not depend on k.
rst_setup <- function(x, dimension, alpha, bandwidth, call) {
  dimension <- check_whole(dimension, min = 0L, call = call)
  alpha <- check_alpha(alpha, call)
  if (!is.null(bandwidth)) {
    bandwidth <- check_number(bandwidth, min = 0, above = TRUE, lengths = 1:2, call = call)
  }
  x <- read_diagram(x, "x", call)
  check_computed(x, dimension, "x", call)
  birth <- .subset2(x, "birth")
  death <- .subset2(x, "death")
  chosen <- .subset2(x, "dimension") == dimension
  kept <- which(chosen & !.subset2(x, "essential") & is.finite(birth) & is.finite(death))
  if (length(kept) > rst_max_points) {
    pd_abort(c("{.arg x} has {length(kept)} pairs in H{dimension}, and the limit is two million.",
               i = "Leave out the shortest pairs, or smooth with a larger bandwidth."), call = call)
  }
  list(
    birth = birth[kept], death = death[kept], left_out = sum(chosen) - length(kept),
    dimension = dimension, superlevel = attr(x, "superlevel"), alpha_bounds = alpha,
    given_bandwidth = rep_len(if (is.null(bandwidth)) 0 else bandwidth, 2L)
  )
}

check_alpha <- function(alpha, call) {
  bounds <- rep_len(check_number(alpha, 0, rst_max_alpha, lengths = 1:2, call = call), 2L)
  if (bounds[1L] > bounds[2L]) {
    abort_argument(alpha, "a lower bound and then an upper one", "alpha", call)
  }
  bounds
}

rst_terms <- c("alpha", paste0("theta", seq_len(rst_max_k)))

# An rst_fit, or the index of the reason why none exists.
rst_estimate <- function(setup, k, call) {
  fit <- .Call(C_rst_fit, setup, k)
  if (is.integer(fit)) {
    return(fit)
  }
  terms <- rst_terms[seq_len(k + 1L)]
  names(fit$coefficients) <- terms
  attributes(fit$vcov) <- list(dim = c(k, k) + 1L, dimnames = list(terms, terms))
  setup$given_bandwidth <- NULL
  fit <- c(fit, setup, list(k = k, call = call))
  class(fit) <- "rst_fit"
  fit
}

abort_no_fit <- function(outcome, setup, k, call) {
  reason <- rst_reasons[[outcome]]
  pd_abort(
    c("No RST fit exists for {.arg x}: {reason}.",
      i = "It has {length(setup$birth)} finite pair{?s} in H{setup$dimension} besides any \\
           essential class, and {.arg k} is {k}.",
      i = rst_advice[[outcome]]),
    "pdcompare_no_fit", reason = reason, call = call
  )
}

# A fit whose parts C and the methods may rely on, however it has been edited.
read_fit <- function(x, arg, call) {
  if (!inherits(x, "rst_fit") || !is.list(x)) abort_argument(x, "a fit from rst_fit()", arg, call)
  sound <- sound_parts(function(name) .subset2(x, name))
  if (!all(sound)) {
    pd_abort(c(
      "{.arg {arg}} is a damaged fit: its {.field {names(which(!sound))[1]}} is not valid.",
      i = "Fit it again with {.fn rst_fit}."
    ), call = call)
  }
  x
}

sound_parts <- function(part) {
  k <- if (is_whole_in(part("k"), 1, rst_max_k)) part("k") else 0
  coefficients <- part("coefficients")
  count <- length(part("birth"))
  c(
    k = k > 0,
    coefficients = are_finite(coefficients, k + 1) &&
      all(identical(names(coefficients), rst_terms[seq_len(k + 1)]), coefficients[[1]] >= 0),
    vcov = are_finite(part("vcov"), (k + 1)^2) && sum(dim(part("vcov")) == k + 1) == 2 &&
      all(diag(part("vcov")) >= 0),
    loglik = are_finite(part("loglik"), 1),
    bandwidth = are_finite(part("bandwidth"), 2) && all(part("bandwidth") > 0),
    birth = all(are_finite(part("birth"), count), count > k, count <= rst_max_points),
    death = are_finite(part("death"), count),
    dimension = is_whole_in(part("dimension"), 0, .Machine$integer.max),
    superlevel = all(is.logical(part("superlevel")), length(part("superlevel")) == 1L),
    alpha_bounds = are_finite(part("alpha_bounds"), 2)
  )
}

are_finite <- function(x, count) is.double(x) && length(x) == count && all(is.finite(x))

is_whole_in <- function(x, min, max) {
  is.numeric(x) && length(x) == 1L && isTRUE(x >= min & x <= max & x == trunc(x))
}
