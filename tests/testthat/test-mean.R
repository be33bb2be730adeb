some_pairs <- function(count) {
  birth <- runif(count)
  cbind(birth, death = birth + rexp(count, 3))
}

squared_distances <- function(centre, diagrams, dimension = 0) {
  c(pd_distance(list(centre), diagrams, norm = 2, dimension = dimension)^2)
}

# The best place for some points and `absent` copies of the diagonal, and its sum of squares.
slow_group <- function(points, absent) {
  midpoint <- rowSums(points) / 2
  half <- (points[, 2] - points[, 1]) / 2
  best <- c(mean(midpoint), sum(half) / (nrow(points) + absent))
  list(point = best[1] + c(-1, 1) * best[2],
       cost = 2 * (sum((midpoint - best[1])^2, (half - best[2])^2) + absent * best[2]^2))
}

# The least variance over every way of grouping the points, with at most one of a diagram a group.
slow_variance <- function(diagrams) {
  points <- do.call(rbind, diagrams)
  owner <- rep(seq_along(diagrams), vapply(diagrams, nrow, 0L))
  extend <- function(group) {
    i <- length(group) + 1
    if (i > length(owner)) {
      return(sum(vapply(split(seq_along(group), group), function(rows) {
        slow_group(points[rows, , drop = FALSE], length(diagrams) - length(rows))$cost
      }, 0)))
    }
    open <- setdiff(seq_len(max(group, 0) + 1), group[owner[seq_along(group)] == owner[i]])
    min(vapply(open, function(choice) extend(c(group, choice)), 0))
  }
  extend(integer()) / length(diagrams)
}

test_that("the mean is a fixed point, with the variance and matches that it states", {
  expect_property(cases = 40, function() {
    sign <- sample(c(-1, 1), 1)
    diagrams <- lapply(c(3, sample(0:12, sample(0:6, 1), TRUE)), function(n) sign * some_pairs(n))
    centre <- pd_mean(diagrams)
    matches <- attr(centre, "matches")
    groups <- lapply(seq_len(nrow(centre)), function(i) {
      from <- which(!is.na(matches[i, ]))
      slow_group(t(vapply(from, function(j) diagrams[[j]][matches[i, j], ], numeric(2))),
                 length(diagrams) - length(from))
    })
    all.equal(
      list(cbind(centre$birth, centre$death), rep(attr(centre, "variance")[["H0"]], 2),
           colSums(!is.na(matches)), centre$share),
      list(t(vapply(groups, `[[`, numeric(2), "point")),
           c(mean(squared_distances(centre, diagrams)),
             sum(field_of(groups, "cost")) / ncol(matches)),
           vapply(diagrams, nrow, 0), rowMeans(!is.na(matches)))
    )
  })
})

test_that("the mean of two diagrams is the global optimum, and that of three is never below it", {
  expect_property(cases = 20, function() {
    diagrams <- lapply(sample(2, 3, TRUE), some_pairs)
    variance <- function(x) attr(pd_mean(x), "variance")[["H0"]]
    isTRUE(all.equal(variance(diagrams[1:2]), slow_variance(diagrams[1:2]))) &&
      variance(diagrams) >= slow_variance(diagrams) - 1e-12
  })
})

test_that("the mean depends on neither the list's order nor the threads", {
  set.seed(1)
  diagrams <- setNames(lapply(rep(60, 20), some_pairs), letters[1:20])
  centre <- with_threads(1, pd_mean(diagrams))
  expect_identical(with_threads(2, pd_mean(diagrams)), centre)
  expect_equal(pd_mean(rev(diagrams))$death, centre$death)
  expect_equal(pd_mean(lapply(diagrams, `*`, 2^-600))$death * 2^600, centre$death)
  expect_identical(colnames(attr(centre, "matches")), letters[1:20])
})

test_that("dimensions are averaged apart, and essential classes stay marked", {
  diagrams <- grid_diagram(list(volcano, volcano + 2))
  centre <- pd_mean(diagrams)
  expect_identical(c(centre$birth[1], centre$death[1]), c(196, 95))
  expect_identical(which(centre$essential), 1L)
  expect_equal(attr(centre, "variance")[["H1"]], mean(squared_distances(centre, diagrams, 1)))
  expect_identical(unique(pd_mean(diagrams, dimension = 1)$dimension), 1L)
  expect_false(any(pd_mean(diagrams, essential = FALSE)$essential))
  expect_output(print(centre), "variance of .* in H0 and .* in H1")
})

test_that("empty, infinite and mixed diagrams are settled or refused", {
  none <- matrix(numeric(), 0, 2)
  expect_identical(nrow(pd_mean(list(none, none))), 0L)
  expect_identical(attr(pd_mean(list(none), dimension = 0), "variance"), c(H0 = 0))
  halved <- pd_mean(list(none, cbind(0, 4)))
  expect_identical(c(halved$birth, halved$death, halved$share), c(1, 3, 0.5))
  rays <- pd_mean(list(cbind(c(0, 4), Inf), cbind(c(6, 2), Inf)))
  expect_identical(c(rays$birth, rays$death), c(1, 5, Inf, Inf))
  expect_refusal(pd_mean(list(cbind(0, Inf), cbind(0, 1))), "Diagrams 1 and 2.*infinite")
  expect_identical(pd_mean(list(cbind(0, Inf), cbind(0, 4)), essential = FALSE)$death, 3)
  expect_refusal(pd_mean(list(cbind(0, 1), cbind(1, 0))), "sublevel")
  expect_refusal(pd_mean(list()), "empty")
  expect_refusal(pd_mean(list(cbind(0, 1e200))), "too large")
  expect_refusal(pd_mean(grid_diagram(volcano)), "list of diagrams")
  expect_refusal(pd_mean(list(grid_diagram(volcano, max_dimension = 0)), dimension = 1), "unknown")
})
