# More pairs of laws that differ. `further_laws`, `fresh_laws` and `wide_laws` were all consulted
# in the choice of the statistics. `late_laws` were written after that choice.

either <- function(share, f, g) {
  function(n) {
    first <- runif(n) < share
    x <- as.matrix(g(n))
    x[first, ] <- as.matrix(f(n))[first, ]
    x
  }
}
moved <- function(f, by) function(n) sweep(as.matrix(f(n)), 2, by, "+")
normal <- function(d, sd = 1) function(n) blob(n, sd, d)
sphere <- function(sd) {
  function(n) {
    x <- blob(n, d = 3)
    x / sqrt(rowSums(x^2)) + blob(n, sd, 3)
  }
}
coil <- function(turns, sd) {
  function(n) {
    t <- runif(n)
    cbind(cospi(2 * turns * t), sinpi(2 * turns * t), 3 * t) + blob(n, sd, 3)
  }
}
moons <- function(gap) {
  function(n) {
    side <- sample(c(-1, 1), n, TRUE)
    angle <- runif(n, 0, pi)
    side * cbind(cos(angle) - 0.5, sin(angle) - gap) + blob(n, 0.12)
  }
}
clayton <- function(n, theta) {
  u <- runif(n)
  cbind(u, (1 + u^-theta * (runif(n)^(-theta / (1 + theta)) - 1))^(-1 / theta), deparse.level = 0)
}
zeros <- function(share) function(n) matrix(rlnorm(2 * n) * (runif(2 * n) > share), n)

further_laws <- list(
  `1-D: Laplace against normal` = list(rnorm, \(n) (rexp(n) - rexp(n)) / sqrt(2)),
  `1-D: a notch` = list(runif, \(n) (0.6 + 0.07 + 0.93 * runif(n)) %% 1),
  `1-D: waiting times` = list(rexp, \(n) rweibull(n, 1.35, 1.09)),
  `1-D: overdispersed counts` = list(\(n) rpois(n, 6), \(n) rnbinom(n, 9, mu = 6)),
  `2-D: moons apart` = list(moons(0.25), moons(0.17)),
  `2-D: tail dependence` = list(\(n) pnorm(tilted(n, 0.73)), \(n) clayton(n, 2.2)),
  `2-D: more zeros` = list(zeros(0.3), zeros(0.41)),
  `2-D: a filament` = list(blob, either(0.15, \(n) tilted(n, 0.999), blob)),
  `2-D: a cross` = list(blob, either(0.5, \(n) tilted(n, 0.75), \(n) tilted(n, -0.75))),
  `3-D: a thicker shell` = list(sphere(0.15), sphere(0.2)),
  `3-D: a tighter coil` = list(coil(2, 0.25), coil(2.12, 0.25)),
  `3-D: one column wider` = list(normal(3), \(n) blob(n, d = 3) %*% diag(c(1, 1, 1.3))),
  `3-D: a shift` = list(normal(3), moved(normal(3), c(0.2, -0.15, 0.2))),
  `3-D: lognormal, a new clump` = list(\(n) exp(blob(n, d = 3)), \(n) {
    exp(either(0.08, moved(normal(3, 0.15), c(1, 0, -1)), normal(3))(n))
  })
)

uniform <- function(d) function(n) matrix(runif(d * n), n)
spiral <- function(rate) {
  function(n) {
    t <- sqrt(runif(n))
    t * cbind(cospi(rate * t), sinpi(rate * t)) + blob(n, 0.06)
  }
}
funnel <- function(power) {
  function(n) {
    x <- rnorm(n)
    cbind(x, rnorm(n, sd = exp(power * x - power^2)), deparse.level = 0)
  }
}
torus <- function(tube) {
  function(n) {
    around <- arc(n, 0)
    across <- tube * arc(n, 0)
    cbind((1 + across[, 1]) * around, across[, 2]) + blob(n, 0.08, 3)
  }
}
dirichlet <- function(shapes) {
  function(n) {
    x <- matrix(rgamma(4 * n, shapes), n, byrow = TRUE)
    x[, 1:3] / rowSums(x)
  }
}
board <- function(depth) {
  function(n) {
    x <- uniform(2)(4 * n)
    x[runif(4 * n) < (1 + depth * (-1)^rowSums(floor(4 * x))) / 2, ][seq_len(n), ]
  }
}

fresh_laws <- list(
  `1-D: gamma against lognormal` = list(\(n) rgamma(n, 1.3, 1.3), \(n) rlnorm(n, -0.3, 0.75)),
  `1-D: a shoulder` = list(rnorm, either(0.15, \(n) rnorm(n, 1.6, 0.3), \(n) rnorm(n, -0.2, 0.9))),
  `1-D: a ceiling` = list(rnorm, \(n) pmin(rnorm(n), 1.5 + rnorm(n, sd = 0.03))),
  `1-D: polarised ratings` = list(\(n) sample(5, n, TRUE, c(2, 4, 6, 4, 2)),
                                  \(n) sample(5, n, TRUE, c(3.2, 3.6, 4.4, 3.6, 3.2))),
  `1-D: Pareto tails` = list(\(n) runif(n)^(-1 / 1.5), \(n) runif(n)^(-1 / 1.1)),
  `2-D: a tighter spiral` = list(spiral(3), spiral(3.12)),
  `2-D: a funnel` = list(funnel(0), funnel(0.25)),
  `2-D: a chessboard` = list(board(0), board(0.55)),
  `2-D: one of three clusters tighter` = list(\(n) corners(n, 3, 0.3), either(
    1 / 3, moved(normal(2, 0.19), c(1, 0)),
    \(n) cbind(-0.5, sample(c(-1, 1), n, TRUE) * sqrt(0.75)) + blob(n, 0.3)
  )),
  `2-D: outliers` = list(blob, either(0.08, normal(2, 3), blob)),
  `2-D: an oval ring` = list(arc, \(n) arc(n) %*% diag(c(1.045, 0.955))),
  `3-D: a fatter torus` = list(torus(0.3), torus(0.37)),
  `3-D: compositions` = list(dirichlet(c(2, 3, 4, 5)), dirichlet(c(2.35, 3, 3.65, 5))),
  `3-D: a corner cut off` = list(uniform(3), \(n) {
    x <- uniform(3)(3 * n)
    x[rowSums(x) < 2.2, ][seq_len(n), ]
  })
)

# The first columns from `f`, and the rest of `d` normal noise; and the same in turned axes.
beside_noise <- function(f, d, sd = 1) {
  function(n) {
    x <- f(n)
    cbind(x, blob(n, sd, d - ncol(x)))
  }
}
turned <- function(f, d) {
  turn <- qr.Q(qr(outer(seq_len(d), seq_len(d), \(i, j) sin(i * j + i^2))))
  function(n) f(n) %*% turn
}
chained <- function(d) function(n) blob(n, d = d) %*% chol(0.7^abs(outer(1:d, 1:d, "-")))
unit_ring <- function(sd) function(n) arc(n, sd) / sqrt(0.5 + sd^2)

wide_laws <- list(
  `5: a shift in all` = list(normal(5), moved(normal(5), 0.15)),
  `50: a shift in all` = list(normal(50), moved(normal(50), 0.07)),
  `20: a shift in one` = list(normal(20), moved(normal(20), c(0.4, rep(0, 19)))),
  `10: a shift across correlated columns` =
    list(chained(10), moved(chained(10), rep(c(0.05, -0.05), 5))),
  `20: all wider` = list(normal(20), normal(20, 1.045)),
  `30: one wider` = list(normal(30), beside_noise(normal(1, 1.35), 30)),
  `10: a rare cluster` = list(normal(10), either(0.06, moved(normal(10, 0.3), 0.4), normal(10))),
  `15: two columns correlated` = list(normal(15), beside_noise(\(n) tilted(n, 0.42), 15)),
  `10: a hole, turned` = list(turned(beside_noise(disc, 10, 0.1), 10),
                              turned(beside_noise(\(n) disc(n, 0.35), 10, 0.1), 10)),
  `10: a ring beside noise` = list(normal(10), beside_noise(unit_ring(0.3), 10)),
  `40: a ring beside noise` = list(normal(40), beside_noise(unit_ring(0.2), 40)),
  `8: heavier tails` = list(normal(8), \(n) blob(n, d = 8) * sqrt(10 / rchisq(n, 12)))
)

late_laws <- list(
  `1-D: heaping at whole numbers` = list(\(n) rgamma(n, 4),
                                         either(0.2, \(n) round(rgamma(n, 4)), \(n) rgamma(n, 4))),
  `1-D: a longer left tail` = list(rnorm, \(n) (3 - rgamma(n, 3)) / sqrt(3)),
  `2-D: a wave in the regression` = list(blob, \(n) {
    x <- rnorm(n)
    cbind(x, 0.75 * rnorm(n) + 0.9 * sin(3 * x), deparse.level = 0)
  }),
  `2-D: a second, inner ring` = list(arc, either(0.08, \(n) 0.6 * arc(n), arc)),
  `3-D: a flattened cloud` = list(normal(3), turned(beside_noise(normal(1, 0.7), 3), 3)),
  `4: counts with a common factor` = list(\(n) matrix(rpois(4 * n, 3), n),
                                          \(n) matrix(rpois(4 * n, 3 * rgamma(n, 18, 18)), n)),
  `6: lognormal, two columns shifted` = list(\(n) exp(blob(n, d = 6)),
                                             \(n) exp(moved(normal(6),
                                                            c(0.28, 0.28, 0, 0, 0, 0))(n))),
  `12: yes or no, one pair linked` = list(\(n) 1 * (blob(n, d = 12) > 0),
                                          \(n) 1 * (beside_noise(\(n) tilted(n, 0.6), 12)(n) > 0)),
  `25: two subtypes` = list(normal(25), \(n) blob(n, d = 25) + 0.22 * sample(c(-1, 1), n, TRUE)),
  `100: a shift in three` = list(normal(100), moved(normal(100), c(rep(0.38, 3), numeric(97))))
)
