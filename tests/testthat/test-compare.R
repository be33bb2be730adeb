test_that("different clouds differ, and the p-value is never 0", {
  set.seed(1)
  result <- pd_compare(sample_circles(100), sample_circles(150, 3), permutations = 99)
  expect_equal(result$p.value, 0.01)
  rows <- as.data.frame(result)
  expect_identical(tidy(result), rows)
  joined <- c("mean", "energy", "nearest", "bottleneck")
  expect_true(all(joined %in% rows$statistic))
  expect_true(all(rows$p.adjusted >= rows$p.value, na.rm = TRUE))
  expect_equal(dim(result$null), c(99, nrow(rows)))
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

test_that("at a given bandwidth, the diagrams' statistics are those of the single functions", {
  set.seed(1)
  x <- sample_circles(80, 2, noise = 0.1)
  y <- sample_circles(150, 2, noise = 0.1)
  result <- pd_compare(x, y, permutations = 3, bandwidth = 0.1, seed = 7)
  expect_equal(result$statistics$statistic[-(3:9)], c("density_sum", "density_max", "energy"))
  expect_equal(result$statistics$value[3:9], slow_statistics(x, y, 0.1), tolerance = 1e-4)
  pooled <- rbind(x, y)
  order <- order(pooled[, 2])
  for (i in 1:3) {
    first <- order <= 80
    swaps <- 1:229 + floor(with_stream(random_streams(3, 7)[, i], runif(229)) * 230:2)
    for (j in 1:229) first[c(j, swaps[j])] <- first[c(swaps[j], j)]
    expect_equal(unname(result$null[i, 3:9]), tolerance = 1e-4,
                 slow_statistics(pooled[order[first], ], pooled[order[!first], ], 0.1))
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
  converted <- run(convert(x), convert(y))
  parts <- c("p.value", "aspects", "effect")
  expect_equal(converted[parts], expected[parts], tolerance = 1e-4)
  seeded <- function() withr::with_seed(5, pd_compare(x, y, permutations = 19))
  expect_identical(seeded(), seeded())
})

test_that("p-values are uniform under the hypothesis", {
  skip_on_cran()
  set.seed(1)
  p <- replicate(200, overall_p(runif(20), runif(35), block = 1))
  expect_gt(binom.test(sum(p <= 0.2), 200, 0.2)$p.value, 0.001)
})

test_that("RST is fitted where the diagrams have enough points, and is not permuted", {
  set.seed(1)
  result <- pd_compare(normal_cloud(200), normal_cloud(200), permutations = 39)
  expect_false(any(startsWith(result$statistics$statistic, "theta")))
  expect_s3_class(result$fits$x, "rst_fit")
  small <- pd_compare(1:4, 3:6 + 0.5, permutations = 39)
  expect_match(small$fits$y, "too few")
})

test_that("a missing RST fit is shown with its reason and stops nothing", {
  set.seed(1)
  result <- pd_compare(normal_cloud(40), normal_cloud(40), permutations = 39, bandwidth = 2)
  expect_true(all(is.na(result$statistics$p.value[7:9])))
  expect_equal(result$statistics$null.missing, rep(c(0, 39, 0), c(6, 3, 1)))
  expect_false(is.na(result$p.value))
  expect_no_match(printed(result), "no fit")
  expect_output(print(summary(result)), "no fit")
})

test_that("one and three dimensions, weights and incomplete rows work", {
  set.seed(1)
  expect_lt(pd_compare(rnorm(200), rnorm(200, c(-2, 2)), 99, block = 1)$p.value, 0.05)
  shell <- normal_cloud(200, 3)
  shell <- shell / sqrt(rowSums(shell^2))
  result <- pd_compare(shell, normal_cloud(200, 3) / 2, permutations = 19, spacing = 0.3)
  expect_equal(result$statistics$dimension[3:8], rep(0:2, 2))
  expect_equal(result$p.value, 0.05)
  x <- c(rnorm(100), rnorm(100, 6), NA)
  weighted <- pd_compare(x, rnorm(100), 39, weights = list(rep(1:0, c(100, 101)), NULL), seed = 1)
  expect_equal(weighted$estimate$n, c(100, 100))
  expect_match(printed(weighted), "Left out for missing values.*1 of 101 rows in x")
})

test_that("heavy tails hide no difference", {
  set.seed(1)
  x <- normal_cloud(200)
  y <- normal_cloud(200) %*% chol(matrix(c(1, 0.6, 0.6, 1), 2))
  expect_equal(pd_compare(exp(1.5 * x), exp(1.5 * y), 99)$p.value, 0.01)
  expect_equal(pd_compare(rcauchy(300), rcauchy(300) + 1, 99)$p.value, 0.01)
})

test_that("clouds that are weighted differently get a reason instead of a p-value", {
  set.seed(1)
  run <- function(weights) pd_compare(rnorm(50), rnorm(500), 19, weights = weights)
  expect_match(run(list(rlnorm(50), NULL))$reason, "weighted too differently")
  expect_null(run(rlnorm(550))$reason)
})

test_that("weights of one law are left as they are, and unlike scales change nothing", {
  set.seed(1)
  group <- rep(1:2, each = 200)
  weights <- rgeom(400, 0.3) + 1
  expect_identical(comparable_weights(weights, group), list(weights = weights, reason = NULL))
  scaled <- comparable_weights(weights * c(1, 1000)[group], group)
  expect_null(scaled$reason)
  expect_equal(scaled$weights / mean(scaled$weights), weights / ave(weights, group))
  expect_level(replicate(100, {
    overall_p(rnorm(20), rnorm(20), weights = rgeom(40, 0.3) + 1, block = 1)
  }))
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

test_that("ties, constant groups, constant and collinear columns all get an answer", {
  set.seed(1)
  run <- function(x, y) pd_compare(x, y, 99, block = 1)
  expect_equal(run(rbinom(200, 1, 0.2), rbinom(200, 1, 0.6))$p.value, 0.01)
  expect_equal(run(rep(1, 20), rep(2, 20))$p.value, 0.01)
  expect_equal(run(rep(0, 50), rexp(50))$p.value, 0.01)
  x <- rnorm(60)
  y <- rnorm(60, 2)
  constant <- run(cbind(a = x, b = 7), cbind(a = y, b = 7))
  expect_equal(constant$p.value, 0.01)
  expect_equal(unique(constant$regions$at_b), 7)
  doubled <- function(column) unname(cbind(column, 2 * column))
  expect_equal(differing(run(doubled(x), doubled(y))), "position")
  expect_refusal(run(rep(1, 9), rep(1, 9)), "rows are identical")
})

test_that("a large pool is counted into cells, and a rare cluster still shows", {
  set.seed(1)
  x <- rbind(normal_cloud(19900), normal_cloud(100) / 50 + 1)
  result <- pd_compare(x, normal_cloud(20000), 99, block = 1)
  expect_equal(result$p.value, 0.01)
  lacking <- result$features[!result$features$in_rest, ]
  expect_equal(lacking$group, "x")
  expect_lt(max(abs(place_matrix(lacking) - 1)), 0.1)
})

test_that("bad comparisons are refused by name", {
  expect_refusal(pd_compare(faithful), "`y` must be given")
  expect_refusal(pd_compare(faithful, cars), "eruptions.*speed")
  expect_refusal(pd_compare(faithful, 1:10), "2 columns")
  expect_refusal(pd_compare(faithful, faithful, 0), "permutations")
  expect_refusal(pd_compare(1:9, 2:10, paired = TRUE), "paired.*unknown.*subject")
  expect_refusal(pd_compare(extra ~ group, sleep, id = ID), "id.*unknown.*subject")
  expect_refusal(pd_compare(sleep, extra ~ group), "formula must come first")
  expect_refusal(pd_compare(faithful, faithful, bandwith = 1), "bandwith")
  expect_refusal(pd_compare(faithful, faithful, seed = 0.5), "seed")
  expect_refusal(with_threads("a", pd_compare(faithful, faithful)), "pdcompare.threads")
})

test_that("weights may differ between strata, but not between the groups of subjects", {
  set.seed(1)
  stratum <- rep(1:2, each = 100)
  group <- 1L + rbinom(200, 1, c(0.25, 0.75)[stratum])
  weights <- c(1, 3)[stratum]
  expect_identical(comparable_weights(weights, group, stratum),
                   list(weights = weights, reason = NULL))
  rows <- data.frame(id = gl(40, 10), g = gl(2, 200), u = rnorm(400),
                     w = c(rep(1, 200), rlnorm(200, 0, 2)))
  expect_match(pd_compare(u ~ g, rows, id, weights = w)$reason, "weighted too differently")
})

test_that("extreme units and offsets change nothing, and still plot", {
  withr::local_pdf(NULL)
  set.seed(1)
  for (columns in c(1, 2, 5)) {
    x <- normal_cloud(80, columns)
    y <- normal_cloud(80, columns) + 1
    expected <- pd_compare(x, y, 39, seed = 1)
    for (unit in c(1e-100, 1e100)) {
      scaled <- pd_compare(unit * x, unit * y, 39, seed = 1)
      expect_equal(scaled$p.value, expected$p.value)
      expect_equal(scaled$aspects[1:2, ], expected$aspects[1:2, ])
      expect_equal(scaled$aspects$effect[3], expected$aspects$effect[3], tolerance = 0.01)
      expect_equal(place_matrix(scaled$features) / unit, place_matrix(expected$features),
                   tolerance = 0.02)
    }
    expect_no_error(plot(pd_compare(x + 1e9, y + 1e9, 39)))
  }
})

test_that("constant and collinear columns, and more columns than rows, work", {
  set.seed(1)
  pad <- function(x) cbind(x, 1, x[, 1] - x[, 2], x[, 1])
  expect_equal(pd_compare(pad(normal_cloud(50)), pad(normal_cloud(50) + 1), 99)$p.value, 0.01)
  wide <- pd_compare(normal_cloud(15, 300), normal_cloud(15, 300) + 0.4, 99)
  expect_equal(wide$statistics$p.value[wide$statistics$statistic == "mean"], 0.01)
  expect_equal(differing(wide), "position")
  shifted <- pd_compare(normal_cloud(40, 5), normal_cloud(40, 5) + 1, 99, bandwidth = 1)
  expect_equal(shifted$p.value, 0.01)
  expect_refusal(pd_compare(normal_cloud(9, 5), normal_cloud(9, 5), spacing = 1), "for a grid")
})

test_that("p-values in many columns are uniform under the hypothesis", {
  skip_on_cran()
  set.seed(1)
  expect_level(replicate(40, overall_p(normal_cloud(25, 6), normal_cloud(40, 6))))
})

test_that("`answers` leaves out the other answers, and changes none", {
  withr::local_pdf(NULL)
  run <- function(answers) {
    pd_compare(. ~ Species, iris, permutations = 39, answers = answers, seed = 1)
  }
  parts <- list(whether = c("p.value", "statistics", "null"),
                how = c("aspects", "columns", "pairs"),
                where = c("regions", "features", "diagrams", "fits"))
  whole <- run(names(parts))
  for (answer in names(parts)) {
    result <- run(answer)
    given <- unique(c(parts$whether, parts[[answer]]))
    expect_identical(result[given], whole[given])
    expect_true(all(vapply(result[setdiff(unlist(parts), given)], is.null, NA)))
    expect_no_warning(use_result(result))
  }
  for (bad in list("why", character(), NA, 1)) expect_refusal(run(bad), "`answers`")
})

test_that("a narrow bandwidth still tells groups that lie far apart", {
  set.seed(1)
  expect_equal(pd_compare(rnorm(50), rnorm(50, 10), 99, bandwidth = 0.01)$p.value, 0.01)
})
