# What C gives for the observed labels, with every node at scale 1.
raw_contrasts <- function(design, support, cells) {
  statistic <- list(kind = "scores", on = "nodes", scale = rep(1, length(support$family)))
  z <- observe(new_experiment(design, list(nodes = support), list(z = statistic), cells))$z$z
  matrix(z, length(support$family))
}

same_directions <- function(a, b) {
  directions <- function(x) over_columns(x, sqrt(colSums(x^2)))
  all.equal(directions(a), directions(b), tolerance = 1e-4, check.attributes = FALSE)
}

test_that("contrasts on sparse and product supports equal the slow twin, under every design", {
  for_each_simd(function() {
    expect_property(function() {
      design <- varied_design(30)
      cells <- list(cell = sample(rep_len(1:11, 30)), count = 11L)
      values <- normal_cloud(11, 4)
      products <- product_support(values, sample(0:4, 1))
      features <- values[, products$first] * values[, products$second]
      features[, 1:4] <- values
      c(same_directions(raw_contrasts(design, products, cells),
                        slow_contrasts(features[cells$cell, ], design)),
        same_directions(raw_contrasts(design, dense_support(values, gl(1, 4)), cells),
                        slow_contrasts(values[cells$cell, ], design))) |> unique()
    }, cases = 20)
  })
})

test_that("standardised contrasts have unit variance, and their totals are those of the scores", {
  set.seed(1)
  design <- new_design(sample(3, 200, TRUE, 1:3))
  support <- dense_support(normal_cloud(200, 30), gl(2, 15))
  result <- test_contrasts(design, list(nodes = support), row_cells(200L),
                           random_draws("shuffle", 999, 1),
                           random_draws("shuffle", pilot_count, 2))$nodes
  expect_equal(unname(colMeans(result$sum)), c(45, 45), tolerance = 0.05)
  by_family <- function(values, total) c(tapply(values, support$family, total))
  expect_equal(result$sum[1, ], by_family(rowSums(result$z^2), sum), tolerance = 1e-5)
  expect_equal(result$max[1, ], by_family(row_maxima(result$z^2), max), tolerance = 1e-5)
})

test_that("neighbourhoods hold the nearest rows, with weights that fall with their rank", {
  expect_property(function() {
    cells <- find_cells(normal_cloud(60, sample(1:5, 1)))
    supports <- neighbourhood_supports(cells)
    near <- supports$near
    scale <- near$blocks[[sample(length(near$blocks), 1)]]
    own <- sample(length(scale$size), 1)
    span <- as.numeric(as.character(near$family[scale$nodes[own]]))
    squares <- colSums((t(cells$centres) - cells$centres[scale$centre[own], ])^2)
    entries <- which(rep(seq_along(scale$size), scale$size) == own)
    identical(scale$cell[entries], order(squares)[seq_len(span)]) &&
      isTRUE(all.equal(scale$weight[entries], 1 - (seq_len(span) - 1) / span))
  })
})

test_that("a given bandwidth makes Gaussian kernels", {
  set.seed(1)
  cells <- find_cells(3 * normal_cloud(40))
  near <- gaussian_support(cells, TRUE)
  kernel <- node_sums(near$blocks[[1]], diag(40))
  expect_lt(max(abs(kernel - exp(-as.matrix(dist(cells$centres))^2 / 2))), 1e-3)
})

test_that("products with a sparse matrix are those of the dense one", {
  expect_property(function() {
    dense <- matrix(sample(0:3, 6 * 9, TRUE, c(6, 1, 1, 1)), 6)
    held <- which(t(dense) > 0, arr.ind = TRUE)
    sparse <- list(size = tabulate(held[, 2], 6), cell = held[, 1], weight = t(dense)[held] + 0)
    x <- matrix(rnorm(9 * sample(2:5, 1)), 9)
    isTRUE(all.equal(node_sums(sparse, x), dense %*% x)) &&
      isTRUE(all.equal(cell_sums(sparse, x[1:6, ], 9L), crossprod(dense, x[1:6, ])))
  })
})
