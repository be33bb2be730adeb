test_that("different shapes differ, and the p-value is never 0", {
  set.seed(1)
  result <- pd_compare(sample_circles(100), sample_circles(150, 3), permutations = 99)
  expect_equal(result$p.value, 0.01)
  expect_output(print(result), "come from one\\s+distribution.*they differ in shape")
  expect_output(print(result, level = 0.001), "too few permutations")
  rows <- as.data.frame(result)
  expect_identical(tidy(result), rows)
  expect_equal(rows$statistic,
               c(rep(c("bottleneck", "wasserstein"), each = 2), paste0("theta", 1:3)))
  expect_true(all(rows$p.adjusted >= rows$p.value, na.rm = TRUE))
  expect_equal(min(rows$p.adjusted, na.rm = TRUE), result$p.value)
  expect_equal(glance(result), data.frame(p.value = 0.01, permutations = 99, n.x = 100, n.y = 150,
                                          block = 1))
})

test_that("a cloud does not differ from itself", {
  result <- pd_compare(quakes[1:200, 1:2], quakes[1:200, 1:2], permutations = 39, block = 1)
  expect_equal(result$p.value, 1)
  expect_output(print(result), "no evidence")
})

slow_statistics <- function(x, y, bandwidth) {
  diagrams <- kde_diagram(list(x, y), bandwidth)
  z <- rst_wald(rst_fit(diagrams[[1]]), rst_fit(diagrams[[2]]))$tests$statistic
  unname(c(pd_distance(diagrams[[1]], diagrams[[2]], "bottleneck", dimension = 0:1),
           pd_distance(diagrams[[1]], diagrams[[2]], dimension = 0:1), abs(z)))
}

test_that("observed and permuted statistics are those of the single functions", {
  set.seed(1)
  x <- sample_circles(150, 2, noise = 0.1)
  y <- sample_circles(250, 2, noise = 0.1)
  result <- pd_compare(x, y, permutations = 3, bandwidth = 0.1, seed = 7)
  expect_equal(result$statistics$value, slow_statistics(x, y, 0.1), tolerance = 1e-4)
  pooled <- rbind(x, y)
  pooled <- pooled[order(pooled[, 2]), ]
  for (i in 1:3) {
    rows <- 1:400
    swaps <- 1:150 + floor(with_stream(random_streams(3, 7)[, i], runif(150)) * 400:251)
    for (j in 1:150) rows[c(j, swaps[j])] <- rows[c(swaps[j], j)]
    expect_equal(unname(result$null[i, ]), tolerance = 1e-4,
                 slow_statistics(pooled[rows[1:150], ], pooled[rows[-(1:150)], ], 0.1))
  }
})

test_that("one seed gives one result, whatever the threads, order or units", {
  set.seed(1)
  x <- data.frame(a = rnorm(80), b = runif(80))
  y <- data.frame(a = rnorm(120), b = runif(120))
  run <- function(x, y) pd_compare(x, y, permutations = 199, seed = 3)
  state <- .Random.seed
  expected <- with_threads(1, run(x, y))
  expect_identical(.Random.seed, state)
  expect_identical(with_threads(2, run(x, y)), expected)
  expect_identical(run(x, y[2:1])$statistics, expected$statistics)
  expect_equal(run(y[sample(120), ], x)$statistics, expected$statistics)
  convert <- function(frame) transform(frame, a = a * 1e6 + 1e9, b = b / 1e3)
  expect_equal(run(convert(x), convert(y))$p.value, expected$p.value)
  seeded <- function() withr::with_seed(5, pd_compare(x, y, permutations = 19))
  expect_identical(seeded(), seeded())
})

test_that("p-values are uniform under the hypothesis", {
  set.seed(1)
  p <- replicate(200, pd_compare(runif(20), runif(35), permutations = 19, block = 1)$p.value)
  expect_gt(binom.test(sum(p <= 0.2), 200, 0.2)$p.value, 0.001)
})

test_that("a missing RST fit is shown with its reason and stops nothing", {
  set.seed(1)
  result <- pd_compare(normal_cloud(40), normal_cloud(40), permutations = 39, bandwidth = 2)
  expect_true(all(is.na(result$statistics$p.value[5:7])))
  expect_equal(result$statistics$null.missing, rep(c(0, 39), c(4, 3)))
  expect_false(is.na(result$p.value))
  expect_output(print(result), "no fit.*too few")
})

test_that("one and three dimensions, weights and incomplete rows work", {
  set.seed(1)
  expect_lt(pd_compare(rnorm(200), rnorm(200, c(-2, 2)), 99, block = 1)$p.value, 0.05)
  shell <- normal_cloud(200, 3)
  shell <- shell / sqrt(rowSums(shell^2))
  result <- pd_compare(shell, normal_cloud(200, 3) / 2, permutations = 19, spacing = 0.3)
  expect_equal(result$statistics$dimension[1:6], rep(0:2, 2))
  expect_equal(result$p.value, 0.05)
  x <- c(rnorm(100), rnorm(100, 6), NA)
  weighted <- pd_compare(x, rnorm(100), 39, weights = list(rep(1:0, c(100, 101)), NULL), seed = 1)
  expect_equal(weighted$estimate$n, c(100, 100))
  expect_output(print(weighted), "1 and 0 incomplete rows")
})

test_that("clouds that are weighted differently get a reason instead of a p-value", {
  set.seed(1)
  run <- function(weights) pd_compare(rnorm(50), rnorm(500), 19, weights = weights)
  expect_match(run(list(rlnorm(50), NULL))$reason, "weighted too differently")
  expect_null(run(rlnorm(550))$reason)
})

test_that("limits say how many points they leave out, and may not leave out all", {
  expect_output(print(kde_diagram(faithful$waiting, limits = c(60, 100))), "77 points lie outside")
  expect_refusal(pd_compare(faithful, faithful, limits = c(200, 210)), "Every point")
})

test_that("tiny samples get a reason instead of a p-value", {
  result <- pd_compare(c(1, 2, 4), c(2, 3, 9))
  expect_identical(result$p.value, NA_real_)
  expect_output(print(result), "only\\s+10\\s+ways")
})

test_that("plots draw, restore the device, and Markdown keeps text as text", {
  skip_if_not_installed("knitr")
  withr::local_pdf(NULL)
  set.seed(1)
  cloud <- function() stats::setNames(data.frame(rnorm(50), 9 * rnorm(50)), c("a_*b*", "$c$"))
  result <- pd_compare(cloud(), cloud(), permutations = 19)
  before <- par("mar", "mfrow", "cex")
  expect_identical(plot(result), result)
  expect_invisible(plot(pd_compare(c(1, 2, 4), c(2, 3, 9))))
  expect_identical(par("mar", "mfrow", "cex"), before)
  expect_match(knitr::knit_print(result), "a\\_\\*b\\*", fixed = TRUE)
  expect_match(knitr::knit_print(result), "\n|Bottleneck, H0", fixed = TRUE)
  expect_equal(escape_markdown("x[, 1]"), "x&#91;, 1&#93;")
})

test_that("bad comparisons are refused by name", {
  expect_refusal(pd_compare(faithful), "`y` must be given")
  expect_refusal(pd_compare(faithful, cars), "eruptions.*speed")
  expect_refusal(pd_compare(faithful, 1:10), "2 columns")
  expect_refusal(pd_compare(faithful, faithful, 0), "permutations")
  expect_refusal(pd_compare(faithful, faithful, bandwith = 1), "bandwith")
  expect_refusal(pd_compare(faithful, faithful, seed = 0.5), "seed")
  expect_refusal(with_threads("a", pd_compare(faithful, faithful)), "pdcompare.threads")
})
