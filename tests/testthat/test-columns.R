test_that("the columns that carry a difference are named, with what they differ by", {
  set.seed(1)
  x <- normal_cloud(300, 12)
  y <- normal_cloud(300, 12)
  y[, 2] <- y[, 2] + 0.6
  y[, 5] <- 1.6 * y[, 5]
  y[, 9] <- 0.6 * y[, 8] + 0.8 * y[, 9]
  result <- pd_compare(x, y, 199)
  found <- result$columns[result$columns$p.adjusted <= 0.05, ]
  found <- found[order(found$column), ]
  expect_equal(found$column, c("x2", "x5", "x8", "x9"))
  expect_equal(found$by, c("mean", "variance", "correlation", "correlation"))
  expect_equal(differing(result)[1:2], c("position", "spread"))
  expect_equal(sum(startsWith(names(result$regions), "at_")), 12)
})

test_that("a column names the higher group, by the wider of Welch's and Student's intervals", {
  expect_property(function() {
    x <- rnorm(sample(3:30, 1), 0, rexp(1))
    y <- rnorm(sample(3:30, 1), 0, rexp(1))
    found <- pd_compare(x, y, 19, block = 1, answers = "how")$columns
    sign <- if (found$group == "x") 1 else -1
    ends <- range(vapply(c(TRUE, FALSE), function(equal) {
      c(t.test(sign * x, sign * y, var.equal = equal)$conf.int)
    }, c(0, 0)))
    all.equal(c(found$estimate, found$conf.low, found$conf.high), c(abs(mean(x) - mean(y)), ends))
  }, cases = 15)
})

test_that("the printed differences are in the data's units, significant or not", {
  expect_match(printed(pd_compare(extra ~ group, sleep, subject = ID, seed = 1)),
               "is higher in group 2 than in group 1 by 1.58 (95% interval 0.7 to 2.46)",
               fixed = TRUE)
  expect_match(printed(pd_compare(extra ~ group, sleep, block = 1, seed = 1)),
               "no evidence.*extra, group 2 less group 1, is 1.6 \\(95% interval -0.2 to 3.4\\)")
})

test_that("a category differs by the share of a level, and each group has its own figures", {
  set.seed(1)
  data <- data.frame(g = gl(2, 150, labels = c("a", "b")), u = rnorm(300),
                     f = factor(c(sample(c("p", "q", "r"), 150, TRUE),
                                  sample(c("p", "q", "r"), 150, TRUE, c(1, 1, 6)))),
                     l = runif(300) < rep(c(0.7, 0.2), each = 150))
  result <- pd_compare(. ~ g, data, permutations = 99)
  found <- result$columns[match(c("f", "l"), result$columns$column), ]
  expect_equal(as.list(found[c("by", "level", "group")]),
               list(by = c("share", "share"), level = c("r", "TRUE"), group = c("b", "a")))
  by_group <- function(x, f = mean) unname(c(tapply(x, data$g, f)))
  expect_equal(found$estimate, c(diff(by_group(data$f == "r")), -diff(by_group(data$l))))
  figures <- tidy(result, "groups")
  expect_equal(figures$mean, c(by_group(data$u), prop.table(table(data$g, data$f), 1),
                               by_group(data$l)))
  expect_equal(figures$sd[1:2], by_group(data$u, sd))
})

test_that("a shift in a small group is not called variance, and blames no other column", {
  set.seed(1)
  found <- replicate(25, simplify = FALSE, {
    small <- normal_cloud(10, 3) + rep(c(3, 0, 0), each = 10)
    columns <- pd_compare(small, normal_cloud(100, 3), 99, block = 1, answers = "how")$columns
    columns$by[order(columns$column)]
  })
  expect_equal(unique(vapply(found, `[`, "", 1)), "mean")
  expect_level(vapply(found, function(by) all(is.na(by[-1])), NA), 0.05)
})

test_that("a group that shares no stratum with another has no estimate", {
  set.seed(1)
  data <- data.frame(u = rnorm(60, rep(c(0, 2, 9), each = 20)), g = gl(3, 20),
                     site = rep(1:2, c(40, 20)))
  apart <- pd_compare(u ~ g, data, strata = g, block = 1)
  expect_true(all(is.na(apart$columns[c("group", "estimate", "conf.low", "p.adjusted")])))
  partly <- pd_compare(u ~ g, data, strata = site, block = 1, permutations = 99)
  expect_equal(partly$columns$group, "2")
  expect_equal(partly$columns$estimate, mean(data$u[21:40]) - mean(data$u[1:20]))
  expect_identical(is.na(partly$pairs$p.adjusted), c(FALSE, TRUE, TRUE))
})
