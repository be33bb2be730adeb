# False alarms, power and coverage under default arguments. Run from this folder:
#
#   Rscript calibration.R [pattern of the rows to run] [most trials]
#
# Rows that get all their trials replace theirs in ../extdata/calibration.csv, which the calibration
# vignette reads. Trial t of every row uses set.seed(t), so all the tests see the same samples. The
# peers and the real data need the packages ks and those that calibration-real.R names.

library(pdcompare)
source("calibration-laws.R")
source("calibration-fresh.R")
source("calibration-real.R")
source("calibration-groups.R")

# A row's `trial()` gives a p-value, or TRUE for the event that is counted, or NA if it had no
# answer. It may give several, named for their tests, which then see the same samples.
new_row <- function(section, data, sizes, trials, trial, test = "pd_compare") {
  list(section = section, data = data, sizes = paste(sizes, collapse = " and "), test = test,
       trials = trials, trial = trial)
}

overall_p <- function(...) pd_compare(..., answers = "whether")$p.value

# The first 99 of the default's permutations show most p-values to be far from 0.05. One that is
# 0.05 in the end looks this large with a chance of under one in a million.
screened <- function(test, ...) {
  seed <- sample.int(1e9, 1)
  p <- test(..., permutations = 99, seed = seed)
  if (isTRUE(p > 0.2)) p else test(..., seed = seed)
}

source("calibration-claims.R")
source("calibration-rows.R")

run_row <- function(row, most) {
  trials <- min(row$trials, most)
  # This also does whatever a row prepares on its first trial, before the processes fork.
  suppressWarnings(row$trial())
  outcomes <- do.call(rbind, parallel::mclapply(seq_len(trials), function(t) {
    set.seed(t)
    outcome <- suppressWarnings(row$trial())
    if (is.logical(outcome)) outcome else outcome <= 0.05
  }))
  if (!is.logical(outcomes)) stop(row_key(row), ": ", grep("Error", outcomes, value = TRUE)[1])
  result <- data.frame(row[c("section", "data", "sizes")],
                       test = c(colnames(outcomes), row$test)[seq_len(ncol(outcomes))],
                       trials, answered = colSums(!is.na(outcomes)),
                       count = colSums(outcomes, na.rm = TRUE))
  message(row_key(row), "\t", paste(result$test, round(result$count / result$answered, 3),
                                    collapse = ", "))
  result
}

row_key <- function(row) paste(row$section, row$data, row$sizes, sep = "; ")
keys <- vapply(rows, function(row) paste(row_key(row), row$test, sep = "; "), "")

record <- function(result, path = "../extdata/calibration.csv") {
  old <- read.csv(path, colClasses = c(sizes = "character"))
  table <- rbind(old[!(row_key(old) == row_key(result)[1] & old$test %in% result$test), ], result)
  write.csv(table[order(match(row_key(table), vapply(rows, row_key, "")), na.last = NA), ], path,
            row.names = FALSE)
}

arguments <- commandArgs(trailingOnly = TRUE)
most <- as.numeric(c(arguments[-1], Inf)[1])
for (row in rows[grepl(c(arguments, "")[1], keys, perl = TRUE)]) {
  result <- run_row(row, most)
  if (most >= row$trials) record(result)
}
