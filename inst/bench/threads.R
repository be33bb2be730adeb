# Two threads against one, which must give the identical answer. The two take turns, and each keeps
# its best time.
source("timing.R")
set.seed(1)

threads_row <- function(input, job) {
  answers <- list()
  seconds <- replicate(5, vapply(1:2, function(threads) {
    options(pdcompare.threads = threads)
    system.time(answers[[threads]] <<- job())[["elapsed"]]
  }, 0))
  stopifnot(identical(answers[[1]], answers[[2]]))
  report("Two threads", input, min(seconds[2, ]), "one thread", min(seconds[1, ]))
}

x <- matrix(rnorm(2000), ncol = 2)
y <- matrix(rnorm(2000, 0.3, 1.3), ncol = 2)
many <- matrix(rnorm(2e7), ncol = 2)
solid <- matrix(rnorm(3e6), ncol = 3)
clouds <- replicate(500, sample_circles(5000, 4), simplify = FALSE)
diagrams <- kde_diagram(clouds, 0.1, max_dimension = 0)
fit <- rst_fit(diagrams[[1]])

threads_row("pd_compare(), 1,000 rows of 2 columns a side", function() pd_compare(x, y, seed = 1))
threads_row("pd_compare(), 5,000 rows of 3 columns a side", function() {
  pd_compare(solid[1:5000, ], solid[5001:10000, ] + 0.1, seed = 1)
})
millions <- list(many[1:1e6, ], many[1e6 + 1:1e6, ] + 0.1)
threads_row("pd_compare(), a million rows of 2 columns a side", function() {
  pd_compare(millions, seed = 1)
})
threads_row("kde_band(), 5,000 points", function() kde_band(clouds[[1]], seed = 1))
threads_row("simulate_table(), 7 rows of 1,000 pairs", function() {
  simulate_table(n = 1000, seed = 1)
})
threads_row("kde_diagram(), 500 clouds of 5,000 points", function() kde_diagram(clouds, 0.1))
threads_row("pd_distance(), all pairs of 200 diagrams", function() pd_distance(diagrams[1:200]))
threads_row("pd_group_test(), 200 diagrams", function() {
  pd_group_test(diagrams[1:200], rep(1:2, 100), seed = 1)
})
pairs <- t(apply(matrix(rexp(40000), ncol = 2), 1, sort))
threads_row("rst_fit(), 20,000 points", function() rst_fit(pairs))
threads_row("simulate(), 200 replicates of a fit", function() simulate(fit, 200, seed = 1))
threads_row("kde_grid(), 10 million points in 2-D", function() kde_grid(many, 0.1))
threads_row("kde_grid(), 1 million points in 3-D", function() kde_grid(solid, 0.15))
