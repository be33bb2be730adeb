# Awkward inputs at random. Each call must be refused by a classed error, or give a result that
# every method can use without a warning.

pick <- function(...) ...elt(sample(...length(), 1))

sound_or_refused <- function(code, check = function(result) TRUE) {
  withr::local_pdf(NULL)
  withCallingHandlers(warning = function(w) stop("Warning: ", conditionMessage(w)), {
    # A far value may be a code for a missing one, and the call itself says so.
    result <- tryCatch(suppressWarnings(code, classes = "pdcompare_stray_warning"),
                       pdcompare_error = identity)
    if (inherits(result, "pdcompare_internal_error")) stop(result)
    if (inherits(result, "pdcompare_error")) {
      return(TRUE)
    }
    use_result(result, runif(1) < 0.1 && rlang::is_installed("ggplot2"))
    text <- printed(result)
    stopifnot(xor(isTRUE(result$p.value > 0 && result$p.value <= 1), is.character(result$reason)))
    if (grepl("\\b(NA|NaN|Inf|NULL)\\b", text)) text else check(result)
  })
}

awkward_sizes <- function() sample(c(1, 2, 3, 6, 12, 30, 45, 80), pick(2, 2, 2, 3, 4), TRUE)

awkward_column <- function(group) {
  n <- length(group)
  x <- rnorm(n, pick(0, 1, 3, 30) * (group == 1), pick(1, 1, 3, 0)^(group == 2))
  pick(x, x, x, rep(7, n), as.numeric(x > 0.5), rpois(n, pmin(exp(x), 50)), round(x), x > 0,
       cut(x, c(-999, -1, 0, 1, 999)), ordered(round(x)), factor(x > 0), exp(3 * x),
       x * 10^pick(-200, -30, 30, 200), x + 1e12, replace(x, 1, 1e9), replace(0 * x, n, 1),
       as.numeric(group))
}

awkward_design <- function(group) {
  n <- length(group)
  within <- sequence(tabulate(group))
  design <- list(
    subject = pick(within, paste(group, within %% 6), paste(group, within %/% 3), within %% 7,
                   sample(n, n, TRUE), group),
    strata = pick(sample(2, n, TRUE), within, group, pmin(group, sample(2, n, TRUE)),
                  sample(n, n, TRUE)),
    block = pick(1, 4, 100, within %% 5),
    weights = pick(runif(n), rpois(n, 2), rexp(n) * 1e100, exp(8 * rnorm(n)), group),
    adjust = data.frame(z = awkward_column(pick(group, sample(group), sample(group))))
  )
  design[runif(5) < 0.22]
}

test_that("tables of any columns, sizes and design are compared or refused", {
  expect_property(function() {
    sizes <- awkward_sizes()
    group <- rep(seq_along(sizes), sizes)
    data <- list2DF(replicate(pick(1, 1, 2, 2, 3, 6), awkward_column(group), FALSE))
    names(data) <- c("u", "a b", "if", "v", "2", "w")[seq_along(data)]
    if (runif(1) < 0.15) data[sample(length(group), 2), 1] <- NA
    design <- awkward_design(group)
    arguments <- c(list(. ~ g, cbind(data, g = letters[group]), permutations = 39), design,
                   pick(NULL, NULL, NULL, NULL, list(answers = pick("whether", "how", "where"))))
    sound_or_refused(do.call(pd_compare, arguments), function(result) {
      rows <- augment(result)$.row
      weights <- if (is.null(design$weights)) rep(1, length(group)) else design$weights
      is.null(result$regions) ||
        isTRUE(rules_hold(result, data[rows, , drop = FALSE], letters[group][rows], weights[rows]))
    })
  }, cases = 70)
})

test_that("patterns in any windows are compared or refused", {
  skip_if_not_installed("spatstat.geom")
  expect_property(function() {
    unit <- pick(1, 1, 1e-6, 1e6)
    transect <- runif(1) < 0.3
    pattern <- function(n) {
      window <- pick(spatstat.geom::owin(), spatstat.geom::owin(c(-1, 2), c(0, 1)),
                     spatstat.geom::disc(0.7, c(0.5, 0.5), npoly = 12),
                     spatstat.geom::as.mask(spatstat.geom::disc(0.7, c(0.5, 0.5)), dimyx = 16))
      x <- pick(runif(n, 0.1, 0.9), runif(n, 0.1, 0.3), rep(0.5, n), round(runif(n, 0.1, 0.9), 1))
      y <- if (transect) rep(0.5, n) else runif(n, 0.1, 0.9)
      spatstat.geom::affine(spatstat.geom::ppp(x, y, window, check = FALSE), diag(unit, 2))
    }
    sizes <- awkward_sizes()
    group <- rep(seq_along(sizes), sizes)
    patterns <- lapply(sizes, pattern)
    if (runif(1) < 0.3) patterns <- spatstat.geom::setmarks(pattern(sum(sizes)), factor(group))
    arguments <- c(list(patterns, permutations = 39), awkward_design(group),
                   if (runif(1) < 0.2) list(bandwidth = 0.15 * unit))
    sound_or_refused(do.call(pd_compare, arguments))
  }, cases = 25)
})
