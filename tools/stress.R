# What a unit test cannot check: that long calls stop within a second of an interrupt and give their
# memory back, and that refusals are quick under a memory limit. Needs Linux.

inputs <- quote({
  library(pdcompare)
  set.seed(1)
  normal <- function(n, rank = 2) matrix(rnorm(n * rank), n)
  pairs <- function(n) t(apply(normal(n), 1, sort))
  cloud <- normal(2e4)
  small <- replicate(3000, pairs(100), simplify = FALSE)
})
long_calls <- alist(
  kde_grid(solid, 0.3, c(0.02, 0.02, 0.2)), kde_diagram(many),
  kde_diagram(rep(list(cloud), 500), 0.01),
  grid_diagram(volume), grid_diagram(image), pd_compare(cloud, cloud + 1, 1e5),
  kde_band(cloud, replicates = 1e5), simulate_table(), pd_distance(big[[1]], big[[2]]),
  pd_distance(big[[1]], big[[2]], "bottleneck"), pd_matching(big[[1]], big[[2]], p = 1),
  pd_distance(small), pd_group_test(distances, rep(1:2, 1500), 1e5), rst_fit(big[[1]], k = 10),
  rst_select(big[[1]]), simulate(fit, 1e4), kde_diagram(wide), pd_compare(wide, wide + 1),
  grid_diagram(volume, periodic = TRUE), pd_cycles(block, features), pd_mean(small), pd_mean(big),
  pd_vectors(rep(big, 50), "silhouette", resolution = 1e4), pd_vectors(rep(big, 500), "image"),
  pd_signal(image), pd_signal(signal), pd_signal(volcano, function() volcano, replicates = 1e6)
)
session <- callr::r_session$new()
invisible(session$run(function(inputs) {
  eval(inputs, globalenv())
  evalq(envir = globalenv(), {
    solid <- normal(1e6, 3)
    many <- normal(1e7)
    wide <- normal(1e5, 30)
    volume <- array(runif(200^3), rep(200, 3))
    image <- matrix(runif(5000^2), 5000)
    block <- volume[1:100, 1:100, 1:100]
    features <- grid_diagram(block)
    signal <- rnorm(1e7 + 19)
    big <- list(pairs(2e5), pairs(2e5))
    distances <- dist(normal(3000))
    fit <- rst_fit(pairs(2000))
  })
  NULL
}, list(inputs)))
megabytes <- function() {
  session$run(function() invisible(gc()))
  session$get_memory_info()[["rss"]] / 2^20
}

# Repeats the call, so that it is running whenever the interrupt comes.
seconds_to_stop <- function(call, after) {
  session$call(function(call) {
    tryCatch(repeat eval(call, globalenv()), interrupt = function(e) "stopped")
  }, list(call))
  Sys.sleep(after)
  started <- Sys.time()
  session$interrupt()
  stopifnot(session$poll_process(20000) == "ready", identical(session$read()$result, "stopped"))
  as.numeric(Sys.time() - started, units = "secs")
}
slow <- FALSE
for (call in long_calls) {
  first <- seconds_to_stop(call, 0.5)
  before <- megabytes()
  slowest <- max(first, vapply(c(0.3, 0.8, 1.7), seconds_to_stop, 0, call = call))
  growth <- megabytes() - before
  message(sprintf("%-55s stops in %.2f s; memory %+4.0f MB", deparse(call)[1], slowest, growth))
  slow <- slow || slowest >= 1
}
session$close()

# A comparison goes through many stages, so one run is interrupted all along, and resumed each time.
# It writes a line when it is ready for the next interrupt.
run <- callr::r_bg(function() {
  halves <- lapply(c(0, 0.1), function(shift) matrix(rnorm(1e7, shift), ncol = 2))
  withCallingHandlers(interrupt = function(e) {
    cat("heard\n")
    invokeRestart("resume")
  }, {
    cat("begun\n")
    pdcompare::pd_compare(halves, permutations = 99)
    cat("done\n")
    Sys.sleep(5)
  })
})
next_lines <- function() {
  stopifnot(run$poll_io(60000)[["output"]] == "ready", run$is_alive())
  run$read_output_lines()
}
lines <- next_lines()
deaf <- 0
while (!"done" %in% lines) {
  Sys.sleep(0.05)
  run$interrupt()
  deaf <- max(deaf, system.time(lines <- next_lines(), gcFirst = FALSE)[["elapsed"]])
}
invisible(run$kill())
message(sprintf("pd_compare() on ten million rows is deaf for at most %.2f s", deaf))
slow <- slow || deaf >= 1

refusals <- alist(
  pdcompare_limit_error = kde_grid(rbind(cloud, 1e7), 0.1),
  pdcompare_limit_error = kde_diagram(cloud, 1e-4),
  pdcompare_limit_error = pd_compare(cloud, cloud, spacing = 1e-5),
  pdcompare_limit_error = simulate_table(bandwidth = 1e-4),
  pdcompare_limit_error = grid_diagram(seq_len(2^28)),
  pdcompare_limit_error = grid_diagram(seq_len(2^27), periodic = TRUE),
  pdcompare_limit_error = pd_vectors(small, resolution = 1e6),
  pdcompare_error = rst_fit(small[[1]], k = 1000),
  pdcompare_error = pd_distance(rep(small, 100)),
  pdcompare_memory_error = kde_grid(cloud, 0.1, 0.001, c(-5.5, 5.5)),
  pdcompare_memory_error = kde_diagram(cloud, 0.1, 0.001, c(-5.5, 5.5)),
  pdcompare_memory_error = kde_band(cloud, spacing = 0.0019, limits = c(-5, 5))
)
limited <- bquote({
  .(inputs)
  refusals <- .(refusals)
  for (i in seq_along(refusals)) {
    seconds <- system.time(error <- tryCatch(eval(refusals[[i]]), error = identity))[["elapsed"]]
    message(sprintf("%-55s %s in %.2f s", deparse(refusals[[i]])[1], class(error)[1], seconds))
    stopifnot(inherits(error, names(refusals)[i]), nrow(kde_diagram(faithful)) == 2)
  }
})
path <- tempfile()
saveRDS(limited, path)
command <- "ulimit -v 900000; timeout 60 Rscript -e 'eval(readRDS(commandArgs(TRUE)))'"
quit(status = slow + system(paste(command, shQuote(path))))
