# Runs the benchmarks, from this folder, and rewrites the table that the benchmarks vignette reads.
#
#   Rscript run.R                      every script, and the whole table
#   Rscript run.R threads.R memory.R   those scripts, and only their jobs' rows
#   Rscript run.R distance.R 200       those parts of a script, and only the rows that they make
#
# Each ratio is to the peer's time in the same run. A whole run ends with the sweep of cliffs.R.
#
# The Python peers need an interpreter with GUDHI, POT and scikit-learn, named by PDCOMPARE_PYTHON.
# conda-forge has them as the packages gudhi, pot and scikit-learn.
source("timing.R")
path <- "../extdata/benchmarks.csv"
scripts <- c("compare.R", "threads.R", "memory.R", "pipeline.R", "study.R", "persistence.R",
             "rst.R", "distance.R", "toolbox.R", "hard-cases.R")
arguments <- commandArgs(trailingOnly = TRUE)
chosen <- grep("\\.R$", arguments, value = TRUE)
parts <- setdiff(arguments, chosen)
if (length(parts) && length(chosen) != 1) stop("Parts need exactly one script.", call. = FALSE)

read_rows <- function(file) read.csv(file, colClasses = c(peer = "character"))

run_script <- function(script) {
  if (system2(file.path(R.home("bin"), "Rscript"), shQuote(c(script, parts))) != 0) {
    stop(script, " failed.", call. = FALSE)
  }
}

script_rows <- function(script) {
  table <- tempfile(fileext = ".csv")
  Sys.setenv(PDCOMPARE_BENCH_TABLE = table)
  run_script(script)
  if (!file.exists(table)) stop(script, " made no rows.", call. = FALSE)
  read_rows(table)
}

# A remark in brackets may hold a measurement, and an input may meet several peers.
row_keys <- function(rows) make.unique(paste(rows$job, sub(" \\(.*\\)$", "", rows$input)))

# Each new row takes the place of the one that it repeats, or else follows its job's last.
replace_rows <- function(old, new, whole_jobs) {
  place <- match(row_keys(new), row_keys(old))
  kept <- if (whole_jobs) which(!old$job %in% new$job) else setdiff(seq_len(nrow(old)), place)
  last <- tapply(seq_len(nrow(old)), old$job, max)[new$job]
  place[is.na(place)] <- last[is.na(place)] + 0.5
  rbind(old[kept, ], new)[order(c(kept, place)), ]
}

# First, so that a missing peer stops a whole run before it has taken any time.
machine <- if (!length(chosen)) describe_machine()
fresh <- lapply(if (length(chosen)) chosen else scripts, function(script) {
  rows <- script_rows(script)
  # Saved at once, in case a later script fails.
  write.csv(replace_rows(read_rows(path), rows, !length(parts)), path, row.names = FALSE)
  rows
})
if (!length(chosen)) {
  write.csv(do.call(rbind, fresh), path, row.names = FALSE)
  writeLines(machine, "../extdata/benchmarks.txt")
  run_script("cliffs.R")
}
