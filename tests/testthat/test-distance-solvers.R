# Budgets that force each solver. Its name is what must then be reported.
unaligned <- function(...) list(most_on_a_line = 0, ...)
wasserstein_paths <- list(
  cold = unaligned(cold = Inf),
  "cold index" = unaligned(cold = Inf, most_without_index = 0),
  sampled = unaligned(cold = 0, sampled = Inf),
  "sampled index" = unaligned(cold = 0, sampled = Inf, most_without_index = 0, nearby = Inf),
  "sampled index planes" = unaligned(cold = 0, sampled = Inf, most_without_index = 0, nearby = 0),
  auction = unaligned(cold = 0, sampled = 0),
  auction = unaligned(cold = 0, sampled = 0, warm = 0)
)

test_that("each start of the Hungarian method gives the twin's distance", {
  for_each_simd(function() {
    expect_property(cases = 8, function() {
      pair <- repeating_pair(12:18, c("spread", "diagonal", "cluster", "line", "rounded"))
      p <- pick(c(1, 1.5, 2))
      norm <- random_norm()
      wanted <- twin_distance(pair$x, pair$y, p, norm)
      outcomes <- Map(solved_by, strsplit(names(wasserstein_paths), " "), wasserstein_paths,
                      MoreArgs = list(pair = pair, p = p, norm = norm, wanted = wanted))
      wrong <- !vapply(outcomes, isTRUE, NA)
      if (any(wrong)) paste(names(wasserstein_paths), outcomes)[wrong] else TRUE
    })
  })
})

test_that("so do the alignment, the augmenting paths and the threshold search", {
  for_each_simd(function() {
    expect_property(cases = 8, function() {
      pair <- repeating_pair(12:18, c("line", "same_death"))
      p <- pick(c(1, 2, 3.5, 40))
      solved_by("alignment", NULL, pair, p, 2, twin_distance(pair$x, pair$y, p, 2))
    })
    for (solver in c("paths", "threshold")) {
      expect_property(cases = 8, function() {
        pair <- repeating_pair(12:18, names(bar_kinds))
        norm <- random_norm()
        solved_by(solver, list(paths = if (solver == "paths") Inf else 0), pair, Inf, norm,
                  twin_distance(pair$x, pair$y, Inf, norm))
      })
    }
  })
})

test_that("no budgets change the distance, whatever the diagrams", {
  expect_property(cases = 100, function() {
    pair <- random_pair(c(1:30, 130:150))
    p <- random_order()
    norm <- random_norm()
    budgets <- c(pick(wasserstein_paths), paths = pick(c(0, 1e-3, 1)))
    agrees(solve_under(budgets, pair$x, pair$y, p, norm)$distance,
           pd_distance(pair$x, pair$y, p = p, norm = norm))
  })
})

test_that("a sample that parts long bars costs the short ones no precision", {
  withr::local_seed(1)
  small <- replicate(2, bar_kinds$cluster(20) * 1e-9, simplify = FALSE)
  # The two samples keep different ones of these, which are left without their partners.
  long <- bars(1e3 * 1:6, 1e6)
  found <- solve_under(wasserstein_paths$sampled, rbind(small[[1]], long),
                       rbind(small[[2]], long[-1, ], long[1, ] + c(2^-32, 0)), 2)
  expect_identical(found$solvers, "auction")
  expect_true(agrees(found$distance, p_norm(c(twin_distance(small[[1]], small[[2]], 2), 2^-32), 2)))
})

test_that("shifted clusters and rounded values are solved from a sample", {
  withr::local_seed(1)
  x <- bar_kinds$cluster(200)
  expect_identical(solve_under(NULL, x, bar_kinds$cluster(200) + 0.03, 2)$solvers, "sampled")
  x <- bar_kinds$cluster(900)
  y <- bar_kinds$cluster(900) + 0.5
  for (p in 1:2) {
    expect_true(solved_by(c("sampled", "index", "planes"), NULL, list(x = x, y = y), p, Inf,
                          solve_under(list(sampled = 0), x, y, p)$distance))
  }
  rounded <- lapply(c(1, 1.2), function(scale) bars(0, round(scale * rexp(30000), 2)))
  found <- solve_under(NULL, rounded[[1]], rounded[[2]], 2)
  expect_true("sampled" %in% found$solvers)
  aligned <- solve_under(list(cold = 0, sampled = 0), rounded[[1]], rounded[[2]], 2)
  expect_identical(aligned$solvers, "alignment")
  expect_true(agrees(found$distance, aligned$distance))
})

test_that("planes rule out no box that holds a better partner", {
  for_each_simd(function() {
    expect_property(cases = 12, function() {
      # Several leaves in several clusters, each moved in a direction of its own.
      moves <- matrix(rnorm(6) * 10^runif(1, -2, 1), 3)
      pair <- lapply(list(x = 0, y = 1), function(side) {
        part <- sample.int(3, pick(150:250), TRUE)
        points <- pick(bar_kinds[c("spread", "line", "rounded", "many_scales")])(length(part))
        points + cbind(10 * part, 50 * part) + side * moves[part, ]
      })
      p <- pick(c(1, 1.5, 2, 2, 7.5, 40))
      norm <- random_norm()
      unindexed <- solve_under(wasserstein_paths$cold, pair$x, pair$y, p, norm)
      found <- solve_under(wasserstein_paths[["sampled index planes"]], pair$x, pair$y, p, norm)
      if (p <= 2 && !"planes" %in% found$solvers) "no planes" else
        agrees(found$distance, unindexed$distance)
    })
  })
})

test_that("a far cluster among noise is solved from a sample, and noise alone by the auction", {
  withr::local_seed(1)
  noise <- replicate(2, bar_kinds$spread(3000), simplify = FALSE)
  expect_identical(solve_under(NULL, noise[[1]], noise[[2]], 2)$solvers, "auction")
  pair <- list(x = rbind(noise[[1]], bar_kinds$cluster(400)),
               y = rbind(noise[[2]], 1.2 * bar_kinds$cluster(400)))
  expect_true(solved_by(c("sampled", "index", "planes"), NULL, pair, 2, Inf,
                        solve_under(list(sampled = 0), pair$x, pair$y, 2)$distance))
})

test_that("so are points that lie almost on a line", {
  withr::local_seed(1)
  pair <- lapply(list(x = 1, y = 1.2), function(scale) bars(1e-3 * runif(1500), scale * rexp(1500)))
  expect_true(solved_by(c("sampled", "index", "planes"), NULL, pair, 2, Inf,
                        solve_under(list(sampled = 0), pair$x, pair$y, 2)$distance))
})

test_that("the order in which a moved cluster's points are added leaves the bottleneck exact", {
  expect_property(cases = 20, function() {
    pair <- lapply(list(x = 1, y = runif(1, 1.05, 1.5)), function(stretch) {
      stretch * rbind(bar_kinds$cluster(pick(20:22)), bar_kinds$spread(pick(0:5)))
    })
    norm <- random_norm()
    solved_by("paths", NULL, pair, Inf, norm, twin_distance(pair$x, pair$y, Inf, norm))
  })
})

test_that("rounding errors do not build up along the tight pairs of many repeated points", {
  withr::local_seed(5)
  lattice <- lapply(c(30, 33), function(sd) round(bars(rnorm(2e4, 0, 15), abs(rnorm(2e4, 0, sd)))))
  unmerged <- solve_under(list(cold = 0, sampled = 0), lattice[[1]], lattice[[2]], 2)
  expect_identical(unmerged$solvers, "auction")
  expect_true(agrees(solve_under(list(cold = Inf), lattice[[1]], lattice[[2]], 2)$distance,
                     unmerged$distance))
})
