# Runs the whole suite, from this folder, and rewrites the table that the benchmarks vignette reads.
# Arguments name the scripts to run, and then only their jobs' rows are replaced.
#
# The Python peers need an interpreter with GUDHI and POT, named by PDCOMPARE_PYTHON. conda-forge
# has them as the packages gudhi and pot.
table <- tempfile(fileext = ".csv")
Sys.setenv(PDCOMPARE_BENCH_TABLE = table)
if (system2(Sys.getenv("PDCOMPARE_PYTHON", "python3"), c("-c", shQuote("import gudhi, ot"))) != 0) {
  stop("Set PDCOMPARE_PYTHON to a Python that has GUDHI and POT.", call. = FALSE)
}
scripts <- c("threads.R", "memory.R", "pipeline.R", "persistence.R", "rst.R", "distance.R")
chosen <- commandArgs(trailingOnly = TRUE)
for (script in if (length(chosen)) chosen else scripts) {
  if (system2(file.path(R.home("bin"), "Rscript"), script) != 0) stop(script, " failed.")
}
rows <- read.csv(table)
if (length(chosen)) {
  rows <- rbind(rows, subset(read.csv("../extdata/benchmarks.csv"), !job %in% rows$job))
}
write.csv(rows, "../extdata/benchmarks.csv", row.names = FALSE)

source("timing.R")
processor <- sub(".*: ", "", grep("model name", readLines("/proc/cpuinfo"), value = TRUE)[1])
peers <- c("TDA", "phutil", "ripserr", "TDApplied")
writeLines(con = "../extdata/benchmarks.txt", paste0(
  processor, " with ", parallel::detectCores(), " cores, using ", pdcompare:::select_simd(),
  " code; R ", getRversion(), "; ",
  toString(paste(peers, vapply(peers, function(peer) format(packageVersion(peer)), ""))), ", ",
  run_python("-c", "import gudhi, ot; print('GUDHI', gudhi.__version__ + ', POT', ot.__version__)")
))
