answers <- function(result) result[c("p.value", "statistics", "aspects", "effect")]

test_that("the three forms give one answer, under their own names", {
  two <- droplevels(iris[51:150, ])
  parts <- split(two[1:2], two$Species)
  pair <- pd_compare(parts[[1]], parts[[2]], 39, seed = 1)
  listed <- pd_compare(parts, permutations = 39, seed = 1)
  formula <- pd_compare(cbind(Sepal.Length, Sepal.Width) ~ Species, iris[51:150, ],
                        permutations = 39, seed = 1)
  dotted <- pd_compare(. ~ Species, two[c(1, 2, 5)], permutations = 39, seed = 1)
  piped <- iris[c(1, 2, 5)] |>
    pd_compare(formula = . ~ Species, subset = Species != "setosa", permutations = 39, seed = 1)
  for (other in list(listed, formula, dotted, piped)) expect_equal(answers(other), answers(pair))
  expect_named(pair$points, c("x", "y"))
  expect_named(formula$diagrams, c("versicolor", "virginica"))
  expect_named(formula$regions,
               c("group", "rule", "at_Sepal.Length", "at_Sepal.Width", "share", "share_rest",
                 "p.adjusted"))
  expect_named(pd_compare(list(1:9, b = 3:12), permutations = 19)$points, c("group 1", "b"))
})

test_that("rows with a missing value or group are left out, and so are levels without rows", {
  set.seed(1)
  clean <- data.frame(u = rnorm(60), g = rep(c("a", "b"), 30))
  messy <- rbind(clean, data.frame(u = c(NA, 5, NA), g = c("a", NA, "c")))
  messy$g <- factor(messy$g, c("unused", "a", "b", "c"))
  result <- pd_compare(u ~ g, messy, permutations = 39, seed = 1)
  expect_equal(answers(result), answers(pd_compare(u ~ g, clean, permutations = 39, seed = 1)))
  expect_match(printed(result), "missing values in u: 1 of 31 rows in a and 1 row with no group")
  expect_refusal(pd_compare(u ~ g, messy[messy$g %in% "a", ]), "2 to 100 groups with data, not 1")
})

test_that("subject, strata, block and weights are found in the data, however they are named", {
  expected <- pd_compare(extra ~ group, sleep, subject = ID, seed = 1)
  id <- sleep$ID
  for (other in list(pd_compare(extra ~ group, sleep, subject = "ID", seed = 1),
                     pd_compare(extra ~ group, sleep, subject = ~ID, seed = 1),
                     pd_compare(. ~ group, sleep, ID, seed = 1),
                     pd_compare(sleep$extra ~ sleep$group, subject = id, seed = 1),
                     pd_compare(sleep$extra[1:10], sleep$extra[11:20], subject = 1:10, seed = 1))) {
    expect_equal(answers(other), answers(expected))
  }
  set.seed(1)
  data <- data.frame(u = rnorm(80), g = gl(2, 40), w = runif(80), b = gl(20, 4))
  by_formula <- pd_compare(. ~ g, data, weights = w, block = b, permutations = 39, seed = 1)
  by_clouds <- pd_compare(data$u[1:40], data$u[41:80], 39, data$b, weights = data$w, seed = 1)
  expect_equal(answers(by_formula), answers(by_clouds))
})

test_that("a list column holds a cloud for each subject", {
  set.seed(1)
  rows <- subject_rows(12, 15)
  rows$g <- rows$subject > 6
  nested <- data.frame(g = 1:12 > 6)
  nested$cloud <- split(rows[1:2], rows$subject)
  expect_equal(answers(pd_compare(cloud ~ g, nested, seed = 1)),
               answers(pd_compare(cbind(u, v) ~ g, rows, subject, seed = 1)))
})

test_that("spatial patterns are compared where all were observed", {
  skip_if_not_installed("spatstat.geom")
  set.seed(1)
  uniform <- function(n, width) spatstat.geom::ppp(runif(n, 0, width), runif(n), c(0, width), 0:1)
  result <- pd_compare(uniform(150, 1), uniform(450, 3), 99)
  expect_gt(result$p.value, 0.05)
  expect_match(printed(result), "The windows differ")
  marked <- uniform(200, 1)
  spatstat.geom::marks(marked) <- factor(ifelse(marked$x < 0.4, "west", "east"))
  expect_equal(as.list(pd_compare(marked, permutations = 99)$regions[c("group", "rule")]),
               list(group = "west", rule = "x <= 0.4"))
  plots <- spatstat.geom::hyperframe(cells = replicate(8, uniform(30, 1), FALSE), g = gl(2, 4))
  expect_match(printed(pd_compare(cells ~ g, plots)), "all 35 splits, moving 8 whole subjects")
})

test_that("the geometry of an sf object is a response", {
  skip_if_not_installed("sf")
  set.seed(1)
  table <- data.frame(x = rnorm(80, rep(c(0, 2), 40)), y = rnorm(80), type = c("a", "b"),
                      note = "n")
  map <- sf::st_as_sf(table, coords = 1:2, crs = 27700)
  result <- pd_compare(geometry ~ type, map, permutations = 99, seed = 1)
  expect_equal(differing(result), "position")
  expect_equal(answers(pd_compare(. ~ type, map, permutations = 99, seed = 1)), answers(result))
})

test_that("bad forms are refused with the way out", {
  expect_snapshot(error = TRUE, {
    pd_compare(len ~ supp + dose, ToothGrowth)
    pd_compare(len + dose ~ supp, ToothGrowth)
    pd_compare(cbind(len, as.character(supp)) ~ dose, ToothGrowth)
    pd_compare(len ~ supp, ToothGrowth, subject = 1:3)
    pd_compare(extra ~ group, sleep, subject = ID, block = 2)
    pd_compare(list(1:9, 2:12), 99)
    pd_compare(list(1:9))
    pd_compare(1:9, 2:10, subject = c(NA, 1:8))
  })
  expect_refusal(pd_compare(len ~ suppp, ToothGrowth), "suppp")
  expect_refusal(pd_compare(. ~ ToothGrowth$supp), "needs a data frame")
  expect_refusal(pd_compare(len ~ supp, 3), "`data` must be")
})

test_that("patterns on a transect are compared along it", {
  skip_if_not_installed("spatstat.geom")
  withr::local_pdf(NULL)
  set.seed(1)
  along <- list(x = runif(60), y = runif(60)^4)
  patterns <- lapply(along, spatstat.geom::ppp, y = rep(0.5, 60), window = spatstat.geom::owin())
  result <- pd_compare(patterns, permutations = 99, seed = 1)
  expect_equal(result$statistics, pd_compare(along, permutations = 99, seed = 1)$statistics)
  expect_no_warning(use_result(result))
})

test_that("the design of a multitype pattern is in the order of its points", {
  skip_if_not_installed("spatstat.geom")
  set.seed(1)
  type <- factor(sample(c("a", "b"), 120, TRUE))
  pattern <- spatstat.geom::ppp(runif(120), runif(120), marks = type)
  parts <- lapply(split(seq_len(120), type), function(rows) spatstat.geom::unmark(pattern[rows]))
  designs <- list(strata = pattern$x > 0.5, subject = paste(type, sample(8, 120, TRUE)),
                  weights = 1 + pattern$y, block = ceiling(9 * pattern$x))
  for (arg in names(designs)) {
    run <- function(x, values) {
      do.call(pd_compare, c(list(x, permutations = 39, seed = 1), setNames(list(values), arg)))
    }
    whole <- run(pattern, designs[[arg]])
    expect_equal(answers(whole), answers(run(parts, split(designs[[arg]], type))), label = arg)
  }
  expect_equal(as.list(augment(whole)[c("x", "y", ".group")]),
               list(x = pattern$x, y = pattern$y, .group = type))
})

test_that("data that are no table of measurements are refused with the cause", {
  set.seed(1)
  data <- data.frame(g = gl(2, 20), u = rnorm(40), v = runif(40))
  expect_refusal(pd_compare(dist(u) ~ g, data), "pd_group_test")
  expect_refusal(pd_compare(dist(data$u), dist(data$v)), "pd_group_test")
  expect_refusal(pd_compare(. ~ g, cbind(data, e = NA)), "`e`.*all missing")
  expect_refusal(pd_compare(. ~ g, cbind(data, e = c("1.5", "n/a"))), "Row 2 holds \"n/a\"")
  expect_refusal(pd_compare(t(normal_cloud(30)), t(normal_cloud(40))), "transpose")
  expect_refusal(pd_compare(cbind(1, 2)[rep(1, 9), ], cbind(1, 2)), "rows are identical")
  expect_refusal(pd_compare(factor(1:201), factor(1:201)), "201 levels")
  expect_refusal(pd_compare(data["g"], data.frame(g = 1:9)), "same type")
  expect_refusal(pd_compare(. ~ g, cbind(data, f = gl(4, 10)), bandwidth = 1), "`f` is a category")
})

test_that("censored times, sparse matrices and unlike units are refused with the way out", {
  for (package in c("survival", "Matrix", "units")) skip_if_not_installed(package)
  data <- data.frame(g = gl(2, 20), u = 1:40)
  expect_refusal(pd_compare(survival::Surv(u, u > 5) ~ g, data), "survdiff")
  sparse <- Matrix::Matrix(diag(9), sparse = TRUE)
  expect_refusal(pd_compare(sparse, sparse), "as.matrix")
  length_in <- function(unit) units::as_units(data$u, unit)
  expect_refusal(pd_compare(length_in("m"), length_in("km")), "same units")
  expect_refusal(pd_compare(u ~ g, data, weights = length_in("m")), "`weights` has units")
  expect_equal(overall_p(length_in("m"), length_in("m")), 1)
})
