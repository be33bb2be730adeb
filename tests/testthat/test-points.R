test_that("every container of the same numbers gives the same diagram", {
  skip_if_not_installed("tibble")
  skip_if_not_installed("data.table")
  frame <- quakes[c("depth", "stations")]
  expected <- kde_diagram(as.matrix(frame) + 0)
  scaled <- frame
  scaled$depth <- scale(frame$depth, FALSE, FALSE)
  for (x in list(frame, as.matrix(frame), tibble::as_tibble(frame), scaled,
                 data.table::as.data.table(frame), ts(frame))) {
    expect_identical(kde_diagram(x), expected)
  }
  expect_identical(kde_diagram(frame$depth), kde_diagram(matrix(frame$depth)))
})

test_that("incomplete rows are left out and counted", {
  holed <- rbind(faithful, c(NA, 1), c(2, NaN))
  diagram <- kde_diagram(holed)
  expect_identical(pair_values(diagram), pair_values(kde_diagram(faithful)))
  expect_equal(attr(diagram, "estimate")$incomplete, 2)
  expect_output(print(diagram), "2 incomplete rows")
  expect_refusal(kde_diagram(cbind(c(NA, 1), c(1, NA))), "Every row")
})

test_that("weights count as repeats, at any scale", {
  weights <- rep(0:3, 68)
  repeated <- kde_grid(faithful[rep(1:272, weights), ], c(0.3, 3))
  for (scale in c(1, 1e-300, 1e300)) {
    expect_equal(kde_grid(faithful, c(0.3, 3), weights = weights * scale)$values, repeated$values)
  }
  for (bad in list(1:3, -weights, weights * 0, weights + Inf, as.character(weights))) {
    expect_refusal(kde_grid(faithful, weights = bad), "weights")
  }
})

test_that("a column that cannot be a coordinate is named, as text", {
  frame <- data.frame(1:3, c(1, 5, 2))
  names(frame) <- c("a", "{stop()} 100%")
  columns <- list(text = letters[1:3], factor = factor(1:3), date = Sys.Date() + 1:3,
                  constant = rep(1, 3), infinite = c(1, Inf, 2), missing = rep(NA, 3))
  for (kind in names(columns)) {
    frame[[2]] <- columns[[kind]]
    expect_refusal(kde_diagram(frame), paste0("\\{stop\\(\\)\\} 100%.*", kind))
  }
})

test_that("clouds in different stated units are refused", {
  measured <- function(unit) data.frame(depth = structure(c(1, 3, 4), units = unit))
  expect_length(kde_diagram(list(measured("m"), measured("m"))), 2)
  expect_refusal(pd_compare(measured("m"), measured("cm")), "`y` is in other units")
  expect_refusal(pd_compare(cbind(measured("m"), a = 1:3), cbind(measured("cm"), a = 1:3)),
                 "`depth` of `y`.*units")
})

test_that("a missing argument is a classed error", {
  others <- c("simulate_table", "tidy", "glance", "augment")
  for (name in setdiff(getNamespaceExports("pdcompare"), others)) {
    expect_refusal(get(name)(), "must be given")
  }
  expect_refusal(pd_group_test(list()), "`group` must be given")
})

test_that("other shapes of input say what to do", {
  expect_refusal(kde_diagram(data.frame(a = c("1", NA, "n/a"))), "Row 3 holds \"n/a\"")
  expect_refusal(kde_grid(quakes), "prcomp")
  expect_refusal(kde_grid(t(faithful)), "transpose")
  expect_refusal(kde_diagram(faithful[0, ]), "no rows")
  expect_refusal(kde_diagram(letters), "numeric matrix")
  expect_refusal(kde_grid(NULL), "not NULL")
  expect_refusal(kde_diagram(kde_diagram(faithful)), "not a diagram")
})

test_that("a cloud may have many columns, up to the limit", {
  set.seed(1)
  x <- matrix(rnorm(20 * max_cloud_columns), 20)
  cloud <- read_points(x, NULL, "x", NULL)
  expect_equal(cloud$ranges, apply(x, 2, range))
  expect_equal(.Call(C_column_spreads, x, NULL)[, 1999:2000],
               .Call(C_column_spreads, x[, 1999:2000], NULL))
  expect_error(read_points(cbind(x, 1), NULL, "x", NULL), class = "pdcompare_limit_error")
})

test_that("pooled weights do not depend on how the rows are divided among clouds", {
  weights <- c(1, 2, 8, 1, 1, 3)
  pooled <- function(first) {
    pool_clouds(read_clouds(list(first, (1:6)[-first]), weights, c("x", "y"), NULL))$weights
  }
  expect_identical(pooled(1:2), weights / 8)
  expect_identical(pooled(1:4), weights / 8)
})
