# What the benchmark scripts share. Each script checks its answers, times the exported functions
# beside their peers, and reports one row a job.

library(pdcompare)
options(pdcompare.threads = 1, width = 150)

# The median time of one call of `job`, over about `budget` seconds. A slower job runs once.
seconds_of <- function(job, budget = 0.4) {
  time_calls <- function(calls) {
    start <- Sys.time()
    for (i in seq_len(calls)) job()
    as.numeric(Sys.time() - start, units = "secs") / calls
  }
  first <- time_calls(1)
  if (first > budget) {
    return(first)
  }
  calls <- max(1, floor(budget / 7 / time_calls(1)))
  # Untimed, since the first calls of a process also pay for the growth of R's heap.
  if (calls > 1) time_calls(3 * calls)
  stats::median(replicate(7, time_calls(calls)))
}

# The same, or Inf if it is stopped after `limit` seconds.
seconds_within <- function(limit, job, ...) {
  on.exit(setTimeLimit())
  setTimeLimit(elapsed = limit)
  tryCatch(seconds_of(job, ...), error = function(e) {
    if (grepl("time limit", conditionMessage(e))) Inf else stop(e)
  })
}

best_of <- function(job, runs) min(replicate(runs, system.time(job())[["elapsed"]]))

# The seconds of the widest vector code, and of the portable code of Windows and Apple silicon.
# The widest runs last, so that its answer is the one that a script checks.
our_seconds <- function(job, ..., time = seconds_of) {
  on.exit(pdcompare:::select_simd())
  rev(vapply(c("portable", ""), function(simd) {
    pdcompare:::select_simd(simd)
    time(job, ...)
  }, 0, USE.NAMES = FALSE))
}

# Prints a row and, under `make bench`, adds it to the table. Times are in seconds.
report <- function(job, input, ours, peer = "", theirs = NA, peak_mb = NA) {
  row <- data.frame(job, input, ours = signif(ours[1], 3), peer, theirs = signif(theirs, 3),
                    ratio = signif(theirs / ours[1], 3), peak_mb, portable = signif(ours[2], 3),
                    portable_ratio = signif(theirs / ours[2], 3))
  cat(sprintf("%-26s %-44s %9.3g s  %-8s %9.3g s %8.1fx %8.1fx\n", job, input, row$ours, peer,
              theirs, row$ratio, row$portable_ratio))
  path <- Sys.getenv("PDCOMPARE_BENCH_TABLE")
  if (nzchar(path)) {
    begun <- file.exists(path)
    utils::write.table(row, path, begun, sep = ",", row.names = FALSE, col.names = !begun,
                       qmethod = "double")
  }
  invisible(row)
}

# Runs a Python peer, with the interpreter that has GUDHI and POT, and returns what it prints.
run_python <- function(script, ...) {
  output <- system2(Sys.getenv("PDCOMPARE_PYTHON", "python3"), shQuote(c(script, ...)),
                    stdout = TRUE, env = "OMP_NUM_THREADS=1")
  if (!is.null(attr(output, "status"))) {
    stop("Python failed. PDCOMPARE_PYTHON must name one that has GUDHI and POT.", call. = FALSE)
  }
  output
}

describe_machine <- function() {
  processor <- sub(".*: ", "", grep("model name", readLines("/proc/cpuinfo"), value = TRUE)[1])
  peers <- c("energy", "ks", "TDA", "phutil", "ripserr", "TDApplied", "TDAvec")
  python <- "import gudhi, ot; print('GUDHI', gudhi.__version__ + ', POT', ot.__version__)"
  paste0(
    processor, " with ", parallel::detectCores(), " cores, using ", pdcompare:::select_simd(""),
    " code; R ", getRversion(), "; ",
    toString(paste(peers, vapply(peers, function(peer) format(packageVersion(peer)), ""))), ", ",
    run_python("-c", python)
  )
}
