# The features of some clouds as a data frame, and the pooled `points` as its attribute.
features_of <- function(..., bandwidth = NULL, unit = NULL) {
  cloud <- pool_clouds(lapply(list(...), read_points, NULL, "x", NULL))
  group <- rep(seq_along(cloud$sizes), cloud$sizes)
  filtration <- density_filtration(cloud, NULL, "triangulated", NULL)
  found <- find_features(cloud, new_design(group, unit),
                         list(bandwidth = bandwidth, filtration = filtration))
  structure(do.call(data.frame, lapply(found, I)), points = cloud$points, group = group)
}

described <- function(found) paste(found$level, found$kind, ifelse(found$matched, "shared", "own"))

test_that("even rings have no peaks, at any size and with any noise", {
  set.seed(1)
  for (noise in c(0.05, 0.1, 0.15)) {
    found <- features_of(sample_circles(500, noise = noise), sample_circles(3000, 3, noise = noise))
    expect_identical(c(found$kind), c("ring", "ring"))
    expect_lt(max(abs(found$at)), 0.2)
  }
  ring <- function() sample_circles(500, noise = 0.1)
  twins <- features_of(rbind(ring(), ring() + 9), ring())
  expect_setequal(described(twins), c("1 ring shared", "1 ring own", "2 ring shared"))
})

test_that("a peak lies at a row of its own group, and is listed once", {
  set.seed(2)
  rounded <- function(n) cbind(round(rnorm(n)), rbinom(n, 1, 0.5))
  repeated <- function(n) rbind(normal_cloud(n), matrix(1, n / 3, 2))
  for (draw in list(rounded, repeated, normal_cloud, function(n) rexp(n))) {
    found <- features_of(draw(300), draw(900))
    expect_identical(described(found), c("1 peak shared", "2 peak shared"))
    expect_identical(attr(found, "group")[found$row], c(found$level))
    expect_equal(unclass(found$at), attr(found, "points")[found$row, , drop = FALSE],
                 ignore_attr = TRUE)
  }
})

test_that("the two kinds of eruption are peaks of both halves of the geyser's record", {
  set.seed(3)
  found <- features_of(faithful[1:136, ], faithful[137:272, ])
  expect_identical(described(found), rep(c("1 peak shared", "2 peak shared"), each = 2))
  expect_lt(max(abs(found$at[, 1] - c(4.4, 2))), 0.35)
})

test_that("a narrow cluster is found at a bandwidth that shows it, in any units", {
  set.seed(4)
  case <- rbind(normal_cloud(360), normal_cloud(40) / 25 + 0.7)
  control <- normal_cloud(400)
  for (unit in c(1, 2^-40, 2^40)) {
    found <- withr::with_seed(1, features_of(unit * case, unit * control))
    expect_identical(described(found), c("1 peak own", "2 peak shared"))
    expect_lt(max(abs(found$at[1, ] / unit - 0.7)), 0.05)
    expect_lt(max(found$bandwidth[1, ] / found$bandwidth[2, ]), 0.5)
  }
  expect_equal(unique(c(features_of(case, control, bandwidth = c(0.3, 0.3))$bandwidth)), 0.3)
})

test_that("rings and voids are found in three columns, and a faint ring matches a clear one", {
  set.seed(5)
  shell <- normal_cloud(2000, 3)
  shell <- shell / sqrt(rowSums(shell^2)) + normal_cloud(2000, 3) / 20
  found <- features_of(cbind(sample_circles(500), 0) + normal_cloud(500, 3) / 10, shell)
  expect_identical(described(found), c("1 ring own", "2 void own"))
  expect_lt(max(abs(found$at)), 0.4)
  faint <- features_of(sample_circles(2000, noise = 0.15), sample_circles(90, noise = 0.15))
  expect_identical(described(faint)[1], "1 ring shared")
  expect_false("2 ring shared" %in% described(faint))
})

test_that("a constant group has one peak, and a group of too few units has none", {
  set.seed(6)
  expect_identical(described(features_of(rep(5, 50), rnorm(200))), c("1 peak own", "2 peak own"))
  none <- features_of(normal_cloud(90), normal_cloud(90), unit = rep(1:6, each = 30))
  expect_identical(dim(none$at), c(0L, 2L))
})

test_that("a footprint stops at its level", {
  values <- matrix(c(5, 4, 0, 3, 0, 4, 0, 3, 9, 0, 0, 3), 4)
  flood <- function(seed, level) {
    lattice <- replace(binned_lattice(cbind(0:1, 0:1), 9), "size", list(c(4, 3)))
    sort(.Call(C_footprint, values, lattice, seed, level))
  }
  expect_equal(flood(1, 1), c(1, 2, 6))
  expect_equal(flood(3, 1), c(3, 7, 10, 11))
})
