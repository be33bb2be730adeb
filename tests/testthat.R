library(testthat)
library(pdcompare)

test_check("pdcompare")
