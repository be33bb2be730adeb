test_that("a planted cluster is a peak, and a larger one a region too, in the data's units", {
  set.seed(1)
  units <- function(x) data.frame(a = 100 * x[, 1], b = 5 + x[, 2] / 10)
  for (rows in c(32, 64)) {
    planted <- rbind(normal_cloud(400 - rows), normal_cloud(rows) / 12 + 0.8)
    clouds <- list(case = units(planted), control = units(normal_cloud(400)))
    result <- pd_compare(clouds, permutations = 199, block = 1)
    lacking <- result$features[!result$features$in_rest & result$features$group == "case", ]
    expect_equal(lacking$kind, "peak")
    expect_equal(lacking$at_a, 80, tolerance = 0.1)
  }
  region <- result$regions
  expect_equal(region$group, "case")
  expect_equal(c(region$at_a, region$at_b), c(80, 5.08), tolerance = 0.1)
  expect_equal(region$share - region$share_rest, 0.16, tolerance = 0.3)
  expect_equal(mean(augment(result)$.region[1:400] %in% 1), region$share)
})

test_that("a ring that a disc lacks is placed at its centre, and one that both have is shared", {
  set.seed(1)
  result <- pd_compare(ring_cloud(600) + 3, 1.4 * disc_cloud(600) + 3, 199)
  ring <- result$features[result$features$kind == "ring", ]
  expect_equal(as.list(ring[c("group", "in_rest")]), list(group = "x", in_rest = FALSE))
  expect_lt(max(abs(c(ring$at_x, ring$at_y) - 3)), 0.15)
  # Here the second ring is too faint to be significant by itself.
  faint <- pd_compare(ring_cloud(2000), ring_cloud(70, 0.25), 199)
  expect_lte(faint$p.value, 0.05)
  expect_equal(faint$features[faint$features$kind == "ring", c("group", "in_rest")],
               data.frame(group = "x", in_rest = TRUE), ignore_attr = TRUE)
})

test_that("a hollow ball has a void, and two modes are two peaks", {
  set.seed(1)
  ball <- function(n, hole) {
    x <- normal_cloud(n, 3)
    x / sqrt(rowSums(x^2)) * runif(n, hole^3, 1)^(1 / 3)
  }
  features <- pd_compare(ball(2500, 0.8), ball(2500, 0), 39)$features
  void <- features[features$kind == "void", ]
  expect_equal(as.list(void[c("group", "in_rest")]), list(group = "x", in_rest = FALSE))
  expect_lt(max(abs(place_matrix(void))), 0.2)
  modes <- pd_compare(rnorm(400, c(0, 6)), rnorm(400), 99)$features
  modes <- modes[order(modes$group, modes$at_x), ]
  expect_equal(modes$at_x, c(0, 6, 0), tolerance = 0.15)
  expect_equal(modes$in_rest, c(TRUE, FALSE, TRUE))
})

test_that("nothing is listed unless the overall test rejects", {
  set.seed(1)
  for (trial in 1:15) {
    result <- pd_compare(ring_cloud(80), ring_cloud(120), 39)
    lists_nothing <- nrow(result$regions) == 0 && all(result$features$in_rest)
    expect_true(result$p.value <= 0.05 || lists_nothing)
  }
})

test_that("the cell populations of a patient and a control are told apart", {
  skip_if_not_installed("mclust")
  data("GvHD", package = "mclust", envir = environment())
  clouds <- list(patient = GvHD.pos, control = GvHD.control)
  result <- pd_compare(clouds, permutations = 99, seed = 1)
  expect_equal(differing(result), c("position", "spread", "shape"))
  expect_true(rules_hold(result, rbind(GvHD.pos, GvHD.control),
                         rep(names(clouds), vapply(clouds, nrow, 0L))))
  expect_gt(result$regions$share[1] - result$regions$share_rest[1], 0.3)
  expect_match(printed(result), "control has a peak near CD.* that patient lacks")
})

test_that("a ring in three columns is found about its middle", {
  set.seed(1)
  ring <- cbind(sample_circles(500), 0) + normal_cloud(500, 3) / 10
  features <- pd_compare(ring, normal_cloud(500, 3), 39)$features
  found <- features[features$kind == "ring", ]
  expect_equal(found$group, "x")
  expect_lt(max(abs(place_matrix(found))), 0.4)
})

test_that("a share's p-value is Fisher's, and its adjusted shares are Mantel and Haenszel's", {
  expect_property(function() {
    group <- sample(rep(1:3, sample(2:40, 3)))
    inside <- runif(length(group)) < c(0.7, 0.3, 0.3)[group]
    design <- new_design(group)
    found <- test_share(inside, design, match(1, design$level))
    shares <- c(mean(inside[group == 1]), mean(inside[group > 1]))
    fisher <- fisher.test(factor(inside, c(TRUE, FALSE)), group > 1, alternative = "greater")
    stratum <- rep_len(1:2, length(group))
    design <- new_design(group, NULL, stratum)
    within <- test_share(inside, design, match(1, design$level))
    all.equal(c(found$adjusted, found$adjusted_rest, exp(found$log_p),
                within$adjusted - within$adjusted_rest),
              c(shares, if (shares[1] > shares[2]) fisher$p.value else 1,
                coef(lm(inside ~ I(group == 1) + factor(stratum)))[[2]]))
  })
})

test_that("regions depend on the data alone, and come largest first", {
  run <- function(seed) pd_compare(. ~ Species, iris, permutations = 39, seed = seed)$regions
  regions <- run(1)
  expect_identical(run(2), regions)
  expect_false(is.unsorted(regions$share_rest - regions$share))
})

test_that("with subjects, a region gives the range of their shares, tested or not", {
  set.seed(1)
  for (count in c(4, 12)) {
    rows <- subject_rows(count, 30, effect = 0.2)
    rows$g <- rows$subject > count / 2
    rows$u <- rows$u + 2 * rows$g
    result <- pd_compare(cbind(u, v) ~ g, rows, subject, permutations = 99)
    expect_true(rules_hold(result, rows, rows$g))
    region <- result$regions[1, ]
    shares <- tapply(rules_met(result, rows)[, 1], rows$subject, mean)
    own <- tapply(rows$g == region$group, rows$subject, all)
    expect_equal(unlist(region[subject_ranges], use.names = FALSE),
                 c(range(shares[own]), range(shares[!own])))
    expect_identical(is.na(region$p.adjusted), count == 4)
    expect_match(printed(result), if (count == 4) "untested" else "subjects are exchangeable")
  }
})

test_that("a cluster that is narrower than the bins gets a small box of its own", {
  set.seed(1)
  cloud <- function(n, sd = 1) matrix(rnorm(2 * n, sd = sd), n, dimnames = list(NULL, c("u", "v")))
  planted <- rbind(cloud(368), cloud(32, 0.04) + 0.7)
  region <- pd_compare(planted, cloud(400), 199, block = 1)$regions[1, ]
  inside <- eval(str2lang(region$rule), as.data.frame(planted))
  expect_identical(region$group, "x")
  expect_gt(mean(inside[369:400]), 0.9)
  expect_lt(mean(inside[1:368]), 0.05)
  expect_equal(mean(inside), region$share)
})
