test_that("nested subjects move whole, so their random effects are no difference", {
  skip_on_cran()
  set.seed(1)
  run <- function(...) overall_p(cbind(u, v) ~ (subject > 6), subject_rows(12, 10), ...)
  expect_level(replicate(60, run(subject = subject)))
  expect_gt(mean(replicate(40, run(block = 1)) <= 0.05), 0.6)
})

test_that("each subject counts once, and subjects' sizes are matched between the groups", {
  set.seed(1)
  rows <- subject_rows(6, c(10, 40, 20, 80, 45, 60))
  groups <- read_list(split(rows[1:2], rows$subject > 3), list(subject = rows$subject), NULL)
  pool <- arrange_pool(groups, list(), NULL)
  expect_equal(tabulate(rows$subject[pool$source[pool$balanced]]), c(10, 40, 20, 40, 10, 20))
  expect_equal(weights_by(pool$design$unit, pool$design$weights), rep(1, 6))
  alike <- subject_rows(6, c(10, 40, 20, 45, 11, 18))
  expect_false(unit_sizes_follow_groups(new_design(1L + (alike$subject > 3), alike$subject)))
  expect_level(replicate(60, {
    rows <- subject_rows(12, rep(c(10, 40), each = 6), effect = 0)
    overall_p(cbind(u, v) ~ (subject > 6), rows, subject)
  }))
})

test_that("pairs show a shift that their spread hides from independent rows", {
  set.seed(1)
  subjects <- 2 * normal_cloud(40)
  before <- subjects + 0.2 * normal_cloud(40)
  after <- subjects + 0.2 * normal_cloud(40) + 0.2
  paired <- pd_compare(before, after, 199, subject = 1:40)
  expect_equal(c(paired$p.value, paired$aspects$p.value[1]), c(0.005, 0.005))
  expect_match(printed(paired), "within 40 subjects")
  expect_gt(pd_compare(before, after, 199)$p.value, 0.5)
})

test_that("strata that are confounded with the groups are no difference, and hide none", {
  set.seed(1)
  draw <- function(shift) {
    site <- rep(1:2, each = 60)
    g <- rep(c(1, 2, 1, 2), c(45, 15, 15, 45))
    data.frame(u = rnorm(120, 3 * site + shift * g), g, site)
  }
  expect_level(replicate(60, overall_p(u ~ g, draw(0), strata = site)))
  expect_equal(pd_compare(u ~ g, draw(0), block = 1, permutations = 99)$p.value, 0.01)
  # This shift cancels the sites' in the pooled rows.
  hidden <- pd_compare(u ~ g, draw(-1.5), strata = site, permutations = 199)
  expect_equal(differing(hidden), "position")
  expect_equal(hidden$aspects$effect[1], 1.5, tolerance = 0.3)
})

test_that("small designs are enumerated, and their p-value depends on no seed", {
  result <- pd_compare(1:5, 11:15, seed = 1)
  expect_true(result$exact)
  expect_equal(result$p.value, 1 / 126)
  expect_equal(nrow(result$null), 125)
  paired <- function(seed) pd_compare(extra ~ group, sleep, subject = ID, seed = seed)
  expect_identical(paired(1)$statistics, paired(2)$statistics)
})

test_that("a design that cannot be permuted says why, and a mixed one gets a test", {
  set.seed(1)
  rows <- subject_rows(2, 30)
  alone <- pd_compare(cbind(u, v) ~ subject, rows, subject = subject)
  expect_identical(alone$p.value, NA_real_)
  expect_match(alone$reason, "one subject a group")
  expect_true(all(is.na(c(alone$aspects$p.value, alone$regions$p.adjusted))))
  expect_match(pd_compare(cbind(u, v) ~ subject, rows, strata = subject)$reason,
               "within their strata")
  mixed <- pd_compare(extra ~ group, sleep[-c(1, 2, 19, 20), ], subject = ID)
  expect_match(printed(mixed),
               "all 192 splits, moving 4 whole subjects and swapping within 6 subjects")
})

test_that("blocks decide for a time series, and the print shows where independence would not", {
  set.seed(1)
  series <- function(n, ar) c(arima.sim(list(ar = ar), n, sd = sqrt(1 - ar^2)))
  x <- series(600, 0.9)
  y <- series(600, 0.9)
  y <- y - mean(y) + mean(x) + 0.25
  result <- pd_compare(x, y, 199, seed = 1)
  expect_true(result$block$serial)
  expect_equal(result$p.independent, pd_compare(x, y, 199, block = 1, seed = 1)$p.value)
  expect_match(printed(result), "depends on the order.*p = 0.005 if.*`block = 1`.*blocks of about")
  expect_no_match(printed(result), "no evidence")
})

test_that("with too few blocks there is no p-value, and the print gives that of independence", {
  set.seed(1)
  walk <- ts(cumsum(rnorm(150)))
  same <- pd_compare(walk, walk + 0.01, 99)
  expect_identical(same$p.value, NA_real_)
  expect_gt(same$p.independent, 0.5)
  apart <- pd_compare(walk, walk + 50, 99)
  expect_identical(apart$p.value, NA_real_)
  expect_match(printed(apart), "No test is possible.*`block = 1`. That reading gives p = 0.01")
})

test_that("no block spans strata, whether it is found, given by length or given by label", {
  set.seed(1)
  site <- rep(c(1, 2, 1, 2), c(310, 90, 90, 310))
  draw <- function() data.frame(u = 5 * site + autoregression(800, 0.4, 1)[, 1], g = gl(2, 400))
  for (block in list(NULL, 20, rep(1:20, each = 40))) {
    groups <- read_list(split(draw()$u, gl(2, 400)), list(strata = site, block = block), NULL)
    pool <- arrange_pool(groups, list(), NULL)
    expect_true(has_units(pool$design))
    expect_equal(as_codes(row_strata(pool$design)), as_codes(site[pool$source]))
    expect_level(replicate(8, overall_p(u ~ g, draw(), strata = site, block = block)))
  }
})

test_that("a drift or a few stacked subjects are never taken as independent", {
  set.seed(1)
  rejects <- function(draw) isTRUE(overall_p(draw(), draw()) <= 0.05)
  stacked <- function() rnorm(120, rep(rnorm(3, 0, 2), each = 40))
  expect_level(!replicate(25, rejects(stacked)), 0.05)
  expect_level(!replicate(25, rejects(function() cumsum(rnorm(150)) + rnorm(150))), 0.05)
})

test_that("a table of repeated counts is independent rows", {
  cells <- as.data.frame(HairEyeColor)
  people <- cells[rep(seq_len(nrow(cells)), cells$Freq), ]
  run <- function(...) {
    pd_compare(cbind(Hair, Sex) ~ Eye, people, ..., permutations = 99, answers = "whether",
               seed = 1)
  }
  expect_equal(run()$p.value, 0.01)
  expect_identical(run()$null, run(block = 1)$null)
})

test_that("`adjust` removes curved confounding, keeps a true shift, and needs overlap", {
  set.seed(1)
  draw <- function(shift = 0) {
    age <- runif(240, -2, 2)
    g <- runif(240) < plogis(age^2 - 1.3)
    data.frame(u = age^2 + shift * g + rnorm(240, sd = 0.5), g, age)
  }
  expect_equal(overall_p(u ~ g, draw()), 0.05)
  expect_level(replicate(30, overall_p(u ~ g, draw(), adjust = ~age)))
  shifted <- pd_compare(. ~ g, draw(0.6), adjust = ~age, permutations = 99)
  expect_equal(shifted$p.value, 0.01)
  expect_equal(shifted$columns$estimate, 0.6, tolerance = 0.3)
  expect_match(printed(shifted), "adjusted mean of u.*within sets matched on age")
  expect_refusal(pd_compare(u ~ (age > 0), draw(), adjust = ~age), "overlap")
})
