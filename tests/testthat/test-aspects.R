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

test_that("shape ignores any move, turn, mirror image or stretch, in one to three columns", {
  skip_on_cran()
  set.seed(1)
  for (columns in 1:3) {
    draw <- function(n) matrix(rexp(n * columns), n) %*% normal_cloud(columns, columns) + rnorm(1)
    trials <- c(40, 30, 12)[columns]
    expect_level(replicate(trials, pd_compare(draw(60), draw(150), 19)$aspects$p.value[3]))
  }
})

test_that("a ring differs in shape from a disc, and unequal rounding does not", {
  set.seed(1)
  expect_equal(pd_compare(ring_cloud(200), 5 * disc_cloud(200), 99)$aspects$p.value[3], 0.01)
  expect_level(replicate(20, {
    pd_compare(round(rnorm(400, 0, 2)), round(rnorm(400, 0, 20)), 19)$aspects$p.value[3]
  }))
})

test_that("position and spread keep their level when the other differs and sizes do too", {
  skip_on_cran()
  set.seed(1)
  p <- function(y, aspect) pd_compare(rnorm(20), y, 19, block = 1)$aspects$p.value[aspect]
  expect_level(replicate(80, p(rnorm(150, sd = 0.2), 1)))
  expect_level(replicate(80, p(rnorm(150, 3), 2)))
})

test_that("Welch's statistic is that of t.test(), and its sum over groups that of the twin", {
  welch <- function(values, design, weights = rep(1, nrow(values)), sized = FALSE) {
    statistic <- list(kind = "welch", values = values, weights = weights, sized = sized)
    observe(new_experiment(design, list(), list(welch = statistic)))$welch
  }
  for_each_simd(function() {
    set.seed(1)
    x <- normal_cloud(300)
    group <- sample(2, 300, TRUE, c(0.2, 0.8))
    t <- apply(x, 2, function(column) t.test(column ~ group)$statistic)
    expect_equal(unlist(welch(x, new_design(group))), c(sum = sum(t^2), max = max(t^2)))
    expect_property(function() {
      group <- sample(rep_len(1:4, 40))
      x <- rnorm(40)
      w <- runif(40)
      means <- c(tapply(w * x, group, sum) / tapply(w, group, sum))
      precision <- c((tapply(w, group, sum)^2 - tapply(w^2, group, sum)) /
                       tapply((w * (x - means[group]))^2, group, sum))
      twin <- function(precision) sum(precision * (means - weighted.mean(means, precision))^2)
      size <- rexp(40)
      sizes <- c(tapply(w * size, group, sum) / tapply(w, group, sum))
      all.equal(c(welch(cbind(x, size), new_design(group), w, sized = TRUE)$sum),
                c(twin(precision), twin(precision * sizes^2)))
    }, cases = 10)
  })
})

test_that("the best turn undoes a turn or a mirror image", {
  set.seed(1)
  for (columns in 1:3) {
    x <- whiten(matrix(rexp(300 * columns)^seq_len(columns), 300, byrow = TRUE)^0.5)
    turn <- -qr.Q(qr(normal_cloud(columns, columns)))
    expect_lt(max(abs(turn %*% best_turn(x %*% turn, x) - diag(columns))), 0.15)
  }
})

test_that("the effect is the share of the mass that would have to move", {
  set.seed(1)
  for (shift in c(0.5, 2)) {
    effect <- pd_compare(rnorm(2000), rnorm(2000, shift), 19)$effect
    truth <- 2 * pnorm(shift / 2) - 1
    expect_true(effect$conf.low < truth && truth < effect$conf.high)
    expect_lt(effect$conf.high - effect$conf.low, 0.1)
  }
  expect_equal(pd_compare(normal_cloud(300), normal_cloud(300), 19)$effect$conf.low, 0)
})

test_that("rare values have a sane spread and no shape, and counts keep the level of shape", {
  set.seed(1)
  rare <- pd_compare(rpois(2000, 0.05), rpois(2000, 0.15), 99)$aspects
  expect_equal(rare$effect[2], sqrt(3), tolerance = 0.25)
  expect_identical(rare$p.value[3], NA_real_)
  expect_equal(pd_compare(rep(0, 20), rep(1, 20), 99)$aspects$effect[1], Inf)
  draw <- function(shift) cbind(rnorm(100, shift), rpois(100, 0.7), rbinom(100, 1, 0.08))
  expect_level(replicate(40, pd_compare(draw(0), draw(2), 19)$aspects$p.value[3]))
})

test_that("position and spread keep their level with tiny groups and many columns", {
  skip_on_cran()
  set.seed(1)
  for (size in list(c(4, 60, 5), c(20, 20, 40))) {
    p <- replicate(40, {
      pd_compare(normal_cloud(size[1], size[3]), normal_cloud(size[2], size[3]), 19)$aspects$p.value
    })
    expect_level(p[1, ])
    expect_level(p[2, ])
  }
})

test_that("a turn's fit sums the density at the nodes nearest to the turned rows", {
  expect_property(function() {
    rank <- sample(3, 1)
    lattice <- binned_lattice(rbind(-runif(rank, 0, 2), 1), runif(rank, 0.2, 0.5))
    density <- array(runif(prod(lattice$size)), lattice$size)
    x <- matrix(rnorm(30 * rank, sd = 2), 30)
    turns <- matrix(rnorm(4 * rank^2), ncol = 4)
    expected <- apply(turns, 2, function(turn) {
      index <- round((t(x %*% matrix(turn, rank)) - lattice$origin) / lattice$spacing)
      sum(density[t(1 + pmin(pmax(index, 0), lattice$size - 1))])
    })
    all.equal(.Call(C_fit_turns, x, turns, lattice, density), expected)
  })
})

test_that("a small group beside a very large one keeps its own units", {
  set.seed(1)
  design <- bundle_units(new_design(rep(1:2, c(1e5, 2000))))
  expect_gt(min(tabulate(design$group)), 0.9 * fewest_bundles)
  expect_lt(length(design$group), 2e4)
  expect_equal(row_levels(design), rep(1:2, c(1e5, 2000)))
  result <- pd_compare(normal_cloud(1e5), normal_cloud(20) + 1.5, permutations = 199, seed = 1)
  expect_equal(differing(result), "position")
})

test_that("the few rows by which large groups meet in their strata are not bundled", {
  design <- new_design(rep(c(1, 2, 1, 2), c(5e4, 20, 20, 5e4)), NULL, rep(1:2, each = 50020))
  expect_identical(bundle_units(design), design)
  expect_length(telling_rows(design), 100040)
})

test_that("bundles stay within one group of one stratum", {
  set.seed(1)
  stratum <- c(rep(1:2, 2e4), rep(3:52, each = 2))
  design <- new_design(sample(3, length(stratum), TRUE), NULL, stratum, runif(length(stratum)))
  bundled <- bundle_units(design)
  expect_lt(length(bundled$group), 1.1 * most_bundles)
  expect_equal(row_levels(bundled), row_levels(design))
  expect_equal(as_codes(row_strata(bundled)), as_codes(stratum))
  expect_identical(bundled$weights, design$weights)
})

test_that("a sample that opens with the other group is still clipped about its own centres", {
  set.seed(1)
  design <- new_design(rep(1:2, 200))
  points <- normal_cloud(400) + c(0, 50)
  rows <- clipped_rows(points, design, group_frames(points, design), 2:400)
  expect_equal(rows$design$level, 2:1)
  expect_equal(rows$clipped, points[-1, ] - rep_len(c(50, 0), 399), tolerance = 0.15,
               ignore_attr = TRUE)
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
