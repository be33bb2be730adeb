# The paragraph that holds the verdict.
verdict <- function(...) {
  lines <- capture.output(pd_compare(..., permutations = 39, answers = "whether", seed = 1))
  paste(lines[cumsum(lines == "") == 1], collapse = " ")
}

test_that("heavy or uneven losses of rows stand beside the verdict, with their columns", {
  set.seed(1)
  data <- data.frame(g = gl(2, 200, labels = c("a", "b")), u = rnorm(400), v = rnorm(400))
  without <- function(rows) verdict(. ~ g, transform(data, v = replace(v, rows, NA)))
  expect_match(without(151:250), "missing values in v: 50 of 200 rows in a and 50 of 200 rows in b")
  expect_match(without(1:15), "missing values in v: 15 of 200 rows in a\\.")
  expect_no_match(without(200:201), "missing")
})

test_that("a reading of the design that may surprise stands beside the verdict", {
  set.seed(1)
  data <- data.frame(g = gl(2, 40), u = rnorm(80), id = 1:10, w = 1:4)
  expect_match(verdict(u ~ g, data, subject = id), "10 subjects occur .* taken as paired")
  expect_match(verdict(u ~ g, data, weights = w), "not read as counts")
  expect_match(verdict(u ~ g, data, block = id), "spans the groups.*`strata`")
  expect_no_match(verdict(u ~ g, data), "paired|counts|strata")
  small <- pd_compare(split(1:12, gl(4, 3)), permutations = 199, seed = 1)
  expect_match(printed(small), "They differ.*No pair of groups is large enough")
})

test_that("labels that differ only by a space print apart", {
  data <- data.frame(u = sin(1:40), g = c("a", "a "))
  expect_match(printed(pd_compare(u ~ g, data, permutations = 19, block = 1)),
               "Comparison of a (20 rows) and \"a \" (20 rows)", fixed = TRUE)
})
