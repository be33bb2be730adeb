pairs <- seeded_diagram("near_diagonal", 15, seed = 15)
fit <- rst_fit(pairs)
terms <- c("alpha", "theta1", "theta2", "theta3")

test_that("a fit is a plain list that answers to the model generics", {
  expect_identical(unserialize(serialize(fit, NULL)), fit)
  expect_named(coef(fit), terms)
  expect_identical(dimnames(vcov(fit)), list(terms, terms))
  expect_identical(nobs(fit), 15L)
  expect_equal(AIC(fit), 8 - 2 * fit$loglik)
  expect_equal(BIC(fit), 4 * log(15) - 2 * fit$loglik)
  expect_identical(attr(logLik(update(fit, alpha = 1)), "df"), 3L)
  expect_identical(coef(update(fit, k = 2)), coef(rst_fit(pairs, 2)))
  expect_equal(glance(fit), data.frame(k = 3, dimension = 0, df = 4, logLik = fit$loglik,
                                       AIC = AIC(fit), BIC = BIC(fit), nobs = 15))
})

test_that("intervals are Wald's, within alpha's bounds", {
  expect_equal(confint(fit, level = 0.9)[-1, ], confint.default(fit, level = 0.9)[-1, ])
  expect_equal(unname(confint(fit, "alpha", 0.9999)[1, ]), c(0, 3))
  expect_identical(confint(fit, 2:3), confint(fit, c("theta1", "theta2")))
  expect_true(all(is.na(confint(update(fit, alpha = 0))["alpha", ])))
  expect_refusal(confint(fit, "theta4"), "`parm`")
  expect_refusal(confint(fit, level = NaN), "`level`")
})

test_that("tidy() holds the summary's table", {
  table <- tidy(fit, conf.int = TRUE, conf.level = 0.8)
  expect_identical(table$term, terms)
  expect_equal(table$statistic, unname(coef(fit) / sqrt(diag(vcov(fit)))))
  expect_equal(as.matrix(table[2:5]), coef(summary(fit)), ignore_attr = TRUE)
  expect_equal(table$conf.high, unname(confint(fit, level = 0.8)[, 2]))
  expect_named(tidy(fit), c("term", "estimate", "std.error", "statistic", "p.value"))
})

test_that("the prints say how alpha stands", {
  expect_output(print(fit), "RST fit to 15 pairs of H0, with 3 neighbours")
  expect_output(print(update(fit, alpha = 1)), "alpha was fixed")
  expect_output(print(update(fit, alpha = c(0, 0.1))), "upper bound")
  expect_output(print(summary(update(fit, alpha = c(5, 6)))), "lower bound.*AIC")
})

test_that("an edited fit is refused before it is used", {
  edits <- list(k = 2L, k = 50L, k = NA, birth = 1:15, birth = NULL, death = pairs[-1, 2],
                death = c(NaN, pairs[-1, 2]), coefficients = unname(coef(fit)),
                coefficients = coef(fit) * c(-1, 1, 1, 1), vcov = c(vcov(fit)), vcov = -vcov(fit),
                bandwidth = c(0, 1), bandwidth = 1, loglik = "1", dimension = -1, superlevel = NULL)
  for (i in seq_along(edits)) {
    edited <- fit
    edited[[names(edits)[i]]] <- edits[[i]]
    expect_refusal(simulate(edited), "damaged fit")
    expect_refusal(rst_wald(fit, edited), "`y` is a damaged fit")
  }
})
