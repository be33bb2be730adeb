test_that("the distances between cells are those of dist(), in single precision", {
  for_each_simd(function() {
    expect_property(function() {
      x <- normal_cloud(sample(40, 1), sample(c(1:5, 33), 1))
      found <- .Call(C_cell_distances, x)
      identical(found, t(found)) && all(abs(found - as.matrix(dist(x))) <= 2^-23 * found)
    }, cases = 15)
  })
})

test_that("neighbourhoods hold the nearest rows, with weights that fall with their rank", {
  expect_property(function() {
    count <- sample(c(1, 2, 9, 70), 1)
    distances <- unname(as.matrix(dist(round(normal_cloud(count), sample(c(0, 9), 1)))))
    rows <- as.double(sample(sample(4, 1), count, TRUE))
    spans <- sort(runif(3, 0.5, 1.2 * sum(rows)))
    twin <- lapply(spans, function(span) {
      nodes <- lapply(seq_len(count), function(i) {
        cell <- c(i, setdiff(order(distances[, i]), i))
        weight <- 1 - (cumsum(rows[cell]) - rows[cell]) / span
        others <- cell[weight > 0][-1]
        square <- if (length(others)) weighted.mean(distances[others, i]^2, rows[others]) else 0
        list(size = sum(weight > 0), cell = c(i, others), weight = weight[weight > 0],
             radius = sqrt(square))
      })
      do.call(Map, c(c, nodes))
    })
    all.equal(.Call(C_neighbourhoods, distances, rows, spans), twin)
  })
})

test_that("columns are binned as by findInterval(), each after the bins of those before", {
  expect_property(function() {
    x <- round(normal_cloud(sample(100, 1), 3), 1)
    cuts <- lapply(sample(0:40, 3), function(count) sort(sample(-25:25, count)) / 10)
    before <- cumsum(c(1L, lengths(cuts) + 1L))
    twin <- lapply(1:3, function(j) before[j] + findInterval(x[, j], cuts[[j]], left.open = TRUE))
    identical(.Call(C_bin_columns, x, cuts), do.call(cbind, twin))
  })
})
