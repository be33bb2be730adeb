test_that("every shape of diagram is fitted at the twin's optimum", {
  for (shape in names(rst_shapes)) {
    expect_property(cases = 1, function() {
      agrees_with_twin(rst_fit(random_rst_diagram(10:16, shape)))
    })
  }
})

test_that("a remote outlier, or a pile of near repeats, leaves a fit at the optimum", {
  pairs <- seeded_diagram("uniform", 12)
  expect_true(agrees_with_twin(rst_fit(rbind(pairs, c(1e5, 3e6)))))
  expect_true(agrees_with_twin(rst_fit(rbind(pairs[1:3, ], 0.5 + 1e-7 * pairs))))
})

test_that("a top on a kink, where a remote pair's law jumps, is the twin's optimum", {
  # The pair's law jumps to the other points as theta1 falls below theta2 + theta3, where those
  # alone would put it. They are copies of one pattern, so the twin need only do the first.
  pattern <- seeded_diagram("lattice", 16)
  copies <- do.call(rbind, lapply(20 * 0:99, `+`, pattern))
  fit <- rst_fit(rbind(copies, c(3000, 3004), c(3000.1, 3004)), alpha = 0)
  model <- twin_rst_model(fit$birth, fit$death, 3)
  law <- twin_rst_conditional(model, coef(fit), 1602)
  expect_gt(sum(matrix(law$probability, length(law$x))[law$x < -500, ]), 0.001)
  at <- twin_rst_likelihood(model, coef(fit), 1 / 12, copies = rep(c(100, 0, 1), c(16, 1584, 2)))
  expect_lt(twin_rst_step(at, 0, c(0, 0))$length, 0.03)
  expect_equal(vcov(fit)[-1, -1], solve(at$information[-1, -1]), tolerance = 0.02,
               ignore_attr = TRUE)
  expect_lt(abs(fit$loglik - at$loglik), 0.2)
})

test_that("hot pixels, which leave the neighbours almost no pull, are fitted at the optimum", {
  withr::local_seed(1)
  image <- replace(matrix(rnorm(144), 12), c(15, 100), 65535)
  expect_true(agrees_with_twin(rst_fit(grid_diagram(image))))
})

test_that("laws far wider than their cusps are fitted at the optimum, by any vector code", {
  withr::local_seed(2)
  filled <- grid_diagram(replace(matrix(rnorm(144), 12), c(15, 100), 1e9))
  stray <- rbind(seeded_diagram("near_diagonal", 15), c(1e6, 1e6 + 0.1))
  for (diagram in list(filled, stray)) {
    for (k in 2:3) for_each_simd(function() expect_true(agrees_with_twin(rst_fit(diagram, k))))
  }
})

test_that("standard errors hold where hot pixels of several sizes make them change quickly", {
  withr::local_seed(270)
  image <- replace(matrix(rnorm(400), 20), sample(400, 5), 10^runif(5, 2, 5))
  expect_true(agrees_with_twin(rst_fit(grid_diagram(image))))
})

test_that("any k, bounds on alpha and bandwidth agree with the twin", {
  expect_property(cases = 12, function() {
    diagram <- random_rst_diagram(10:14, sample(c("uniform", "near_diagonal", "clusters"), 1))
    alpha <- sample(list(0, 1.5, c(0, 3), c(0.5, 1), c(0, 20)), 1)[[1]]
    bandwidth <- if (runif(1) < 0.5) sd(diagram[, 1]) * 10^runif(2, -1, 0.5)
    agrees_with_twin(rst_fit(diagram, sample(5, 1), 0, alpha, bandwidth), bandwidth)
  })
  expect_true(agrees_with_twin(rst_fit(seeded_diagram("uniform", 12), k = 8)))
})

test_that("the fewest points that have a fit are fitted at the optimum", {
  expect_property(cases = 10, function() {
    fit <- fit_or_reason(random_rst_diagram(4:6, sample(c("uniform", "normal", "lattice"), 1)))
    if (is.character(fit)) {
      return(fit == rst_reasons[["unresolved"]])
    }
    error <- twin_rst_errors(fit, step = 1 / 4)[["optimum"]]
    error < 0.03 || twin_rst_errors(fit, step = 1 / 32)[["optimum"]] < 0.03
  })
})

test_that("the score is zero at an interior optimum, and points outwards on a bound", {
  score_of <- function(fit) {
    at <- twin_rst_likelihood(twin_rst_model(fit$birth, fit$death, fit$k), coef(fit), 1 / 4)
    at$score / sqrt(diag(at$information))
  }
  diagram <- seeded_diagram("near_diagonal", 15, seed = 15)
  interior <- rst_fit(diagram)
  expect_gt(vcov(interior)[1, 1], 0)
  expect_lt(max(abs(score_of(interior))), 0.02)

  best <- coef(interior)[["alpha"]]
  for (side in 1:2) {
    bounds <- list(best + c(1, 2), best * c(0, 0.2))[[side]]
    bounded <- rst_fit(diagram, alpha = bounds)
    score <- score_of(bounded)
    expect_identical(coef(bounded)[["alpha"]], bounds[side])
    expect_equal(unname(vcov(bounded)[1, ]), numeric(4))
    expect_gt(c(-1, 1)[side] * score[1], 0.1)
    expect_lt(max(abs(score[-1])), 0.02)
  }
})

test_that("the twin's own Newton iteration ends at the same estimate", {
  diagram <- seeded_diagram("uniform", 20)
  fit <- rst_fit(diagram)
  expect_lt(theta_gap(fit, list(coefficients = twin_rst_fit(diagram[, 1], diagram[, 2]))), 0.03)
})

test_that("row order and direction change nothing", {
  expect_property(cases = 60, function() {
    diagram <- random_rst_diagram(4:60)
    if (runif(1) < 0.3) diagram <- round(diagram * 4)
    shuffled <- diagram[sample(nrow(diagram)), 2:1]
    colnames(shuffled) <- c("birth", "death")
    parts <- function(fit) if (is.character(fit)) fit else fit[c("coefficients", "vcov", "loglik")]
    identical(parts(fit_or_reason(diagram)), parts(fit_or_reason(shuffled)))
  })
})

test_that("a fit follows the diagram's scale and ignores its position", {
  expect_property(cases = 60, function() {
    diagram <- random_rst_diagram(10:80, sample(setdiff(names(rst_shapes), "many_scales"), 1))
    fit <- rst_fit(diagram)
    scale <- 10^runif(1, -12, 12)
    scaled <- rst_fit(scale * diagram)
    moved <- rst_fit(diagram + 1e6 * min(fit$bandwidth))
    errors <- c(theta_gap(fit, scaled, scale), theta_gap(fit, moved),
                abs(scaled$loglik + 2 * nobs(fit) * log(scale) - fit$loglik) / 5)
    if (all(errors < 0.03)) TRUE else errors
  })
  diagram <- seeded_diagram("normal", 40)
  expect_identical(coef(rst_fit(diagram * 2^400))[-1], coef(rst_fit(diagram))[-1] / 2^400)
  expect_lt(theta_gap(rst_fit(diagram), rst_fit(diagram + 1e10)), 0.01)
})

test_that("each kind of vector code gives the same fit, and threads an identical one", {
  diagrams <- lapply(names(rst_shapes), seeded_diagram, n = 30)
  fits <- lapply(diagrams, rst_fit)
  for_each_simd(function() {
    expect_lt(max(mapply(theta_gap, fits, lapply(diagrams, rst_fit))), 0.005)
  })
  large <- seeded_diagram("heavy_tails", 3000)
  expect_identical(with_threads(1, rst_fit(large)), with_threads(2, rst_fit(large)))
})

test_that("a large diagram's table of the density agrees with the exact sum", {
  # Far-apart copies of one pattern share its conditional laws, so the twin need only do one copy.
  pattern <- seeded_diagram("uniform", 15)
  copies <- do.call(rbind, lapply(20 * 0:39, `+`, pattern))
  fit <- rst_fit(copies, alpha = 2, bandwidth = 0.3)
  at <- twin_rst_likelihood(twin_rst_model(pattern[, 1], pattern[, 2], 3, 0.3), coef(fit), 1 / 6)
  expect_lt(sqrt(40) * twin_rst_step(at, 2, c(2, 2))$length, 0.03)
  expect_lt(abs(fit$loglik - 40 * at$loglik), 0.2)
})

test_that("neighbours equal those of the full distance matrix, with ties and repeats", {
  expect_property(cases = 40, function() {
    diagram <- random_rst_diagram(7:150)
    if (runif(1) < 0.5) diagram <- round(diagram * 3)
    k <- sample(6, 1)
    all <- as.matrix(dist(cbind(diagram[, 1], diagram[, 2] - diagram[, 1])))
    expected <- apply(all, 1, sort)[1 + seq_len(k), , drop = FALSE]
    found <- .Call(C_rst_neighbour_distances, diagram[, 1], diagram[, 2], k)
    all.equal(apply(found, 2, sort), unname(apply(expected, 1, sort)), tolerance = 1e-12)
  })
})

test_that("rounding error settles no tie between neighbours, and parts no repeats", {
  expect_property(cases = 20, function() {
    birth <- sample(12, 60, TRUE)
    whole <- cbind(birth, death = birth + sample(8, 60, TRUE))
    blurred <- whole * (1 + 4e-16 * sample(-2:2, 120, TRUE))
    all.equal(coef(rst_fit(blurred)), coef(rst_fit(whole)), tolerance = 1e-3)
  })
})

test_that("one dimension is fitted, without essential or infinite pairs", {
  pairs <- seeded_diagram("uniform", 20)
  diagram <- new_pd_diagram(rep(0:1, c(2, 22)), c(0, 0, pairs[, 1], 0, 0),
                            c(1, 2, pairs[, 2], 5, Inf), 1:24 == 23, FALSE)
  fit <- rst_fit(diagram, dimension = 1)
  expect_identical(coef(fit), coef(rst_fit(pairs)))
  expect_identical(fit[c("left_out", "dimension", "superlevel")],
                   list(left_out = 2L, dimension = 1L, superlevel = FALSE))
})

test_that("density diagrams are fitted in H0 and H1, with rounded readings too", {
  withr::local_seed(1)
  expect_true(agrees_with_twin(rst_fit(kde_diagram(sample_circles(300), 0.1, 0.05))))
  readings <- round(matrix(rnorm(6000, sd = 5), ncol = 2))
  diagram <- kde_diagram(readings + rnorm(6000, sd = 0.01), 0.1, 0.05)
  for (dimension in 0:1) {
    fit <- rst_fit(diagram, dimension = dimension)
    expect_gt(nobs(fit), 100)
    expect_true(all(diag(vcov(fit))[-1] > 0))
  }
})

test_that("a fit that does not exist is an error that says why", {
  expect_reason <- function(reason, ...) {
    error <- expect_error(rst_fit(...), rst_reasons[[reason]], class = "pdcompare_no_fit")
    expect_s3_class(error, "pdcompare_error")
    expect_identical(error$reason, rst_reasons[[reason]])
  }
  pairs <- seeded_diagram("uniform", 12)
  expect_reason("too_few", pairs[0, ])
  expect_reason("too_few", pairs[1:3, ])
  expect_reason("too_few", pairs[rep(1:2, 5), ])
  expect_reason("too_few", pairs, dimension = 1)
  line <- pairs[, 1]
  expect_reason("collinear", cbind(birth = 0, death = line))
  expect_reason("collinear", cbind(birth = 1.1, death = line))
  expect_reason("collinear", cbind(birth = line, death = line + 0.1))
  expect_reason("collinear", cbind(birth = line, death = line))
  expect_reason("collinear", cbind(birth = line, death = 0.3 + 1.7 * line) + 1e6)
  expect_reason("repeated", rbind(pairs, pairs))
  expect_reason("unidentified", pairs[c(rep(1:3, 4), 4), ])
  expect_reason("unbounded", pairs[c(rep(1:2, 2), rep(3, 3), 4), ] + c(0, 0, 0, 0, 9, 9, 9, 10))
  nearly_upright <- c(4.3, 5, 2.4, 2.6) * 1e-8
  expect_reason("unresolved", cbind(nearly_upright, nearly_upright + c(0.92, 0.37, 0.11, 0.6),
                                    deparse.level = 0))
  expect_reason("narrow_bandwidth", pairs, bandwidth = 1e-9)
  expect_reason("out_of_range", pairs * 1e200)
  expect_reason("out_of_range", pairs * 1e-200)
})

test_that("extreme diagrams and settings give a finite fit or a reason", {
  expect_property(cases = 150, function() {
    diagram <- random_rst_diagram(4:25)
    if (runif(1) < 0.3) diagram <- signif(diagram, 1)
    diagram <- diagram * 10^sample(c(0, 0, 0, -310, -150, 150, 300), 1)
    if (runif(1) < 0.2) diagram[1, ] <- c(-1, 1) * 10^runif(1, 0, 308)
    bandwidth <- if (runif(1) < 0.3) 10^runif(2, -1, 1)^sample(c(1, 3, 9), 1)
    if (runif(1) < 0.05) bandwidth <- 10^runif(2, -308, 308)
    alpha <- sort(sample(c(0, 0, 1e-9, 3, 100), 2))
    fit <- rst_estimate(rst_setup(diagram, 0, alpha, bandwidth, NULL), sample(4L, 1), quote(fit()))
    is.integer(fit) && fit %in% seq_along(rst_reasons) || identical(read_fit(fit, "fit", NULL), fit)
  })
})

test_that("bad arguments are refused by name", {
  pairs <- seeded_diagram("uniform", 12)
  for (bad in list(NA, NaN, Inf, -1, "1", NULL, 1:3)) {
    expect_refusal(rst_fit(pairs, k = bad), "`k`")
    expect_refusal(rst_fit(pairs, dimension = bad), "`dimension`")
    expect_refusal(rst_fit(pairs, alpha = bad), "`alpha`")
    if (!is.null(bad)) expect_refusal(rst_fit(pairs, bandwidth = bad), "`bandwidth`")
  }
  expect_refusal(rst_fit(pairs, k = 21), "at most 20")
  expect_refusal(rst_fit(pairs, alpha = 2:1), "lower bound and then")
  expect_refusal(rst_fit(pairs, bandwidth = 0), "`bandwidth`")
  expect_refusal(rst_fit("pairs"), "`x`")
  edited <- as_pd_diagram(pairs)
  edited$birth[2] <- NaN
  expect_refusal(rst_fit(edited), "`x`")
  count <- rst_max_points + 1
  huge <- new_pd_diagram(integer(count), numeric(count), numeric(count), logical(count), FALSE)
  expect_refusal(rst_fit(huge), "limit is two million")
})

test_that("the largest k works", {
  fit <- rst_fit(seeded_diagram("uniform", 60), k = rst_max_k)
  expect_gte(fit$loglik, update(fit, k = 19)$loglik - 0.01)
  expect_gt(min(eigen(vcov(fit)[-1, -1])$values), 0)
})
