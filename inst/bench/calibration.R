# False alarms, power and coverage under default arguments. Run from this folder:
#
#   Rscript calibration.R [trials] [pattern of the rows to run]
#
# A full run of at least 1,000 trials rewrites ../extdata/calibration.csv, which the calibration
# vignette reads. Trial t of every row uses set.seed(t).

library(pdcompare)
arguments <- commandArgs(trailingOnly = TRUE)
trials <- as.integer(c(arguments, 1000)[1])

plane <- function(draw) function(n) matrix(draw(2 * n), n)
rings <- function(radius, far = 0) {
  function(n) sample_circles(n, radius, rbind(0, c(far, far)), c(0.4, 0.6))
}
sorted <- function(draw) {
  function(n) {
    x <- draw(n)
    x[order(x[, 1]), ]
  }
}
series <- function(n) replicate(2, c(arima.sim(list(ar = 0.9), n, sd = sqrt(1 - 0.9^2))))
nulls <- list(circle = sample_circles, normal = plane(rnorm), uniform = plane(runif),
              `t, 3 df` = plane(function(n) rt(n, 3)),
              `rounded normal` = plane(function(n) round(2 * rnorm(n)) / 2))

# The paper's way: bandwidth 0.1, and a difference if any of the three z-tests rejects.
paper_rejects <- function(x, y) {
  fit <- function(points) rst_fit(kde_diagram(points, 0.1, max_dimension = 0))
  tryCatch(rst_wald(fit(x), fit(y))$differences > 0, pdcompare_no_fit = function(e) NA)
}

comparison_row <- function(kind, data, draw_x, draw_y, sizes) {
  list(kind = kind, data = data, sizes = paste(sizes, collapse = " and "), trial = function() {
    x <- draw_x(sizes[1])
    y <- draw_y(sizes[2])
    result <- suppressWarnings(pd_compare(x, y))
    c(result$p.value <= 0.05, paper_rejects(x, y), result$block$length)
  })
}

# `smoothed(axes, h)` is the true density, convolved with the kernel, on the grid.
band_row <- function(data, draw, smoothed, n) {
  list(kind = "coverage", data = data, sizes = as.character(n), trial = function() {
    x <- draw(n)
    band <- attr(kde_band(x), "band")
    grid <- kde_grid(x)
    error <- max(abs(grid$values - smoothed(grid$axes, grid$bandwidth)))
    c(error <= band$half_width, NA, band$block$length)
  })
}
product <- function(f) function(axes, h) outer(f(axes[[1]], h[1]), f(axes[[2]], h[2]))
smoothed_normal <- product(function(x, h) dnorm(x, sd = sqrt(1 + h^2)))
smoothed_uniform <- product(function(x, h) pnorm(x / h) - pnorm((x - 1) / h))
smoothed_circle <- function(axes, h) {
  angle <- 2 * pi * (1:360) / 360
  tcrossprod(outer(axes[[1]], cos(angle), dnorm, h[1]), outer(axes[[2]], sin(angle), dnorm, h[2])) /
    360
}

null_rows <- function(draws, sizes) {
  unname(Map(comparison_row, "false alarms", names(draws), draws, draws, list(sizes)))
}
power_row <- function(data, x, y) comparison_row("power", data, x, y, c(100, 100))
rows <- c(
  null_rows(nulls, c(100, 100)), null_rows(nulls, c(100, 300)),
  null_rows(nulls["normal"], c(1000, 3000)),
  unlist(lapply(list(c(200, 200), c(500, 500), c(400, 1200), c(2000, 2000)), null_rows,
                draws = list(`AR(1), 0.9` = series)), recursive = FALSE),
  list(
    power_row("example 2", sample_circles, function(n) sample_circles(n, 3)),
    power_row("example 4", rings(c(0.5, 1.2), 1.5), rings(c(1.2, 4), 4.5)),
    power_row("example 6", rings(1:2), rings(c(2, 4))),
    power_row("example 7", rings(c(1.2, 4), 4.5), rings(1:2)),
    power_row("example 6, rows sorted", sorted(rings(1:2)), sorted(rings(c(2, 4)))),
    band_row("circle", sample_circles, smoothed_circle, 100),
    band_row("circle", sample_circles, smoothed_circle, 1000),
    band_row("normal", nulls$normal, smoothed_normal, 100),
    band_row("normal", nulls$normal, smoothed_normal, 1000),
    band_row("uniform", nulls$uniform, smoothed_uniform, 300),
    band_row("AR(1), 0.9", series, smoothed_normal, 1000)
  )
)

run_row <- function(row) {
  outcomes <- parallel::mclapply(seq_len(trials), mc.cores = getOption("mc.cores", 2), function(t) {
    set.seed(t)
    row$trial()
  })
  outcomes <- vapply(outcomes, as.double, numeric(3))
  result <- data.frame(
    row[c("kind", "data", "sizes")], trials, tested = sum(!is.na(outcomes[1, ])),
    rate = mean(outcomes[1, ], na.rm = TRUE), paper_tested = sum(!is.na(outcomes[2, ])),
    paper_rate = mean(outcomes[2, ], na.rm = TRUE), block = median(outcomes[3, ])
  )
  message(paste(format(result, digits = 3), collapse = "\t"))
  result
}

labels <- vapply(rows, function(row) paste(row$kind, row$data, row$sizes), "")
results <- do.call(rbind, lapply(rows[grepl(c(arguments[-1], "")[1], labels)], run_row))
if (trials >= 1000 && nrow(results) == length(rows)) {
  write.csv(format(results, digits = 4, trim = TRUE), "../extdata/calibration.csv",
            row.names = FALSE)
}
