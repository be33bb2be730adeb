outcome <- function(..., answers = "whether") {
  pd_compare(..., permutations = 39, answers = answers, seed = 1)[c("statistics", "points")]
}

litters <- function() {
  set.seed(1)
  data.frame(u = rnorm(96), g = sample(gl(2, 48)), a = sample(3, 96, TRUE), b = sample(2, 96, TRUE))
}

test_that("`subset` comes before the checks, and keeps its repeats", {
  data <- litters()
  rows <- c(sample(96, 60), 1:10, 1:10)
  expect_equal(outcome(u ~ g, data, subset = rows), outcome(u ~ g, data[rows, ]))
  expect_equal(outcome(u ~ g, data, subset = -(1:9)), outcome(u ~ g, data[-(1:9), ]))
  data$u[1] <- Inf
  data$w <- c(1, -1, rep(1, 94))
  expect_equal(outcome(u ~ g, data, weights = w, subset = is.finite(u) & w > 0),
               outcome(u ~ g, data[-(1:2), ]))
  expect_refusal(pd_compare(u ~ g, data, subset = a > 9), "chooses no row")
})

test_that("labels are crossed, and never added or divided", {
  data <- litters()
  crossed <- outcome(u ~ g, data, strata = paste(a, b))
  expect_equal(outcome(u ~ g, data, strata = a + b), crossed)
  expect_equal(outcome(u ~ g, data, strata = ~ a + b), crossed)
  expect_equal(outcome(u ~ g, data, strata = a:b), crossed)
  expect_equal(outcome(u ~ g, data, strata = a / b), crossed)
  expect_equal(outcome(u ~ g, data, subject = a:b), outcome(u ~ g, data, subject = paste(a, b)))
  expect_refusal(pd_compare(u ~ g, data, subject = a / b), "one level of units")
  expect_refusal(pd_compare(u ~ (a + b), data), "one grouping variable")
  expect_refusal(pd_compare(u ~ a * b, data), "one grouping variable")
})

test_that("a measured predictor and too many groups are refused", {
  expect_refusal(pd_compare(mpg ~ wt, mtcars), "measurement and not a grouping.*cut")
  many <- data.frame(u = sin(1:2e5), g = factor(1:1e5))
  expect_error(pd_compare(u ~ g, many), "100,000", class = "pdcompare_limit_error")
})

test_that("values that SPSS declares missing are missing, in any role", {
  skip_if_not_installed("haven")
  data <- litters()
  data$g <- as.numeric(data$g)
  coded <- data
  coded[cbind(1:3, 1:3)] <- 99
  coded[] <- lapply(coded, haven::labelled_spss, na_values = 99)
  expect_equal(outcome(u ~ g, coded, strata = a), outcome(u ~ g, data[-(1:3), ], strata = a))
  expect_equal(outcome(u ~ g, coded, strata = a + b),
               outcome(u ~ g, data[-(1:3), ], strata = a + b))
  expect_equal(outcome(u ~ g, coded, adjust = ~a), outcome(u ~ g, data[-(1:3), ], adjust = ~a))
})
