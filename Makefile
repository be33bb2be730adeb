# The targets install the R packages that they need and lack.
.PHONY: run test install docs lint check bench cross sanitize torture stress fuzz coverage clean

run: install
	Rscript inst/examples/tour.R

test: install
	Rscript tools/dependencies.R testthat withr callr knitr tibble data.table
	Rscript tools/test.R

# R's own build does not notice a changed header, so every install starts clean.
install: clean
	Rscript tools/dependencies.R Imports
	MAKEFLAGS=-j2 R CMD INSTALL .

docs:
	Rscript tools/dependencies.R Imports roxygen2
	Rscript tools/document.R

lint: install
	Rscript tools/dependencies.R lintr testthat
	bash tools/lint.sh

check:
	Rscript tools/dependencies.R Imports Suggests
	bash tools/check.sh

# PDCOMPARE_PYTHON names a Python with GUDHI, POT and scikit-learn, and ONLY="distance.R 200" picks
# a section; see inst/bench/run.R.
bench: install
	Rscript tools/dependencies.R callr BH energy ks TDA phutil ripserr TDApplied TDAvec
	cd inst/bench && Rscript run.R $(ONLY)

# Needs the cross-compilers that tools/cross.sh names.
cross:
	bash tools/cross.sh

sanitize:
	Rscript tools/dependencies.R Imports testthat withr callr
	bash tools/sanitize.sh tools/test.R

fuzz:
	Rscript tools/dependencies.R Imports testthat withr callr
	bash tools/sanitize.sh tools/fuzz.R

torture:
	Rscript tools/dependencies.R Imports testthat withr callr
	bash tools/torture.sh

stress: install
	Rscript tools/dependencies.R callr
	Rscript tools/stress.R

coverage: clean
	Rscript tools/dependencies.R Imports Suggests covr
	Rscript tools/coverage.R

clean:
	rm -f src/*.o src/*/*.o src/*.so src/*.dll src/*.gc* src/*/*.gc*
