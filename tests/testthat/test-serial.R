blocks_of <- function(...) {
  choose_blocks(lapply(list(...), read_points, NULL, "x", NULL), NULL, NULL)
}

share_with <- function(field, draw, trials = 20) {
  mean(replicate(trials, blocks_of(draw(), draw())[[field]]))
}

test_that("ranks and autocorrelations agree with base R", {
  expect_property(function() {
    x <- matrix(round(rnorm(60), sample(0:2, 1)), ncol = sample(c(1, 3, 5), 1))
    ranks <- centred_ranks(x)
    lags <- sample(4, 1)
    covariances <- stats::acf(ranks[, 1], lags, "covariance", plot = FALSE)$acf[-1]
    all.equal(list(ranks, sum((ranks * preceding(ranks, lags))[, 1])),
              list(apply(x, 2, rank) - (nrow(x) + 1) / 2, nrow(x) * sum(covariances)))
  })
})

test_that("the memory of an autoregression is 2 a / (1 - a^2)", {
  set.seed(1)
  expect_equal(memory_of(autoregression(2e5, 0.8, 1)[, 1], 1), 1.6 / 0.36, tolerance = 0.1)
})

test_that("time series are noticed, in their level or their spread", {
  set.seed(1)
  draws <- list(
    function() autoregression(200, 0.9),
    function() autoregression(200, 0.3),
    function() cbind(normal_cloud(200, 1), autoregression(200, 0.5, 1)),
    function() autoregression(500, 0.95) + 3 * normal_cloud(500),
    function() exp(autoregression(1000, 0.95)) * normal_cloud(1000)
  )
  for (draw in draws) expect_gte(share_with("serial", draw), 0.95)
})

test_that("a calendar column, or time with gaps, does not hide a time series", {
  set.seed(1)
  for (time in list(1:360, rep(1:12, each = 30), rep(2001:2003, each = 120),
                    sort(sample(410, 360)), which(1:504 %% 7 > 1))) {
    expect_equal(share_with("serial", function() cbind(time, autoregression(360, 0.9, 1))), 1)
  }
})

test_that("order that raises no false alarms changes nothing", {
  set.seed(1)
  sorted <- function(x) x[order(x[, 1], x[, 2]), ]
  draws <- list(
    function() normal_cloud(200) + c(-1, 1),
    function() autoregression(200, -0.3),
    function() sorted(sample_circles(200)),
    function() sorted(round(normal_cloud(500) + rnorm(500))),
    function() rbind(sorted(sample_circles(100)), sorted(sample_circles(100, 2))),
    function() {
      x <- runif(400)
      cbind(round(x, 2), sin(6 * x))[order(round(x, 2)), ]
    },
    function() cbind(0, rnorm(1000), rexp(1000) * (runif(1000) < 0.01))
  )
  for (draw in draws) expect_lte(share_with("serial", draw, 40), 0.1)
  sorted_rows <- summarise_blocks(blocks_of(sort(rnorm(50)), rnorm(50)))
  expect_match(describe_blocks(sorted_rows, "permuted"), "Sorted .* taken as independent")
})

test_that("neither many columns nor many clouds multiply false detections", {
  set.seed(1)
  found <- function(clouds, columns) {
    draws <- replicate(clouds, list(points = normal_cloud(60, columns)), FALSE)
    blocks <- choose_blocks(draws, NULL, NULL)
    blocks$serial || blocks$sorted
  }
  expect_lte(sum(replicate(30, found(2, 300)), replicate(30, found(30, 2))), 1)
})

test_that("stacked subjects move in blocks if they are many, and get no test if they are few", {
  set.seed(1)
  stacked <- function(count) {
    normal_cloud(50 * count) + normal_cloud(count)[rep(seq_len(count), each = 50), ] / 2
  }
  expect_gt(blocks_of(stacked(40), stacked(40))$length, 50)
  expect_gt(share_with("serial", function() stacked(15), 40), 0.7)
  expect_match(blocks_of(iris[1:3])$reason, "block = 1")
})

test_that("a declaration beats a guess", {
  set.seed(1)
  trend <- cumsum(rexp(100))
  expect_true(blocks_of(trend)$sorted)
  expect_match(blocks_of(ts(trend))$reason, "block = 1")
  expect_true(blocks_of(Nile)$serial)
  pattern <- list(points = autoregression(200, 0.9), independent = TRUE)
  expect_identical(choose_blocks(list(pattern), NULL, NULL), new_blocks(list(1:200), 1L))
})

test_that("all clouds get blocks of nearly one length", {
  set.seed(1)
  blocks <- blocks_of(autoregression(400, 0.8), normal_cloud(1230), autoregression(555, 0.5))
  expect_lt(max(abs(unlist(lapply(blocks$units, tabulate)) / blocks$length - 1)), 1 / 8)
})

test_that("a long cloud shows both short and long dependence", {
  set.seed(1)
  expect_true(blocks_of(autoregression(1e5, 0.1, 1))$serial)
  late <- c(rnorm(2e4), autoregression(1e5, 0.999, 1))
  expect_gt(blocks_of(late)$length, 5000)
})

test_that("a real table with alternating sexes is independent", {
  skip_if_not_installed("palmerpenguins")
  penguins <- palmerpenguins::penguins
  expect_false(do.call(blocks_of, split(penguins[3:4], penguins$species))$serial)
})

test_that("a scanned map is independent as a pattern, and needs `block` as a plain table", {
  skip_if_not_installed("spatstat.geom")
  skip_if_not_installed("spatstat.data")
  pattern <- spatstat.data::spruces
  expect_false(blocks_of(pattern)$serial)
  expect_match(blocks_of(cbind(pattern$x, pattern$y))$reason, "block = 1")
})

test_that("a time series is permuted in blocks, or not tested, and the result says which", {
  set.seed(1)
  long <- pd_compare(autoregression(1000, 0.9), autoregression(800, 0.9), permutations = 19)
  expect_gt(long$block$length, 30)
  expect_match(printed(long), "Neighbouring rows are alike, so they were permuted in blocks")
  short <- pd_compare(EuStockMarkets[1:900, 1], EuStockMarkets[-(1:900), 1], permutations = 99)
  expect_identical(short$p.value, NA_real_)
  expect_match(short$reason, "block = 1")
})

test_that("`block` takes a length or groups, and whole blocks move", {
  set.seed(1)
  x <- normal_cloud(40)
  y <- normal_cloud(40)
  by_length <- pd_compare(x, y, 199, block = 10, seed = 1)
  expect_lte(length(unique(by_length$null[, 1])), choose(8, 4) / 2)
  groups <- rep(letters[1:4], each = 10)
  for (block in list(groups, c(groups, groups), list(factor(groups), groups))) {
    expect_identical(pd_compare(x, y, 199, block = block, seed = 1)$null, by_length$null)
  }
  holed <- pd_compare(rbind(NA, x), y, 199, block = list(c(NA, groups), groups), seed = 1)
  expect_identical(holed$null, by_length$null)
  expect_identical(pd_compare(x, y, block = 20)$p.value, NA_real_)
  for (bad in list(0, 2.5, NA, 1:7, list(1, 2), replace(groups, 1, NA))) {
    expect_refusal(pd_compare(x, y, block = bad), "block")
  }
})
