#!/usr/bin/env bash
# Runs the tests, with three cases a property, on a copy of the package in which gctorture() is on
# inside C: for the first 20 calls of each routine, and every 50th after. Torturing every call takes
# hours, and torturing testthat's own R code shows nothing.
set -euo pipefail

source tools/copy.sh torture
cat > "$work/pdcompare/R/torture.R" <<'CODE'
calls <- new.env()
.Call <- function(...) {
  routine <- list(...)[[1]]$name
  count <- calls[[routine]] <- sum(calls[[routine]], 1)
  gctorture(count <= 20 || count %% 50 == 0)
  on.exit(gctorture(FALSE))
  base::.Call(...)
}
CODE
R CMD INSTALL -l "$work/lib" "$work/pdcompare"
R_LIBS=$work/lib${R_LIBS:+:$R_LIBS} Rscript \
  -e 'options(pdcompare.fuzz = list(first_seed = 1, seconds = 0, most_cases = 3))' \
  -e 'source("tools/test.R")' "$@"
