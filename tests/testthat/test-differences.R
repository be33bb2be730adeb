first_difference <- function(values, design) {
  mean_difference(matrix(values)[order(design$unit), , drop = FALSE], design_of_units(design),
                  match(1L, design$level))
}

test_that("the two standard errors are Welch's and Student's", {
  expect_property(function() {
    group <- sample(rep(1:2, sample(2:20, 2)))
    x <- rexp(length(group)) * group
    tests <- lapply(c(FALSE, TRUE), function(equal) t.test(x ~ group, var.equal = equal))
    found <- first_difference(x, new_design(group))
    one_sided <- vapply(tests, function(t) pt(t$statistic, t$parameter, lower.tail = FALSE), 0)
    all.equal(c(found$estimate, found$se, found$df, exp(difference_log_p(found))),
              unname(c(-diff(tests[[1]]$estimate), vapply(tests, `[[`, 0, "stderr"),
                       vapply(tests, `[[`, 0, "parameter"), max(one_sided))))
  })
})

test_that("for pairs the interval is that of the paired t-test", {
  expect_property(function() {
    pairs <- sample(2:20, 1)
    x <- rnorm(2 * pairs, 3 * rnorm(pairs))
    found <- first_difference(x, new_design(rep(1:2, each = pairs), NULL, rep(1:pairs, 2)))
    all.equal(found$estimate + c(-1, 1) * difference_margin(found, 0.025),
              c(t.test(x[1:pairs], x[-(1:pairs)], paired = TRUE)$conf.int))
  })
})

test_that("with strata and weights the estimate and its sandwich are those of least squares", {
  expect_property(function() {
    group <- sample(rep_len(1:3, 45))
    stratum <- sample(rep_len(1:3, 45))
    x <- rnorm(45, stratum)
    weights <- runif(45)
    design <- new_design(group, NULL, stratum, weights)
    fit <- lm(x ~ I(group == 1) + factor(stratum), weights = weights)
    model <- model.matrix(fit)
    influence <- solve(crossprod(model, weights * model), t(weights * model))[2, ]
    found <- first_difference(x, design)
    all.equal(c(found$estimate, found$se[1]),
              c(coef(fit)[[2]], sqrt(sum((influence * resid(fit))^2 / (1 - hatvalues(fit))))))
  })
})
