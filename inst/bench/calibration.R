# False alarms, power and coverage under default arguments. Run from this folder:
#
#   Rscript calibration.R [pattern of the rows to run] [most trials]
#
# Rows that get all their trials replace theirs in ../extdata/calibration.csv, which the calibration
# vignette reads. Trial t of every row uses set.seed(t), so all the tests see the same samples. The
# peers need the packages energy and ks.

library(pdcompare)
source("calibration-laws.R")
source("calibration-fresh.R")
source("calibration-groups.R")

# A row's `trial()` gives a p-value, or TRUE for a success; or NA if it had no answer.
new_row <- function(section, data, sizes, trials, trial, test = "pd_compare") {
  list(section = section, data = data, sizes = paste(sizes, collapse = " and "), test = test,
       trials = trials, trial = trial)
}

# pd_compare()'s p-value, without the time that its tables take, or its second test of a series.
overall_p <- function(...) {
  inside <- asNamespace("pdcompare")
  find_answers <- inside$find_answers
  on.exit(assignInNamespace("find_answers", find_answers, "pdcompare"))
  callCC(function(leave) {
    assignInNamespace("find_answers", function(cloud, pool, settings, show) {
      design <- inside$tested_design(pool)
      pool$block$serial <- pool$block$serial && !is.null(pool$few_blocks)
      outlook <- inside$new_outlook(cloud, settings$plan, settings$bandwidth)
      leave(inside$decide_whether(outlook, design, pool, settings, NULL)$p.value)
    }, "pdcompare")
    pd_compare(...)
  })
}
for (pair in list(list(cars[1:25, ], cars[20:50, ]), split(treering[1:1000], gl(2, 500)))) {
  stopifnot(identical(overall_p(pair, seed = 1), pd_compare(pair, seed = 1)$p.value))
}

# The first 99 of the default's permutations show most p-values to be far from 0.05. One that is
# 0.05 in the end looks this large with a chance of under one in a million.
screened <- function(test, ...) {
  seed <- sample.int(1e9, 1)
  p <- test(..., permutations = 99, seed = seed)
  if (isTRUE(p > 0.2)) p else test(..., seed = seed)
}

source("calibration-rows.R")

run_row <- function(row, most) {
  trials <- min(row$trials, most)
  outcomes <- unlist(parallel::mclapply(seq_len(trials), function(t) {
    set.seed(t)
    outcome <- suppressWarnings(row$trial())
    if (is.logical(outcome)) outcome else outcome <= 0.05
  }))
  stopifnot(is.logical(outcomes), length(outcomes) == trials)
  result <- data.frame(row[c("section", "data", "sizes", "test")], trials,
                       answered = sum(!is.na(outcomes)), count = sum(outcomes, na.rm = TRUE))
  message(paste(c(result, round(result$count / result$answered, 3)), collapse = "\t"))
  result
}

row_key <- function(row) paste(row$section, row$data, row$sizes, row$test, sep = "; ")
keys <- vapply(rows, row_key, "")

record <- function(result, path = "../extdata/calibration.csv") {
  old <- read.csv(path, colClasses = c(sizes = "character"))
  table <- rbind(old[row_key(old) != row_key(result), ], result)
  write.csv(table[order(match(row_key(table), keys), na.last = NA), ], path, row.names = FALSE)
}

arguments <- commandArgs(trailingOnly = TRUE)
most <- as.numeric(c(arguments[-1], Inf)[1])
for (row in rows[grepl(c(arguments, "")[1], keys, perl = TRUE)]) {
  result <- run_row(row, most)
  if (result$trials == row$trials) record(result)
}
