matched <- function(covariates, group, strata = NULL, unit = NULL) {
  matched_strata(as.data.frame(covariates), as.integer(group), strata, unit, NULL)
}

# The normal approximation to the permutation test of the first group's sum within sets.
stratified_p_value <- function(y, group, sets) {
  residuals <- y - ave(y, sets)
  size <- tabulate(sets)
  share <- tabulate(sets[group == 1], max(sets)) / size
  variance <- sum(share * (1 - share) * size / pmax(size - 1, 1) * rowsum(residuals^2, sets))
  2 * pnorm(-abs(sum(residuals[group == 1])) / sqrt(variance))
}

confounded_study <- function(n) {
  study <- data.frame(u = rnorm(n), v = rexp(n), site = sample(letters[1:3], n, TRUE))
  study$group <- 1L + rbinom(n, 1, plogis(study$u^2 - 2 + study$v))
  study$y <- study$u^2 + sqrt(study$v) + rnorm(n)
  study
}

test_that("matching removes curved confounding and keeps power", {
  withr::local_seed(1)
  for (columns in list("u", c("u", "v"))) {
    rates <- rowMeans(replicate(100, {
      study <- confounded_study(400)
      if (length(columns) == 1L) study$y <- study$y - sqrt(study$v)
      sets <- matched(study[columns], study$group)
      with(study, c(crude = stratified_p_value(y, group, rep(1L, 400)),
                    null = stratified_p_value(y, group, sets),
                    shifted = stratified_p_value(y + 0.8 * group, group, sets))) <= 0.05
    }))
    expect_gt(rates[["crude"]], 0.95)
    expect_lte(rates[["null"]], qbinom(0.995, 100, 0.05) / 100)
    expect_gt(rates[["shifted"]], 0.9)
  }
})

test_that("the sets depend on neither the order of the rows nor the numbering of the groups", {
  withr::local_seed(2)
  study <- transform(confounded_study(600), v = round(v, 1))
  three <- ifelse(study$group == 2L & runif(600) < 0.5, 3L, study$group)
  shuffled <- sample(600)
  for (columns in list("u", "v", c("u", "v"), c("u", "v", "site"))) {
    for (group in list(study$group, three)) {
      sets <- matched(study[columns], group)
      again <- matched(study[shuffled, columns], max(group) + 1L - group[shuffled])
      expect_identical(as_codes(again), as_codes(sets[shuffled]))
    }
  }
})

test_that("a set stays within a stratum, and holds whole units and equal covariates", {
  withr::local_seed(3)
  study <- transform(confounded_study(200), u = round(u, 1), v = round(v))
  strata <- sample(3L, 200, TRUE)
  unit <- rep(1:200, sample(3, 200, TRUE))
  sets <- matched(study[unit, c("u", "v")], study$group[unit], strata[unit], unit)
  is_constant_by <- function(x, by) all(tapply(x, by, function(x) all(x == x[1])))
  expect_true(is_constant_by(strata[unit], sets))
  expect_true(is_constant_by(sets, unit))
  expect_true(is_constant_by(sets, paste(study$u, study$v, strata)[unit]))
  expect_gt(max(sets), 20)
})

test_that("covariates with few values are matched exactly, and constant ones change nothing", {
  withr::local_seed(4)
  study <- confounded_study(400)
  expect_identical(as_codes(matched(study["site"], study$group)), as_codes(study$site))
  sets <- matched(study[c("u", "site")], study$group)
  expect_identical(pair_codes(sets, as_codes(study$site)), as_codes(sets))
  expect_identical(matched(list(one = rep(1, 400)), study$group), rep(1L, 400))
})

test_that("the propensity model agrees with glm() where the penalty is slight", {
  withr::local_seed(5)
  terms <- matrix(rnorm(2e4), ncol = 2)
  cell <- sample(4L, 1e4, TRUE)
  successes <- rbinom(1e4, 3, plogis(cell - 2 + terms %*% c(1, -0.5)))
  fit <- glm(cbind(successes, 3 - successes) ~ terms + factor(cell), family = binomial)
  expect_equal(ridge_logistic(terms, successes, rep(3, 1e4), cell), unname(coef(fit)[2:3]),
               tolerance = 1e-3)
})

test_that("groups that do not overlap are refused", {
  withr::local_seed(6)
  for (n in c(12, 40, 1000)) {
    u <- sort(rnorm(n))
    halves <- rep(1:2, each = n / 2)
    expect_error(matched(u, halves), class = "pdcompare_overlap_error")
    expect_error(matched(letters[halves], halves), class = "pdcompare_overlap_error")
    expect_error(matched(u, c(rep(1:2, n / 4), rep(3, n / 2))), class = "pdcompare_overlap_error")
  }
  v <- rnorm(1000)
  expect_error(matched(cbind(u, v), 1 + (u + v > 0)), class = "pdcompare_overlap_error")
  # Pairs cannot be matched any further, so a covariate that differs within them stays unbalanced.
  expect_error(matched(v + 2 * halves, halves, rep(1:500, 2)), "still differs")
})

test_that("covariates are read from a formula or a data frame", {
  data <- data.frame(age = c(30, NA, 50, 60), sex = c("f", "m", "f", NA), id = 1:4,
                     day = as.Date("2020-01-01") + 0:3)
  read <- function(adjust) read_adjust(adjust, data, 4L, NULL)
  expect_null(read(NULL))
  expect_identical(read(~ age * sex), data[1:2])
  expect_identical(read(data[1:2]), data[1:2])
  expect_named(read(~ . - id), c("age", "sex", "day"))
  expect_identical(read(~ day)$day, as.double(data$day))
  expect_length(read(~ poly(id, 2)), 2L)
  for (bad in list(age ~ sex, "age", ~ 1, ~ absent, data[1:3, ], data.frame(a = rep(NA, 4)),
                   data.frame(a = I(as.list(1:4))), data.frame(a = 1:4 + 0i))) {
    expect_error(read(bad), "adjust", class = "pdcompare_error")
  }
  expect_error(matched(as.character(1:200), rep(1:2, 100)), "at most", class = "pdcompare_error")
})
