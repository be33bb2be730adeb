# The overall test, written again in base R from "Whether groups differ" in vignette("methods").

plain_standard <- function(x) (x - mean(x)) / sqrt(mean((x - mean(x))^2))

plain_coordinates <- function(table) {
  columns <- lapply(table, function(x) {
    if (!is.factor(x) || is.ordered(x)) return(as.numeric(x))
    outer(x, if (nlevels(x) == 2) levels(x)[2] else levels(x), "==") + 0
  })
  x <- do.call(cbind, columns)
  x <- x[, apply(x, 2, var) > 0, drop = FALSE]
  shares <- (apply(x, 2, rank) - 0.5) / nrow(x)
  scores <- apply(qnorm(shares), 2, plain_standard)
  standard <- apply(x, 2, plain_standard)
  heavy <- colMeans(standard^4) > 6
  standard[, heavy] <- scores[, heavy]
  list(shares = shares, scores = scores, standard = standard)
}

plain_whiten <- function(x) {
  if (ncol(x) == 1) return(x)
  axes <- eigen(crossprod(x) / nrow(x), symmetric = TRUE)
  sweep(x %*% axes$vectors, 2, sqrt(axes$values + (ncol(x) / nrow(x))^4), "/")
}

plain_slices <- function(shares) {
  tails <- 2^-seq_len(max(1, floor(log2(nrow(shares) / 8))))
  lower <- c(0 * tails, 1 - tails, 1:5 / 8)
  upper <- c(tails, 1 + 0 * tails, 3:7 / 8)
  do.call(cbind, Map(function(a, b) (shares > a & shares <= b) + 0, lower, upper))
}

plain_statistics <- function(table, group) {
  n <- length(group)
  sizes <- c(base::table(group))
  tested <- if (length(sizes) == 2) 1 else seq_along(sizes)
  e <- sweep(outer(group, names(sizes), "=="), 2, sizes / n)[, tested, drop = FALSE]
  products <- (sizes * (n - sizes))[tested]
  # A row for each column of `f`, and a column for each group.
  z2 <- function(f) {
    squares <- colSums(scale(f, scale = FALSE)^2)
    crossprod(f, e)^2 / outer(ifelse(squares > 1e-12, squares, Inf), products / (n * (n - 1)))
  }
  form <- function(k) sum(colSums(e * (k %*% e)) * sum(products) / products)
  hotelling <- function(x) sum(colMeans(plain_whiten(x)^2) * z2(plain_whiten(x)))

  x <- plain_coordinates(table)
  whitened <- plain_whiten(x$standard)
  distances <- as.matrix(dist(whitened))
  ranks <- t(apply(distances, 1, rank)) - 1
  near <- function(span) pmax(1 - ranks / (min(span, n / 2) + 1), 0)
  radii <- vapply(2^(2:7), function(span) {
    inside <- near(span) > 0 & ranks > 0
    sqrt(rowSums(inside * distances^2) / rowSums(inside))
  }, numeric(n))
  logs <- log(radii + 1e-3 * sqrt(2 * sum(colMeans(whitened^2))))
  crowding <- z2(cbind(logs, logs[, 2:6] - logs[, 1:5], logs[, 3:6] - logs[, 1:4]))
  pairs <- which(upper.tri(diag(ncol(x$scores))), arr.ind = TRUE)
  c(mean = hotelling(x$standard), rank_mean = hotelling(x$scores),
    column_mean = max(z2(x$scores)), column_variance = max(z2(x$scores^2)),
    column_correlation = if (nrow(pairs)) {
      max(z2(x$scores[, pairs[, 1], drop = FALSE] * x$scores[, pairs[, 2], drop = FALSE]))
    },
    slice = max(z2(plain_slices(x$shares))), energy = form(-distances), nearest = form(near(4)),
    column_wave = max(z2(cos(2 * x$standard))), neighbours = form(near(16)),
    cluster = max(z2(t(near(16)))), crowding_sum = sum(crowding), crowding_max = max(crowding))
}

plain_weights <- function(group, columns) {
  h <- 1 / mean(1 / table(group))
  coarse <- c(mean = 2, rank_mean = 2, column_mean = 0.5, column_variance = 1,
              column_correlation = if (columns > 1) 0.5, slice = 1, energy = 1, nearest = 1)
  fine <- c(column_wave = 2, neighbours = 2, cluster = 2, crowding_sum = 2, crowding_max = 2,
            bottleneck = if (columns > 1) 2)
  c(coarse, if (h >= 40) fine * min(1, h / 200)^2)
}

plain_join <- function(values, weights) {
  fitted <- apply(values, 2, function(t) {
    vapply(seq_along(t), function(b) {
      deviations <- t[-b] - mean(t[-b])
      sigma <- sqrt(mean(deviations^2))
      gamma <- min(max(mean(deviations^3) / sigma^3, 0.1), 9)
      root <- max(0, 1 + gamma * (t[b] - mean(t[-b])) / (2 * sigma))^(1 / 3)
      pnorm(6 / gamma * (root - 1) + gamma / 6, lower.tail = FALSE)
    }, 0)
  })
  joint <- drop(fitted^-0.5 %*% weights)
  mean(joint >= joint[1] * (1 - 1e-5))
}

expect_as_documented <- function(table, sizes) {
  group <- rep(letters[seq_along(sizes)], sizes)
  result <- pd_compare(split(table, group), answers = "whether", permutations = 199, seed = 1)
  found <- result$statistics
  weights <- plain_weights(group, ncol(plain_coordinates(table)$scores))
  expect_equal(setNames(found$weight, found$statistic), weights)
  expected <- plain_statistics(table, group)
  # The kernels work in single precision.
  for (name in setdiff(found$statistic, "bottleneck")) {
    expect_equal(found$value[found$statistic == name], expected[[name]], tolerance = 1e-5,
                 label = name)
  }
  values <- rbind(found$value, result$null)
  expect_equal(result$p.value, plain_join(values, found$weight))
  expect_equal(found$p.value, unname(apply(values, 2, function(t) mean(t >= t[1] * (1 - 1e-5)))))
}

correlated_table <- function(rows) {
  u <- rnorm(rows)
  data.frame(u = u, v = 100 * (u + rnorm(rows)), w = runif(rows) + seq_len(rows) / rows / 5)
}

for (sizes in list(c(9, 14), c(8, 13, 10), c(45, 70), c(41, 60, 52), c(210, 230))) {
  test_that(paste("the test is as documented for groups of", toString(sizes)), {
    withr::local_seed(sum(sizes))
    table <- correlated_table(sum(sizes))
    expect_as_documented(table, sizes)
    expect_as_documented(table["u"], sizes)
  })
}

test_that("a heavy-tailed column is replaced by its scores", {
  withr::local_seed(1)
  table <- transform(correlated_table(110), w = exp(2 * rnorm(110)))
  expect_gt(mean(plain_standard(table$w)^4), 6)
  expect_as_documented(table, c(50, 60))
})

test_that("factors, logicals and constant columns become the documented coordinates", {
  withr::local_seed(2)
  table <- correlated_table(110)
  draw <- function(levels) sample(levels, 110, replace = TRUE)
  expect_as_documented(cbind(table, f = factor(draw(c("p", "q", "r")))), c(50, 60))
  expect_as_documented(cbind(table, f = factor(draw(c("p", "q"))), k = 3), c(30, 45, 35))
  expect_as_documented(cbind(table, o = ordered(draw(1:4)), l = draw(c(TRUE, FALSE))), c(50, 60))
})
