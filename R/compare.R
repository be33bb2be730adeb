#' Do data sets differ, how, and where?
#'
#' Compares two or more groups of rows. It tests by permutation whether they come from one
#' distribution, says how they differ and by how much, and gives the regions in which they do as
#' rules on the columns. `vignette("pdcompare")` is the place to start.
#'
#' **Whether.** One p-value joins statistics of the means, variances and correlations, of the tails
#' of each column, of the distances between the rows, and of the persistence diagrams. The test is
#' exact for independent rows, and no change of a column's units alters it. A large p-value does not
#' show that the distributions are the same.
#'
#' **How.** The `effect` is the share of the mass that would have to move to make the groups alike.
#' `aspects` tests position (the means), spread (the covariances) and shape (what is left without
#' those). `columns` says which columns differ, and which group is higher by how much.
#'
#' **Where.** `regions` are rules, such as `delay > 15`, that a larger share of one group meets than
#' of the rest. `features` are the significant peaks and rings of each group's density, and say
#' whether the rest lack them.
#'
#' If you give `bandwidth`, `spacing` or `limits`, the test is the paper's comparison made exact. It
#' permutes the distances between the diagrams of [kde_diagram()] and the z statistics between their
#' RST fits, on a grid of at most 2^20 nodes.
#'
#' Columns may be numeric, logical, or factors of up to 200 levels. There may be up to 100 groups
#' and 2,000 columns. Rows with a missing value are left out, and so are constant columns. Spatial
#' patterns are compared where their windows overlap.
#'
#' For repeated measures, pairs, batches, covariates, weights and time series, see [pd_designs].
#'
#' @param x,y Matrices or data frames with a row for each observation and the same columns,
#'   vectors, or spatial patterns. Their sizes may differ. Named columns are matched by
#'   name. Without `y`, `x` is a list of such clouds, or a multitype `ppp`, whose types are the
#'   groups.
#' @param formula A formula: `cbind(u, v) ~ group`, or `. ~ group` for every column of `data` that
#'   no other argument names. The left side may also be the geometry of an `sf` object, or a list
#'   column with a whole cloud in each row, as in a hyperframe; each of those is then a subject.
#' @param data A data frame, in which the variables of the formula and of the other arguments are
#'   looked up first, or `NULL`.
#' @param subject,strata Vectors with a label for each row, or `NULL`. Outside a formula they cover
#'   the rows of all the clouds in turn, or are lists with a vector for each cloud; one vector that
#'   fits each cloud serves them all, so `subject = 1:n` pairs two clouds of `n` rows. With a
#'   formula, `strata = a + b` or `a:b` crosses two variables, as `subject = a:b` does.
#' @param adjust A one-sided formula of covariates, such as `~ age + sex`; a data frame of them with
#'   a row for each row; or `NULL`.
#' @param answers A character vector: which of `"whether"`, `"how"` and `"where"` to answer. The
#'   p-value is always given, and is the same whichever are chosen.
#' @param subset A logical or index vector of the rows of `data` to use, or `NULL`.
#' @param weights A numeric vector with a weight of at least 0 for each row of `data`, or `NULL`.
#' @param permutations A whole number of random splits.
#' @param block `NULL`, to choose from the data; a whole number of consecutive rows that move
#'   together, where 1 declares the rows independent; or a vector that gives each row's block, in
#'   the form of `subject`. A label that occurs in two clouds makes one block in each.
#' @param ... `bandwidth`, `spacing`, `limits`, `weights`, `max_dimension` and `complex`, as for
#'   [kde_diagram()] on a list of clouds.
#' @param seed A whole number that fixes the result and leaves R's random state as it was, or `NULL`
#'   to draw one from that state.
#' @return A list of class `pd_comparison`, whose elements [pd_comparison] describes.
#' @seealso [print.pd_comparison()] and [plot.pd_comparison()] to read the result;
#'   `vignette("calibration", "pdcompare")` for false alarms and power; [pd_group_test()] for groups
#'   of diagrams.
#' @examples
#' set.seed(1)
#' ring <- sample_circles(300, noise = 0.1)
#' blob <- matrix(rnorm(600, sd = 0.7), ncol = 2)
#' result <- pd_compare(ring, blob)
#' result
#' plot(result)
#'
#' # Three groups and four columns
#' pd_compare(. ~ Species, iris, permutations = 199)
#'
#' # The same ten patients under two drugs
#' pd_compare(extra ~ group, sleep, subject = ID, seed = 1)
#'
#' # Planning a study: the power to find a shift of 0.8 with 20 or 40 rows a group
#' sapply(c(20, 40), function(n) {
#'   p <- replicate(50, pd_compare(rnorm(n), rnorm(n, 0.8), 99, answers = "whether")$p.value)
#'   mean(p <= 0.05)
#' })
#' @export
pd_compare <- function(x, ...) {
  if ("formula" %in% ...names()) UseMethod("pd_compare", ...elt(match("formula", ...names())))
  UseMethod("pd_compare")
}

#' @rdname pd_compare
#' @export
pd_compare.default <- function(x, y, permutations = 999, block = NULL, ..., subject = NULL,
                               strata = NULL, adjust = NULL, answers = c("whether", "how", "where"),
                               seed = NULL) {
  call <- user_call(sys.call())
  if (missing(x)) abort_missing("x", call)
  dots <- comparison_arguments(..., .call = call)
  given <- list(subject = subject, strata = strata, block = block, adjust = adjust,
                weights = dots$weights)
  if (!missing(y) && inherits(y, "formula")) abort_late_formula(call)
  groups <- if (is_cloud_list(x)) {
    if (!missing(y)) {
      pd_abort(c("{.arg x} is a list of clouds, so there can be no {.arg y}.",
                 i = "Give {.arg permutations} and the other arguments by name."), call = call)
    }
    read_list(x, given, call)
  } else if (!missing(y)) {
    args <- c("x", "y")
    labels <- c(cloud_label(substitute(x), "x"), cloud_label(substitute(y), "y"))
    read_cloud_groups(list(x, y), args, if (anyDuplicated(labels)) args else labels, args, given,
                      call)
  } else {
    check_not_coordinates(x, "x", call)
    if (is.null(pattern_types(x))) abort_missing("y", call)
    read_pattern(x, pattern_types(x), given, call)
  }
  compare_groups(groups, permutations, answers, dots, seed, call)
}

#' @rdname pd_compare
#' @export
pd_compare.formula <- function(formula, data = NULL, subject = NULL, strata = NULL, ...,
                               adjust = NULL, subset = NULL, weights = NULL, permutations = 999,
                               block = NULL, answers = c("whether", "how", "where"), seed = NULL) {
  call <- user_call(sys.call())
  dots <- comparison_arguments(..., .call = call)
  quoted <- rlang::enquos(subject = subject, strata = strata, block = block, weights = weights,
                          subset = subset)
  adjust <- evaluate_in(rlang::enquo(adjust), NULL, "covariates", call, adjust)
  compare_groups(read_formula(formula, data, quoted, adjust, call), permutations, answers, dots,
                 seed, call)
}

# Errors name the generic, which is what the user called.
user_call <- function(call) as.call(c(quote(pd_compare), as.list(call)[-1L]))

# Names are checked before any value is evaluated, since that of a misnamed argument may be a column
# of `data`.
comparison_arguments <- function(..., .call) {
  check_dots(as.list(substitute(list(...)))[-1L], kde_argument_names, .call,
             hint = "Declare paired or repeated rows with {.arg subject}.")
  kde_arguments(list(...), .call)
}

abort_late_formula <- function(call) {
  pd_abort(c("The formula must come first.",
             i = "Write {.code pd_compare(. ~ group, data)}, or in a pipe name it as \\
                  {.arg formula}."), call = call)
}
