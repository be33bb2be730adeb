test_that("each point is drawn from the law that quadrature gives it", {
  cases <- list(list("uniform", 0), list("clusters", 3), list("flat", c(0, 3)), list("outlier", 1))
  nsim <- 3000
  for (case in cases) {
    fit <- rst_fit(seeded_diagram(case[[1]], 8), alpha = case[[2]])
    model <- twin_rst_model(fit$birth, fit$death, 3)
    replicates <- simulate(fit, nsim, seed = 1)
    birth <- vapply(replicates, `[[`, numeric(8), "birth")
    lifetime <- vapply(replicates, `[[`, numeric(8), "death") - birth
    z <- vapply(1:8, function(i) {
      # Bounded waves in each coordinate and in their sum test the whole shape, not only moments.
      law <- twin_rst_conditional(model, coef(fit), i, 1 / 8)
      nodes <- cbind(law$x, rep(law$y, each = length(law$x)))
      drawn <- cbind(birth[i, ] - model$points[i, 1], lifetime[i, ] - model$points[i, 2])
      waves <- function(at) {
        u <- scale(at, apply(drawn, 2, median), apply(drawn, 2, sd))
        phase <- cbind(u, u[, 1] + u[, 2], u[, 1] - u[, 2])
        cbind(sin(phase), cos(phase))
      }
      sample <- waves(drawn)
      (colMeans(sample) - colSums(waves(nodes) * law$probability)) / apply(sample, 2, sd)
    }, numeric(8)) * sqrt(nsim)
    expect_lt(max(abs(z)), 4.5)
    expect_lt(mean(z^2), 1.8)
  }
})

test_that("replicates are diagrams in the fit's dimension and direction", {
  pairs <- seeded_diagram("repeats", 20)
  for (sign in c(1, -1)) {
    fit <- rst_fit(cbind(dimension = 1, sign * pairs), dimension = 1)
    replicates <- simulate(fit, 3, seed = 1, rounds = 2 + sign)
    expect_named(replicates, c("sim_1", "sim_2", "sim_3"))
    expect_true(attr(replicates, "acceptance") > 0.5 && attr(replicates, "acceptance") < 1)
    for (replicate in replicates) {
      expect_identical(read_diagram(replicate, "x", NULL), replicate)
      expect_identical(attr(replicate, "superlevel"), sign < 0)
      expect_identical(replicate$dimension, rep(1L, 26))
      expect_false(anyDuplicated(replicate$birth) > 0)
    }
  }
})

test_that("a second round moves on from the first", {
  fit <- rst_fit(seeded_diagram("uniform", 100), alpha = 0)
  distance_after <- function(rounds) {
    mean(pd_distance(simulate(fit, 20, 1, rounds = rounds), list(cbind(fit$birth, fit$death))))
  }
  expect_gt(distance_after(10), 1.1 * distance_after(1))
})

test_that("the seed alone decides the replicates", {
  fit <- rst_fit(seeded_diagram("normal", 50))
  withr::local_seed(3)
  state <- .Random.seed
  once <- with_threads(1, simulate(fit, 9, seed = 7, rounds = 2))
  expect_identical(.Random.seed, state)
  expect_identical(with_threads(2, simulate(fit, 9, seed = 7, rounds = 2)), once)
  expect_identical(simulate(fit, 2, seed = 7, rounds = 2)[[2]], once[[2]])
  expect_false(identical(once[[1]], once[[2]]))
  expect_identical(withr::with_seed(1, simulate(fit)), withr::with_seed(1, simulate(fit)))
})

test_that("any coefficients give replicates or a refusal", {
  fit <- rst_fit(seeded_diagram("uniform", 6))
  expect_property(cases = 40, function() {
    reach <- sample(c(1, 1, 3, 300), 1)
    fit$coefficients[] <- c(sample(0:1, 1), sample(c(-1, 0, 1, 1), 3, TRUE)) *
      10^runif(4, -reach, reach)
    drawn <- tryCatch(simulate(fit, steps = 3, rounds = 2)[[1]], pdcompare_error = identity)
    inherits(drawn, "error") || all(is.finite(drawn$birth) & drawn$death >= drawn$birth)
  })
  fit$coefficients[] <- c(0, 1, -2, 1)
  expect_refusal(simulate(fit), "positive sum")
})

test_that("bad arguments are refused by name", {
  fit <- rst_fit(seeded_diagram("uniform", 100))
  expect_refusal(simulate(fit, 1e6), "`nsim`.*500,000")
  expect_refusal(simulate(fit, steps = Inf), "`steps`")
  expect_refusal(simulate(fit, rounds = 0), "`rounds`")
  expect_refusal(simulate(fit, seed = NaN), "`seed`")
  expect_refusal(simulate(fit, sweeps = 2), "sweeps")
})

test_that("long fits and simulations stop at a time limit", {
  skip_on_cran()
  expect_stopped <- function(code) {
    on.exit(setTimeLimit())
    expect_error({
      setTimeLimit(elapsed = 0.05)
      code
    }, "time limit")
  }
  pairs <- seeded_diagram("uniform", 50000)
  fit <- rst_fit(pairs[1:50, ])
  expect_stopped(rst_fit(pairs, k = 20))
  expect_stopped(simulate(fit, 2, steps = 1e5, rounds = 100))
})
