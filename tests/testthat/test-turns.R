test_that("the best turn undoes a turn or a mirror image", {
  set.seed(1)
  for (columns in 1:3) {
    x <- whiten(matrix(rexp(300 * columns)^seq_len(columns), 300, byrow = TRUE)^0.5)
    turn <- -qr.Q(qr(normal_cloud(columns, columns)))
    expect_lt(max(abs(turn %*% best_turn(x %*% turn, x) - diag(columns))), 0.15)
  }
})

test_that("a turn's fit sums the density at the nodes nearest to the turned rows", {
  expect_property(function() {
    rank <- sample(3, 1)
    lattice <- binned_lattice(rbind(-runif(rank, 0, 2), 1), runif(rank, 0.2, 0.5))
    density <- array(runif(prod(lattice$size)), lattice$size)
    x <- matrix(rnorm(30 * rank, sd = 2), 30)
    turns <- matrix(rnorm(4 * rank^2), ncol = 4)
    expected <- apply(turns, 2, function(turn) {
      index <- round((t(x %*% matrix(turn, rank)) - lattice$origin) / lattice$spacing)
      sum(density[t(1 + pmin(pmax(index, 0), lattice$size - 1))])
    })
    all.equal(.Call(C_fit_turns, x, turns, lattice, density), expected)
  })
})
