# Supports that are linear in the labels, and the contrasts of each group with the rest on them.
#
# A node of such a support gives each cell a value. A group's contrast there is the sum of those
# values over its rows, less its mean under permutation, over its exact standard deviation. This is
# the standardised linear statistic of Strasser and Weber (1999).

# Node i of `matrix` has the next `size[i]` of its `cell` and `weight`.
sparse_support <- function(matrix) {
  c(matrix, list(kind = "sparse", seconds = 5e-11 * length(matrix$cell)))
}

# A node for each column of `values`, which has a row for each cell.
dense_support <- function(values) {
  list(kind = "dense", size = rep.int(nrow(values), ncol(values)), weight = values,
       seconds = 2e-11 * length(values))
}

# The quadratic form of this support is Szekely and Rizzo's energy statistic.
energy_support <- function(distances) {
  list(kind = "energy", distances = distances, seconds = 1e-11 * length(distances))
}

# The weighted sums of the cells' `values` at the nodes of a sparse support.
node_sums <- function(support, values) .Call(C_sparse_product, support, values)

# A linear support with the `scale` that standardises each node's contrast, or 0 if no permutation
# changes it.
with_scales <- function(support, design, cells) {
  variances <- .Call(C_node_variances, support, design, cells)
  replace(support, "scale", list(ifelse(variances > 0, 1 / sqrt(variances), 0)))
}

# A result for each of the named `supports`, with the observed values in row 1. One from
# with_scales() gives the `sum` and the `max` of its squared contrasts. Any other has a node for
# each cell, and gives the quadratic `form` of the groups' excess masses.
test_contrasts <- function(supports, design, cells, draws) {
  statistics <- Map(function(support, on) {
    list(kind = if (is.null(support$scale)) "form" else "totals", on = on, scale = support$scale)
  }, supports, names(supports))
  experiment <- new_experiment(design, supports, statistics, cells)
  experiment$seconds <- experiment$seconds * (design$groups - 1)
  run_test(experiment, draws)
}

# The observed contrasts on a support from with_scales(), with a row for each node and a column for
# each group in the design's order.
contrast_scores <- function(support, design, cells) {
  scores <- list(list(kind = "scores", on = "nodes", scale = support$scale))
  z <- observe(new_experiment(design, list(nodes = support), scores, cells))[[1L]]$z
  z <- matrix(z, length(support$scale))
  if (ncol(z) == 1L) cbind(z, -z) else z
}

# Max-T p-values: each contrast is judged by the largest squared contrast of each permutation.
contrast_p_values <- function(z, null) {
  c(tail_shares(z^2, sort.int(null)))
}
