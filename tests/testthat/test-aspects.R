test_that("real data differ in the aspects that they should", {
  sepals <- split(iris[1:2], iris$Species)
  result <- pd_compare(sepals$versicolor, sepals$virginica, 199, seed = 1)
  expect_equal(differing(result), "position")
  eruptions <- pd_compare(faithful$eruptions, 1.5 * faithful$eruptions, 199, seed = 1)
  expect_equal(differing(eruptions), c("position", "spread"))
  expect_equal(eruptions$aspects$effect[2:3], c(1.5, 0), tolerance = 1e-4)
  skip_if_not_installed("palmerpenguins")
  penguins <- subset(palmerpenguins::penguins, species != "Gentoo")
  bills <- pd_compare(cbind(bill_length_mm, bill_depth_mm) ~ species, penguins, permutations = 199,
                      seed = 1)
  expect_equal(bills$aspects$p.value[1], 0.005)
  expect_false("shape" %in% differing(bills))
})

test_that("a move is position, a turn is spread, and a second mode is shape", {
  set.seed(1)
  x <- normal_cloud(200)
  moved <- pd_compare(x, x + 30, 199)
  expect_equal(differing(moved), "position")
  expect_equal(moved$aspects$effect[1], sqrt(mahalanobis(c(30, 30), 0, cov(x))), tolerance = 0.02)
  thin <- x %*% diag(c(3, 0.3))
  turned <- thin %*% matrix(c(1, 1, -1, 1), 2) / sqrt(2)
  expect_equal(differing(pd_compare(thin, turned, 199)), "spread")
  modes <- scale(rnorm(200, c(-2, 2)))
  expect_equal(differing(pd_compare(modes + 5, scale(rnorm(200)), 199)), c("position", "shape"))
})

test_that("position and spread keep their level when the other differs and sizes do too", {
  skip_on_cran()
  set.seed(1)
  p <- function(y, aspect) aspect_p(rnorm(20), y)[aspect]
  expect_level(replicate(80, p(rnorm(150, sd = 0.2), 1)))
  expect_level(replicate(80, p(rnorm(150, 3), 2)))
})

test_that("Welch's statistic is that of t.test(), and its sum over groups that of the twin", {
  welch <- function(values, design, weights = rep(1, nrow(values))) {
    statistic <- list(kind = "welch", values = values, weights = weights)
    unlist(observe(new_experiment(design, list(), list(welch = statistic)))$welch)
  }
  wallace <- function(square, freedom) unname((freedom - 0.5) * log1p(square / freedom))
  for_each_simd(function() {
    set.seed(1)
    x <- normal_cloud(300, 3)
    group <- sample(2, 300, TRUE, c(0.2, 0.8))
    t <- apply(x, 2, function(column) with(t.test(column ~ group), wallace(statistic^2, parameter)))
    expect_equal(welch(x, new_design(group)), c(sum = sum(t), max = max(t)))
    expect_property(function() {
      group <- sample(rep_len(1:4, 40))
      x <- rnorm(40)
      w <- runif(40)
      total <- function(values) c(tapply(values, group, sum))
      means <- total(w * x) / total(w)
      freedom <- total(w)^2 / total(w^2) - 1
      variance <- total((w * (x - means[group]))^2) / (freedom * total(w^2))
      square <- sum((means - weighted.mean(means, 1 / variance))^2 / variance)
      all.equal(welch(matrix(x), new_design(group), w)[["sum"]],
                wallace(square, sum(variance)^2 / sum(variance^2 / freedom)))
    }, cases = 10)
  })
})

test_that("rare values have a sane spread and no shape, and counts keep the level of shape", {
  set.seed(1)
  rare <- pd_compare(rpois(2000, 0.05), rpois(2000, 0.15), 99)$aspects
  expect_equal(rare$effect[2], sqrt(3), tolerance = 0.25)
  expect_identical(rare$p.value[3], NA_real_)
  expect_equal(pd_compare(rep(0, 20), rep(1, 20), 99)$aspects$effect[1], Inf)
  draw <- function(shift) cbind(rnorm(100, shift), rpois(100, 0.7), rbinom(100, 1, 0.08))
  expect_level(replicate(40, aspect_p(draw(0), draw(2))[3]))
})

test_that("position and spread keep their level with tiny groups and many columns", {
  skip_on_cran()
  set.seed(1)
  for (size in list(c(5, 60, 5), c(20, 20, 40))) {
    p <- replicate(40, {
      aspect_p(normal_cloud(size[1], size[3]), normal_cloud(size[2], size[3]))
    })
    expect_level(p[1, ])
    expect_level(p[2, ])
  }
})

test_that("matched pairs differ in spread alike, whether they are strata or subjects", {
  set.seed(1)
  shared <- normal_cloud(60)
  clouds <- list(shared + 2 * normal_cloud(60), shared + normal_cloud(60))
  by_strata <- pd_compare(clouds, permutations = 99, strata = rep(1:60, 2), seed = 1)$aspects
  by_subject <- pd_compare(clouds, permutations = 99, subject = rep(1:60, 2), seed = 1)$aspects
  expect_equal(by_strata$effect[1:2], by_subject$effect[1:2])
  expect_gt(by_strata$effect[2], 1.4)
  expect_lte(by_strata$p.value[2], 0.05)
})

test_that("an aspect that the data cannot support has no p-value, and a reason", {
  set.seed(1)
  reasons <- function(...) {
    aspects <- pd_compare(..., permutations = 19, block = 1, answers = "how")$aspects
    expect_identical(is.na(aspects$p.value), !is.na(aspects$reason))
    aspects$reason
  }
  expect_match(reasons(gl(2, 15), gl(3, 10)), "no column is numeric")
  expect_match(reasons(rbinom(50, 1, 0.5), rbinom(50, 1, 0.5))[2], "more than two values")
  expect_match(reasons(rnorm(4), rnorm(50))[2:3], "fewer than")
  expect_match(reasons(1, rnorm(50))[1], "one independent unit")
})

test_that("the effects of position and spread allow for chance, and see any direction", {
  set.seed(1)
  still <- pd_compare(normal_cloud(30, 400), normal_cloud(30, 400), 19, answers = "how")$aspects
  expect_lt(still$effect[1], 0.8)
  tilted <- function(r) normal_cloud(1500) %*% chol(diag(1 - r, 2) + r)
  expect_equal(pd_compare(tilted(0.6), tilted(-0.6), 19, answers = "how")$aspects$effect[2], 2,
               tolerance = 0.1)
})
