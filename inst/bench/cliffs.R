# Looks for cliffs: times every export that takes data, at 1, 10 and 100 times its usual size, on
# awkward data as a ratio to clean data of that size. Run it from this folder.
#
#   Rscript cliffs.R [patterns for the jobs' names] [times=1,10,100] [limit=20]
#
# A call is stopped after `limit` seconds, and its ratio is then a lower bound. "!" marks a ratio
# above 3, and "refused" a call that ends in one of the package's errors. Its rows replace those of
# the same jobs in ../extdata/cliffs.csv, which the benchmarks vignette reads.
source("timing.R")
arguments <- commandArgs(trailingOnly = TRUE)
setting <- function(name, default) {
  given <- sub(".*=", "", grep(paste0("^", name, "="), arguments, value = TRUE))
  if (length(given)) as.numeric(strsplit(given[1], ",")[[1]]) else default
}
times <- setting("times", c(1, 10, 100))
limit <- setting("limit", 20)
patterns <- grep("=", arguments, value = TRUE, invert = TRUE)
most_ratio <- 3

# Each gives `n` values. Clouds, images and diagrams are all made of these.
shapes <- list(
  clean = function(n) rnorm(n),
  "heavy tails" = function(n) rt(n, 1.5),
  ties = function(n) round(10 * rnorm(n)) / 10,
  outliers = function(n) replace(rnorm(n), sample.int(n, 2), 65535),
  "far clusters" = function(n) rnorm(n) + 1000 * (seq_len(n) %% 3)
)

cloud <- function(draw, n, columns = 2) replicate(columns, draw(n))
image <- function(draw, n, rank = 2) {
  sides <- rep(round(n^(1 / rank)), rank)
  array(draw(prod(sides)), sides)
}
pairs <- function(draw, n) {
  birth <- draw(n)
  cbind(birth, death = birth + abs(draw(n)))
}
diagrams <- function(draw, n, count) replicate(count, pairs(draw, n), simplify = FALSE)
rips <- function(draw, n) cbind(birth = 0, death = abs(draw(n)))

# `make(draw, n)` gives the arguments of the export, and is not timed.
job <- function(export, detail, size, make) {
  list(name = trimws(paste(export, detail)), export = export, size = size, make = make)
}
one <- function(input, ...) function(draw, n) list(input(draw, n, ...))
# The second is stretched by a fifth, so that the two differ.
two <- function(input, ..., options = list()) {
  function(draw, n) c(list(input(draw, n, ...), 1.2 * input(draw, n, ...)), options)
}
image_diagrams <- function(draw, n) replicate(2, grid_diagram(image(draw, n)), simplify = FALSE)
fits <- function(draw, n) lapply(diagrams(draw, n, 2), rst_fit)

jobs <- list(
  job("pd_compare", "2-D", 200, two(cloud)),
  job("pd_compare", "3-D", 200, two(cloud, 3)),
  job("pd_compare", "10-D", 200, two(cloud, 10)),
  job("kde_band", "", 500, one(cloud)),
  job("kde_grid", "", 1000, one(cloud)),
  job("kde_diagram", "2-D", 1000, one(cloud)),
  job("kde_diagram", "3-D", 1000, one(cloud, 3)),
  job("kde_diagram", "10-D", 1000, one(cloud, 10)),
  job("grid_diagram", "1-D", 40000, one(image, 1)),
  job("grid_diagram", "2-D", 40000, one(image)),
  job("grid_diagram", "3-D", 40000, one(image, 3)),
  job("as_pd_diagram", "", 1000, one(pairs)),
  job("as_tda_diagram", "", 1000, one(pairs)),
  job("pd_curves", "Betti", 500, one(pairs)),
  job("pd_curves", "landscape", 500, function(draw, n) list(pairs(draw, n), "landscape")),
  job("grid_diagram", "periodic", 27000, function(draw, n) {
    list(image(draw, n, 3), complex = "cubical", periodic = TRUE)
  }),
  job("pd_cycles", "", 2500, function(draw, n) {
    values <- image(draw, n)
    list(values, subset(grid_diagram(values), dimension == 1))
  }),
  job("pd_signal", "", 400, one(image)),
  job("pd_mean", "", 20, one(diagrams, 10)),
  job("pd_vectors", "landscape", 100, one(diagrams, 50)),
  job("pd_vectors", "image", 100, function(draw, n) list(diagrams(draw, n, 50), "image")),
  job("pd_group_test", "", 20, function(draw, n) list(diagrams(draw, n, 16), rep(1:2, 8))),
  job("pd_distance", "order 1", 200, two(pairs, options = list(p = 1))),
  job("pd_distance", "order 2", 200, two(pairs)),
  job("pd_distance", "bottleneck", 200, two(pairs, options = list(p = Inf))),
  job("pd_distance", "equal births", 200, two(rips)),
  job("pd_distance", "images", 2500, image_diagrams),
  job("pd_distance", "list", 20, one(diagrams, 10)),
  job("pd_matching", "", 200, two(pairs)),
  job("rst_fit", "", 200, one(pairs)),
  job("rst_fit", "image", 2500, function(draw, n) image_diagrams(draw, n)[1]),
  job("rst_select", "", 100, one(pairs)),
  job("rst_wald", "", 100, fits),
  job("simulate", "RST", 100, function(draw, n) list(rst_fit(pairs(draw, n)), 5))
)
take_no_data <- c("glance", "sample_circles", "simulate_table", "tidy")
untimed <- setdiff(getNamespaceExports("pdcompare"), c(take_no_data, sapply(jobs, `[[`, "export")))
if (length(untimed)) message("No job times ", toString(untimed), ".")

# Seconds: Inf past the limit, and NA for a refusal.
time_job <- function(job, draw, n) {
  set.seed(n)
  tryCatch({
    given <- job$make(draw, n)
    seconds_within(limit, function() suppressWarnings(suppressMessages(do.call(job$export, given))),
                   0.1)
  }, pdcompare_error = function(e) NA)
}

describe_ratios <- function(awkward, clean) {
  ratio <- pmin(awkward, limit) / clean
  text <- sprintf("%s%.1f%s", ifelse(awkward > limit, ">", ""), ratio,
                  ifelse(ratio > most_ratio, "!", " "))
  ifelse(is.na(awkward), "refused ", text)
}

print_row <- function(name, size, clean, ratios) {
  cat(sprintf("%-26s%10s%10s", name, size, clean), sprintf("%13s", ratios), "\n", sep = "")
}

print_row("job", "size", "clean, s", paste0(names(shapes)[-1], " "))
sweep_row <- function(n, job) {
  clean <- time_job(job, shapes$clean, n)
  awkward <- vapply(shapes[-1], function(draw) {
    if (is.finite(clean)) time_job(job, draw, n) else NA_real_
  }, 0)
  print_row(job$name, format(n, big.mark = ",", scientific = FALSE), signif(clean, 2),
            if (is.finite(clean)) describe_ratios(awkward, clean) else "not compared")
  data.frame(job = job$name, size = n, t(signif(c(clean = clean, awkward), 3)), check.names = FALSE)
}

chosen <- Filter(function(job) grepl(paste(patterns, collapse = "|"), job$name), jobs)
rows <- unlist(lapply(chosen, function(job) lapply(times * job$size, sweep_row, job)), FALSE)
path <- "../extdata/cliffs.csv"
rows <- do.call(rbind, rows)
old <- read.csv(path, check.names = FALSE)
rows <- rbind(old[!old$job %in% rows$job, ], rows)
write.csv(rows[order(match(rows$job, vapply(jobs, `[[`, "", "name")), na.last = NA), ], path,
          row.names = FALSE)
