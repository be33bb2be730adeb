# False alarms and power of pd_signal() under its defaults. Run from this folder:
#
#   Rscript calibration-signal.R [pattern of the rows to run] [most trials]
#
# A whole run rewrites ../extdata/calibration-signal.csv. Trial t of every row uses set.seed(t).

library(pdcompare)

# White noise smoothed by a Gaussian kernel of standard deviation `width` or, with `slope`, given a
# power-law spectrum. It has unit variance. A field that is not `periodic` is cut from one that is
# twice as long on each side.
new_field <- function(size, width = 0, slope = 0, periodic = FALSE) {
  whole <- if (periodic) size else 2 * size
  squares <- lapply(whole, function(n) (2 * pi * pmin(1:n - 1, n - 1:n + 1) / n)^2)
  squares <- array(Reduce(function(a, b) outer(a, b, "+"), squares), whole)
  gain <- exp(-squares * width^2 / 2) * replace(squares, 1, Inf)^(-slope / 4)
  field <- Re(fft(fft(array(rnorm(prod(whole)), whole)) * gain, inverse = TRUE))
  field <- field / prod(whole) / sqrt(mean(gain^2))
  array(do.call(`[`, c(list(field), lapply(size, seq_len))), size)
}

null_row <- function(data, size, ..., periodic = FALSE, transform = identity, trials = 1000) {
  list(section = "false alarms", data = paste0(data, if (periodic) ", periodic" else ", cropped"),
       size = size, trials = trials, trial = function() {
         values <- transform(new_field(size, ..., periodic = periodic))
         any(pd_signal(values, periodic = periodic)$significant)
       })
}

# Gaussian sources as wide as the noise's kernel, and at least one node. A success has a significant
# component within three of those widths of every source.
source_row <- function(count, height, width, size = c(64, 64)) {
  spread <- max(width, 1)
  centres <- rbind(c(0.25, 0.25), c(0.75, 0.35), c(0.45, 0.75))[seq_len(count), , drop = FALSE]
  centres <- round(t(t(centres) * size))
  bump <- function(i, axis) exp(-(seq_len(size[axis]) - centres[i, axis])^2 / (2 * spread^2))
  sources <- Reduce(`+`, lapply(seq_len(count), function(i) height * outer(bump(i, 1), bump(i, 2))))
  list(section = "power", size = size, trials = 400,
       data = sprintf("%d of %d standard deviations, kernel of %g", count, height, width),
       trial = function() {
         found <- pd_signal(new_field(size, width) + sources)
         found <- found[found$significant & found$dimension == 0, ]
         all(apply(centres, 1, function(at) {
           any((found$birth_x - at[1])^2 + (found$birth_y - at[2])^2 <= (3 * spread)^2)
         }))
       })
}

gaussian_rows <- function(periodic) {
  list(null_row("white noise", c(64, 64), periodic = periodic),
       null_row("kernel of 1", c(64, 64), 1, periodic = periodic),
       null_row("kernel of 2", c(64, 64), 2, periodic = periodic),
       null_row("kernel of 6", c(64, 64), 6, periodic = periodic),
       null_row("power law of slope 2", c(64, 64), slope = 2, periodic = periodic),
       null_row("kernel of 3", 1000, 3, periodic = periodic),
       null_row("kernel of 1", c(16, 16, 16), 1, periodic = periodic, trials = 400))
}

rows <- c(
  gaussian_rows(FALSE), gaussian_rows(TRUE),
  list(null_row("lognormal, outside the null", c(64, 64), 2, transform = exp, trials = 100),
       source_row(3, 6, 0), source_row(3, 6, 1), source_row(3, 6, 2),
       source_row(3, 6, 2, c(128, 128)), source_row(3, 5, 2), source_row(1, 6, 2))
)

arguments <- commandArgs(trailingOnly = TRUE)
most <- as.numeric(c(arguments[-1], Inf)[1])
results <- lapply(rows, function(row) {
  result <- data.frame(row[c("section", "data")], size = paste(row$size, collapse = " x "))
  if (!grepl(c(arguments, "")[1], paste(result, collapse = "; "))) return(NULL)
  result$trials <- min(row$trials, most)
  result$count <- sum(vapply(seq_len(result$trials), function(t) {
    set.seed(t)
    row$trial()
  }, NA))
  message(paste(c(result, round(result$count / result$trials, 3)), collapse = "\t"))
  result
})
if (!length(arguments)) {
  write.csv(do.call(rbind, results), "../extdata/calibration-signal.csv", row.names = FALSE)
}
