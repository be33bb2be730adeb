#' Do data sets differ, how, and where?
#'
#' Compares two or more point clouds. It tests by permutation whether they come from one
#' distribution, says whether they differ in position, spread or shape, and lists the regions, peaks
#' and rings in which they do. `vignette("pdcompare")` is the place to start.
#'
#' @section Whether:
#' The labels of the pooled rows are permuted, so the test is exact for independent rows or
#' subjects, and approximate for a time series. One p-value joins the differences of the moments
#' (four for up to three columns, two for more), contrasts of the densities at many bandwidths, the
#' distances between the persistence diagrams, and the paper's RST fits; see
#' [summary.pd_comparison()]. No change of a column's units alters it, and heavy tails are tamed
#' first. A design with at most `permutations + 1` splits has them all tried. A large p-value does
#' not show that the distributions are the same.
#'
#' If you give `bandwidth`, `spacing` or `limits`, the test uses that one density estimate alone:
#' its contrasts, and the diagrams of [kde_diagram()].
#'
#' The `effect` is the share of the mass that would have to move to make the groups alike (their
#' total variation distance), or for three groups or more the mean share that makes one like the
#' rest. It is measured on rows that were held out, so it errs on the low side.
#'
#' @section How:
#' * *Position* is the centres. Its `effect` is their largest distance, in standard deviations
#'   within the groups.
#' * *Spread* is the scatter about them, correlation included. Its `effect` is the largest ratio of
#'   two standard deviations, in any direction.
#' * *Shape* is what is left without those: moving, turning, mirroring or stretching a cloud leaves
#'   it as it was. Its `effect` is the Wasserstein distance between the diagrams of the root
#'   densities, as a share of the highest peak.
#'
#' Rows beyond three standard deviations are pulled in first, and an effect is `Inf` where it is
#' measured against no spread at all. Each aspect has its own test, which is approximate, since it
#' must allow for a difference in the others. Their p-values are not adjusted for being three.
#' Spread gives up to three times too many false alarms for a dozen skewed rows, or for a few dozen
#' with longer tails than the rest. Shape is judged on a sample of about 2,000 rows a group, and
#' needs five for each column. It leaves out a column that has two values or is mostly one, and is
#' `NA` if no other remains.
#'
#' @section Where:
#' `regions` are places where a group has more than the rest; the chance of listing any false one is
#' at most 5%. Their outlines come from the data, so their shares lean towards a difference.
#'
#' `features` are each group's peaks, rings and voids that are significant at any of several
#' bandwidths: they outlive the range of the root density's error, at the 95% point of a bootstrap.
#' `in_rest` is `FALSE` only if no other group has a like feature there, even a faint one, and the
#' densities differ significantly at that place. So `TRUE` means that there is no evidence that the
#' rest lack it. Features are sought among at most 30,000 rows a group, and need four rows, blocks
#' or subjects.
#'
#' @section Subjects and strata:
#' A *subject* is the independent unit. One that lies within a group moves whole. One that spans
#' groups is paired, and its labels move only within it. A design may have both. Each subject counts
#' once, however many rows it has, and if one group has the larger subjects, rows are set aside at
#' random until the sizes match; position and spread still use them all. With *strata*, labels move
#' only within each; a subject may not span them.
#'
#' A weight is permuted with its row, so all the clouds must be weighted in the same way; if they
#' clearly are not, there is no p-value. For counts, repeat the rows instead.
#'
#' @section Time series and row order:
#' Time series are compared by their distributions, not by their dynamics. Unless `block`, `subject`
#' or a spatial class declares the design, each cloud's row order is checked for dependence that
#' would raise false alarms. If there is any, whole blocks of rows are permuted, and `p.independent`
#' gives the p-value for independent rows too. If the blocks are too few, that one stands if it
#' finds no difference, and otherwise `p.value` is `NA`. Sorted or alternating rows count as
#' independent.
#'
#' The check cannot see dependence in shuffled rows, or among a few stacked subjects, and it may
#' take rows in order along a curve for a time series. Declare those.
#' `vignette("methods", "pdcompare")` gives the rule.
#'
#' @section Many columns:
#' Up to 2,000 columns are compared whole, and in a few planes that are chosen without the labels.
#' `columns` says which carry the difference. Correlations are tested among the first 256 columns at
#' most (64 for spread). Shape is judged in the plane that is least like a normal cloud. The
#' `diagrams`, rings and plots are those of the plane in which the groups differ most, and peaks are
#' also sought in a few other pairs of columns. Constant columns are left out.
#'
#' @section Data:
#' Rows with a missing value are left out, and so are groups with no rows left. A column that is not
#' numeric or holds an infinite value is an error that names it. Spatial patterns are read as in
#' [kde_grid()], and compared where their windows overlap. There may be up to 100 groups.
#'
#' @param x,y Numeric matrices or data frames with a row for each point and the same columns,
#'   numeric vectors, or spatial patterns. Their sizes may differ. Named columns are matched by
#'   name. Without `y`, `x` is a list of such clouds, or a multitype `ppp`, whose types are the
#'   groups.
#' @param formula A formula: `cbind(u, v) ~ group`, or `. ~ group` for every column of `data` that
#'   no other argument names. The left side may also be the geometry of an `sf` object, or a list
#'   column with a whole cloud in each row, as in a hyperframe; each of those is then a subject.
#' @param data A data frame, in which the variables of the formula and of the other arguments are
#'   looked up first, or `NULL`.
#' @param subject,strata Vectors with a label for each row, or `NULL`. Outside a formula they cover
#'   the rows of all the clouds in turn, or are lists with a vector for each cloud; one vector that
#'   fits each cloud serves them all, so `subject = 1:n` pairs two clouds of `n` rows.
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
#' @return A list of class `pd_comparison`. Groups are named by the factor's levels or the list's
#' names, or else `"x"` and `"y"`. A place has a double column `at_*` for each of the data's.
#' * `p.value`, a double; `reason`, a string that says why it is `NA`, or `NULL`; and `exact`,
#'   whether every split was tried.
#' * `effect`, a list of doubles: the `estimate` and its 95% interval, `conf.low` and `conf.high`.
#' * `aspects`, a data frame of `aspect`, `effect` and `p.value`.
#' * `regions`, a data frame of `group`, the place, the group's `share` of its mass there, the
#'   `share_rest` (adjusted for any strata), and `p.adjusted`.
#' * `features`, a data frame of `group`, `kind`, the place, `strength` (the lifetime over the least
#'   that is significant), `in_rest` (logical) and its `p.adjusted`.
#' * `pairs`, for three groups or more a data frame of `first`, `second` and `p.adjusted`.
#' * `columns`, for two columns or more and no `bandwidth` a data frame of each `column`, what it
#'   differs `by`, its largest standardised contrast `z`, and `p.adjusted`.
#' * `statistics`, the data frame that [as.data.frame.pd_comparison()] describes, and `null`, a
#'   double matrix with a row for each permutation and a column for each statistic.
#' * `points`, `diagrams` and `fits`, lists with an element for each group. The diagrams are those
#'   of [kde_diagram()]. The fits are the test's, or strings that say why there is none.
#' * `estimate`, a list with the diagrams' `bandwidth` and the counts of rows used (`n`) and
#'   `incomplete`.
#' * `block`, a list with the `length` and `count` of the blocks, and whether `serial` dependence
#'   was found or the rows were `sorted` or `stacked`; and `p.independent`, a double or `NULL`.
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
#' pd_compare(. ~ Species, iris, permutations = 199)$pairs
#'
#' # The same ten patients under two drugs
#' pd_compare(extra ~ group, sleep, subject = ID, seed = 1)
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
    read_cloud_groups(list(x, y), args, if (anyDuplicated(labels)) args else labels, args, given, call)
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
  compare_groups(read_formula(formula, data, quoted, adjust, call), permutations, answers, dots, seed, call)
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
