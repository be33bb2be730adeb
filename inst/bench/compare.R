# pd_compare() with all its tables, on data that differ, beside the tests that give a bare p-value.
# The yardstick E is energy's time for 1,000 against 1,000 points with 999 permutations.
source("timing.R")
set.seed(1)

laws <- list(normal = rnorm, lognormal = rlnorm, Cauchy = rcauchy,
             `zero-inflated` = function(n) rlnorm(n) * rbinom(n, 1, 0.5))
draw_pair <- function(n, columns = 2, law = "normal") {
  list(matrix(laws[[law]](n * columns), n), 1.3 * matrix(laws[[law]](n * columns), n) + 0.3)
}
energy_seconds <- function(pair, permutations = 999) {
  seconds_of(function() {
    energy::eqdist.etest(do.call(rbind, pair), vapply(pair, nrow, 0L), R = permutations)
  })
}
comparison_row <- function(input, pair, peer, theirs, ...) {
  compare <- function() suppressWarnings(pd_compare(pair[[1]], pair[[2]], ...))
  result <- NULL
  seconds <- our_seconds(function() result <<- compare(), if (nrow(pair[[1]]) > 1e4) 1 else 3,
                         time = best_of)
  stopifnot(result$p.value <= 0.05)
  report("pd_compare()", input, seconds, peer, theirs)
}

small <- draw_pair(200)
usual <- draw_pair(1000)
quick <- energy_seconds(small)
yardstick <- energy_seconds(usual)
whether_row <- function(input, pair, theirs) {
  seconds <- our_seconds(function() pd_compare(pair, answers = "whether"))
  report("pd_compare(), whether", input, seconds, "energy", theirs)
}
whether_row("200 rows, 2 columns", small, quick)
whether_row("1,000 rows, 2 columns", usual, yardstick)

comparison_row("200 rows, 2 columns", small, "energy", quick)
comparison_row("200 rows, 2 columns, beside ks", small, "ks, both tests", best_of(function() {
  list(do.call(ks::kde.test, small), do.call(ks::kde.local.test, small))
}, 3))
for (law in names(laws)) {
  comparison_row(paste("1,000 rows, 2 columns,", law), draw_pair(1000, 2, law),
                 if (law == "normal") "energy" else "E", yardstick)
}
for (columns in c(3, 10)) {
  for (law in c("normal", "lognormal")) {
    comparison_row(sprintf("1,000 rows, %d columns, %s", columns, law),
                   draw_pair(1000, columns, law), "E", yardstick)
  }
}
comparison_row("1,000 rows, 2 columns, 20 subjects", draw_pair(1000), "E", yardstick,
               subject = rep(1:20, each = 100))
comparison_row("1,000 rows, 2 columns, paired", draw_pair(1000), "E", yardstick, subject = 1:1000)

# energy takes minutes here. Its time is linear in the permutations, and is measured at two counts.
large <- draw_pair(5000)
ends <- c(energy_seconds(large, 9), energy_seconds(large, 59))
comparison_row("5,000 rows, 2 columns", large, "energy, extrapolated",
               ends[1] + diff(ends) * (999 - 9) / 50)
comparison_row("a million rows, 2 columns", draw_pair(1e6), "E", yardstick)
comparison_row("100,000 rows, 30 columns", draw_pair(1e5, 30), "E", yardstick)

alike <- replicate(100, draw_pair(30)[[1]], simplify = FALSE)
report("pd_compare()", "100 like groups of 30 rows",
       our_seconds(function() pd_compare(alike, seed = 1)), "E", yardstick)

for (columns in 2:3) {
  x <- draw_pair(1000, columns)[[1]]
  report("kde_band() beside E", sprintf("1,000 rows, %d columns", columns),
         our_seconds(function() kde_band(x)), "E", yardstick)
}
