# The share of R and C lines that the tests run.
Sys.setenv(NOT_CRAN = "true")
coverage <- covr::package_coverage()
lines <- covr::tally_coverage(coverage)
print(round(100 * tapply(lines$value > 0, sub("/.*", "", lines$filename), mean), 1))
print(table(lines$filename[lines$value == 0]))
