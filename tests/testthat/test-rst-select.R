test_that("the fit with the least criterion is returned", {
  pairs <- seeded_diagram("uniform", 80)
  fits <- lapply(1:5, rst_fit, x = pairs, alpha = c(0, 2))
  for (criterion in c("AIC", "BIC")) {
    values <- vapply(fits, match.fun(criterion), 0)
    best <- rst_select(pairs, criterion = criterion, alpha = c(0, 2))
    expect_equal(best$selection[[criterion]], values)
    expect_identical(coef(best), coef(fits[[which.min(values)]]))
    expect_identical(coef(update(best)), coef(best))
    expect_output(print(best), paste("has the least", criterion))
  }
})

test_that("a k with no fit is listed with its reason", {
  pairs <- seeded_diagram("uniform", 5)
  best <- rst_select(pairs, k = c(5, 1, 1))
  expect_identical(best$selection$reason, c(NA, rst_reasons[["too_few"]]))
  expect_identical(best$k, 1L)
  expect_error(rst_select(cbind(birth = 0, death = 1:9)), "one line", class = "pdcompare_no_fit")
  expect_refusal(rst_select(pairs, k = c(1, NA)), "`k`")
  expect_refusal(rst_select(pairs, criterion = "DIC"), "`criterion`")
  expect_refusal(rst_select(pairs, alpah = 1), "alpah")
})
