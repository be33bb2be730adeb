# Pairs of diagrams for the distance benchmarks. Each kind is a function of the number of points.

bars <- function(birth, lifetime) cbind(birth = birth, death = birth + lifetime)
twice <- function(draw) function(n) list(draw(n), draw(n))
spread_out <- function(n) bars(runif(n), runif(n))
cluster <- function(n, shift = 0) bars(rnorm(n, shift, 0.01), 5) + cbind(0, rnorm(n, 0, 0.01))

diagram_kinds <- list(
  "spread out" = twice(spread_out),
  "at the diagonal" = twice(function(n) bars(runif(n), 0.01 * rexp(n))),
  "tight cluster" = twice(cluster),
  "shifted cluster" = function(n) list(cluster(n), cluster(n, shift = 0.01)),
  "equal births" = twice(function(n) bars(numeric(n), rexp(n))),
  "heavy repeats" = twice(function(n) bars(ceiling(20 * runif(n)), ceiling(20 * runif(n)))),
  "near copies" = function(n) {
    x <- bars(runif(n), 0.01 + runif(n))
    list(x, x + rnorm(2 * n, 0, 1e-3))
  },
  "unequal sizes" = function(n) list(spread_out(n), spread_out(n / 20)),
  "unlike shapes" = function(n) {
    list(spread_out(n), bars(rnorm(0.8 * n, 0.5, 0.3), rexp(0.8 * n, 3)))
  }
)

draw_pair <- function(kind, n) {
  set.seed(n)
  diagram_kinds[[kind]](n)
}
