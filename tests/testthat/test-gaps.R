test_that("skipping empty stretches changes no pair and no place", {
  expect_property(function() {
    x <- normal_cloud(60) / 3 + 15 * sample(-1:1, 120, TRUE) * runif(2, 0.5, 1)
    short <- kde_diagram(x, 0.1)
    whole <- grid_diagram(kde_grid(x, 0.1))
    whole <- whole[lifetimes(whole) > 1e-12 * whole$birth[1], ]
    peaks <- function(d) sort(d$birth_x[d$dimension == 0] + pi * d$birth_y[d$dimension == 0])
    prod(attr(short, "estimate")$size) < 2^17 && isTRUE(all.equal(peaks(short), peaks(whole))) &&
      max(pd_distance(short, whole, "bottleneck", dimension = 0:1)) < 1e-10 * whole$birth[1]
  }, cases = 10)
})

test_that("one huge coordinate costs the rest no precision", {
  x <- as.matrix(faithful)
  near <- kde_diagram(rbind(x, c(3, 1e4)), c(0.3, 3))
  expect_equal(lifetimes(kde_diagram(rbind(x, c(3, 1e300)), c(0.3, 3)))[1:2], lifetimes(near)[1:2])
  expect_equal(lifetimes(kde_diagram(rbind(x, c(3, -1e300)), c(0.3, 3)))[1:2], lifetimes(near)[1:2],
               tolerance = 0.02)
})

test_that("an outline has the ends of every stretch", {
  expect_property(function() {
    values <- round(rt(sample(c(1, 30, 3000), 1), sample(c(0.3, 5), 1)), sample(c(1, 9), 1))
    width <- 10^runif(1, -3, 1)
    ends <- unlist(lapply(split(values, match(floor(values / width), floor(values / width))),
                          range))
    outline <- outline_columns(list(points = matrix(values)), width)[[1]]
    !is.unsorted(outline) && setequal(outline, ends)
  })
})
