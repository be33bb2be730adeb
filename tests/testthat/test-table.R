small_table <- function(...) simulate_table(n = c(100, 200), replicates = 12, seed = 1, ...)

test_that("a replicate is what the single functions give on its stream", {
  table <- simulate_table(4, 300, replicates = 3, seed = 9)
  shapes <- paper_shapes[c("distinct", "wide_distinct")]
  expected <- apply(random_streams(3, row_seed(9, 4, 300)), 2, function(stream) {
    diagrams <- with_stream(stream, lapply(shapes, function(s) {
      kde_diagram(do.call(sample_circles, c(n = 300, s)), 0.1, 0.05)
    }))
    c(pd_distance(diagrams[[1]], diagrams[[2]], "bottleneck"),
      pd_distance(diagrams[[1]], diagrams[[2]])^2,
      rst_wald(rst_fit(diagrams[[1]]), rst_fit(diagrams[[2]]))$differences)
  })
  replicates <- attr(table, "replicates")
  expect_equal(unname(t(replicates[c("bottleneck", "wasserstein", "differences")])),
               unname(expected))
  expect_equal(table$wasserstein_q3, unname(quantile(expected[2, ], 0.75)))
  expect_equal(table$ratio_max, max(expected[1, ]) / max(expected[2, ]))
  expect_equal(table$rst_2, mean(expected[3, ] == 2))
})

test_that("the table has the paper's columns and figures", {
  table <- simulate_table(c(2, 6), 500, replicates = 100, seed = 1)
  printed <- paper_tables[paper_tables$example %in% c(2, 6) & paper_tables$n == 500, 1:19]
  expect_named(table, c(names(printed), "failed"))
  quartiles <- grep("_q[13]", names(table))
  expect_lt(max(abs(table[quartiles] / printed[quartiles] - 1)), 0.15)
  expect_equal(reproduced_tables[1:3], paper_tables[1:3], ignore_attr = TRUE)
})

test_that("a row depends on the seed alone, and the caller's state is kept", {
  withr::local_seed(1, .rng_kind = "Wichmann-Hill")
  state <- .Random.seed
  both <- with_threads(1, small_table(1:2))
  expect_identical(.Random.seed, state)
  expect_identical(with_threads(2, small_table(1:2)), both)
  expect_equal(simulate_table(2, 200, 12, seed = 1), both[4, ], ignore_attr = TRUE)
  expect_false(identical(simulate_table(2, 200, 12, seed = 2)$bottleneck_q1, both$bottleneck_q1[4]))
  rm(".Random.seed", envir = globalenv())
  small_table(1)
  expect_false(exists(".Random.seed", globalenv()))
  expect_equal(RNGkind()[1], "Wichmann-Hill")
})

test_that("a user's own study takes its settings, and counts failed fits", {
  own <- list(`1` = list(sample_circles, sample_circles))
  expect_equal(small_table(own)[-(1:2)], small_table(1)[-(1:2)])
  holes <- small_table(list(`a | *b*` = list(normal_cloud, normal_cloud)), bandwidth = 0.25,
                       dimension = 1, k = 2, limits = c(-4, 4))
  replicates <- attr(holes, "replicates")
  expect_equal(share_columns(holes), paste0("rst_", 0:2))
  expect_gt(sum(holes$failed), 0)
  expect_equal(sum(holes$failed), sum(replicates$failure %in% rst_reasons))
  expect_false(anyNA(replicates$bottleneck))
  expect_output(print(holes), "a | *b*", fixed = TRUE)
  skip_if_not_installed("knitr")
  expect_match(knitr::knit_print(holes), "a \\| \\*b\\*", fixed = TRUE)
})

test_that("the rule of section 3.3 replaces the z-test only where differences are not normal", {
  difference <- cbind(qnorm(ppoints(400), 10), 10 + qexp(ppoints(400)))
  variance <- matrix(1, 400, 2)
  expect_equal(count_differences(difference, variance, "z"), rep(2, 400))
  expect_equal(count_differences(difference, variance, "ks"), rep(1:2, c(391, 9)))
  expect_equal(empirical_p_values(qnorm(ppoints(999)))[25], 0.05, tolerance = 0.05)
  expect_output(print(small_table(1, p_value = "ks")), "section\\s+3.3")
})

test_that("tables print like the appendix and plot, whole or cut", {
  withr::local_pdf(NULL)
  table <- small_table(c(1, 7))
  expect_output(print(table), "Table A.4, example 7.*Bottleneck.*IQR.*squared")
  expect_lte(max(nchar(capture.output(print(table)))), 80)
  expect_output(print(table[c("n", "rst_0")]), "rst_0")
  expect_false(any(grepl("Each row has", capture.output(print(rbind(table, table))))))
  expect_identical(plot(table), table)
  expect_invisible(plot(table[1, ]))
  expect_refusal(plot(table[1:3]), "columns")
})

test_that("bad studies are refused by name", {
  expect_refusal(simulate_table(8), "example")
  expect_refusal(simulate_table(list(list(rnorm, rnorm))), "own name")
  expect_refusal(simulate_table(list(a = list(rnorm, function(n) stop("oops")))), "a.*2.*failed")
  expect_refusal(simulate_table(list(a = list(rnorm, function(n) letters))), "numeric")
  expect_refusal(simulate_table(n = c(100, NA)), "`n`")
  expect_refusal(simulate_table(replicates = 1e6), "fewer")
  expect_refusal(simulate_table(dimension = 2), "dimension")
  expect_refusal(simulate_table(k = 0), "`k`")
  expect_refusal(simulate_table(bandwidth = 1e-5), "limit")
  expect_refusal(simulate_table(bandwith = 1), "bandwith")
})
