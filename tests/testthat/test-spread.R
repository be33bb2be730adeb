spread_p <- function(x, y) {
  design <- new_design(rep(1:2, c(nrow(x), nrow(y))))
  draws_for <- function(design) permutation_draws(design, 199, 1)
  test_position_and_spread(rbind(x, y), design, NULL, draws_for, list())$spread$p.value
}

test_that("a small group is found to be wider or narrower than a large one", {
  set.seed(1)
  for (ratio in c(1.8, 1 / 1.8)) {
    p <- replicate(20, spread_p(normal_cloud(300), ratio * normal_cloud(20)))
    expect_gte(mean(p <= 0.05), 0.75)
  }
})

test_that("shifted products are those of the shifted rows", {
  expect_property(function() {
    unit <- sample(rep_len(1:9, 60))
    design <- new_design(c(3L, 1L, 2L)[unit %% 3 + 1], unit, weights = runif(60))
    residuals <- matrix(rnorm(180), 60)
    pairs <- matrix(sample(3, 8, TRUE), 4)
    slopes <- matrix(rnorm(9), 3)
    shift <- matrix(rnorm(9), 3)
    moved <- residuals + shift[row_groups(design), ]
    products <- apply(pairs, 1, function(j) {
      (moved[, j[1]] - slopes[j[2], j[1]]) * (moved[, j[2]] - slopes[j[1], j[2]])
    })
    all.equal(shifted_products(list(design = design, bundles = design), residuals, pairs,
                               slopes)(shift), unit_means(products, design))
  })
})

# A single chance mean gives about 0.7.
test_that("the chance means of small groups move the logarithm of the p-value little", {
  set.seed(1)
  wobble <- replicate(10, {
    x <- normal_cloud(8)
    y <- 1.7 * normal_cloud(8)
    sd(log(replicate(8, spread_p(x, y))))
  })
  expect_lt(mean(wobble), 0.4)
})
