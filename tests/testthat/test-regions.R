test_that("a planted cluster is a region and a peak, in the data's units", {
  set.seed(1)
  units <- function(x) data.frame(a = 100 * x[, 1], b = 5 + x[, 2] / 10)
  planted <- rbind(normal_cloud(368), normal_cloud(32) / 12 + 0.8)
  clouds <- list(case = units(planted), control = units(normal_cloud(400)))
  result <- pd_compare(clouds, permutations = 199)
  region <- result$regions
  expect_equal(region$group, "case")
  expect_equal(c(region$at_a, region$at_b), c(80, 5.08), tolerance = 0.1)
  expect_equal(region$share - region$share_rest, 0.08, tolerance = 0.3)
  expect_equal(mean(result$scene$region$case %in% 1), region$share)
  lacking <- result$features[!result$features$in_rest, ]
  expect_equal(c(lacking$group, lacking$kind), c("case", "peak"))
  expect_equal(lacking$at_a, 80, tolerance = 0.1)
})

test_that("a ring that a disc lacks is placed at its centre, and one that both have is shared", {
  set.seed(1)
  result <- pd_compare(ring_cloud(600) + 3, 1.4 * disc_cloud(600) + 3, 199)
  ring <- result$features[result$features$kind == "ring", ]
  expect_equal(as.list(ring[c("group", "in_rest")]), list(group = "x", in_rest = FALSE))
  expect_lt(max(abs(c(ring$at_x, ring$at_y) - 3)), 0.15)
  # The place of a ring-shaped region lies on the ring.
  own <- result$regions[result$regions$group == "x", ]
  expect_true(all(abs(sqrt((own$at_x - 3)^2 + (own$at_y - 3)^2) - 1) < 0.25))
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
  regions <- result$regions
  expect_lt(nrow(regions), 20)
  # The graft's T cells carry both CD4 and CD8.
  double <- regions[regions$group == "patient" & regions$at_CD3 > 280 & regions$at_CD4 > 300, ]
  expect_gt(sum(double$share), 4 * sum(double$share_rest))
  expect_match(printed(result), "control has a peak near CD4 .* that patient lacks")
})

# On dense matrices of nodes by cells, with regions as the closure of a relation.
slow_outline <- function(near, z, p, excess) {
  cells <- length(excess)
  dense <- lapply(near$blocks, node_sums, diag(cells))
  open <- rep(TRUE, cells)
  least <- rep(1, cells)
  linked <- matrix(0, cells, cells)
  for (s in seq_along(dense)) {
    nodes <- near$blocks[[s]]$nodes
    left <- z[nodes] * c(dense[[s]] %*% (excess * open)) / c(dense[[s]] %*% excess)
    own <- left[max.col(t(dense[[s]]), "last")] * open * (colSums(dense[[s]]) > 0)
    side <- sign(z[nodes]) * (p[nodes] <= listing_level & left * sign(z[nodes]) >= outline_score)
    taken <- dense[[s]] >= core_weight & outer(side, own) >= outline_score
    open <- open & !colSums(taken)
    least <- pmin(least, apply(ifelse(taken & side > 0, p[nodes], 1), 2, min))
    linked <- linked + crossprod(taken & side > 0)
  }
  inside <- diag(linked) > 0
  touching <- several_cells(near)
  centre <- near$blocks[[touching]]$centre
  linked[centre, ] <- linked[centre, ] + dense[[touching]] * outer(inside[centre], inside)
  for (step in 1:7) linked <- crossprod(linked + t(linked)) > 0
  list(region = max.col(linked, "first") * inside, p = least)
}

test_that("regions are outlined as by the slow twin", {
  expect_property(function() {
    cells <- find_cells(normal_cloud(100, sample(3, 1)))
    near <- neighbourhood_supports(cells)$near
    excess <- sin(runif(1, 1, 6) * cells$centres[, 1]) + rnorm(100, sd = 0.5)
    z <- unlist(lapply(near$blocks, node_sums, matrix(excess))) * runif(1, 0.3, 1)
    p <- 2 * pnorm(-abs(z) / 1.5)
    all.equal(outline_regions(near, z, p, excess), slow_outline(near, z, p, excess))
  }, cases = 30)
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

test_that("a ring in three columns is found about its middle", {
  set.seed(1)
  ring <- cbind(sample_circles(500), 0) + normal_cloud(500, 3) / 10
  features <- pd_compare(ring, normal_cloud(500, 3), 39)$features
  found <- features[features$kind == "ring", ]
  expect_equal(found$group, "x")
  expect_lt(max(abs(place_matrix(found))), 0.4)
})
