tied_table <- function(rows = sample(1:300, 1)) {
  matrix(round(rnorm(rows * 3), sample(0:2, 1)), rows)[, seq_len(sample(3, 1)), drop = FALSE]
}

test_that("order, ranks and sums equal R's own", {
  expect_property(function() {
    x <- tied_table()
    weights <- as.double(sample(3, nrow(x), TRUE))
    index <- sample(4L, nrow(x), TRUE)
    sums <- matrix(0, 4, ncol(x))
    sums[sort(unique(index)), ] <- rowsum(weights * x, index)
    identical(canonical_order(list(points = x, weights = weights)),
              do.call(order, c(rev(table_columns(x)), list(weights)))) &&
      isTRUE(all.equal(c(.Call(C_mid_shares, x)), (c(apply(x, 2, rank)) - 0.5) / nrow(x))) &&
      isTRUE(all.equal(sums_by(x, index, weights, 4L), sums))
  })
})

test_that("cells keep equal rows together, and otherwise hold no more than their share", {
  expect_property(function() {
    x <- tied_table(sample(c(50, 3000), 1))
    cells <- find_cells(x)
    row <- as_codes(do.call(paste, table_columns(x + 0)))
    kinds <- tabulate(cells$cell[!duplicated(row)])
    all(cells$cell == cells$cell[!duplicated(row)][row], cells$rows > 0,
        kinds == 1 | cells$rows <= ceiling(nrow(x) / usual_cells))
  }, cases = 15)
})

test_that("quantiles of columns equal R's own, and leave out missing values", {
  expect_property(function() {
    x <- tied_table()
    x[runif(length(x)) < sample(c(0, 0.3, 1), 1)] <- sample(c(NA, NaN, Inf), 1)
    shares <- c(0, runif(3), 0.5, 1)
    identical(column_quantiles(x, shares),
              apply(x, 2, quantile, shares, na.rm = TRUE, names = FALSE))
  })
  expect_identical(column_quantiles(matrix(0, 0, 2), 0.5), matrix(NA_real_, 1, 2))
})

test_that("columns are shifted, scaled and clipped as by plain arithmetic, also within groups", {
  expect_property(function() {
    x <- tied_table()
    group <- sample(3L, nrow(x), TRUE)
    shift <- matrix(rnorm(3 * ncol(x)), 3)
    scale <- rexp(ncol(x))
    expected <- t(t(x - shift[group, ]) / scale)
    identical(map_columns(x, shift, scale, 2, group), pmin(pmax(expected, -2), 2)) &&
      identical(less_columns(x, scale), t(t(x) - scale))
  })
})

test_that("rows are taken, and products of columns summed, as by R", {
  expect_property(function() {
    x <- matrix(rnorm(60), ncol = sample(3, 1))
    rows <- sample(nrow(x), sample(0:70, 1), TRUE)
    pairs <- matrix(sample(ncol(x), 8, TRUE), 4)
    index <- sample(rep_len(1:5, nrow(x)))
    weights <- runif(nrow(x))
    sums <- unname(rowsum(weights * x[, pairs[, 1]] * x[, pairs[, 2]], index))
    identical(take_rows(x, rows), x[rows, , drop = FALSE]) &&
      isTRUE(all.equal(sums_by(x, index, weights, pairs = pairs), sums))
  })
})

test_that("rows too many for the cache are ordered as by R, with ties and far values", {
  set.seed(1)
  count <- 1.2e6
  for (x in list(rnorm(count), round(rexp(count), 1), c(1e300, 1 + runif(count) / 1e6))) {
    expect_identical(row_order(x), order(x))
  }
})
