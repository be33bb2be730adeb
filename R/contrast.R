# Supports that are linear in the labels, and the standardised contrasts of groups on them.
#
# Each has a `family` for each of its nodes: a factor, in whose levels the contrasts are totalled.

# The nodes of each of the `blocks` in turn. A block is a sparse matrix, whose node i is a weighted
# sum over the next `size[i]` of `cell` and `weight`.
sparse_support <- function(blocks, family) {
  list(kind = "sparse", blocks = blocks, family = family,
       seconds = 1e-10 * sum(lengths(lapply(blocks, `[[`, "cell"))))
}

# A node for each column of `values`, which has a row for each cell.
dense_support <- function(values, family) {
  block <- list(size = rep.int(nrow(values), ncol(values)), cell = row(values), weight = values)
  sparse_support(list(block), family)
}

# A node for each column of `values`, for its square, and for each product of two of the first
# `crossed`. `first` and `second` give each node's columns.
product_support <- function(values, crossed) {
  columns <- seq_len(ncol(values))
  lower <- seq_len(crossed) - 1L
  degree <- rep(1:3, c(length(columns), length(columns), sum(lower)))
  list(kind = "products", values = values, crossed = crossed,
       family = factor(c("linear", "square", "product"))[degree],
       first = c(columns, columns, rep(lower + 1L, lower)),
       second = c(columns, columns, sequence(lower)),
       seconds = 4e-11 * nrow(values) * length(degree))
}

# The variance of a contrast depends on the design in ways that no one formula covers, so it is
# measured on this many shuffles of their own. That finds each standard error to within 4%.
pilot_count <- 256L

# A small enumeration serves whole, so that its p-value depends on no seed.
pilot_draws <- function(design, draws, seed) {
  if (is_enumeration(draws) && ncol(draws$columns) < 4 * pilot_count) {
    return(new_draws("listed", cbind(design$group, draws$columns)))
  }
  random_draws("shuffle", pilot_count, seed)
}

# A contrast whose variance is below this share of the largest is rounding error.
least_energy_share <- 1e-10

# Tests named linear supports on common `cells`. For each it gives the observed standardised
# contrasts `z`, with a row for each node and a column for each group (one for two groups); and the
# `sum` and `max` of z^2, with a column for each family and the observed values in row 1.
# `riders` may hold other `supports` and `statistics` on those cells. They share the permutations'
# work, and their results follow the supports'.
test_contrasts <- function(design, supports, cells, draws, pilot, riders = NULL, meanwhile = NULL) {
  experiment <- function(kind, settings = list(NULL), riders = NULL) {
    statistics <- Map(function(on, setting) c(list(kind = kind, on = on), setting), names(supports),
                      settings)
    new_experiment(design, c(supports, riders$supports), c(statistics, riders$statistics), cells)
  }
  settings <- Map(function(result, support) {
    energy <- colSums(result$energy) / ncol(pilot$columns)
    list(scale = ifelse(energy > least_energy_share * max(energy), 1 / sqrt(energy), 0),
         family = as.integer(support$family), families = nlevels(support$family))
  }, run_experiment(experiment("energy"), pilot, "Permuting"), supports)
  results <- run_test(experiment("totals", settings, riders), draws, meanwhile = meanwhile)
  own <- seq_along(supports)
  results[own] <- Map(function(totals, scores, support, setting) {
    c(lapply(totals, `colnames<-`, levels(support$family)),
      list(z = matrix(scores$z, length(support$family)), scale = setting$scale))
  }, results[own], observe(experiment("scores", settings)), supports, settings)
  results
}

# The contrasts of each group against the rest, from the `z` of test_contrasts().
group_scores <- function(z) if (ncol(z) == 1L) cbind(z, -z) else z

# Contrasts are in single precision, so those that differ by less than this share are tied.
contrast_rounding <- 1e-5

# Judges standardised contrasts against the largest z^2 of each permutation, the `null`. None gets a
# smaller p-value than an `overall` test that it follows.
contrast_p_values <- function(z, null, overall = 0) {
  pmax.int(overall, tail_shares(z^2 * (1 - contrast_rounding), sort.int(null)))
}
