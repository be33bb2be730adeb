#!/usr/bin/env bash
# Runs the tests, with three cases a property, on a copy of the package in which gctorture() is on
# during every call into C. Torturing testthat's own R code would take days and show nothing.
set -euo pipefail

source tools/copy.sh torture
cat > "$work/pdcompare/R/torture.R" <<'CODE'
.Call <- function(...) {
  list(...)
  gctorture(TRUE)
  on.exit(gctorture(FALSE))
  base::.Call(...)
}
CODE
R CMD INSTALL -l "$work/lib" "$work/pdcompare"
R_LIBS=$work/lib${R_LIBS:+:$R_LIBS} Rscript \
  -e 'options(pdcompare.fuzz = list(first_seed = 1, seconds = 0, most_cases = 3))' \
  -e 'source("tools/test.R")' "$@"
