random_support <- function(values) {
  held <- which(values != 0, arr.ind = TRUE)
  sparse_support(list(size = tabulate(held[, 2], ncol(values)), cell = held[, 1],
                      weight = values[held]))
}

random_values <- function(cells, nodes) {
  matrix(rnorm(cells * nodes) * rbinom(cells * nodes, 1, 0.7), cells)
}

random_cells <- function(rows, count) {
  list(cell = sample(rep_len(seq_len(count), rows)), count = count)
}

# Every labelling that a design allows, with a row for each.
all_labellings <- function(design) {
  labels <- as.matrix(expand.grid(rep(list(seq_len(design$groups)), length(design$group))))
  key <- function(group) sum(10^(unit_strata(design) * design$groups - group))
  labels[apply(labels, 1, key) == key(design$group), , drop = FALSE]
}

slow_variances <- function(features, design) {
  squares <- apply(all_labellings(design), 1, function(group) {
    rowSums(matrix(slow_contrasts(features, replace(design, "group", list(group)))^2,
                   ncol(features)))
  })
  rowMeans(matrix(squares, ncol(features)))
}

# A node's variance is divided among the groups as it would be for units that were all alike.
variance_shares <- function(design) {
  counts <- stratum_counts(design)
  shares <- colSums(counts * (1 - counts / rowSums(counts)))
  if (design$groups == 2) 1 else shares / sum(shares)
}

test_that("standardised contrasts are those of a full enumeration, under every design", {
  for_each_simd(function() {
    expect_property(function() {
      unit <- if (runif(1) < 0.5) 1:6 else sample(c(1:6, sample(6, 8, TRUE)))
      design <- new_design(sample(rep_len(seq_len(sample(2:3, 1)), 6))[unit], unit,
                           if (runif(1) < 0.5) unit > sample(2, 1),
                           if (runif(1) < 0.5) runif(length(unit), 0.1))
      cells <- random_cells(length(unit), sample(4:6, 1))
      values <- random_values(cells$count, sample(c(1, 3, 8, 11), 1))
      features <- values[cells$cell, , drop = FALSE]
      variances <- slow_variances(features, design)
      variances <- outer(variances, variance_shares(design))
      z <- slow_contrasts(features, design) / ifelse(variances > 1e-20, sqrt(variances), Inf)
      found <- lapply(list(dense_support(values), random_support(values)), function(support) {
        contrast_scores(with_scales(support, design, cells), design, cells)[seq_along(z)]
      })
      max(abs(unlist(found) - c(z))) < 1e-3 &&
        isTRUE(all.equal(.Call(C_node_variances, dense_support(values), design, cells),
                         rowSums(variances)))
    }, cases = 12)
  })
})

test_that("a node that no permutation changes has no variance", {
  design <- new_design(rep(1:2, 10), NULL, rep(1:2, each = 10))
  values <- cbind(0.1, rep(c(0.3, 0.7), each = 10), sin(1:20))
  variances <- .Call(C_node_variances, dense_support(values), design, row_cells(20L))
  expect_identical(variances > 0, c(FALSE, FALSE, TRUE))
})

test_that("the totals are those of the scores, whose variance is 1", {
  for_each_simd(function() {
    set.seed(1)
    design <- new_design(sample(3, 200, TRUE, 1:3))
    cells <- row_cells(200L)
    support <- with_scales(dense_support(normal_cloud(200, 30)), design, cells)
    result <- test_contrasts(list(nodes = support), design, cells,
                             random_draws("shuffle", 999, 1))$nodes
    z <- contrast_scores(support, design, cells)
    expect_equal(c(result$sum[1], result$max[1]), c(sum(z^2), max(z^2)), tolerance = 1e-5)
    expect_equal(mean(result$sum), 3 * 30, tolerance = 0.05)
  })
})

test_that("the forms of sparse and energy supports follow the slow twin over the labellings", {
  for_each_simd(function() {
    expect_property(function() {
      design <- varied_design(60, 2)
      cells <- random_cells(60, sample(c(3L, 8L, 9L, 17L, 40L), 1))
      kernel <- random_values(cells$count, cells$count)
      distances <- as.matrix(dist(normal_cloud(cells$count)))
      labels <- replicate(20, ave(design$group, unit_strata(design), FUN = sample))
      found <- test_contrasts(list(sparse = random_support(kernel),
                                   energy = energy_support(distances)),
                              design, cells, new_draws("listed", labels))
      excess <- apply(cbind(design$group, labels), 2, function(group) {
        slow_contrasts(diag(cells$count)[cells$cell, ], replace(design, "group", list(group)))
      })
      twin <- c(colSums(excess * (kernel %*% excess)), colSums(excess * (-distances %*% excess)))
      forms <- c(found$sparse$form, found$energy$form)
      all.equal(forms / max(abs(forms)), twin / max(abs(twin)), tolerance = 1e-4)
    }, cases = 12)
  })
})

test_that("products with a sparse matrix are those of the dense one", {
  expect_property(function() {
    values <- random_values(9, 6)
    x <- normal_cloud(9, sample(5, 1))
    all.equal(node_sums(random_support(values), x), crossprod(values, x))
  })
})
