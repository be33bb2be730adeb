# Installs from CRAN the packages named that are missing or too old. `Imports` and `Suggests` stand
# for those fields of DESCRIPTION.
fields <- read.dcf("DESCRIPTION", c("Imports", "Suggests"))[1, ]
entries <- lapply(strsplit(fields, ","), trimws)
package_of <- function(entry) sub("\\s*\\(.*", "", entry)
bounded <- grep(">=", unlist(entries), value = TRUE)
least <- setNames(sub(".*>=\\s*(.*)\\)", "\\1", bounded), package_of(bounded))

wanted <- unique(unlist(lapply(commandArgs(trailingOnly = TRUE), function(name) {
  if (name %in% names(entries)) package_of(entries[[name]]) else name
})))
lacking <- function() {
  Filter(function(name) {
    !nzchar(system.file(package = name)) ||
      (name %in% names(least) && packageVersion(name) < least[[name]])
  }, wanted)
}

if (file.access(.libPaths()[1], 2) != 0) {
  dir.create(Sys.getenv("R_LIBS_USER"), recursive = TRUE, showWarnings = FALSE)
  .libPaths(c(Sys.getenv("R_LIBS_USER"), .libPaths()))
}
if (length(lacking())) {
  if ("@CRAN@" %in% getOption("repos")) chooseCRANmirror(ind = 1, local.only = TRUE)
  install.packages(lacking(), Ncpus = max(1, parallel::detectCores(), na.rm = TRUE))
}
if (length(lacking())) stop("Could not install ", toString(lacking()), call. = FALSE)
