# Pooled rows: their order and cells. None of this looks at the labels, except where it takes a
# design.

# An order that depends on the rows' values alone, so that neither the order of independent rows nor
# that of the clouds changes a result.
canonical_order <- function(cloud) row_order(cloud$points, cloud$weights)

# The given rows of a pooled cloud, as one cloud.
cloud_rows <- function(cloud, rows) {
  cloud$points <- take_rows(cloud$points, rows)
  cloud$weights <- cloud$weights[rows]
  cloud
}

# A value for each pooled row, as a vector for each of the `clouds`.
split_by_cloud <- function(values, clouds) {
  sizes <- field_of(clouds, "sizes", 0L)
  Map(function(before, size) values[before + seq_len(size)], cumsum(sizes) - sizes, sizes)
}

# The block of each pooled row, or NULL if every row is its own.
block_units <- function(blocks) {
  counts <- vapply(blocks$units, max, 0L)
  if (any(counts < lengths(blocks$units))) unlist(Map(`+`, blocks$units, cumsum(counts) - counts))
}

# Larger pools are counted into a little more than this many cells, which bounds the work of a
# replicate. A cell then holds a thousandth of the rows, and finer differences are lost.
usual_cells <- 1024

# The `cell` of each row, their `count`, and each one's `rows` and mean coordinates (`centres`).
find_cells <- function(coordinates) {
  cell <- .Call(C_find_cells, coordinates, ceiling(nrow(coordinates) / usual_cells))
  count <- max(cell)
  list(cell = cell, count = count, rows = weights_by(cell, NULL, count),
       centres = means_by(coordinates, cell, NULL, count))
}

row_cells <- function(count) list(cell = seq_len(count), count = count)

# Each row's place in a matrix of the cells by the values of `index`.
cell_slots <- function(cells, index) cells$cell + cells$count * (index - 1L)

# For each unit, a number that it shares only with those that it depends on: its partners in a
# stratum too small for any group to have two.
unit_clusters <- function(design) {
  if (all(design$stratum_size > design$groups)) {
    return(seq_along(design$group))
  }
  stratum <- unit_strata(design)
  as_codes(ifelse(design$stratum_size[stratum] > design$groups, -seq_along(stratum), stratum))
}

# A value for each row, less its stratum's mean.
within_strata <- function(x, design) {
  if (!has_strata(design)) {
    weights <- design$weights
    return(x - if (is.null(weights)) sum(x) / length(x) else sum(weights * x) / sum(weights))
  }
  c(residuals_by(as.double(x), row_strata(design), design$weights))
}

# Whether each row is in a `group`, less what a shuffle gives on average.
group_membership <- function(design, group) within_strata(row_groups(design) == group, design)

# The mass that each row gives a group beyond what a shuffle would.
group_excess <- function(design, group) {
  member <- group_membership(design, group)
  if (is.null(design$weights)) member else member * design$weights
}
