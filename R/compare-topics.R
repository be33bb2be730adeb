# The help pages on the designs of a comparison and on its result.

#' Designs and row order in a comparison
#'
#' A permutation test is valid only if it moves the labels as the study could have assigned them.
#' This page says how to declare a study's design to [pd_compare()]. [pd_group_test()] takes the
#' same arguments for diagrams.
#'
#' | Your study | The call |
#' |---|---|
#' | Independent rows | `pd_compare(. ~ group, d)` |
#' | Several rows from each patient, animal or image | `subject = id` |
#' | Each subject measured in every group | `subject = id` |
#' | Subjects whose labels are reused at each site | `subject = site:id` |
#' | Groups compared within batches, sites or matched sets | `strata = batch` |
#' | Groups that differ in age or other covariates | `adjust = ~ age + sex` |
#' | A time series in each group | nothing, or `block = 24` for runs of 24 rows |
#' | Independent rows that are filed in some order, or stacked cluster by cluster | `block = 1` |
#' | Rows that each stand for a count | `d[rep(seq_len(nrow(d)), d$count), ]` |
#' | Sampling weights | `weights = w` |
#'
#' @section Subjects:
#' A subject is the independent unit. One that lies within a group moves whole. One that spans
#' groups is paired, and its labels move only within it. A design may have both. The guarantee is
#' then that the test rejects at most 5% of the time if the subjects are exchangeable between the
#' groups.
#'
#' Each subject counts once, however many rows it has. If one group has the larger subjects, the
#' test sets rows aside, in a fixed pseudo-random order, until the sizes match, and is then
#' approximate. If the subjects are too few for any p-value to reach 0.05, the regions are still
#' described, and marked as untested.
#'
#' @section Strata and covariates:
#' With strata, labels move only within each, and differences are estimated within them. A subject
#' may not span strata. `adjust` forms such strata from rows or subjects with like covariates, by
#' exact matching or on a propensity score. That test is approximate. Groups that do not overlap in
#' the covariates are an error.
#'
#' @section Weights:
#' A weight is permuted with its row, so all the groups must be weighted in the same way. If their
#' weights are plainly on unlike scales, each group's are rescaled, and the test is approximate. If
#' they are still unlike, there is no p-value. Weights are never read as counts.
#'
#' @section Row order:
#' Time series are compared by their distributions, not by their dynamics. Unless `block`, `subject`
#' or a spatial class declares the design, the rows of each group and stratum are checked for serial
#' dependence. Rows that are plainly sorted or repeated pass the check.
#'
#' Dependent rows are permuted in blocks, which makes the test approximate, and no block spans
#' strata. If the blocks are too few, or there is `adjust`, `p.value` is `NA`, and the regions are
#' marked as untested. In both cases `p.independent` is the p-value for independent rows. Where the
#' two readings disagree, the verdict gives both, and `block` settles it.
#'
#' The check cannot see dependence in shuffled rows, and can miss it in a few dozen rows or among a
#' few stacked subjects. Declare those. `vignette("methods", "pdcompare")` gives the rule.
#'
#' @name pd_designs
#' @examples
#' # Yields within the six blocks of a field
#' pd_compare(yield ~ N, npk, strata = block, seed = 1)
#'
#' # Fuel use of manual and automatic cars of like power
#' pd_compare(mpg ~ am, mtcars, adjust = ~hp, block = 1, seed = 1)
NULL

#' The result of a comparison
#'
#' [pd_compare()] returns a list of class `pd_comparison`. Groups are named by the factor's levels
#' or the list's names, or else `"x"` and `"y"`. An element is `NULL` if its answer was not asked
#' for. No adjusted p-value of a column, pair, region or feature is smaller than the overall one.
#'
#' @section Whether:
#' * `p.value` is a double, and `reason` a string that says why it is `NA`, or `NULL`. `exact` is a
#'   logical that says whether every split was tried.
#' * `statistics` is the data frame that [as.data.frame.pd_comparison()] describes, and `null` a
#'   double matrix with a row for each permutation and a column for each statistic.
#' * `block` is a list with the `length` and `count` of the blocks, and whether `serial` dependence
#'   was found or the rows were `sorted`. `p.independent` is a double or `NULL`; see [pd_designs].
#'
#' @section How:
#' * `effect` is a list of doubles. Its `estimate` is of the total variation distance, or for three
#'   groups or more of the mean distance between one group and the rest. It is measured on rows that
#'   were held out, so it errs on the low side. `conf.low` is a 95% lower bound, and `conf.high` is
#'   1. All are `NA` if a group has fewer than five independent units.
#' * `aspects` is a data frame of each `aspect`, its `effect` and `p.value`, and the `reason` why it
#'   was not tested, or `NA`. The p-values are approximate, and are not adjusted for being three.
#'     * *Position* is the means of the numeric columns. Its effect is their largest distance, in
#'       standard deviations within the groups, less what chance gives.
#'     * *Spread* is the covariances. Its effect is the largest ratio of two standard deviations in
#'       any direction, less what chance gives. Beyond 64 to 145 columns, by the number of rows,
#'       only the first columns' correlations count. A small group with longer tails than the rest
#'       gets up to twice too many false alarms.
#'     * *Shape* is what moving, rotating, reflecting and stretching leave unchanged in the
#'       continuous columns. Its effect is the Wasserstein distance between the diagrams of the root
#'       densities, as a share of the highest peak. It is tested for up to 12 groups and 64 columns.
#' * `columns` is a data frame of each `column`, with its largest standardised contrast `z` and its
#'   `p.adjusted`. A significant column differs `by` its `"mean"`, a level's `"share"`, its
#'   `"variance"`, its `"correlation"` with another, or its `"distribution"` if none of those is
#'   clear. `group` is the highest group, and `estimate` its mean less the rest's, or for a category
#'   its share of one `level`. That is adjusted for any strata, covariates and subjects. `conf.low`
#'   and `conf.high` are its 95% interval, which for two independent groups is the wider of Welch's
#'   and Student's. It is widened to allow for the choice among three groups or levels or more. It
#'   can be too short for a few skewed rows.
#' * `pairs`, for three groups or more, is a data frame of `first`, `second` and `p.adjusted`, with
#'   the pair's own `effect` and its `conf.low`. Beyond ten groups the pairs are tested only if the
#'   overall test rejects at 5%, and otherwise all have a `p.adjusted` of 1.
#'
#' @section Where:
#' * `regions` is a data frame with the largest gap first. `rule` is a string that parses as a
#'   condition on the data's columns. `share` is the share of the rows of `group` that meet it, by
#'   their weights, and `share_rest` that of the other rows. `p.adjusted` allows for the search, so
#'   the chance of listing any false region is about 5% at most. The columns `at_*` give the middle
#'   of the group's rows there. With strata, covariates or subjects, `adjusted` and `adjusted_rest`
#'   are the shares within strata, with each subject counted once. With subjects of several rows,
#'   `subject_low` and `subject_high` give the range of the share among the group's subjects, and
#'   `subject_low_rest` and `subject_high_rest` that among the subjects of each other group.
#' * `features` is a data frame of `group`, `kind`, the place `at_*`, and `strength`, which is the
#'   lifetime over the least that is significant. `in_rest` is `FALSE` only if no other group has a
#'   like feature there, even a faint one, and the groups differ there at `p.adjusted`. Features are
#'   sought in the continuous columns, or if there are more than three in the first two that the
#'   rules name or that differ most.
#' * `diagrams` is a list with each group's diagram from [kde_diagram()] in those columns. `fits` is
#'   a list of RST fits, or of strings that say why there is none. By default they are fitted to the
#'   root densities in standard units, at a bandwidth fine enough to give a fit.
#'
#' @section Data:
#' `points` is a list with a double matrix of each group's rows, in which categories are codes;
#' [augment()][augment.pd_comparison] decodes them. `estimate` is a list with the counts of rows
#' used (`n`) and `incomplete`, and the diagrams' `bandwidth`.
#'
#' @name pd_comparison
#' @seealso [print.pd_comparison()] and [plot.pd_comparison()].
NULL
