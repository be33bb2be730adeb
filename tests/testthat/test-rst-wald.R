test_that("the z-tests are two-sided, with Bonferroni's level", {
  z <- rbind(c(2.39, -2.40, 0), c(NA, 5, -1))
  tests <- rst_z_tests(3 * z, matrix(9, 2, 3))
  expect_equal(tests$z, z)
  expect_equal(tests$p.value, pchisq(z^2, 1, lower.tail = FALSE))
  expect_identical(tests$significant, rbind(c(FALSE, TRUE, FALSE), c(NA, TRUE, FALSE)))
  expect_identical(dim(rst_z_tests(z[0, ], z[0, ])$significant), c(0L, 3L))
})

test_that("rst_wald() counts the thetas that differ", {
  x <- rst_fit(seeded_diagram("uniform", 200))
  y <- rst_fit(5 * seeded_diagram("uniform", 200, seed = 2))
  wald <- rst_wald(x, y)
  z <- unname((coef(x) - coef(y)) / sqrt(diag(vcov(x) + vcov(y))))[-1]
  expect_equal(tidy(wald)$statistic, z)
  expect_identical(wald$differences, sum(abs(z) > qnorm(1 - 0.05 / 6)))
  expect_gt(wald$differences, 0)
  expect_equal(wald$p.value, 3 * min(as.data.frame(wald)$p.value))
  expect_identical(rst_wald(y, x)$p.value, wald$p.value)
  expect_identical(rst_wald(x, x)[c("differences", "p.value")], list(differences = 0L, p.value = 1))
  expect_output(print(wald), "differences: [1-3] of 3.*pd_compare")
})

test_that("fits of different models are refused", {
  pairs <- seeded_diagram("uniform", 20)
  x <- rst_fit(pairs)
  expect_refusal(rst_wald(x, update(x, k = 2)), "same k")
  expect_refusal(rst_wald(x, rst_fit(-pairs)), "same superlevel")
  expect_refusal(rst_wald(pairs, x), "`x` must be a fit")
  expect_refusal(rst_wald(x, x, level = 0), "`level`")
})
