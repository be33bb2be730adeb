#' The paper's tables, as printed
#'
#' The 77 rows of Tables A.1 to A.4 in Agami (2020), with flags for the entries that its own method
#' does not give. `vignette("paper", "pdcompare")` explains each flag.
#'
#' @format `paper_tables` is a data frame with a row for each example and size:
#' \describe{
#'   \item{`table`, `example`, `n`}{The paper's table (character), and the example and the size of
#'     each sample (integer).}
#'   \item{`bottleneck_min`, `_max`, `_q1`, `_q3`, `_sd`}{The range, quartiles and standard
#'     deviation of the bottleneck distance over 1,000 pairs (double).}
#'   \item{`wasserstein_min`, `_max`, `_q1`, `_q3`, `_sd`}{The same for the squared order-2
#'     Wasserstein distance.}
#'   \item{`ratio_min`, `ratio_max`}{The bottleneck's minimum and maximum over the Wasserstein's.}
#'   \item{`rst_0` to `rst_3`}{The share of pairs with that many significant RST differences.}
#'   \item{`erratum_radii`}{`TRUE` where the paper's text names other circles than the row used.}
#'   \item{`erratum_wasserstein`}{`TRUE` where the Wasserstein and ratio columns are those of
#'     another example.}
#'   \item{`erratum_rst`}{`TRUE` where the row shows one difference fewer than the z-tests give.}
#' }
#' `paper_sizes` is an integer vector of the eleven sample sizes.
#' @source Sarit Agami (2020) Comparison of persistence diagrams. arXiv:2003.01352, appendix.
#' @seealso [reproduced_tables], [simulate_table()]
#' @examples
#' paper_tables[paper_tables$n == 1000, c("example", "bottleneck_q1", "bottleneck_q3", "rst_0")]
"paper_tables"

#' @rdname paper_tables
#' @format NULL
"paper_sizes"

#' The paper's tables, reproduced
#'
#' The result of `simulate_table(seed = 2020)`: all seven examples at all eleven sizes, with 1,000
#' pairs a row. The single replicates are left out, for their size.
#'
#' @format A data frame of class `pd_table` with 77 rows, as [simulate_table()] describes.
#' @seealso [paper_tables], `vignette("paper", "pdcompare")`
#' @examples
#' reproduced_tables[reproduced_tables$example == 2, ]
"reproduced_tables"
