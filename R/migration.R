#' Coming from TDA or phutil
#'
#' Each call of those packages on the left gives the same answer as the one on the right. Their
#' results can be passed to pdcompare as they are (see [as_pd_diagram()]), and [as_tda_diagram()]
#' goes the other way, to TDA. phutil takes a `pd_diagram` as it is.
#'
#' @section TDA:
#' | TDA | pdcompare |
#' |---|---|
#' | `kde(X, Grid, h)` | `kde_grid(X, h, by, lim)$values` |
#' | `gridDiag(X, kde, lim, by, h = h, sublevel = FALSE)` | `kde_diagram(X, h, by, lim)` |
#' | `gridDiag(FUNvalues = v)` | `grid_diagram(v, superlevel = FALSE)` |
#' | `gridDiag(..., location = TRUE)` | the `birth_` and `death_` columns |
#' | `bottleneck(a, b, dimension = 1)` | `pd_distance(a, b, "bottleneck", dimension = 1)` |
#' | `wasserstein(a, b, p, dimension = 1)` | `pd_distance(a, b, p = p, dimension = 1)^p` |
#' | `bootstrapBand(X, kde, Grid, B, alpha, h = h)` | `kde_band(X, 1 - alpha, bandwidth = h)` |
#' | `landscape(d, 1, 1:3, t)` | `xtabs(value ~ level + layer, curves)`, with `curves` as below |
#' | `plot(d, rotated = TRUE)` | `plot(d, type = "rotated")` |
#' | `plot(d, barcode = TRUE)` | `plot(d, type = "barcode")` |
#' | `plot(d, band = 2 * width)` | `plot(kde_band(X))` |
#'
#' For the landscape, `curves <- pd_curves(d, "landscape", dimension = 1, levels = t)`. Its rows
#' follow the filtration, so the levels of a superlevel diagram fall, and [xtabs()] sorts them into
#' rising order. [kde_band()] marks pairs by a band for the root of the density; TDA's `width` is
#' its `attr(, "band")$half_width`.
#'
#' TDA's distances default to dimension 1 and order 1, and ours to dimension 0 and order 2. Its
#' `wasserstein()` takes no root. For several dimensions it gives one number, and we give one each.
#'
#' @section phutil:
#' | phutil | pdcompare |
#' |---|---|
#' | `as_persistence(x)` | `as_pd_diagram(x)` |
#' | `as_diagram(x)$diagram` | `as_tda_diagram(x)` |
#' | `get_pairs(x, 1)` | `x[x$dimension == 1, c("birth", "death")]` |
#' | `bottleneck_distance(a, b)` | `pd_distance(a, b, "bottleneck")` |
#' | `wasserstein_distance(a, b, p = 1)` | `pd_distance(a, b, p = 1)` |
#' | `bottleneck_pairwise_distances(set)` | `pd_distance(set, method = "bottleneck")` |
#' | `wasserstein_pairwise_distances(set, p = 1)` | `pd_distance(set, p = 1)` |
#' | `kantorovich_distance()`, `kantorovich_pairwise_distances()` | as for `wasserstein_` |
#' | `ncores = 2` | `options(pdcompare.threads = 2)` |
#'
#' There is no `tol`, because every distance is exact.
#'
#' Superlevel diagrams in TDA's form, whether from `gridDiag(sublevel = FALSE)` or from
#' [as_tda_diagram()], are the exception: phutil gives 0 for any two, and [pd_distance()] gives
#' their distance. To get it from phutil, pass it `as_pd_diagram(x)`.
#'
#' @section Not here:
#' Rips and alpha filtrations, distance-to-measure and cluster trees. Make such
#' diagrams with TDA or ripserr, and compare them with [pd_distance()] and [pd_group_test()].
#' @name migration
NULL
