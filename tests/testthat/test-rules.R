expect_true_rules <- function(result, data, group, pattern, ...) {
  expect_match(result$regions$rule[1], pattern)
  expect_true(rules_hold(result, data, group, ...))
  expect_match(printed(result), gsub("\\s+", " ", result$regions$rule[1]), fixed = TRUE)
}

test_that("a rule gives its shares on the user's data, whatever the column's name and kind", {
  set.seed(1)
  g <- rep(c("a", "b"), 80)
  x <- rnorm(160, 2 * (g == "a"))
  odd <- c("it's \"low\"", "back\\slash", "NA", "two  spaces")
  columns <- list(x, x > 1, x < 1, cut(x, 4, odd), cut(x, 4, odd, ordered_result = TRUE),
                  factor(x > 1), rpois(160, exp(x / 2)), x * 1e-12, x / 7 + 1e9, -exp(x) * 1e20)
  names <- c("a b", "if", "2", "a`b", "TRUE", "x$y", "c", "log(x)", "a\\b", ".group2")
  for (j in seq_along(columns)) {
    data <- setNames(data.frame(columns[[j]], rnorm(160), g), c(names[j], "noise", "g"))
    result <- pd_compare(. ~ g, data, permutations = 39, answers = "where")
    expect_true_rules(result, data, g, ".")
    expect_true(names[j] %in% all.vars(str2lang(result$regions$rule[1])))
  }
})

test_that("a rule on a term of the formula is written with that term", {
  set.seed(1)
  data <- data.frame(g = gl(2, 1, 160), z = runif(160, 1, 2))
  data$y <- rlnorm(160, 2 * (data$g == 1))
  run <- function(formula) pd_compare(formula, data, permutations = 39, answers = "where")
  expect_true_rules(run(log(y) ~ g), data, data$g, "^log\\(y\\)")
  expect_true_rules(run(cbind(y - z, z) ~ g), data, data$g, "^\\(y - z\\)")
  expect_true_rules(run(cbind(y > 3, z) ~ g), data, data$g, "\\(y > 3\\)")
  expect_true_rules(run(-y ~ g), data, data$g, "-y")
})

test_that("shares are by the user's weights, with or without strata", {
  set.seed(1)
  data <- data.frame(g = gl(3, 1, 240), w = runif(240), site = gl(2, 120))
  data$u <- rnorm(240, 2 * (data$g == 1) + (data$site == 1))
  for (strata in list(NULL, data$site)) {
    result <- pd_compare(u ~ g, data, strata = strata, weights = w, permutations = 39, block = 1)
    expect_true_rules(result, data, data$g, "^u", weights = data$w)
    expect_identical("adjusted" %in% names(result$regions), !is.null(strata))
  }
})

test_that("groups that only a combination separates get a cut on it", {
  set.seed(1)
  data <- data.frame(g = gl(2, 1, 200), size = runif(200, 10, 50))
  data$width <- 0.4 * data$size + rnorm(200, data$g == 1, 0.2)
  result <- pd_compare(. ~ g, data, permutations = 39, answers = "where")
  expect_true_rules(result, data, data$g, "- [0-9.]+ \\* (size|width)")
  expect_gt(result$regions$share[1] - result$regions$share_rest[1], 0.9)
})

test_that("a cluster on a map is a disc", {
  skip_if_not_installed("spatstat.geom")
  set.seed(1)
  map <- data.frame(x = runif(900, -900, 100), y = runif(900, 5000, 6000))
  type <- factor((map$x + 400)^2 + (map$y - 5500)^2 < 300^2)
  pattern <- spatstat.geom::ppp(map$x, map$y, c(-900, 100), c(5000, 6000), marks = type)
  result <- pd_compare(pattern, permutations = 39, answers = "where")
  expect_true_rules(result, map, type, "^\\(x \\+ [0-9]+\\)\\^2 \\+ \\(y - [0-9]+\\)\\^2 <=")
})

test_that("cuts divide the values, and survive being printed", {
  expect_property(function() {
    x <- round(rexp(sample(c(2, 9, 300), 1)), sample(0:9, 1)) * 10^sample(-20:20, 1)
    cuts <- round_cuts(x)
    below <- vapply(cuts, function(cut) sum(x <= cut), 0)
    all(diff(c(0, below, length(x))) > 0, (length(cuts) > 0) == (var(x) > 0),
        vapply(cuts, function(cut) eval(str2lang(call_text(cut))) == cut, NA))
  }, cases = 200)
})

test_that("values just above round numbers are still divided", {
  x <- rep(c(3 * 0.1, 0.4), each = 20)
  expect_equal(round_cuts(x), 0.35)
  expect_equal(pd_compare(x[1:20], x[21:40], 39, seed = 1)$regions$share, 1)
})

test_that("a rule on a table in the formula indexes it, unless the columns are the data's own", {
  set.seed(1)
  data <- data.frame(g = gl(2, 1, 160), x = runif(160))
  data$u <- rlnorm(160, 2 * (data$g == 1))
  data$m <- cbind(data$x, data$u)
  run <- function(formula, table = data) {
    pd_compare(formula, table, permutations = 39, answers = "where")
  }
  expect_true_rules(run(scale(u) ~ g), data, data$g, "^scale\\(u\\)\\[, 1\\]")
  expect_true_rules(run(log(cbind(x, u)) ~ g), data, data$g, "^log.*\\[, \"u\"\\]")
  for (result in list(run(m ~ g), run(cbind(m, sqrt(x)) ~ g), run(. ~ g, data[c("g", "m")]))) {
    expect_true_rules(result, data, data$g, "^m\\[, 2\\]")
  }
  expect_true_rules(run(data[c("x", "u")] ~ g), data, data$g, "^u ")
  table <- as.matrix(data[c("x", "u")])
  expect_true_rules(run(table ~ data$g, NULL), data, data$g, "^u ")
})
