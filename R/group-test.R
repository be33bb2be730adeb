#' Test whether groups of persistence diagrams differ
#'
#' A permutation test of the hypothesis that a diagram's distribution does not depend on its group.
#' It detects differences in location and in dispersion, in groups of any sizes, and allows for
#' repeated measures, strata, covariates and serial dependence. The result also says in which
#' homology dimensions, between which groups and at which levels the diagrams differ. To compare
#' point clouds themselves, use [pd_compare()].
#'
#' @details
#' Let group \eqn{g} have \eqn{n_g} of the \eqn{n} diagrams, and let
#' \deqn{L_g(q) = \frac{1}{2 n_g (n_g - 1)} \sum_{i, j \in g} d(X_i, X_j)^q.}{
#' L_g(q) = sum(d(i, j)^q for i, j in g) / (2 n_g (n_g - 1)).}
#' By default three statistics are computed in each `dimension`.
#'
#' * **PERMANOVA** is Anderson's (2001) pseudo-F ratio, as in `vegan::adonis2()`. Its sum of squares
#'   within the groups is \eqn{\sum_g (n_g - 1) L_g(2)}{sum((n_g - 1) L_g(2))}.
#' * **Energy** is the same ratio with \eqn{L_g(1)}, which is the DISCO statistic of Rizzo and
#'   Székely (2010). For two groups it gives the test of `energy::eqdist.etest()`.
#' * **Dispersion** is Bartlett's statistic with \eqn{L_g(1)} in place of each group's variance.
#'
#' They are combined by a weighted harmonic mean of their p-values, with weights 0.4, 0.4 and 0.2,
#' which is itself referred to the permutations. Each statistic tests the whole hypothesis, so a
#' small p-value of one of them suggests, but does not prove, that kind of difference.
#'
#' If `q` is given, the test is instead Robinson and Turner's, which rejects when the joint loss
#' \eqn{\sum_g L_g(q)}{sum(L_g(q))} is small. That test has little or no power when a small group is
#' more varied than a large one.
#'
#' The dimensions are combined by a harmonic mean of p-values too. A dimension with small distances
#' therefore counts as much as any other, and the overall p-value can be below each adjusted one.
#'
#' If the design allows at most `permutations + 1` assignments, every one is tried and the p-value
#' is exact. Otherwise it is `(1 + b) / (1 + permutations)`, where `b` random assignments were at
#' least as extreme as the observed one. It is never 0. Statistics that agree to ten digits count as
#' equal.
#'
#' @section Subjects and strata:
#' `subject` says which diagrams belong together. A subject within one group is permuted as a whole.
#' A subject that spans groups is taken as paired, and its labels are permuted within it. The
#' statistics then use the mean of \eqn{d^q} between the diagrams of two subjects, so each subject
#' counts once however many diagrams it has.
#'
#' A subject with few diagrams has a noisier mean. That can raise false alarms when such subjects
#' fill a small group. In that case only the first few diagrams of every subject are used, and the
#' print says how many.
#'
#' With `strata`, labels are permuted within each stratum. The differences between strata, and
#' between paired subjects, are removed from the distances before the statistics are computed.
#'
#' @section Covariates:
#' With `adjust`, the hypothesis is that the groups do not differ among diagrams with the same
#' covariates. The diagrams (or subjects, or blocks) are put in small matched sets, which serve as
#' strata. Covariates with few values are matched exactly. A single other covariate is matched
#' directly, and several are matched on a propensity score from a logistic regression on splines.
#' The test is approximate, because the members of a set are only nearly alike. It is an error if
#' the groups do not overlap in their covariates.
#'
#' @section Diagrams in a series:
#' Diagrams of overlapping windows of one series, or of successive frames of a film, are not
#' independent. `block` keeps runs of consecutive diagrams together, and each run is then treated as
#' a subject. A block should be several times as long as the dependence lasts. No block spans groups
#' or strata.
#'
#' If neither `block` nor `subject` is given, the order of each group's diagrams is checked for
#' serial dependence, as [pd_compare()] checks rows. If it is found, blocks are chosen from the
#' data, and `p.value` is `NA` if they are too few. `block = 1` declares the diagrams independent.
#' The check often misses dependence in a few dozen diagrams, so give `block` where you know of it.
#'
#' @section Clouds of unequal size:
#' A smaller cloud has a rougher density, and so another diagram, even from the same distribution.
#' Diagrams from [kde_diagram()] know the size of their cloud. If the sizes go with the groups (at
#' the 10% level, in a test of the sizes themselves), the clouds are stratified by size, in as few
#' classes as remove that association. If that leaves fewer than 20 assignments, size and group are
#' confounded: `p.value` is `NA`, and `reason` says what to do. Other diagrams, and a `dist`, have
#' no sizes and are tested as they are.
#'
#' @section Where the groups differ:
#' Each diagram's Betti curve, or the first layer of its landscape (see [pd_curves()]), is evaluated
#' at 100 levels in each dimension. At each level, each group's mean is compared with that of the
#' rest. The p-values are adjusted over all levels and dimensions by the max-T method.
#' With three groups or more, each pair of groups is also tested on its own diagrams. The p-values
#' of the dimensions, of the levels and of the pairs each hold a family-wise error rate, and none is
#' smaller than the overall one.
#'
#' @param diagrams A list of diagrams in any form that [as_pd_diagram()] reads, or a
#'   [`dist`][stats::dist] object of their distances.
#' @param group A vector or factor with the group of each diagram. There must be two groups or more,
#'   each of at least two diagrams or subjects. Unused levels are dropped, and so are diagrams whose
#'   `group`, `subject`, `strata`, `block` or covariate is missing.
#' @param permutations A whole number, at most a million: how many random assignments to try.
#' @param ...,p `method`, `dimension`, `norm`, `essential` and `p`, as for [pd_distance()], except
#'   that `dimension` is by default every one that the diagrams hold. A `dist` takes none.
#' @param subject A vector or factor with the subject of each diagram, or `NULL`. Subjects of
#'   different groups that share a name are taken to be one, measured in each.
#' @param strata A vector or factor with the stratum of each diagram, such as its batch, or `NULL`.
#' @param adjust A one-sided formula such as `~ age + sex`, whose variables are found in its
#'   environment; a data frame of covariates with a row for each diagram; or `NULL`.
#' @param block A whole number of consecutive diagrams that are permuted together; a vector or
#'   factor with the block of each diagram; or `NULL`, to choose from the data. It cannot be given
#'   with `subject`. What vegan calls blocks are `strata` here.
#' @param curve A string: `"betti"` or `"landscape"`, the curve that shows where the groups differ.
#' @param q `NULL` for the default test, or a positive number for Robinson and Turner's test with
#'   that power of the distances.
#' @param seed A whole number, which fixes the result and leaves the random state as it was, or
#'   `NULL` to follow [set.seed()].
#' @return An object of class `pd_group_test`, which is a list with these elements among others.
#'
#' * `p.value`: a number. If it is `NA`, the string `reason` says why.
#' * `dimensions`: a data frame with a row for each `dimension`: its joint `loss`, the `null.median`
#'   of that loss, and the dimension's raw `p.value` and `p.adjusted`.
#' * `tests`: a data frame with a row for each `dimension` and each `test` that was combined: its
#'   `statistic`, the `null.median` of that, and its raw `p.value`.
#' * `pairs`: with three groups or more, a data frame with the groups `first` and `second` and their
#'   `p.adjusted`, which is `NA` if no label can move between them.
#' * `curves`: a data frame of each `group`'s `mean` curve by `dimension` and `level`. It has the
#'   group's standardised difference `z` from the rest, and the level's `p.adjusted`. A `dist` has
#'   none.
#' * `levels`: a data frame with a row for each stretch of levels, `from` one `to` another, at which
#'   the curves differ at the 5% level: its `dimension`, the `group` that stands out most, whether
#'   its curve is `higher` than the rest's (logical), and the smallest `p.adjusted`.
#' * `statistic` and `null`: the observed joint loss and those of the assignments tried, summed over
#'   the dimensions; and `exact`, a logical that says whether those were all. The default test
#'   reports the loss with `q = 2`, but takes its p-value from `tests`.
#' * `sizes`, the named counts of diagrams; `group`, a factor; the list of `diagrams` that were
#'   used, unless a `dist` was given; their `distances`; and the number `q`.
#' @seealso [print.pd_group_test()] and [plot.pd_group_test()].
#' @references Anderson, M. J. (2001) A new method for non-parametric multivariate analysis of
#'   variance. *Austral Ecology* 26, 32--46.
#'
#'   Rizzo, M. L. and Székely, G. J. (2010) DISCO analysis: a nonparametric extension of analysis of
#'   variance. *Annals of Applied Statistics* 4, 1034--1055.
#'
#'   Robinson and Turner, as cited in Agami (2020), \doi{10.48550/arXiv.2003.01352}.
#' @examples
#' set.seed(1)
#' noise <- rep(c(thin = 0.1, medium = 0.12, thick = 0.25), each = 8)
#' diagrams <- kde_diagram(lapply(noise, function(sd) sample_circles(200, noise = sd)), 0.2)
#' test <- pd_group_test(diagrams, names(noise))
#' test
#' plot(test)
#' plot(test, "means")
#' tidy(test, "pairs")
#'
#' # The same diagrams, if they were two trials from each of twelve subjects.
#' pd_group_test(diagrams, names(noise), subject = rep(1:12, each = 2), dimension = 1)
#'
#' # Robinson and Turner's test.
#' pd_group_test(diagrams, names(noise), q = 2)$p.value
#' @export
pd_group_test <- function(diagrams, group, permutations = 999, ..., subject = NULL, strata = NULL,
                          adjust = NULL, block = NULL, curve = c("betti", "landscape"), p = 2,
                          q = NULL, seed = NULL) {
  if (missing(diagrams)) abort_missing("diagrams")
  if (missing(group)) abort_missing("group")
  call <- environment()
  permutations <- check_whole(permutations, max = max_replicates)
  curve <- check_choice(curve, c("betti", "landscape"))
  if (!is.null(q)) q <- check_number(q, min = 0, above = TRUE)
  if (!is.null(seed)) resolve_seed(seed)
  options <- check_dots(list(...), c("method", "dimension", "norm", "essential"))
  if (!missing(p)) options["p"] <- list(p)
  labels <- read_diagram_design(group, subject, strata, adjust, block,
                                count_diagrams(diagrams, call), call)
  layout <- even_out_counts(arrange_diagrams(labels, call))
  measured <- measure_diagrams(diagrams, layout$kept, options, call)
  points <- cloud_sizes(measured$diagrams)
  test_with <- function(layout) {
    layout <- stratify_by_size(layout, points)
    test <- c(
      test_groups(measured, layout, curve, q, permutations, resolve_seed(seed)),
      layout[c("group", "unit", "design", "counts", "size_matched")],
      list(sizes = c(table(layout$group)), points = points, left_out = labels$left_out,
           covariates = unique(names(labels$covariates)), q = c(q, 2)[1L], curve = curve,
           diagrams = measured$diagrams, essential = measured$metric$essential,
           distances = if (length(measured$distances) == 1L) measured$distances[[1L]] else
             measured$distances)
    )
    if (layout$confounded) withhold_p_values(test, describe_size_confounding(test)) else test
  }
  test <- test_with(layout)
  if (is.null(subject) && is.null(block) && !is.na(test$p.value)) {
    test <- allow_for_series(test, labels, test_with, call)
  }
  test$levels <- differing_levels(test$curves, 0.05)
  structure(test, class = "pd_group_test")
}

# `seed` is evaluated only if some draws are random.
test_groups <- function(measured, layout, curve, q, permutations, seed) {
  design <- layout$design
  costs <- test_costs(measured$distances, layout$unit, q)
  draws <- permutation_draws(design, permutations, seed)
  found <- group_statistics(costs, design, draws)
  p <- permutation_p_values(found$evidence)
  null_of <- function(values) if (is_enumeration(draws)) values else values[-1L, , drop = FALSE]
  null <- null_of(found$losses)
  null_by_test <- null_of(do.call(cbind, found$statistics))
  dimension <- if (is.null(measured$metric)) NA_integer_ else measured$metric$dimension
  list(
    p.value = p$overall, statistic = sum(found$losses[1L, ]), null = rowSums(null),
    exact = is_enumeration(draws), null_by_dimension = null, null_by_test = unname(null_by_test),
    dimensions = dimension_table(dimension, found$losses[1L, ], null, p),
    tests = list2DF(list(
      dimension = rep(dimension, each = ncol(found$statistics[[1L]])),
      test = colnames(null_by_test),
      statistic = unlist(lapply(found$statistics, function(values) unname(values[1L, ]))),
      null.median = unname(apply(null_by_test, 2L, stats::median)),
      p.value = if (is.null(q)) unname(apply(do.call(cbind, found$statistics), 2L,
                                             permutation_p_value)) else unname(p$raw)
    )),
    pairs = compare_pairs(costs, layout, p$overall, permutations, seed),
    curves = if (!is.null(measured$diagrams)) {
      compare_curves(measured, layout, curve, draws, p$overall)
    }
  )
}

dimension_table <- function(dimension, loss, null, p) {
  list2DF(list(dimension = dimension, loss = loss, null.median = apply(null, 2L, stats::median),
               p.value = unname(p$raw), p.adjusted = unname(p$adjusted)))
}

compare_pairs <- function(costs, layout, overall, permutations, seed) {
  pair_evidence <- function(rows, design, seed) {
    draws <- random_draws("shuffle", permutations, seed)
    costs$loss <- lapply(costs$loss, subset_distances, rows)
    costs$energy <- lapply(costs$energy, subset_distances, rows)
    row_maxima(weighted_evidence(group_statistics(costs, design, draws)$evidence))
  }
  groups <- levels(layout$group)
  pairs <- test_pairs(layout$design, groups, overall, seed, pair_evidence)
  if (!is.null(pairs)) {
    ends <- cbind(match(pairs$first, groups), match(pairs$second, groups))
    pairs$p.adjusted[!groups_meet(layout$design)[ends]] <- NA
  }
  pairs
}

# A test that cannot be trusted keeps its statistics and curves, and loses its p-values.
withhold_p_values <- function(test, reason) {
  test$reason <- reason
  test$p.value <- test$dimensions$p.value <- test$tests$p.value <- NA_real_
  for (name in c("dimensions", "pairs", "curves")) {
    if (!is.null(test[[name]])) test[[name]]$p.adjusted <- NA_real_
  }
  test
}
