# Awkward inputs beyond the sizes of cliffs.R, each beside its clean twin.
source("timing.R")
set.seed(1)

# A twin is stopped after this many seconds, and its name then starts with ">".
limit <- 30

hard_row <- function(input, job, awkward, clean, twin) {
  seconds <- seconds_of(function() suppressWarnings(job(awkward)))
  theirs <- seconds_within(limit, function() job(clean))
  report("Hard case", input, seconds, paste0(if (theirs > limit) "> ", twin), min(theirs, limit))
}

noise <- replicate(10, matrix(rnorm(200^2), 200), simplify = FALSE)
hot <- lapply(noise, function(z) replace(z, sample.int(length(z), 2), 65535))
hard_row("rst_fit(), ten 200 x 200 images with two pixels at 65535", function(x) lapply(x, rst_fit),
         grid_diagram(hot), grid_diagram(noise), "without them")

pairs <- function(birth, lifetime) cbind(birth, death = birth + abs(lifetime))
hard_row("rst_fit(), two million points with heavy tails", rst_fit,
         pairs(rt(2e6, 1.5), rt(2e6, 1.5)), pairs(rnorm(2e6), rnorm(2e6)), "normal")

distance <- function(x) pd_distance(x[[1]], x[[2]], p = 2)
bars <- list(cbind(0, rexp(5e4)), cbind(0, 1.2 * rexp(5e4)))
hard_row("pd_distance(), 50,000 bars rounded to two decimals", distance, lapply(bars, round, 2),
         bars, "unrounded")

images <- replicate(2, matrix(runif(2048^2, 0, 256), 2048), simplify = FALSE)
hard_row("pd_distance(), two 8-bit images of 2048 x 2048 noise", distance,
         grid_diagram(lapply(images, floor)), grid_diagram(images), "unrounded")
